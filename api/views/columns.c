/* Each writer reserves room for the longest possible output, and then fills it one column at a time. */
#include "api/views/columns.h"

#include <assert.h>

#include "api/json/put.h"
#include "muster/world.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "NPY values are copied as they lie in memory");

enum { NPY_VALUE_BYTES = 4, NPY_ALIGNMENT = 64 };

static const void *cell_at(const ApiColumnTable *table, ApiColumn column, size_t row) {
    return (const char *)table->rows + row * table->row_size + column.offset;
}

static char *put_column_name(char *out, ApiColumn column) {
    assert(strlen(column.name) <= API_LONGEST_COLUMN_NAME);
    return put(out, column.name);
}

static char *put_json_cell(char *out, ApiColumnKind kind, const void *cell) {
    switch (kind) {
    case API_COLUMN_INTEGER: return api_put_integer(out, *(const int32_t *)cell);
    case API_COLUMN_FLOAT: return api_put_float(out, *(const float *)cell);
    case API_COLUMN_POINTS: return api_put_points(out, *(const int64_t *)cell);
    default: return put_name(out, "", &muster_swing_state_names, *(const int32_t *)cell);
    }
}

static void write_json_column(ApiBuffer *buffer, ApiColumnTable table, ApiColumn column) {
    char *out = api_buffer_reserve(buffer, (table.row_count + 1) * (API_NUMBER_BYTES + 1));
    if (!out) return;
    out = put(put_column_name(put(out, ",\""), column), "\":[");
    for (size_t row = 0; row < table.row_count; row++) {
        if (row > 0) *out++ = ',';
        out = put_json_cell(out, column.kind, cell_at(&table, column, row));
    }
    finish_at(buffer, put(out, "]"));
}

void api_write_json_columns(ApiBuffer *buffer, const ApiColumnTable *table) {
    for (size_t i = 0; i < table->column_count; i++) write_json_column(buffer, *table, table->columns[i]);
}

/* A header of NPY version 1.0 is a magic string, the length of the rest, and a Python dict that describes the array.
 * Spaces pad the dict so that the data after it is aligned. */
static void write_npy_header(ApiBuffer *buffer, const ApiColumnTable *table) {
    static const char magic[] = "\x93NUMPY\x01\x00";
    enum { FIXED_BYTES = 256, FIELD_BYTES = API_LONGEST_COLUMN_NAME + sizeof "('','<f4')," };
    char *start = api_buffer_reserve(buffer, FIXED_BYTES + table->column_count * FIELD_BYTES);
    if (!start) return;
    char *length_place = mempcpy(start, magic, sizeof magic - 1), *dict = length_place + sizeof(uint16_t);
    char *out = put(dict, "{'descr':[");
    for (size_t i = 0; i < table->column_count; i++) {
        ApiColumn column = table->columns[i];
        bool is_float = column.kind == API_COLUMN_FLOAT || column.kind == API_COLUMN_POINTS;
        out = put(put_column_name(put(out, "('"), column), is_float ? "','<f4')," : "','<i4'),");
    }
    out = put(put_integer(out, "],'fortran_order':False,'shape':(", (int64_t)table->row_count), ",)}");
    while ((out + 1 - start) % NPY_ALIGNMENT != 0) *out++ = ' ';
    *out++ = '\n';
    memcpy(length_place, &(uint16_t){(uint16_t)(out - dict)}, sizeof(uint16_t));
    finish_at(buffer, out);
}

/* The table is passed by value so that the compiler need not read it again after each store to `out`. */
static void put_npy_column(char *out, ApiColumnTable table, ApiColumn column, size_t first, size_t end) {
    for (size_t row = first; row < end; row++) {
        const void *cell = cell_at(&table, column, row);
        char *value = out + row * table.column_count * NPY_VALUE_BYTES;
        if (column.kind == API_COLUMN_POINTS)
            memcpy(value, &(float){(float)((double)*(const int64_t *)cell / MUSTER_POINT)}, NPY_VALUE_BYTES);
        else
            memcpy(value, cell, NPY_VALUE_BYTES);
    }
}

void api_write_npy_columns(ApiBuffer *buffer, const ApiColumnTable *table) {
    write_npy_header(buffer, table);
    size_t size = table->row_count * table->column_count * NPY_VALUE_BYTES;
    char *out = api_buffer_reserve(buffer, size);
    if (!out) return;
    /* All columns of so many rows are written before the next, while they are in the cache. */
    enum { CACHED_ROWS = 128 };
    for (size_t first = 0; first < table->row_count; first += CACHED_ROWS) {
        size_t end = table->row_count - first > CACHED_ROWS ? first + CACHED_ROWS : table->row_count;
        for (size_t i = 0; i < table->column_count; i++)
            put_npy_column(out + i * NPY_VALUE_BYTES, *table, table->columns[i], first, end);
    }
    finish_at(buffer, out + size);
}
