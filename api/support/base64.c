/* libsodium decodes base64, but the encoder is our own. libsodium's runs in constant time, for secrets, and takes about
 * 15 times as long, which every frame and every NPY observation would pay. */
#include "api/support/base64.h"

#include <ctype.h>
#include <endian.h>
#include <sodium.h>
#include <string.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

enum { PAIR_COUNT = 64 * 64 };

/* This table gives the two letters for each 12 bits, so that a group of three bytes takes two look-ups. */
static char pairs[PAIR_COUNT][2];

__attribute__((constructor)) static void fill_pairs(void) {
    for (int i = 0; i < PAIR_COUNT; i++) memcpy(pairs[i], (char[]){alphabet[i / 64], alphabet[i % 64]}, 2);
}

static inline char *put_group(char *out, const uint8_t *bytes) {
    uint32_t group = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    return mempcpy(mempcpy(out, pairs[group / PAIR_COUNT], 2), pairs[group % PAIR_COUNT], 2);
}

/* Encodes six bytes with one load. The load reads eight, so two more must follow them. */
static inline char *put_two_groups(char *out, const uint8_t *bytes) {
    uint64_t bits;
    memcpy(&bits, bytes, sizeof bits);
    bits = be64toh(bits);
    for (int shift = 52; shift >= 16; shift -= 12) out = mempcpy(out, pairs[(bits >> shift) % PAIR_COUNT], 2);
    return out;
}

void api_append_base64(ApiBuffer *buffer, const uint8_t *bytes, size_t size) {
    size_t length = (size + 2) / 3 * 4, left_over = size % 3;
    char *out = api_buffer_reserve(buffer, length);
    if (!out) return;
    size_t i = 0;
    for (; i + sizeof(uint64_t) <= size; i += 6) out = put_two_groups(out, bytes + i);
    for (; i < size - left_over; i += 3) out = put_group(out, bytes + i);
    if (left_over > 0) {
        uint8_t last[3] = {0};
        memcpy(last, bytes + size - left_over, left_over);
        put_group(out, last);
        memset(out + left_over + 1, '=', 3 - left_over);
    }
    buffer->size += length;
}

void api_append_base64_member(ApiBuffer *buffer, const char *key, ApiBuffer *contents) {
    if (contents->failed) buffer->failed = true;
    /* The spare room is for the rest of the reply, so that appending it does not move these bytes again. */
    enum { SPARE_BYTES = 4096 };
    api_buffer_reserve(buffer, contents->size / 3 * 4 + SPARE_BYTES);
    api_buffer_printf(buffer, ",\"%s\":\"", key);
    api_append_base64(buffer, (const uint8_t *)contents->bytes, contents->size);
    api_buffer_append_text(buffer, "\"");
    api_buffer_free(contents);
}

/* Decodes whole groups of four letters that have no padding. */
static bool decode_groups(char *out, const char *text, size_t length) {
    /* libsodium 1.0.18 reads every byte above 127 as '/'. */
    for (size_t i = 0; i < length; i++)
        if (!isascii((unsigned char)text[i])) return false;
    return sodium_base642bin((unsigned char *)out, length / 4 * 3, text, length, NULL, NULL, NULL,
                             sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0;
}

/* libsodium refuses a padded group whose unused bits are not zero, but stored webhook secrets may end in one. So the
 * padding is decoded as the letter for zero, and the bytes that it stands for are dropped. */
bool api_append_from_base64(ApiBuffer *buffer, const char *text, size_t length) {
    if (length % 4 != 0) return false;
    char *out = api_buffer_reserve(buffer, length / 4 * 3);
    if (!out || length == 0) return true;
    char last_group[4];
    size_t last_start = length - sizeof last_group, padding = 0;
    memcpy(last_group, text + last_start, sizeof last_group);
    for (; padding < 2 && last_group[3 - padding] == '='; padding++) last_group[3 - padding] = alphabet[0];
    if (!decode_groups(out, text, last_start) || !decode_groups(out + last_start / 4 * 3, last_group, 4)) return false;
    buffer->size += length / 4 * 3 - padding;
    return true;
}
