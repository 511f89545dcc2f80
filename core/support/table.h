/* State lives in tables. A table is a struct that starts with an Extent and holds one or more arrays of that length.
 * Its list of columns drives growth, reordering, copies, snapshots, hashes and diffs. */
#pragma once

#include "support/memory.h"

#include <string.h>

typedef enum { COLUMN_BOOL, COLUMN_U8, COLUMN_U16, COLUMN_I32, COLUMN_I64, COLUMN_F32 } ColumnType;

typedef enum {
    HASHED,     /* The state of the simulation. */
    SAVED,      /* Bookkeeping, which decides when work is done but not its result: in snapshots, in no hash. */
    CHECKPOINT, /* Of this server alone: in checkpoints only. */
    DERIVED,    /* Made again on loading. */
} ColumnRole;

typedef struct {
    const char *name;
    ColumnType type;
    ColumnRole role;
    size_t array;     /* Where the table keeps the pointer to the array. */
    size_t stride;    /* The size of the array's items. */
    size_t offset;    /* Within an item. Exactly one column of each array has offset 0. */
    double low, high; /* What a snapshot may hold. Both zero: any integer, or any finite float. */
    bool is_points;   /* It counts MUSTER_POINTs. */
    bool is_rare;     /* Its array is zero in most worlds, and its pages are left untouched while it is. */
} Column;

#define COLUMN_TYPE_OF(value)                                                                                          \
    _Generic((value), bool                                                                                             \
             : COLUMN_BOOL, uint8_t                                                                                    \
             : COLUMN_U8, uint16_t                                                                                     \
             : COLUMN_U16, int32_t                                                                                     \
             : COLUMN_I32, int64_t                                                                                     \
             : COLUMN_I64, float                                                                                       \
             : COLUMN_F32)

/* A column that is an array by itself. */
#define ARRAY_COLUMN(Table, member, label)                                                                             \
    .name = (label), .type = COLUMN_TYPE_OF(*((Table *)0)->member), .array = offsetof(Table, member),                  \
    .stride = sizeof *((Table *)0)->member
/* A column that is a member of the records of an array. */
#define RECORD_COLUMN(Table, records, Record, member, label)                                                           \
    .name = (label), .type = COLUMN_TYPE_OF(((Record *)0)->member), .array = offsetof(Table, records),                 \
    .stride = sizeof(Record), .offset = offsetof(Record, member)

typedef struct {
    const Column *columns;
    int32_t column_count;
} Layout;

static inline char *column_data(const Column *column, const void *table) {
    char *array;
    memcpy(&array, (const char *)table + column->array, sizeof array);
    return array ? array + column->offset : NULL;
}

static inline size_t column_width(const Column *column) {
    static const uint8_t widths[] = {1, 1, 2, 4, 8, 4};
    return widths[column->type];
}

/* For a table of several arrays; an ARRAY has its own macros. New rows are all zero. */
bool table_reserve(Memory *memory, const Layout *layout, void *table, int64_t wanted);
void table_free(Memory *memory, const Layout *layout, void *table);

/* Copies one column's cells between two layouts. */
void copy_cells(char *to, size_t to_stride, const char *from, size_t from_stride, size_t width, int32_t rows);

/* Whether those rows, which are one at least, are zero in the column and in all others of its array. */
bool are_rows_zero(const Column *column, const void *table, int32_t first, int32_t count);

/* `copy` has room for the rows. */
void table_copy(const Layout *layout, void *copy, const void *table);
void table_clear_rows(const Layout *layout, void *table, int32_t begin, int32_t end);
