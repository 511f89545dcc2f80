/* A bit set of the rows of one chunk. Its functions take and give rows of the whole table. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { CHUNK_ROWS = 2048, ROW_SET_WORDS = CHUNK_ROWS / 64 };

typedef struct {
    uint32_t used_words; /* Bit i is set if word i is not zero, so that a set costs by what it holds. */
    uint64_t words[ROW_SET_WORDS];
} RowSet;

/* Adds the row `first + i` for each bit i that is set. These rows must not cross a multiple of 64. */
static inline void row_set_add_bits(RowSet *set, int32_t first, uint32_t bits) {
    uint32_t index = (uint32_t)first % CHUNK_ROWS;
    set->words[index / 64] |= (uint64_t)bits << index % 64;
    set->used_words |= (uint32_t)(bits != 0) << index / 64;
}

static inline void row_set_add(RowSet *set, int32_t row) {
    row_set_add_bits(set, row, 1);
}

static inline bool row_set_has(const RowSet *set, int32_t row) {
    uint32_t index = (uint32_t)row % CHUNK_ROWS;
    return set->words[index / 64] >> index % 64 & 1;
}

static inline bool row_set_is_empty(const RowSet *set) {
    return set->used_words == 0;
}

static inline void row_set_clear(RowSet *set) {
    for (; set->used_words; set->used_words &= set->used_words - 1) set->words[__builtin_ctz(set->used_words)] = 0;
}

int32_t row_set_count(const RowSet *set);
/* Lists the set's rows in rising order, and returns their count. `first_row` is the chunk's first. */
int32_t row_set_list(const RowSet *set, int32_t first_row, int32_t rows[CHUNK_ROWS]);
/* Lists the rows as `row_set_list` does, and then empties the set. */
int32_t row_set_take(RowSet *set, int32_t first_row, int32_t rows[CHUNK_ROWS]);
