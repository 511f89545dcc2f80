/* Counting and listing the rows in a set. */
#include "world/row_set.h"

_Static_assert(ROW_SET_WORDS <= 32, "used_words has a bit for each word");

int32_t row_set_count(const RowSet *set) {
    int32_t count = 0;
    for (uint32_t used = set->used_words; used; used &= used - 1)
        count += __builtin_popcountll(set->words[__builtin_ctz(used)]);
    return count;
}

int32_t row_set_list(const RowSet *set, int32_t first_row, int32_t rows[CHUNK_ROWS]) {
    int32_t count = 0;
    for (uint32_t used = set->used_words; used; used &= used - 1) {
        int32_t word = __builtin_ctz(used);
        for (uint64_t bits = set->words[word]; bits; bits &= bits - 1) {
            rows[count++] = first_row + word * 64 + __builtin_ctzll(bits);
        }
    }
    return count;
}

int32_t row_set_take(RowSet *set, int32_t first_row, int32_t rows[CHUNK_ROWS]) {
    int32_t count = row_set_list(set, first_row, rows);
    row_set_clear(set);
    return count;
}
