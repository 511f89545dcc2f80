/* The list of all tables in a world's state, for the code that treats them alike: the hash, snapshots, clones and
 * diffs. */
#pragma once

#include "world/state.h"

typedef struct {
    const char *name;
    size_t offset; /* The table is at this byte offset in MusterWorld. */
    const TableLayout *layout;
    int32_t fixed_rows; /* This is above 0 for rows that lie in the world itself, and not behind an ArrayHeader. */
    bool is_local;      /* The table is in checkpoints only, and in no hash. */
    bool is_report;     /* The table is saved as a REPORTED column is, and is in no hash. */
    /* A table whose first column is an id has this test. Its rows that fail the test are not part of the state, nor is
     * the order of its rows. */
    bool (*is_live_row)(const void *table, int32_t row);
} StateTable;

extern const StateTable state_tables[];
extern const int32_t state_table_count;

static inline bool is_hashed(const StateTable *table) {
    return !table->is_local && !table->is_report;
}

static inline void *table_in(const MusterWorld *world, const StateTable *table) {
    return (char *)world + table->offset;
}

static inline int32_t rows_in(const MusterWorld *world, const StateTable *table) {
    return table->fixed_rows > 0 ? table->fixed_rows : ((const ArrayHeader *)table_in(world, table))->count;
}

/* Returns the address of the column's cell in row 0. */
static inline char *cells_in(const MusterWorld *world, const StateTable *table, const TableColumn *column) {
    char *place = table_in(world, table);
    return table->fixed_rows > 0 ? place + column->offset : column_data(column, place);
}

/* Gives an empty world's table that many rows of zeros. Returns false if memory runs out. */
bool resize_table(MusterWorld *world, const StateTable *table, int32_t rows);

/* Reads a cell of any type as an integer. A float gives its bits. */
static inline int64_t read_cell(ColumnType type, const char *cell) {
    uint16_t narrow;
    int32_t middle;
    int64_t wide;
    switch (type) {
    case COLUMN_BOOL:
    case COLUMN_U8: return *(const uint8_t *)cell;
    case COLUMN_U16: return memcpy(&narrow, cell, sizeof narrow), narrow;
    case COLUMN_I32:
    case COLUMN_F32: return memcpy(&middle, cell, sizeof middle), middle;
    case COLUMN_I64: break;
    }
    return memcpy(&wide, cell, sizeof wide), wide;
}

static inline double cell_value(ColumnType type, const char *cell) {
    float value;
    return type == COLUMN_F32 ? (memcpy(&value, cell, sizeof value), value) : (double)read_cell(type, cell);
}
