#include "api/views/observation.h"

#include <assert.h>
#include <stdlib.h>

#include "api/json/put.h"
#include "api/support/base64.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "NPY values are copied as they lie in memory");

typedef enum { COLUMN_INTEGER, COLUMN_FLOAT, COLUMN_POINTS, COLUMN_SWING_STATE } ColumnKind;

typedef struct {
    ColumnKind kind;
    size_t offset;
} Column;

static const char *const column_names[] = {"uniqueId", "team",        "archetype", "x",      "y",
                                           "z",        "vx",          "vy",        "facing", "health",
                                           "targetId", "attackState", "readyTick"};
static const Column columns[] = {
    {COLUMN_INTEGER, offsetof(MusterCombatant, unique_id)},
    {COLUMN_INTEGER, offsetof(MusterCombatant, team)},
    {COLUMN_INTEGER, offsetof(MusterCombatant, archetype)},
    {COLUMN_FLOAT, offsetof(MusterCombatant, position[0])},
    {COLUMN_FLOAT, offsetof(MusterCombatant, position[1])},
    {COLUMN_FLOAT, offsetof(MusterCombatant, position[2])},
    {COLUMN_FLOAT, offsetof(MusterCombatant, velocity[0])},
    {COLUMN_FLOAT, offsetof(MusterCombatant, velocity[1])},
    {COLUMN_FLOAT, offsetof(MusterCombatant, facing)},
    {COLUMN_POINTS, offsetof(MusterCombatant, health)},
    {COLUMN_INTEGER, offsetof(MusterCombatant, target_id)},
    {COLUMN_SWING_STATE, offsetof(MusterCombatant, swing_state)},
    {COLUMN_INTEGER, offsetof(MusterCombatant, ready_tick)},
};
enum { COLUMN_COUNT = MUSTER_COUNT_OF(columns), NPY_VALUE_BYTES = 4, NPY_ALIGNMENT = 64 };
static_assert(MUSTER_COUNT_OF(column_names) == COLUMN_COUNT, "each column has a name");

static const MusterEnum field_names = {column_names, COLUMN_COUNT};
static const MusterEnum format_names = {(const char *const[]){"JSON", "NPY"}, 2};
static const MusterField request_fields[] = {
    {.name = "viewTeam",
     .kind = MUSTER_FIELD_INT,
     .flags = MUSTER_FIELD_OPTIONAL,
     .offset = offsetof(ApiObservationRequest, view_team),
     .max = MUSTER_TEAM_COUNT - 1,
     .help = "Shows only what this team can see under fog."},
    {.name = "fields",
     .kind = MUSTER_FIELD_FLAGS,
     .offset = offsetof(ApiObservationRequest, fields),
     .names = &field_names,
     .help = "The columns to send beside uniqueId. Default: all."},
    {.name = "format",
     .kind = MUSTER_FIELD_ENUM,
     .offset = offsetof(ApiObservationRequest, format),
     .names = &format_names,
     .help = "NPY is one structured NumPy array of 32-bit fields."},
};
const MusterSchema api_observation_request_schema = {"ObservationRequest", sizeof(ApiObservationRequest),
                                                     request_fields, .field_count = MUSTER_COUNT_OF(request_fields)};

enum { COLUMN = API_LIST | API_OPTIONAL };
static const ApiMember members[] = {
    {"tick", API_INTEGER, .help = "The last tick that ran."},
    {"uniqueId", API_INTEGER, COLUMN, .help = "Rising."},
    {"team", API_INTEGER, COLUMN, .help = "From 0 to 15."},
    {"archetype", API_INTEGER, COLUMN, .help = "0 is default; then the scenario's by name, then those added later."},
    {"x", API_NUMBER, COLUMN, .help = "In metres."},
    {"y", API_NUMBER, COLUMN, .help = "In metres."},
    {"z", API_NUMBER, COLUMN, .help = "Height, in metres."},
    {"vx", API_NUMBER, COLUMN, .help = "In metres a second."},
    {"vy", API_NUMBER, COLUMN, .help = "In metres a second."},
    {"facing", API_NUMBER, COLUMN, .help = "Degrees counter-clockwise from +x."},
    {"health", API_NUMBER, COLUMN, .help = "What is left."},
    {"targetId", API_INTEGER, COLUMN, .help = "-1 for none, or for one that is hidden."},
    {"attackState", API_ENUM, COLUMN, .names = &muster_swing_state_names, .help = "In NPY, the index of the name."},
    {"readyTick", API_INTEGER, COLUMN, .help = "The first tick in which it could begin a swing."},
    {"npy", API_TEXT, API_OPTIONAL, .help = "For the format NPY, in place of the columns: a .npy file in base64."},
};
const ApiShape api_observation_shape = {"Observation", "The living agents, as columns.", API_MEMBERS(members)};

typedef struct {
    MusterCombatant *rows;
    int32_t row_count;
    int32_t columns[COLUMN_COUNT], column_count;
} Table;

static Table read_table(ApiBuffer *buffer, const MusterWorld *world, uint32_t fields, const MusterSight *sight) {
    Table table = {0};
    table.rows = muster_world_combatants(world, (MusterBodyFilter){.sight = sight}, &table.row_count);
    if (!table.rows) buffer->failed = true;
    for (int32_t i = 0; table.rows && i < COLUMN_COUNT; i++)
        if (i == 0 || fields == 0 || fields >> i & 1) table.columns[table.column_count++] = i;
    return table;
}

static const void *cell_of(const MusterCombatant *row, Column column) {
    return (const char *)row + column.offset;
}

static char *put_cell(char *out, ColumnKind kind, const void *cell) {
    switch (kind) {
    case COLUMN_INTEGER: return api_put_integer(out, *(const int32_t *)cell);
    case COLUMN_FLOAT: return api_put_float(out, *(const float *)cell);
    case COLUMN_POINTS: return api_put_points(out, *(const int64_t *)cell);
    default: return put_name(out, "", &muster_swing_state_names, *(const int32_t *)cell);
    }
}

static void write_json_column(ApiBuffer *buffer, const Table *table, int32_t index) {
    char *out = api_buffer_reserve(buffer, ((size_t)table->row_count + 1) * (API_NUMBER_BYTES + 1));
    if (!out) return;
    out = put(put_name(out, ",", &field_names, index), ":[");
    for (int32_t row = 0; row < table->row_count; row++) {
        if (row > 0) *out++ = ',';
        out = put_cell(out, columns[index].kind, cell_of(&table->rows[row], columns[index]));
    }
    finish_at(buffer, put(out, "]"));
}

/* Version 1.0: a mark, the length of the rest, and a Python literal that is padded so that the data is aligned. */
static void write_npy_header(ApiBuffer *buffer, const Table *table) {
    static const char mark[] = "\x93NUMPY\x01\x00";
    char *start = api_buffer_reserve(buffer, (size_t)(COLUMN_COUNT + 8) * API_NUMBER_BYTES);
    if (!start) return;
    char *length_place = mempcpy(start, mark, sizeof mark - 1), *literal = length_place + sizeof(uint16_t);
    char *out = put(literal, "{'descr':[");
    for (int32_t i = 0; i < table->column_count; i++) {
        ColumnKind kind = columns[table->columns[i]].kind;
        out = put(put(out, "('"), column_names[table->columns[i]]);
        out = put(out, kind == COLUMN_FLOAT || kind == COLUMN_POINTS ? "','<f4')," : "','<i4'),");
    }
    out = put(put_integer(out, "],'fortran_order':False,'shape':(", table->row_count), ",)}");
    while ((out + 1 - start) % NPY_ALIGNMENT != 0) *out++ = ' ';
    *out++ = '\n';
    memcpy(length_place, &(uint16_t){(uint16_t)(out - literal)}, sizeof(uint16_t));
    finish_at(buffer, out);
}

static void write_npy_rows(ApiBuffer *buffer, const Table *table) {
    char *out = api_buffer_reserve(buffer, (size_t)table->row_count * (size_t)table->column_count * NPY_VALUE_BYTES);
    if (!out) return;
    const MusterCombatant *end = table->rows + table->row_count;
    size_t row_bytes = (size_t)table->column_count * NPY_VALUE_BYTES;
    for (int32_t i = 0; i < table->column_count; i++) {
        Column column = columns[table->columns[i]];
        char *cell = out + (size_t)i * NPY_VALUE_BYTES;
        for (const MusterCombatant *row = table->rows; row < end; row++, cell += row_bytes) {
            if (column.kind == COLUMN_POINTS)
                memcpy(cell, &(float){(float)((double)row->health / MUSTER_POINT)}, NPY_VALUE_BYTES);
            if (column.kind != COLUMN_POINTS) memcpy(cell, cell_of(row, column), NPY_VALUE_BYTES);
        }
    }
    out += (size_t)table->row_count * row_bytes;
    finish_at(buffer, out);
}

void api_write_observation_npy(ApiBuffer *buffer, const MusterWorld *world, uint32_t fields, const MusterSight *sight) {
    Table table = read_table(buffer, world, fields, sight);
    write_npy_header(buffer, &table);
    write_npy_rows(buffer, &table);
    free(table.rows);
}

void api_write_observation(ApiBuffer *buffer, const MusterWorld *world, const ApiObservationRequest *request,
                           const MusterSight *sight) {
    api_buffer_printf(buffer, "{\"tick\":%d", muster_world_tick(world));
    if (request->format == API_OBSERVATION_NPY) {
        ApiBuffer npy = {0};
        api_write_observation_npy(&npy, world, request->fields, sight);
        api_append_base64_member(buffer, "npy", &npy);
    } else {
        Table table = read_table(buffer, world, request->fields, sight);
        for (int32_t i = 0; i < table.column_count; i++) write_json_column(buffer, &table, table.columns[i]);
        free(table.rows);
    }
    api_buffer_append_text(buffer, "}");
}
