/* All simulation state lives in tables. A table is a struct that starts with an ArrayHeader and holds one or more
 * arrays of that length. A list of its columns drives growth, reordering, copies, snapshots, hashes and diffs, so a new
 * piece of state needs only a member and a column. */
#pragma once

#include "support/memory.h"

#include <string.h>

typedef enum { COLUMN_BOOL, COLUMN_U8, COLUMN_U16, COLUMN_I32, COLUMN_I64, COLUMN_F32 } ColumnType;

typedef enum {
    HASHED,     /* The column is simulation state, so it is in snapshots and in the hash. */
    SAVED,      /* The column decides when work is done but not its result, so it is saved but not hashed. */
    CHECKPOINT, /* The column matters to this server alone, so it is saved in checkpoints only. */
    REPORTED,   /* Only reports and frames read it, so it is not hashed. Older rules save it in checkpoints only. */
    DERIVED,    /* The column is not saved, but computed again on loading. */
} ColumnRole;

typedef struct {
    const char *name;
    ColumnType type;
    ColumnRole role;
    size_t array;     /* The table keeps its pointer to the array at this byte offset. */
    size_t stride;    /* Each item of the array has this many bytes. */
    size_t offset;    /* The cell's byte offset within an item. Exactly one column of each array has 0. */
    double low, high; /* A snapshot's cells must be in this range. If both are 0, any finite value is valid. */
    bool is_points;   /* The cells count MUSTER_POINTs, which a diff prints as decimals. */
    bool is_sparse;   /* The array is all zero in most worlds, and its pages are left untouched while it is. */
    bool is_optional; /* A snapshot leaves the column out while it is all zero, as older rules always have it. */
} TableColumn;

#define COLUMN_TYPE_OF(value)                                                                                          \
    _Generic((value), bool                                                                                             \
             : COLUMN_BOOL, uint8_t                                                                                    \
             : COLUMN_U8, uint16_t                                                                                     \
             : COLUMN_U16, int32_t                                                                                     \
             : COLUMN_I32, int64_t                                                                                     \
             : COLUMN_I64, float                                                                                       \
             : COLUMN_F32)

/* Describes a column that is a whole array of plain numbers. */
#define ARRAY_COLUMN(Table, member, label)                                                                             \
    .name = (label), .type = COLUMN_TYPE_OF(*((Table *)0)->member), .array = offsetof(Table, member),                  \
    .stride = sizeof *((Table *)0)->member
/* Describes a column that is one member of the structs in an array. */
#define RECORD_COLUMN(Table, records, Record, member, label)                                                           \
    .name = (label), .type = COLUMN_TYPE_OF(((Record *)0)->member), .array = offsetof(Table, records),                 \
    .stride = sizeof(Record), .offset = offsetof(Record, member)

typedef struct {
    const TableColumn *columns;
    int32_t column_count;
} TableLayout;

/* Returns the address of the column's cell in row 0, or NULL if the table has no memory yet. */
static inline char *column_data(const TableColumn *column, const void *table) {
    char *array;
    memcpy(&array, (const char *)table + column->array, sizeof array);
    return array ? array + column->offset : NULL;
}

static inline size_t column_width(const TableColumn *column) {
    static const uint8_t widths[] = {1, 1, 2, 4, 8, 4};
    return widths[column->type];
}

/* Makes room for `wanted` rows in all, and zeroes the new ones. It changes nothing and returns false if memory runs
 * out. A plain ARRAY has its own macros for this. */
bool table_reserve(Memory *memory, const TableLayout *layout, void *table, int64_t wanted);
void table_free(Memory *memory, const TableLayout *layout, void *table);

/* Copies one column's cells, of `width` bytes each, between arrays of different strides. */
void copy_cells(char *to, size_t to_stride, const char *from, size_t from_stride, size_t width, int32_t rows);

/* Returns whether the rows are zero in this column and in all others of the same array. `count` is at least 1. */
bool are_rows_zero(const TableColumn *column, const void *table, int32_t first, int32_t count);

/* Copies all rows into `copy`, which must already have room for them. */
void table_copy(const TableLayout *layout, void *copy, const void *table);
void table_clear_rows(const TableLayout *layout, void *table, int32_t begin, int32_t end);
