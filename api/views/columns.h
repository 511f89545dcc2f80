/* These functions write an array of structs as named columns: as JSON lists, or as a NumPy file. Both append to a
 * buffer, and report a lack of memory through it. */
#pragma once

#include <stdint.h>

#include "api/support/buffer.h"

typedef enum {
    API_COLUMN_INTEGER,     /* The member is an int32_t. */
    API_COLUMN_FLOAT,       /* The member is a float. */
    API_COLUMN_POINTS,      /* The member is an int64_t of MUSTER_POINTs, and is written as a decimal. */
    API_COLUMN_SWING_STATE, /* The member is an int32_t, which JSON shows by its name and NPY by its index. */
} ApiColumnKind;

typedef struct {
    const char *name; /* The name needs no escapes, and has at most API_LONGEST_COLUMN_NAME bytes. */
    ApiColumnKind kind;
    size_t offset; /* This is the member's offset within a row, in bytes. */
} ApiColumn;

enum { API_LONGEST_COLUMN_NAME = 20 };

typedef struct {
    const void *rows;
    size_t row_size, row_count;
    const ApiColumn *columns;
    size_t column_count;
} ApiColumnTable;

/* Appends `,"name":[...]` for each column to a JSON object that is being written. */
void api_write_json_columns(ApiBuffer *buffer, const ApiColumnTable *table);

/* Appends a .npy file that holds one structured array, whose fields are little-endian int32 and float32. */
void api_write_npy_columns(ApiBuffer *buffer, const ApiColumnTable *table);
