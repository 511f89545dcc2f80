/* The text comes from the network, so every count and id in it is checked before it is used. */
#include "table.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 5, DIGITS = 1 << DIGIT_BITS, LAST_DIGIT_ZERO = '(', OTHER_DIGIT_ZERO = ']', MOST_BITS = 55 };
enum { MOST_ROWS = 1 << 27 };

/* After a mistake it gives only zeros. */
typedef struct {
    const char *next;
    bool has_failed;
} Reader;

static int64_t read_number(Reader *reader) {
    int64_t number = 0;
    for (int shift = 0; shift < MOST_BITS && !reader->has_failed; shift += DIGIT_BITS) {
        int letter = (unsigned char)*reader->next;
        bool is_last = letter < OTHER_DIGIT_ZERO;
        int64_t digit = letter - (is_last ? LAST_DIGIT_ZERO : OTHER_DIGIT_ZERO);
        if (digit < 0 || digit >= DIGITS) break;
        reader->next++;
        number |= digit << shift;
        if (is_last) return number;
    }
    reader->has_failed = true;
    return 0;
}

static void *allocate(size_t count, size_t size) {
    return calloc(count + 1, size);
}

/* Returns the rising ids, or NULL on failure. */
static int64_t *read_ids(Reader *reader, int32_t *count) {
    int64_t claimed = read_number(reader), id = 0;
    if (reader->has_failed || claimed > MOST_ROWS || strnlen(reader->next, (size_t)claimed) < (size_t)claimed)
        return NULL;
    int64_t *ids = allocate((size_t)claimed, sizeof *ids);
    *count = (int32_t)claimed;
    for (int32_t i = 0; ids && i < *count; i++) {
        int64_t step = read_number(reader);
        ids[i] = id += step;
        if (step > 0 && id >> MOST_BITS == 0) continue;
        free(ids);
        return NULL;
    }
    return ids;
}

/* Lists the ids of `base` without those that go, and with those that come. Returns false if they do not fit it. */
static bool merge_ids(Table *table, const Table *base, const Table *change) {
    int32_t row = 0, gone = 0, come = 0;
    while (row < base->count || come < change->entered_count) {
        if (row == base->count || (come < change->entered_count && change->entered[come] <= base->ids[row])) {
            if (row < base->count && change->entered[come] == base->ids[row]) return false;
            table->ids[table->count++] = change->entered[come++];
        } else if (gone < change->left_count && change->left[gone] == base->ids[row]) {
            gone++;
            row++;
        } else {
            table->ids[table->count++] = base->ids[row++];
        }
    }
    return gone == change->left_count && table->count <= MOST_ROWS;
}

static bool read_rows(Table *table, const Table *base, Reader *reader) {
    Table change = {0};
    bool ok = (change.left = read_ids(reader, &change.left_count)) &&
              (change.entered = read_ids(reader, &change.entered_count)) &&
              (table->ids = allocate((size_t)base->count + (size_t)change.entered_count, sizeof *table->ids)) &&
              merge_ids(table, base, &change);
    muster_table_free(&change);
    return ok;
}

/* A key frame does not say who came and went, so that is always found by comparing. */
static bool match_rows(Table *table, const Table *old, bool may_match) {
    table->old_rows = allocate((size_t)table->count, sizeof *table->old_rows);
    table->entered = allocate((size_t)table->count, sizeof *table->entered);
    table->left = allocate((size_t)old->count, sizeof *table->left);
    if (!table->old_rows || !table->entered || !table->left) return false;
    int32_t old_row = 0;
    for (int32_t row = 0; row < table->count; row++) {
        while (old_row < old->count && (!may_match || old->ids[old_row] < table->ids[row]))
            table->left[table->left_count++] = old->ids[old_row++];
        bool stays = old_row < old->count && old->ids[old_row] == table->ids[row];
        table->old_rows[row] = stays ? old_row++ : NO_ROW;
        if (!stays) table->entered[table->entered_count++] = table->ids[row];
    }
    while (old_row < old->count) table->left[table->left_count++] = old->ids[old_row++];
    return true;
}

static bool read_column(int32_t *cells, int32_t count, Reader *reader) {
    int64_t row = 0;
    while (row < count && !reader->has_failed) {
        int64_t number = read_number(reader), size = number / 4 + 1;
        if (number & 1) {
            row += number / 2 + 1;
        } else {
            cells[row] = (int32_t)(uint32_t)(cells[row] + (number & 2 ? -size : size));
            row++;
        }
    }
    return row == count && !reader->has_failed;
}

bool muster_table_read(Table *table, const Table *old, int32_t column_count, TableBase base, const char *text) {
    static const Table empty;
    Reader reader = {.next = text};
    *table = empty;
    if (!text || !read_rows(table, base == TABLE_DELTA ? old : &empty, &reader) ||
        !match_rows(table, old, base != TABLE_NEW_EPOCH))
        return false;
    table->cells = allocate((size_t)table->count * (size_t)column_count, sizeof *table->cells);
    if (!table->cells) return false;
    for (int32_t column = 0; column < column_count; column++) {
        int32_t *cells = table->cells + (size_t)column * (size_t)table->count;
        for (int32_t row = 0; base == TABLE_DELTA && row < table->count; row++)
            if (table->old_rows[row] != NO_ROW) cells[row] = table_cell(old, column, table->old_rows[row]);
        if (!read_column(cells, table->count, &reader)) return false;
    }
    return true;
}

void muster_table_free(Table *table) {
    free(table->ids);
    free(table->entered);
    free(table->left);
    free(table->old_rows);
    free(table->cells);
    *table = (Table){0};
}

static int compare_ids(const void *left, const void *right) {
    return (*(const int64_t *)left > *(const int64_t *)right) - (*(const int64_t *)left < *(const int64_t *)right);
}

int32_t muster_table_find(const Table *table, int64_t id) {
    const int64_t *found =
        table->count > 0 ? bsearch(&id, table->ids, (size_t)table->count, sizeof id, compare_ids) : NULL;
    return found ? (int32_t)(found - table->ids) : NO_ROW;
}
