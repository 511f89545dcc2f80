/* The ids of what a server keeps only in its memory, such as matchups and envs. They are random, so that one from
 * before a restart names nothing, and have 15 digits, which JavaScript holds exactly. */
#pragma once

#include <sodium.h>
#include <stdint.h>

#define FIRST_OWNED_ID INT64_C(100000000000000)
#define LAST_OWNED_ID INT64_C(999999999999999)

static inline int64_t generate_owned_id(void) {
    uint64_t number;
    randombytes_buf(&number, sizeof number);
    return FIRST_OWNED_ID + (int64_t)(number % (LAST_OWNED_ID - FIRST_OWNED_ID + 1));
}
