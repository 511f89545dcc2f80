/* Every table of a world's state, for the code that treats them all alike: hash, snapshot, clone and diff. */
#pragma once

#include "world/state.h"

typedef struct {
    const char *name;
    size_t offset; /* In MusterWorld. */
    const Layout *layout;
    int32_t fixed_rows; /* Above 0 for records that lie in the world itself, not behind an Extent. */
    bool is_local;      /* In checkpoints only. */
    /* Set for a table whose first column is an id. Its order is then not part of the state, nor are rows that fail. */
    bool (*holds)(const void *table, int32_t row);
} StateTable;

extern const StateTable state_tables[];
extern const int32_t state_table_count;

static inline void *table_in(const MusterWorld *world, const StateTable *table) {
    return (char *)world + table->offset;
}

static inline int32_t rows_in(const MusterWorld *world, const StateTable *table) {
    return table->fixed_rows > 0 ? table->fixed_rows : ((const Extent *)table_in(world, table))->count;
}

/* The column's cell in row 0. */
static inline char *cells_in(const MusterWorld *world, const StateTable *table, const Column *column) {
    char *place = table_in(world, table);
    return table->fixed_rows > 0 ? place + column->offset : column_data(column, place);
}

/* Makes an empty world's table that many rows of zeros. */
bool resize_table(MusterWorld *world, const StateTable *table, int32_t rows);

/* A float is given as its bits. */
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
