/* The schema of a scenario, with its seats. */
#include "config/fields.h"
#include "config/legend.h"

#include <math.h>
#include <string.h>

enum { LONGEST_ID_BYTES = 63, MOST_ZONES = 1024 };

static bool check_seat(const void *value, MusterError *error) {
    const MusterSeat *seat = value;
    if (!check_is_plain_name(seat->name, "seat", error)) return false;
    return seat->teams.count > 0 ||
           muster_refuse(error, "teams", "is empty; name the teams that it plays, such as [0]");
}

static const MusterField seat_fields[] = {
    {TEXT(MusterSeat, name, "name", MUSTER_SEAT_NAME_SIZE - 1), .help = "What tokens and receivers call it."},
    {LIST(MusterSeat, teams, "teams", team_item, MUSTER_TEAM_COUNT), .help = "Those that it orders, and sees with."},
};
static const MusterSchema seat_schema = {SCHEMA("Seat", MusterSeat, seat_fields), .check = check_seat};
static const MusterField seat_item = {ITEM(seat_schema)};

int32_t muster_find_seat(const MusterScenario *scenario, const char *name) {
    for (int32_t i = 0; i < scenario->seats.count; i++) {
        if (strcmp(scenario->seats.items[i].name, name) == 0) return i;
    }
    return MUSTER_NOBODY;
}

bool muster_is_valid_id(const char *id) {
    size_t length = strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return length > 0 && length <= LONGEST_ID_BYTES && id[length] == '\0' && id[0] != '-';
}

static void derive_size(void *value) {
    MusterScenario *scenario = value;
    const MusterMap *map = &scenario->map;
    if (isnan(map->cell_size)) return;
    /* A map that is too large is refused by its own check, which names the cure. */
    scenario->size[0] = fmin(fmax(map_column_count(map) * map->cell_size, 1), LARGEST_FIELD_METRES);
    scenario->size[1] = fmin(fmax(map_row_count(map) * map->cell_size, 1), LARGEST_FIELD_METRES);
}

/* Ground beyond the map would have no height, and so would be a way round every cliff. */
static bool check_heights_cover_field(const MusterScenario *scenario, MusterError *error) {
    const MusterMap *map = &scenario->map;
    if (map->heights.count == 0) return true;
    double width = map_column_count(map) * map->cell_size, height = map_row_count(map) * map->cell_size;
    const double rounding = 1e-6;
    return (scenario->size[0] <= fmax(width, 1) + rounding && scenario->size[1] <= fmax(height, 1) + rounding) ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "size",
                       "is larger than the map's heights, which cover [%g, %g]; leave size out", width, height);
}

static bool check_alliances(const MusterScenario *scenario, MusterError *error) {
    uint32_t allied = 0;
    for (int32_t i = 0; i < scenario->alliances.count; i++) {
        uint32_t teams = 0;
        for (int32_t j = 0; j < scenario->alliances.items[i].count; j++)
            teams |= 1U << scenario->alliances.items[i].items[j];
        if (teams & allied) {
            muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                        "has team %d, which is in an earlier alliance too; join the two, or keep it in one",
                        __builtin_ctz(teams & allied));
            return muster_fail_within(error, "alliances[%d]", i);
        }
        allied |= teams;
    }
    return true;
}

static bool check_scenario(const void *value, MusterError *error) {
    const MusterScenario *scenario = value;
    if (scenario->id && !muster_is_valid_id(scenario->id)) {
        return muster_refuse(error, "id",
                             "is not a valid id; use 1 to 63 of a-z, 0-9 and '-', and do not start with '-'");
    }
    if (scenario->obstacles.count + scenario->pits.count > MUSTER_MAX_SHAPES) {
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "obstacles", "and pits are too many; give at most %d in all",
                           MUSTER_MAX_SHAPES);
    }
    if ((scenario->tie_break == MUSTER_TIE_COUNTER) != (scenario->tie_break_counter != NULL))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "tieBreakCounter",
                           scenario->tie_break_counter ? "goes with the tieBreak COUNTER; give that, or leave this out"
                                                       : "is missing; give the name of the counter that decides");
    return check_heights_cover_field(scenario, error) && check_alliances(scenario, error) &&
           muster_scenario_check_names(scenario, (MusterNameScope){.scenario = scenario}, error);
}

static const MusterField alliance_item = {
    .name = "", .kind = MUSTER_FIELD_LIST, .item = &team_item, .max = MUSTER_TEAM_COUNT};

static const MusterEnum tie_breaks = {NAMES("NONE", "ALIVE", "HEALTH", "SCORE", "COUNTER")};

#define LIMIT(member, key)                                                                                             \
    INT(MusterScenario, member, key, 0, 0, MUSTER_HIGHEST_LIMIT), .flags = MUSTER_FIELD_OPTIONAL | MUSTER_FIELD_UNHASHED

static const MusterField scenario_fields[] = {
    {TEXT(MusterScenario, id, "id", LONGEST_ID_BYTES), .flags = MUSTER_FIELD_OPTIONAL | MUSTER_FIELD_UNHASHED,
     .help = "[a-z0-9][a-z0-9-]{0,62}; by default generated."},
    {TEXT(MusterScenario, description, "description", 65536), .flags = MUSTER_FIELD_UNHASHED, .help = "Free text."},
    {RULES(MusterScenario), .flags = MUSTER_FIELD_UNHASHED | MUSTER_FIELD_IN_HEADER,
     .help = "The version of the simulation's rules. The world keeps it, whatever release runs it."},
    {SEED(MusterScenario)},
    {INT(MusterScenario, tick_rate, "tickRate", 20, 1, 240), .unit = "1/s", .help = "Ticks in a simulated second."},
    {VECTOR(MusterScenario, size, "size", 1, LARGEST_FIELD_METRES), .default_vector = {200, 200}, .unit = "m",
     .derive_default = derive_size,
     .help = "The field runs from [0, 0] to here. Its edge is a wall. With a map, the default is the map's size."},
    {BOOL(MusterScenario, running, "running", false), .flags = MUSTER_FIELD_UNHASHED,
     .help = "True: ticks follow the clock. False: only a step advances the world."},
    {NUMBER(MusterScenario, speed, "speed", 1, 0.001, 1000000), .flags = MUSTER_FIELD_UNHASHED,
     .help = "Simulated seconds in a real one, while running."},
    {BOOL(MusterScenario, durable, "durable", true), .flags = MUSTER_FIELD_UNHASHED,
     .help = "False keeps the world in memory only."},
    {LIMIT(max_agents, "maxAgents"), .help = "Corpses count. By default the server's limit."},
    {LIMIT(max_fx_hosts, "maxFxHosts"), .help = "Networked and local hosts each. By default the server's limit."},
    {LIMIT(max_projectiles, "maxProjectiles"), .help = "In flight. By default the server's limit."},
    {OPTIONAL_INT(MusterScenario, max_ticks, "maxTicks", 1, MUSTER_LAST_TICK),
     .help = "At this tick an open battle is a draw, unless tieBreak decides it."},
    {NUMBER(MusterScenario, gravity, "gravity", 20, 0, 10000), .unit = "m/s^2", .help = "On what flies or falls."},
    {NUMBER(MusterScenario, kill_z, "killZ", -100, -1000000, 0), .unit = "m", .help = "Who falls below this dies."},
    {SECONDS(MusterScenario, pool_idle_life_span, "poolIdleLifeSpan", 15),
     .help = "How long an idle FX host stays in its pool."},
    {INT(MusterScenario, hash_every_ticks, "hashEveryTicks", 20, 1, MUSTER_LAST_TICK), .flags = MUSTER_FIELD_UNHASHED,
     .help = "How often the state hash is recorded."},
    {BOOL(MusterScenario, fog, "fog", false),
     .help = "A seat sees only what is within the trace.radius of its living agents, and a target that leaves its "
             "team's sight is lost."},
    {BOOL(MusterScenario, fog_line_of_sight, "fogLineOfSight", false), .min_rules = 2,
     .help = "True: under fog, obstacles, walls and hills hide what is behind them."},
    {MAP(MusterScenario, seats, "seats", seat_item, MUSTER_MAX_SEATS), .flags = MUSTER_FIELD_UNHASHED,
     .help = "Who plays, by name."},
    {NUMBER(MusterScenario, step_deadline, "stepDeadline", 5, 0.001, 86400), .unit = "s",
     .flags = MUSTER_FIELD_UNHASHED, .help = "How long after the first seat's vote a step waits for the others."},
    {INT(MusterScenario, turn_ticks, "turnTicks", 0, 1, MUSTER_LAST_TICK),
     .flags = MUSTER_FIELD_OPTIONAL | MUSTER_FIELD_UNHASHED, .min_rules = 2,
     .help = "Each step of the seats runs this many, whatever they ask for, and waits for every seat each time."},
    {NUMBER(MusterScenario, time_bank, "timeBank", 0, 0, 86400), .unit = "s", .flags = MUSTER_FIELD_UNHASHED,
     .min_rules = 2, .help = "How long each seat may take beyond stepDeadline, in all its turns together."},
    {STRUCT(MusterScenario, map, "map", muster_map_schema), .flags = MUSTER_FIELD_OPTIONAL, .min_rules = 2,
     .help = "A grid of cells, and the height of the ground."},
    {LIST(MusterScenario, obstacles, "obstacles", shape_item, MUSTER_MAX_SHAPES), .help = "Nobody enters these."},
    {LIST(MusterScenario, pits, "pits", shape_item, MUSTER_MAX_SHAPES), .help = "Who is pushed over one falls."},
    {MAP(MusterScenario, zones, "zones", zone_item, MOST_ZONES), .min_rules = 2,
     .help = "Places that selectors can name."},
    {LIST(MusterScenario, alliances, "alliances", alliance_item, MUSTER_TEAM_COUNT), .min_rules = 2,
     .help = "Lists of teams that do not fight each other, share their sight and win together."},
    {LIST(MusterScenario, manual_teams, "manualTeams", team_item, MUSTER_TEAM_COUNT), .min_rules = 2,
     .help = "Their agents do nothing unasked. They pick targets and autocast only on ATTACK_MOVE, HOLD or PATROL."},
    {MAP(MusterScenario, statuses, "statuses", status_item, MUSTER_MAX_STATUSES), .min_rules = 2,
     .help = "What effects can put on an agent, by name."},
    {MAP(MusterScenario, counters, "counters", counter_item, MUSTER_MAX_COUNTERS), .flags = MUSTER_FIELD_BARE_VALUES,
     .min_rules = 2, .help = "Numbers that each team has, such as gold, by name, with their first values."},
    {LIST(MusterScenario, triggers, "triggers", trigger_item, MUSTER_MAX_TRIGGERS), .min_rules = 2,
     .help = "These are judged in order at the end of each tick."},
    {MAP(MusterScenario, powers, "powers", power_item, MUSTER_MAX_POWERS), .min_rules = 2,
     .help = "What a player may do, such as build or cast, by name."},
    {BOOL(MusterScenario, last_team_standing, "lastTeamStanding", true), .min_rules = 2,
     .help = "False leaves the outcome to triggers and the time limit."},
    {ENUM(MusterScenario, tie_break, "tieBreak", tie_breaks), .min_rules = 2,
     .help = "At maxTicks, the side with the most of this wins."},
    {NAME_OF(MusterScenario, tie_break_counter, "tieBreakCounter", MUSTER_REFERS_TO_COUNTER), .min_rules = 2,
     .help = "Which counter, for the tieBreak COUNTER."},
    {MAP(MusterScenario, archetypes, "archetypes", archetype_item, MUSTER_MAX_ARCHETYPES),
     .help = "By name. One named `default` always exists."},
    /* The spawns are not hashed as settings, because the agents and waves that they made are hashed as state. */
    {LIST(MusterScenario, spawns, "spawns", spawn_item, MOST_LIST_ITEMS), .flags = MUSTER_FIELD_UNHASHED,
     .help = "The first agents, and waves."},
};
const MusterSchema muster_scenario_schema = {SCHEMA("Scenario", MusterScenario, scenario_fields),
                                             .check = check_scenario};

/* The spawns are checked when they are made. They stay in the scenario, and may come to name an ability that is gone.
 */
bool muster_scenario_check_names(const MusterScenario *scenario, MusterNameScope scope, MusterError *error) {
    static const MusterField fields[] = {
        {MAP(MusterScenario, statuses, "statuses", status_item, MUSTER_MAX_STATUSES)},
        {MAP(MusterScenario, archetypes, "archetypes", archetype_item, MUSTER_MAX_ARCHETYPES)},
        {LIST(MusterScenario, triggers, "triggers", trigger_item, MUSTER_MAX_TRIGGERS)},
        {MAP(MusterScenario, powers, "powers", power_item, MUSTER_MAX_POWERS)},
        {NAME_OF(MusterScenario, tie_break_counter, "tieBreakCounter", MUSTER_REFERS_TO_COUNTER)}};
    static const MusterSchema definitions = {SCHEMA("Definitions", MusterScenario, fields)};
    return muster_value_check_names(&definitions, scenario, scope, error);
}
