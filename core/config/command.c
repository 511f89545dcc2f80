/* The schemas of the commands. A field with an empty name is a struct whose own fields appear in its place. */
#include "muster/command.h"
#include "config/fields.h"

#include <string.h>

static bool check_selection(const void *value, MusterError *error) {
    const MusterSelection *selection = value;
    int given = selection->agents.given + (selection->team != MUSTER_UNSET) + selection->select.given;
    return given == 1 ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "agents",
                       "give either agents (a list of uniqueIds) or team or select%s", given ? ", not several" : "");
}

static const MusterField selection_fields[] = {
    {LIST(MusterSelection, agents, "agents", agent_id_item, MOST_LIST_ITEMS), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "Agents by uniqueId."},
    {OPTIONAL_INT(MusterSelection, team, "team", 0, MUSTER_TEAM_COUNT - 1), .help = "All the living of a team."},
    {SELECTOR(MusterSelection, select, "select"), .min_rules = 2, .help = "All whom a selector picks."},
};
const MusterSchema muster_selection_schema = {SCHEMA("Selection", MusterSelection, selection_fields),
                                              .check = check_selection};

static bool check_group_order(const void *value, MusterError *error) {
    if (((const MusterGroupOrder *)value)->order.type != MUSTER_UNSET) return true;
    return muster_refuse(error, "type", "is missing; give one, such as MOVE_TO");
}

static const MusterField group_order_fields[] = {
    {STRUCT(MusterGroupOrder, selection, "", muster_selection_schema), .help = "Who."},
    {STRUCT(MusterGroupOrder, order, "", muster_order_schema), .help = "What."},
};
static const MusterSchema group_order = {SCHEMA("GroupOrder", MusterGroupOrder, group_order_fields),
                                         .check = check_group_order};
const MusterField group_order_item = {ITEM(group_order)};

static const MusterField fx_request_fields[] = {
    {STRUCT(MusterFxRequest, config, "config", muster_fx_config_schema), .help = "The effect."},
    {INT(MusterFxRequest, owner_id, "ownerId", MUSTER_NOBODY, MUSTER_NOBODY, INT32_MAX),
     .help = "The agent that it belongs to. That is also its parent, unless attachToId or position is given."},
    {INT(MusterFxRequest, attach_to_id, "attachToId", MUSTER_NOBODY, MUSTER_NOBODY, INT32_MAX),
     .help = "Its parent, whom it follows if the config says `attached`."},
    {PLACE(MusterFxRequest, position, "position"), .help = "Where a host with no parent starts from."},
    {NUMBER(MusterFxRequest, launch_speed, "launchSpeed", 0, -FASTEST_METRES_PER_SECOND, FASTEST_METRES_PER_SECOND),
     .unit = "m/s", .help = "Passed through to the renderer."},
};
static const MusterSchema fx_request = {SCHEMA("FxRequest", MusterFxRequest, fx_request_fields)};
static const MusterField fx_request_item = {ITEM(fx_request)};
static const MusterField host_id_item = {
    .name = "", .kind = MUSTER_FIELD_LONG, BOUNDS(-LARGEST_EXACT_INTEGER, LARGEST_EXACT_INTEGER)};

static const MusterField spawn_fields[] = {
    {LIST(MusterCommand, spawns, "spawns", spawn_item, MOST_LIST_ITEMS), .help = "Groups of agents, and waves."}};
static const MusterField order_fields[] = {
    {LIST(MusterCommand, orders, "orders", group_order_item, MOST_LIST_ITEMS), .help = "Given in turn."}};
static const MusterField despawn_fields[] = {
    {STRUCT(MusterCommand, despawn, "", muster_selection_schema), .help = "Who."}};
static const MusterField archetypes_fields[] = {
    {MAP(MusterCommand, archetypes, "archetypes", archetype_item, MUSTER_MAX_ARCHETYPES), .help = "By name."}};
static const MusterField spawn_fx_fields[] = {
    {LIST(MusterCommand, fx_requests, "hosts", fx_request_item, MOST_LIST_ITEMS), .help = "The hosts to make."}};
static const MusterField despawn_fx_fields[] = {
    {LIST(MusterCommand, fx_host_ids, "hosts", host_id_item, MOST_LIST_ITEMS), .help = "The ids of the hosts to end."}};
static const MusterField reseed_fields[] = {{SEED(MusterCommand)}};
static const MusterField rules_fields[] = {{RULES(MusterCommand), .help = "The version to go on under."}};
static const MusterField apply_fields[] = {
    {STRUCT(MusterCommand, apply.query, "", muster_query_schema), .help = "Who."},
    {EFFECTS(MusterCommand, apply.effects), .help = "What lands on each of them, in the next tick."},
};

static bool check_apply(const void *value, MusterError *error) {
    return ((const MusterCommand *)value)->apply.effects.count > 0 ||
           muster_refuse(error, "effects", "is missing; give a list such as [{\"damage\": {\"amount\": 10}}]");
}

static bool check_power_use(const void *value, MusterError *error) {
    return ((const MusterPowerUse *)value)->name ||
           muster_refuse(error, "name", "is missing; give that of one of the scenario's powers");
}

static const MusterField power_use_fields[] = {
    {TEXT(MusterPowerUse, name, "name", MUSTER_NAME_SIZE - 1), .alias = "power", .flags = MUSTER_FIELD_OPTIONAL,
     .refers_to = MUSTER_REFERS_TO_POWER, .help = "One of the scenario's powers."},
    {OPTIONAL_INT(MusterPowerUse, team, "team", 0, MUSTER_TEAM_COUNT - 1),
     .help = "Who uses it and pays. By default team 0, or a seat's lowest."},
    {PLACE(MusterPowerUse, at, "at"), .help = "The point of aim, if the power needs one."},
};
const MusterSchema muster_power_use_schema = {SCHEMA("PowerUse", MusterPowerUse, power_use_fields),
                                              .check = check_power_use};
static const MusterField power_fields[] = {
    {STRUCT(MusterCommand, power, "", muster_power_use_schema), .help = "The use."}};
static const MusterField outcome_fields[] = {{OPTIONAL_INT(MusterCommand, winner, "winner", 0, MUSTER_TEAM_COUNT - 1),
                                              .help = "A team, which wins with its allies. Without one it is a draw."}};

static const MusterField lateness_fields[] = {
    {TEXT(MusterLateness, seat, "seat", MUSTER_SEAT_NAME_SIZE - 1), .help = "Its name."},
    {BOOL(MusterLateness, missed, "missed", false), .help = "True: the turn ran without it."},
    {SECONDS(MusterLateness, overtime, "overtime", 0), .help = "What it took from its time bank."},
};
static const MusterSchema lateness_schema = {SCHEMA("Lateness", MusterLateness, lateness_fields)};
static const MusterField lateness_item = {ITEM(lateness_schema)};
static const MusterField record_fields[] = {{LIST(MusterCommand, lateness, "seats", lateness_item, MUSTER_MAX_SEATS),
                                             .min_rules = 2, .help = "Those that were late for the turn that begins."}};

const MusterSchema apply_command_schema = {SCHEMA("ApplyCommand", MusterCommand, apply_fields), .check = check_apply};

static const MusterSchema *const schemas[MUSTER_COMMAND_TYPE_COUNT] = {
    [MUSTER_COMMAND_SPAWN] = &(const MusterSchema){SCHEMA("SpawnCommand", MusterCommand, spawn_fields)},
    [MUSTER_COMMAND_ORDER] = &(const MusterSchema){SCHEMA("OrderCommand", MusterCommand, order_fields)},
    [MUSTER_COMMAND_DESPAWN] = &(const MusterSchema){SCHEMA("DespawnCommand", MusterCommand, despawn_fields)},
    [MUSTER_COMMAND_SET_ARCHETYPES] =
        &(const MusterSchema){SCHEMA("SetArchetypesCommand", MusterCommand, archetypes_fields)},
    [MUSTER_COMMAND_SPAWN_FX] = &(const MusterSchema){SCHEMA("SpawnFxCommand", MusterCommand, spawn_fx_fields)},
    [MUSTER_COMMAND_DESPAWN_FX] = &(const MusterSchema){SCHEMA("DespawnFxCommand", MusterCommand, despawn_fx_fields)},
    [MUSTER_COMMAND_REFRESH_FX] = &(const MusterSchema){.name = "RefreshFxCommand", .size = sizeof(MusterCommand)},
    [MUSTER_COMMAND_RESEED] = &(const MusterSchema){SCHEMA("ReseedCommand", MusterCommand, reseed_fields)},
    [MUSTER_COMMAND_SET_RULES] = &(const MusterSchema){SCHEMA("SetRulesCommand", MusterCommand, rules_fields)},
    [MUSTER_COMMAND_EDIT_TERRAIN] = &terrain_edit_schema,
    [MUSTER_COMMAND_APPLY] = &apply_command_schema,
    [MUSTER_COMMAND_USE_POWER] = &(const MusterSchema){SCHEMA("UsePowerCommand", MusterCommand, power_fields)},
    [MUSTER_COMMAND_DECLARE_OUTCOME] =
        &(const MusterSchema){SCHEMA("DeclareOutcomeCommand", MusterCommand, outcome_fields)},
    [MUSTER_COMMAND_RECORD_LATENESS] =
        &(const MusterSchema){SCHEMA("RecordLatenessCommand", MusterCommand, record_fields)},
};

const MusterEnum muster_command_type_names = {NAMES("SPAWN", "ORDER", "DESPAWN", "SET_ARCHETYPES", "SPAWN_FX",
                                                    "DESPAWN_FX", "REFRESH_FX", "RESEED", "SET_RULES", "EDIT_TERRAIN",
                                                    "APPLY", "USE_POWER", "DECLARE_OUTCOME", "RECORD_LATENESS")};

const MusterSchema *muster_command_schema(MusterCommandType type) {
    static const MusterSchema unknown = {.name = "UnknownCommand", .size = sizeof(MusterCommand)};
    return (uint32_t)type < MUSTER_COMMAND_TYPE_COUNT ? schemas[type] : &unknown;
}

void muster_command_init(MusterCommand *command, MusterCommandType type) {
    memset(command, 0, sizeof *command);
    command->type = type;
    muster_value_init(muster_command_schema(type), command);
}

void muster_command_free(MusterCommand *command) {
    muster_value_free(muster_command_schema(command->type), command);
}
