/* Growing, copying and clearing tables. Each array is handled once, through its column at offset 0. */
#include "support/table.h"

static void set_array(const TableColumn *column, void *table, void *array) {
    memcpy((char *)table + column->array, &array, sizeof array);
}

/* Resizes the arrays of the first `columns` columns. If memory runs out it stops, and returns how many columns it had
 * done, so that the caller can undo them. */
static int32_t resize_arrays(Memory *memory, const TableLayout *layout, void *table, int32_t columns, size_t old_rows,
                             size_t new_rows) {
    for (int32_t i = 0; i < columns; i++) {
        const TableColumn *column = &layout->columns[i];
        if (column->offset != 0) continue;
        void *array =
            memory_resize(memory, column_data(column, table), old_rows * column->stride, new_rows * column->stride);
        if (array || new_rows == 0) {
            set_array(column, table, array);
        } else if (new_rows > old_rows) {
            return i;
        }
    }
    return columns;
}

bool table_reserve(Memory *memory, const TableLayout *layout, void *table, int64_t wanted) {
    ArrayHeader *header = table;
    if (wanted <= header->capacity) return true;
    int32_t before = header->capacity, capacity = capacity_for(memory, before, wanted);
    if (capacity < 0) return false;
    int32_t grown = resize_arrays(memory, layout, table, layout->column_count, (size_t)before, (size_t)capacity);
    if (grown < layout->column_count) {
        resize_arrays(memory, layout, table, grown, (size_t)capacity, (size_t)before);
        return false;
    }
    header->capacity = capacity;
    table_clear_rows(layout, table, before, capacity);
    return true;
}

void table_free(Memory *memory, const TableLayout *layout, void *table) {
    ArrayHeader *header = table;
    if (header->capacity > 0) resize_arrays(memory, layout, table, layout->column_count, (size_t)header->capacity, 0);
    *header = (ArrayHeader){0};
}

static inline void copy_each(char *to, size_t to_stride, const char *from, size_t from_stride, size_t width,
                             size_t rows) {
    for (size_t row = 0; row < rows; row++) memcpy(to + row * to_stride, from + row * from_stride, width);
}

void copy_cells(char *to, size_t to_stride, const char *from, size_t from_stride, size_t width, int32_t rows) {
    /* The common widths are spelled out, because a memcpy of constant size compiles to a plain move. */
    if (to_stride == from_stride) {
        memcpy(to, from, width * (size_t)rows);
    } else if (width == 4) {
        copy_each(to, to_stride, from, from_stride, 4, (size_t)rows);
    } else if (width == 1) {
        copy_each(to, to_stride, from, from_stride, 1, (size_t)rows);
    } else {
        copy_each(to, to_stride, from, from_stride, width, (size_t)rows);
    }
}

enum { PAGE = 4096 };
static const char zeros[PAGE];

bool are_rows_zero(const TableColumn *column, const void *table, int32_t first, int32_t count) {
    const char *bytes = column_data(column, table) - column->offset + (size_t)first * column->stride;
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, (size_t)count * column->stride - 1) == 0;
}

/* Copies only the pages that differ, because a page that is never written takes no physical memory. A NULL `from`
 * stands for zeros. */
static void write_changed_pages(char *to, const char *from, size_t size) {
    for (size_t done = 0; done < size; done += PAGE) {
        size_t part = size - done < PAGE ? size - done : PAGE;
        const char *source = from ? from + done : zeros;
        if (memcmp(to + done, source, part) != 0) memcpy(to + done, source, part);
    }
}

void table_copy(const TableLayout *layout, void *copy, const void *table) {
    int32_t count = ((const ArrayHeader *)table)->count;
    ((ArrayHeader *)copy)->count = count;
    for (int32_t i = 0; count > 0 && i < layout->column_count; i++) {
        const TableColumn *column = &layout->columns[i];
        if (column->offset != 0) continue;
        char *to = column_data(column, copy), *from = column_data(column, table);
        size_t size = (size_t)count * column->stride;
        if (column->is_sparse) write_changed_pages(to, from, size);
        if (!column->is_sparse) memcpy(to, from, size);
    }
}

void table_clear_rows(const TableLayout *layout, void *table, int32_t begin, int32_t end) {
    for (int32_t i = 0; begin < end && i < layout->column_count; i++) {
        const TableColumn *column = &layout->columns[i];
        if (column->offset != 0) continue;
        char *to = column_data(column, table) + (size_t)begin * column->stride;
        size_t size = (size_t)(end - begin) * column->stride;
        if (column->is_sparse) write_changed_pages(to, NULL, size);
        if (!column->is_sparse) memset(to, 0, size);
    }
}
