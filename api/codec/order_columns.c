/* Order columns are decoded in two passes. The columns that are a single value are read once into a template row, and
 * then each agent's row starts from that template and takes its items from the columns that are lists. */
#include "api/codec/order_columns.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/codec/decoder.h"
#include "api/support/names.h"

typedef enum {
    UNIQUE_ID,
    TYPE,
    X,
    Y,
    TARGET_ID,
    ANIM_INDEX,
    DIRECTION_X,
    DIRECTION_Y,
    FACING,
    QUEUE,
    ABILITY,
    COLUMN_COUNT
} OrderColumn;

static const char *const column_names[COLUMN_COUNT] = {
    "uniqueId", "type", "x", "y", "targetId", "animIndex", "directionX", "directionY", "facing", "queue", "ability"};

enum { SPARSE = API_LIST | API_OPTIONAL };
static const ApiMember members[] = {
    {"uniqueId", API_INTEGER, API_LIST, .help = "Who. Each other column is as long, or is one value for all."},
    {"type", API_ENUM, SPARSE, .names = &muster_order_type_names,
     .help = "Default: CAST where there is an ability, ATTACK where there is a target, STEER where there is only a "
             "direction, and otherwise MOVE_TO."},
    {"x", API_NUMBER, SPARSE,
     .help = "Of the goal of MOVE_TO, ATTACK_MOVE and ATTACK_GROUND, or of the origin of PATROL."},
    {"y", API_NUMBER, SPARSE, .help = "Of the same."},
    {"targetId", API_INTEGER, SPARSE, .help = "The enemy of ATTACK, or the leader of FOLLOW; -1 for none."},
    {"animIndex", API_INTEGER, SPARSE, .help = "The clip of PLAY_ANIMATION; -1 for none."},
    {"directionX", API_NUMBER, SPARSE, .help = "Of the direction of STEER."},
    {"directionY", API_NUMBER, SPARSE, .help = "Of the same."},
    {"facing", API_NUMBER, SPARSE, .help = "The way to face after MOVE_TO, ATTACK_MOVE, HOLD or STOP, in degrees."},
    {"queue", API_BOOLEAN, SPARSE, .help = "True: the order begins when the agent has done its earlier ones."},
    {"ability", API_TEXT, SPARSE,
     .help = "What to CAST: at the target if there is one, else at x and y, else at itself."},
};
const ApiShape api_order_columns_shape = {"OrderColumns", "One order for each agent, as columns.",
                                          API_MEMBERS(members)};

/* This struct holds one agent's value from each column. */
typedef struct {
    int32_t unique_id, type, target_id, anim_index;
    double x, y, direction_x, direction_y, facing;
    bool queue;
    const char *ability; /* This belongs to the JSON. */
} OrderRow;

#define INTEGER(member)                                                                                                \
    { .kind = MUSTER_FIELD_INT, .offset = offsetof(OrderRow, member), .min = INT32_MIN, .max = INT32_MAX }
static const MusterField cell_fields[COLUMN_COUNT] = {
    [UNIQUE_ID] = INTEGER(unique_id),
    [TYPE] = {.kind = MUSTER_FIELD_ENUM, .offset = offsetof(OrderRow, type), .names = &muster_order_type_names},
    [X] = {.kind = MUSTER_FIELD_NUMBER, .offset = offsetof(OrderRow, x)},
    [Y] = {.kind = MUSTER_FIELD_NUMBER, .offset = offsetof(OrderRow, y)},
    [TARGET_ID] = INTEGER(target_id),
    [ANIM_INDEX] = INTEGER(anim_index),
    [DIRECTION_X] = {.kind = MUSTER_FIELD_NUMBER, .offset = offsetof(OrderRow, direction_x)},
    [DIRECTION_Y] = {.kind = MUSTER_FIELD_NUMBER, .offset = offsetof(OrderRow, direction_y)},
    [FACING] = {.kind = MUSTER_FIELD_NUMBER, .offset = offsetof(OrderRow, facing)},
    [QUEUE] = {.kind = MUSTER_FIELD_BOOL, .offset = offsetof(OrderRow, queue)},
};

typedef struct {
    ApiDecoder decoder;
    const json_t *columns[COLUMN_COUNT];
    OrderRow shared; /* Every row starts as a copy of this one, which holds the columns that are a single value. */
    size_t row;
} OrderColumnReader;

static bool find_columns(OrderColumnReader *reader, const json_t *json) {
    static const MusterEnum names = {column_names, COLUMN_COUNT};
    if (!json_is_object(json)) return api_fail_type(&reader->decoder, NULL, "an object of columns", json);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)json, key, member) {
        ApiPath here = {.key = key};
        int32_t column = api_find_name(&names, key);
        if (column < 0) return api_fail_name(&reader->decoder, &here, "is an unknown key", key, &names);
        if (reader->columns[column])
            return api_fail_at(reader->decoder.error, &here, "is a duplicate key; give it once");
        reader->columns[column] = member;
    }
    return true;
}

static bool check_lengths(const OrderColumnReader *reader) {
    MusterError *error = reader->decoder.error;
    if (!json_is_array(reader->columns[UNIQUE_ID]))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "uniqueId", "must be a list of the agents to order");
    size_t count = json_array_size(reader->columns[UNIQUE_ID]);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        const json_t *items = reader->columns[column];
        if (json_is_array(items) && json_array_size(items) != count)
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, column_names[column],
                               "has %zu items, but uniqueId has %zu; give one for each agent, or one value for all",
                               json_array_size(items), count);
    }
    return true;
}

/* Decodes one cell into `row`, or leaves `row` as it is when the cell has no value. */
static bool read_cell(OrderColumnReader *reader, OrderColumn column, const json_t *cell, OrderRow *row) {
    if (!cell || (json_is_null(cell) && column != UNIQUE_ID)) return true;
    ApiPath whole = {.key = column_names[column]}, item = {&whole, NULL, reader->row};
    if (column == ABILITY) {
        row->ability = json_string_value(cell);
        return row->ability ||
               api_fail_type(&reader->decoder, &whole, "the name of an ability, or a list of them", cell);
    }
    return api_decode_scalar(&reader->decoder, &cell_fields[column], cell, (char *)row + cell_fields[column].offset,
                             json_is_array(reader->columns[column]) ? &item : &whole);
}

static bool read_shared_cells(OrderColumnReader *reader) {
    reader->shared = (OrderRow){.type = MUSTER_UNSET,
                                .target_id = MUSTER_NOBODY,
                                .anim_index = -1,
                                .x = NAN,
                                .y = NAN,
                                .direction_x = NAN,
                                .direction_y = NAN,
                                .facing = NAN};
    for (OrderColumn column = 0; column < COLUMN_COUNT; column++) {
        const json_t *json = reader->columns[column];
        if (!json_is_array(json) && !read_cell(reader, column, json, &reader->shared)) return false;
    }
    return true;
}

static bool require(const OrderColumnReader *reader, OrderColumn column, bool is_given, int32_t type) {
    return is_given ||
           api_fail_at(reader->decoder.error, &(ApiPath){&(ApiPath){.key = column_names[column]}, NULL, reader->row},
                       "has no value, which %s needs; give one, or another type", muster_order_type_names.names[type]);
}

static bool can_face(int32_t type) {
    return muster_order_is_move(type) || type == MUSTER_ORDER_HOLD || type == MUSTER_ORDER_STOP;
}

static bool fill_point(const OrderColumnReader *reader, const OrderRow *row, MusterOrder *order) {
    order->to[0] = row->x;
    order->to[1] = row->y;
    return require(reader, X, !isnan(row->x), order->type) && require(reader, Y, !isnan(row->y), order->type);
}

static bool fill_cast(const OrderColumnReader *reader, const OrderRow *row, MusterOrder *order) {
    if (!require(reader, ABILITY, row->ability && row->ability[0], order->type)) return false;
    order->ability = strdup(row->ability);
    if (!order->ability) return muster_fail_memory(reader->decoder.error);
    if (row->target_id >= 0) order->target_id = row->target_id;
    if (row->target_id >= 0 || (isnan(row->x) && isnan(row->y))) return true;
    return fill_point(reader, row, order);
}

/* Takes from a row what the order's type uses. */
static bool fill_order(const OrderColumnReader *reader, const OrderRow *row, MusterOrder *order) {
    order->queue = row->queue;
    if (can_face(order->type)) order->facing = row->facing;
    if (order->type == MUSTER_ORDER_PATROL && isnan(row->x) && isnan(row->y)) return true;
    switch (order->type) {
    case MUSTER_ORDER_MOVE_TO:
    case MUSTER_ORDER_ATTACK_MOVE:
    case MUSTER_ORDER_ATTACK_GROUND:
    case MUSTER_ORDER_PATROL: return fill_point(reader, row, order);
    case MUSTER_ORDER_STEER:
        order->direction[0] = row->direction_x;
        order->direction[1] = row->direction_y;
        return require(reader, DIRECTION_X, !isnan(row->direction_x), order->type) &&
               require(reader, DIRECTION_Y, !isnan(row->direction_y), order->type);
    case MUSTER_ORDER_ATTACK:
    case MUSTER_ORDER_FOLLOW:
        /* With no target, the world rejects this row alone and says why. */
        order->target_id = row->target_id >= 0 ? row->target_id : MUSTER_NOBODY;
        return true;
    case MUSTER_ORDER_CAST: return fill_cast(reader, row, order);
    case MUSTER_ORDER_PLAY_ANIMATION:
        order->anim_index = row->anim_index;
        return require(reader, ANIM_INDEX, row->anim_index >= 0, order->type);
    default: return true;
    }
}

static bool read_row(OrderColumnReader *reader, int32_t *unique_id, MusterOrder *order) {
    OrderRow row = reader->shared;
    for (OrderColumn column = 0; column < COLUMN_COUNT; column++) {
        const json_t *json = reader->columns[column];
        if (json_is_array(json) && !read_cell(reader, column, json_array_get(json, reader->row), &row)) return false;
    }
    *unique_id = row.unique_id;
    order->type = row.type != MUSTER_UNSET                  ? row.type
                  : row.ability && row.ability[0]           ? MUSTER_ORDER_CAST
                  : row.target_id >= 0                      ? MUSTER_ORDER_ATTACK
                  : isnan(row.x) && !isnan(row.direction_x) ? MUSTER_ORDER_STEER
                                                            : MUSTER_ORDER_MOVE_TO;
    return fill_order(reader, &row, order);
}

/* Every order starts as a copy of one blank order, because setting the defaults from the schema for each would cost
 * more than all the rest. */
static bool add_orders(OrderColumnReader *reader, MusterCommand *command, size_t count) {
    const MusterField *item = muster_command_schema(MUSTER_COMMAND_ORDER)->fields->item;
    if (!api_decode_charge_items(item, count, reader->decoder.error)) return false;
    MusterGroupOrder blank = {0};
    muster_field_init(item, &blank);
    blank.selection.agents.count = 1;
    blank.selection.agents.given = true;
    MusterGroupOrder *orders = realloc(command->orders.items, ((size_t)command->orders.count + count) * sizeof *orders);
    if (!orders) return muster_fail_memory(reader->decoder.error);
    command->orders.items = orders;
    command->orders.given = true;
    for (; reader->row < count; reader->row++) {
        int32_t *unique_id = malloc(sizeof *unique_id);
        if (!unique_id) return muster_fail_memory(reader->decoder.error);
        MusterGroupOrder *group = &orders[command->orders.count++];
        *group = blank;
        group->selection.agents.items = unique_id;
        if (!read_row(reader, unique_id, &group->order)) return false;
    }
    return true;
}

bool api_decode_order_columns(const json_t *json, MusterCommand *command, MusterError *error) {
    OrderColumnReader reader = {.decoder.error = error};
    if (!find_columns(&reader, json) || !check_lengths(&reader)) return false;
    size_t count = json_array_size(reader.columns[UNIQUE_ID]);
    double room = muster_command_schema(MUSTER_COMMAND_ORDER)->fields->max - command->orders.count;
    if ((double)count > room)
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "uniqueId", "has %zu items; give at most %.0f", count, room);
    return count == 0 || (read_shared_cells(&reader) && add_orders(&reader, command, count));
}
