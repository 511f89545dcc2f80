/* One table of a scene, and the reading of a frame's text for it. docs/rendering.md has the format. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NO_ROW = -1 };

/* A zeroed table is empty. */
typedef struct {
    int32_t count, entered_count, left_count;
    int64_t *ids, *entered, *left;
    int32_t *old_rows; /* Where each row was in the table before, or NO_ROW. */
    int32_t *cells;    /* Each column has `count` of these. */
} Table;

typedef enum {
    TABLE_DELTA,
    TABLE_KEY,       /* The text changes an empty table, but ids mean what they did. */
    TABLE_NEW_EPOCH, /* Likewise, and no row is one of the old. */
} TableBase;

/* Makes the table that follows `old`. Returns false if the text is wrong or memory runs out. `table` must be freed in
 * either case. */
bool muster_table_read(Table *table, const Table *old, int32_t column_count, TableBase base, const char *text);
void muster_table_free(Table *table);

/* Returns the row with that id, or NO_ROW. */
int32_t muster_table_find(const Table *table, int64_t id);

static inline int32_t table_cell(const Table *table, int32_t column, int32_t row) {
    return table->cells[(size_t)column * (size_t)table->count + (size_t)row];
}
