/* Writes orders as columns again. A column that no row uses is left out, and one that all rows share is one value. */
#include "api/codec/order_columns.h"

#include "api/json/put.h"
#include "api/support/text.h"

typedef struct {
    const char *name;
    MusterFieldKind kind;
    size_t offset;
} WrittenColumn;

#define COLUMN(name, kind, member)                                                                                     \
    { name, MUSTER_FIELD_##kind, offsetof(MusterOrder, member) }
static const WrittenColumn columns[] = {
    COLUMN("type", ENUM, type),
    COLUMN("x", NUMBER, to[0]),
    COLUMN("y", NUMBER, to[1]),
    COLUMN("targetId", INT, target_id),
    COLUMN("animIndex", INT, anim_index),
    COLUMN("directionX", NUMBER, direction[0]),
    COLUMN("directionY", NUMBER, direction[1]),
    COLUMN("facing", NUMBER, facing),
    COLUMN("queue", BOOL, queue),
    COLUMN("ability", TEXT, ability),
};

static const void *cell_of(const WrittenColumn *column, const MusterGroupOrder *row) {
    return (const char *)&row->order + column->offset;
}

static bool is_set(const WrittenColumn *column, const MusterGroupOrder *row) {
    return muster_field_is_set(&(MusterField){.kind = column->kind, .flags = MUSTER_FIELD_OPTIONAL},
                               cell_of(column, row));
}

/* Texts count as different, since they are compared by address. */
static bool is_shared(const WrittenColumn *column, const MusterGroupOrder *rows, int32_t count) {
    size_t size = muster_field_size(&(MusterField){.kind = column->kind});
    for (int32_t i = 1; i < count; i++) {
        if (memcmp(cell_of(column, &rows[i]), cell_of(column, rows), size) != 0) return false;
    }
    return true;
}

static void write_cell(ApiBuffer *buffer, const char *prefix, const WrittenColumn *column,
                       const MusterGroupOrder *row) {
    const void *cell = cell_of(column, row);
    char text[2 * API_NUMBER_BYTES], *end = put(text, prefix);
    if (!is_set(column, row)) {
        end = put(end, "null");
    } else if (column->kind == MUSTER_FIELD_ENUM) {
        end = put_name(end, "", &muster_order_type_names, *(const int32_t *)cell);
    } else if (column->kind == MUSTER_FIELD_NUMBER) {
        end = api_put_double(end, *(const double *)cell);
    } else if (column->kind == MUSTER_FIELD_INT) {
        end = api_put_integer(end, *(const int32_t *)cell);
    } else if (column->kind == MUSTER_FIELD_BOOL) {
        end = put(end, "true");
    }
    api_buffer_append(buffer, text, (size_t)(end - text));
    if (column->kind == MUSTER_FIELD_TEXT && row->order.ability)
        api_append_quoted(buffer, row->order.ability, strlen(row->order.ability));
}

static void write_column(ApiBuffer *buffer, const WrittenColumn *column, const MusterGroupOrder *rows, int32_t count) {
    bool is_one_value = is_shared(column, rows, count);
    if (is_one_value && !is_set(column, rows)) return;
    api_buffer_printf(buffer, ",\"%s\":", column->name);
    for (int32_t i = 0; i < (is_one_value ? 1 : count); i++)
        write_cell(buffer, is_one_value ? "" : i == 0 ? "[" : ",", column, &rows[i]);
    if (!is_one_value) api_buffer_append_text(buffer, "]");
}

void api_write_order_columns(ApiBuffer *buffer, const MusterGroupOrder *rows, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        char text[2 * API_NUMBER_BYTES];
        char *end = put_integer(text, i == 0 ? "{\"uniqueId\":[" : ",", rows[i].selection.agents.items[0]);
        api_buffer_append(buffer, text, (size_t)(end - text));
    }
    api_buffer_append_text(buffer, "]");
    for (size_t i = 0; i < MUSTER_COUNT_OF(columns); i++) write_column(buffer, &columns[i], rows, count);
    api_buffer_append_text(buffer, "}");
}
