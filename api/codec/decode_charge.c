/* Estimates the memory that decoded values lead to, and charges for it before they are made. A request is thus refused
 * before it changes anything, and what it needs afterwards, to be stored and answered, need never be. */
#include "api/codec/decoder.h"

enum {
    COPIES = 2, /* The decoded value, and the one that a world or the store makes of it. */
    /* What an item takes as JSON, with its defaults filled in, when it is stored, read back or given a result. */
    JSON_BYTES_PER_SCALAR = 16,
    JSON_BYTES_PER_VECTOR = 128,
    JSON_BYTES_PER_STRUCT = 512,
};

static _Thread_local ApiCharge *thread_charge;

void api_decode_charge_to(ApiCharge *charge) {
    thread_charge = charge;
}

static bool add(size_t bytes, MusterError *error) {
    return !thread_charge || api_charge_add(thread_charge, bytes) || muster_fail_memory(error);
}

bool api_decode_charge_items(const MusterField *item, size_t count, MusterError *error) {
    size_t json_bytes = item->kind < MUSTER_FIELD_VECTOR    ? JSON_BYTES_PER_SCALAR
                        : item->kind == MUSTER_FIELD_STRUCT ? JSON_BYTES_PER_STRUCT
                                                            : JSON_BYTES_PER_VECTOR;
    return add(count * (COPIES * muster_field_size(item) + json_bytes), error);
}

bool api_decode_charge_text(size_t length, MusterError *error) {
    return add(COPIES * length, error);
}
