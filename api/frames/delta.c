/* This file writes how one table of a scene differs from another. It goes column by column, since alike numbers side by
 * side compress well. Numbers are written straight as printable digits, because base64 would smear each over two
 * letters and hide it from the compressor. */
#include "api/frames/scene.h"
#include "api/json/put.h"

enum { DIGIT_BITS = 5, LAST_DIGIT_ZERO = '(', OTHER_DIGIT_ZERO = ']', MOST_ID_DIGITS = 11, MOST_CELL_DIGITS = 7 };
enum { ABSENT = -1 };

static inline char *put_number(char *out, uint64_t number) {
    for (; number >> DIGIT_BITS; number >>= DIGIT_BITS)
        *out++ = (char)(OTHER_DIGIT_ZERO + (number & ((1 << DIGIT_BITS) - 1)));
    *out = (char)(LAST_DIGIT_ZERO + number);
    return out + 1;
}

/* Writes the ids that `table` has and `other` lacks, and notes in `matches` where the rest are in `other`. */
static void write_own_ids(ApiBuffer *buffer, const ApiSceneTable *table, const ApiSceneTable *other, int32_t *matches) {
    int32_t own_count = 0;
    for (int32_t row = 0, at = 0; row < table->count; row++) {
        while (at < other->count && other->ids[at] < table->ids[row]) at++;
        matches[row] = at < other->count && other->ids[at] == table->ids[row] ? at : ABSENT;
        own_count += matches[row] == ABSENT;
    }
    char *out = api_buffer_reserve(buffer, ((size_t)own_count + 1) * MOST_ID_DIGITS);
    if (!out) return;
    out = put_number(out, (uint64_t)own_count);
    int64_t last_id = 0;
    for (int32_t row = 0; row < table->count; row++) {
        if (matches[row] != ABSENT) continue;
        out = put_number(out, (uint64_t)(table->ids[row] - last_id));
        last_id = table->ids[row];
    }
    finish_at(buffer, out);
}

static void write_column(ApiBuffer *buffer, const ApiSceneTable *since, const ApiSceneTable *table, int32_t column,
                         const int32_t *matches) {
    char *out = api_buffer_reserve(buffer, (size_t)table->count * MOST_CELL_DIGITS + 1);
    if (!out) return;
    const int32_t *cells = table->cells + (size_t)column * (size_t)table->capacity;
    size_t first_old = (size_t)column * (size_t)since->capacity;
    uint64_t unchanged = 0;
    for (int32_t row = 0; row < table->count; row++) {
        int64_t change =
            (int64_t)cells[row] - (matches[row] == ABSENT ? 0 : since->cells[first_old + (size_t)matches[row]]);
        if (change == 0) {
            unchanged++;
            continue;
        }
        if (unchanged > 0) out = put_number(out, 2 * unchanged - 1);
        unchanged = 0;
        out = put_number(out, change > 0 ? 4 * (uint64_t)change - 4 : 4 * (uint64_t)-change - 2);
    }
    finish_at(buffer, unchanged > 0 ? put_number(out, 2 * unchanged - 1) : out);
}

void api_scene_write_delta(ApiBuffer *out, const ApiSceneTable *since, const ApiSceneTable *table) {
    ApiBuffer room = {0};
    size_t rows = (size_t)(since->count > table->count ? since->count : table->count) + 1;
    int32_t *matches = (void *)api_buffer_reserve(&room, rows * sizeof *matches);
    if (!matches) {
        out->failed = true;
        return;
    }
    write_own_ids(out, since, table, matches);
    write_own_ids(out, table, since, matches);
    for (int32_t column = 0; column < table->column_count; column++) write_column(out, since, table, column, matches);
    api_buffer_free(&room);
}
