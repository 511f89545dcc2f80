/* A charge counts memory that is held for requests, replies and streams against the limit of the program, which may
 * refuse it. Buffers and parsed JSON carry charges of their own. A program that sets no ledger has no limit. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A charge of at most this many bytes is neither counted nor refused, so that an error can always be written. */
enum { API_UNCOUNTED_BYTES = 4 << 10 };

typedef enum {
    API_PRIORITY_NORMAL,
    API_PRIORITY_CACHE,     /* The holder can do without. A charge that has bytes must keep this priority. */
    API_PRIORITY_ESSENTIAL, /* The memory is counted but never refused, because what needs it cannot be taken back. */
} ApiPriority;

/* A zeroed charge is empty. Only one thread at a time may use it. */
typedef struct {
    size_t bytes;
    ApiPriority priority;
} ApiCharge;

/* Makes the charge this large. Returns false, and leaves it as it was, when that is refused. Shrinking never is. */
bool api_charge_set(ApiCharge *charge, size_t bytes);

static inline bool api_charge_add(ApiCharge *charge, size_t bytes) {
    return api_charge_set(charge, charge->bytes + bytes);
}

static inline void api_charge_remove(ApiCharge *charge, size_t bytes) {
    api_charge_set(charge, charge->bytes - bytes);
}

static inline void api_charge_release(ApiCharge *charge) {
    if (charge->bytes > 0) api_charge_set(charge, 0);
}

typedef struct ApiLedger ApiLedger;

/* A ledger keeps the sum of all charges. Any thread may call it. */
struct ApiLedger {
    /* Records that a charge changes from one size to another, or returns false to refuse that. */
    bool (*resize)(ApiLedger *ledger, size_t old_bytes, size_t new_bytes, ApiPriority priority);
};

/* Sets the program's ledger, or none for NULL. No other thread may be running. */
void api_set_ledger(ApiLedger *ledger);
