/* Counting and listing the rows in a set. */
#include "world/row_set.h"

int32_t row_set_count(const RowSet *set) {
    int32_t count = 0;
    for (int32_t word = 0; word < ROW_SET_WORDS; word++) {
        if (set->words[word]) count += __builtin_popcountll(set->words[word]);
    }
    return count;
}

int32_t row_set_list(const RowSet *set, int32_t first_row, int32_t rows[CHUNK_ROWS]) {
    int32_t count = 0;
    for (int32_t word = 0; word < ROW_SET_WORDS; word++) {
        for (uint64_t bits = set->words[word]; bits; bits &= bits - 1) {
            rows[count++] = first_row + word * 64 + __builtin_ctzll(bits);
        }
    }
    return count;
}

int32_t row_set_take(RowSet *set, int32_t first_row, int32_t rows[CHUNK_ROWS]) {
    int32_t count = row_set_list(set, first_row, rows);
    *set = (RowSet){0};
    return count;
}
