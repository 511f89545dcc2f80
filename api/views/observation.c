/* This file lists an observation's columns, and chooses those that a request asks for. columns.c writes them. */
#include "api/views/observation.h"

#include <assert.h>
#include <stdlib.h>

#include "api/support/base64.h"
#include "api/views/columns.h"

static const char *const column_names[] = {"uniqueId",  "team",   "archetype", "x",        "y",        "z",
                                           "vx",        "vy",     "facing",    "health",   "targetId", "attackState",
                                           "readyTick", "shield", "energy",    "statuses", "cooldowns"};
static const char *const cooldown_names[MUSTER_MAX_ABILITIES] = {"cooldown0", "cooldown1", "cooldown2", "cooldown3",
                                                                 "cooldown4", "cooldown5", "cooldown6", "cooldown7"};
static const ApiColumn columns[] = {
    {.kind = API_COLUMN_INTEGER, .offset = offsetof(MusterCombatant, unique_id)},
    {.kind = API_COLUMN_INTEGER, .offset = offsetof(MusterCombatant, team)},
    {.kind = API_COLUMN_INTEGER, .offset = offsetof(MusterCombatant, archetype)},
    {.kind = API_COLUMN_FLOAT, .offset = offsetof(MusterCombatant, position[0])},
    {.kind = API_COLUMN_FLOAT, .offset = offsetof(MusterCombatant, position[1])},
    {.kind = API_COLUMN_FLOAT, .offset = offsetof(MusterCombatant, position[2])},
    {.kind = API_COLUMN_FLOAT, .offset = offsetof(MusterCombatant, velocity[0])},
    {.kind = API_COLUMN_FLOAT, .offset = offsetof(MusterCombatant, velocity[1])},
    {.kind = API_COLUMN_FLOAT, .offset = offsetof(MusterCombatant, facing)},
    {.kind = API_COLUMN_POINTS, .offset = offsetof(MusterCombatant, health)},
    {.kind = API_COLUMN_INTEGER, .offset = offsetof(MusterCombatant, target_id)},
    {.kind = API_COLUMN_SWING_STATE, .offset = offsetof(MusterCombatant, swing_state)},
    {.kind = API_COLUMN_INTEGER, .offset = offsetof(MusterCombatant, ready_tick)},
    {.kind = API_COLUMN_POINTS, .offset = offsetof(MusterFullCombatant, shield)},
    {.kind = API_COLUMN_POINTS, .offset = offsetof(MusterFullCombatant, energy)},
    {.kind = API_COLUMN_INTEGER, .offset = offsetof(MusterFullCombatant, statuses)},
    {.kind = API_COLUMN_INTEGER, .offset = offsetof(MusterFullCombatant, cooldowns)},
};
/* The usual columns are sent when none are named. The last field stands for one column for each ability. */
enum { COLUMN_COUNT = MUSTER_COUNT_OF(columns), USUAL_COLUMN_COUNT = 13, COOLDOWNS = COLUMN_COUNT - 1 };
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
     .help = "The columns to send beside uniqueId. Default: all but shield, energy, statuses and cooldowns."},
    {.name = "format",
     .kind = MUSTER_FIELD_ENUM,
     .offset = offsetof(ApiObservationRequest, format),
     .names = &format_names,
     .help = "NPY is one structured NumPy array of 32-bit fields."},
};
const MusterSchema api_observation_request_schema = {"ObservationRequest", sizeof(ApiObservationRequest),
                                                     request_fields, .field_count = MUSTER_COUNT_OF(request_fields)};

enum { COLUMN = API_LIST | API_OPTIONAL };
#define COOLDOWN(index)                                                                                                \
    "cooldown" #index, API_INTEGER, COLUMN, .help = "The same for its next, if any archetype has so many."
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
    {"shield", API_NUMBER, COLUMN, .help = "What is left."},
    {"energy", API_NUMBER, COLUMN, .help = "What is left."},
    {"statuses", API_INTEGER, COLUMN,
     .help = "Bit i is set if it has status i, counted by name. It covers the first 31."},
    {"cooldown0", API_INTEGER, COLUMN, .help = "The ticks that must pass until its first ability by name is ready."},
    {COOLDOWN(1)},
    {COOLDOWN(2)},
    {COOLDOWN(3)},
    {COOLDOWN(4)},
    {COOLDOWN(5)},
    {COOLDOWN(6)},
    {COOLDOWN(7)},
    {"npy", API_TEXT, API_OPTIONAL, .help = "For the format NPY, in place of the columns: a .npy file in base64."},
};
const ApiShape api_observation_shape = {"Observation", "The living agents, as columns.", API_MEMBERS(members)};

typedef void ColumnTableWriter(ApiBuffer *buffer, const ApiColumnTable *table);

static int32_t most_abilities(const MusterScenario *scenario) {
    int32_t most = 1;
    for (int32_t i = 0; i < scenario->archetypes.count; i++) {
        if (scenario->archetypes.items[i].abilities.count > most) most = scenario->archetypes.items[i].abilities.count;
    }
    return most;
}

static size_t choose_columns(const MusterWorld *world, uint32_t fields, ApiColumn *chosen) {
    size_t count = 0;
    for (int32_t i = 0; i < COOLDOWNS; i++) {
        bool is_wanted = i == 0 || (fields == 0 ? i < USUAL_COLUMN_COUNT : fields >> i & 1);
        if (is_wanted) chosen[count++] = (ApiColumn){column_names[i], columns[i].kind, columns[i].offset};
    }
    int32_t cooldown_count = fields >> COOLDOWNS & 1 ? most_abilities(muster_world_scenario(world)) : 0;
    for (size_t i = 0; i < (size_t)cooldown_count; i++)
        chosen[count++] =
            (ApiColumn){cooldown_names[i], API_COLUMN_INTEGER, columns[COOLDOWNS].offset + i * sizeof(int32_t)};
    return count;
}

static void write_agents(ApiBuffer *buffer, const MusterWorld *world, uint32_t fields, const MusterSight *sight,
                         ColumnTableWriter *write_table) {
    ApiColumn chosen[COOLDOWNS + MUSTER_MAX_ABILITIES];
    size_t chosen_count = choose_columns(world, fields, chosen);
    MusterBodyFilter filter = {.sight = sight};
    bool is_full = fields >> USUAL_COLUMN_COUNT;
    int32_t count;
    void *agents = is_full ? (void *)muster_world_full_combatants(world, filter, &count)
                           : muster_world_combatants(world, filter, &count);
    size_t size = is_full ? sizeof(MusterFullCombatant) : sizeof(MusterCombatant);
    if (agents)
        write_table(buffer, &(ApiColumnTable){agents, size, (size_t)count, chosen, chosen_count});
    else
        buffer->failed = true;
    free(agents);
}

void api_write_observation_npy(ApiBuffer *buffer, const MusterWorld *world, uint32_t fields, const MusterSight *sight) {
    write_agents(buffer, world, fields, sight, api_write_npy_columns);
}

void api_write_observation(ApiBuffer *buffer, const MusterWorld *world, const ApiObservationRequest *request,
                           const MusterSight *sight) {
    api_buffer_printf(buffer, "{\"tick\":%d", muster_world_tick(world));
    if (request->format == API_OBSERVATION_NPY) {
        ApiBuffer npy = {0};
        api_write_observation_npy(&npy, world, request->fields, sight);
        api_append_base64_member(buffer, "npy", &npy);
    } else {
        write_agents(buffer, world, request->fields, sight, api_write_json_columns);
    }
    api_buffer_append_text(buffer, "}");
}

size_t api_observation_usual_bytes(const MusterWorld *world, const ApiObservationRequest *request) {
    enum { USUAL_CELL_BYTES = 8 };
    size_t column_count = request->fields == 0 ? USUAL_COLUMN_COUNT : (size_t)__builtin_popcount(request->fields | 1);
    return (size_t)muster_world_summary(world).living_count * column_count * USUAL_CELL_BYTES;
}
