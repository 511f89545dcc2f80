/* Working out an env's slots, features, actions and arrays. A scenario pays only for the features that it has. */
#include "env/battle.h"

#include "config/fields.h"

enum { USUAL_NEIGHBOURS = 8, USUAL_TERRAIN_RINGS = 2, MOST_WAVE_SLOTS = 1000, MOST_STATUS_FEATURES = 16 };
static const double most_batch_bytes = 2e9;

static const MusterEnum own_features = {NAMES("alive", "x", "y")},
                        neighbour_features = {NAMES("seen", "distance", "dx", "dy", "inRange")},
                        flat_features = {NAMES("blocked")}, hilly_features = {NAMES("blocked", "height")},
                        clock_features = {NAMES("time")};

static int32_t slots_for_waves(const MusterWorld *world, int32_t team) {
    double total = 0;
    for (int32_t i = 0; i < world->schedule.waves.count; i++) {
        const MusterSpawn *wave = &world->schedule.waves.items[i];
        if (wave->team != team) continue;
        double times = wave->every_ticks == MUSTER_UNSET ? 1 : wave->times == MUSTER_UNSET ? FAR : wave->times;
        total += times * (wave->count + (times - 1) * max_int(wave->growth, 0) / 2);
    }
    return (int32_t)fmin(total, MOST_WAVE_SLOTS);
}

static bool lay_out_slots(MusterEnvLayout *layout, const MusterEnvConfig *config, const MusterWorld *world,
                          MusterError *error) {
    uint32_t controlled = mask_of_teams(config->teams.items, config->teams.count);
    uint32_t playing = muster_scenario_teams(&world->scenario);
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        int32_t spare = config->spare_slots != MUSTER_UNSET ? config->spare_slots : slots_for_waves(world, team);
        int32_t count = playing >> team & 1 ? world->teams[team].alive + spare : 0;
        bool acts = controlled >> team & 1;
        if (acts && count == 0) {
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "teams",
                               "has team %d, which the scenario's spawns give no agents; name another, or give "
                               "spareSlots for those who come in other ways",
                               team);
        }
        layout->teams[team] = (MusterTeamSlots){layout->slot_count, count, acts ? layout->agent_count : MUSTER_NOBODY};
        layout->slot_count += count;
        layout->agent_count += acts ? count : 0;
    }
    return (int64_t)layout->slot_count * config->battles <= world->scenario.max_agents ||
           muster_fail(error, MUSTER_LIMIT_EXCEEDED, "battles",
                       "is too many, since each has %d slots and all together may have %d agents; give at most %d",
                       layout->slot_count, world->scenario.max_agents, world->scenario.max_agents / layout->slot_count);
}

/* Returns the most allies or enemies that an agent of a controlled team can have, going by the slots. */
static int32_t most_others(const MusterEnvLayout *layout, const MusterWorld *world, bool wants_allies) {
    int32_t most = 0;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        int32_t count = -wants_allies;
        for (int32_t other = 0; other < MUSTER_TEAM_COUNT; other++)
            count += are_allied(&world->relations, team, other) == wants_allies ? layout->teams[other].slot_count : 0;
        if (layout->teams[team].first_agent != MUSTER_NOBODY) most = max_int(most, count);
    }
    return most;
}

static int32_t neighbour_rows(const MusterEnvConfig *config, int32_t given, int32_t most) {
    if (config->neighbour_order == MUSTER_BY_SLOT) return most;
    return given != MUSTER_UNSET ? given : min_int(most, USUAL_NEIGHBOURS);
}

static bool names_default(const MusterWorld *world, const MusterEnvConfig *config) {
    bool is_named = world->scenario.archetypes.count == 1;
    for (int32_t i = 0; i < world->scenario.spawns.count; i++) {
        const char *name = world->scenario.spawns.items[i].archetype;
        is_named |= !name || strcmp(name, "default") == 0;
    }
    for (int32_t i = 0; i < config->armies.count; i++)
        is_named |= strcmp(config->armies.items[i].archetype, "default") == 0;
    return is_named;
}

static void lay_out_body(MusterEnvLayout *layout, const MusterEnvConfig *config, const MusterWorld *world) {
    layout->first_type = !names_default(world, config);
    int32_t types = world->scenario.archetypes.count - layout->first_type;
    int32_t counts[MUSTER_FEATURE_KINDS] = {
        [MUSTER_FEATURE_HEALTH] = 1,
        [MUSTER_FEATURE_COOLDOWN] = 1,
        [MUSTER_FEATURE_STATUS] = min_int(world->scenario.statuses.count, MOST_STATUS_FEATURES),
        [MUSTER_FEATURE_TYPE] = types > 1 ? types : 0,
    };
    for (int32_t i = 0; i < world->scenario.archetypes.count; i++) {
        const CompiledArchetype *archetype = &world->archetypes[i];
        counts[MUSTER_FEATURE_SHIELD] |= archetype->max_shield > 0;
        counts[MUSTER_FEATURE_ENERGY] |= archetype->max_energy > 0;
        counts[MUSTER_FEATURE_ABILITY] = max_int(counts[MUSTER_FEATURE_ABILITY], archetype->config->abilities.count);
    }
    for (MusterFeatureKind kind = 0; kind < MUSTER_FEATURE_KINDS; kind++)
        layout->body_starts[kind + 1] = layout->body_starts[kind] + counts[kind];
}

/* Gives each section its start, and returns the size of them all. */
static double place_sections(const MusterEnvLayout *layout, MusterSection *sections, int32_t count) {
    double size = 0;
    for (MusterSection *section = sections; section < sections + count; section++) {
        section->first = (int32_t)fmin(size, INT32_MAX);
        size += (double)section->rows * (section->features.count + section->has_body * body_size(layout));
    }
    return size;
}

static bool lay_out_sections(MusterEnvLayout *layout, MusterEnvConfig *config, const MusterWorld *world,
                             MusterError *error) {
    int32_t allies = neighbour_rows(config, config->allies, most_others(layout, world, true)),
            enemies = neighbour_rows(config, config->enemies, most_others(layout, world, false));
    if (max_int(allies, enemies) > MUSTER_MAX_NEIGHBOURS) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "neighbourOrder",
                           "is SLOT, which can list %d allies and as many enemies; use DISTANCE",
                           MUSTER_MAX_NEIGHBOURS);
    }
    if (config->terrain_rings == MUSTER_UNSET)
        config->terrain_rings = terrain_is_empty(&world->terrain) ? 0 : USUAL_TERRAIN_RINGS;
    MusterSection *parts = layout->observation;
    parts[MUSTER_SECTION_OWN] = (MusterSection){"own", .rows = 1, own_features, true};
    parts[MUSTER_SECTION_ALLIES] = (MusterSection){"allies", .rows = allies, neighbour_features, true};
    parts[MUSTER_SECTION_ENEMIES] = (MusterSection){"enemies", .rows = enemies, neighbour_features, true};
    parts[MUSTER_SECTION_TERRAIN] = (MusterSection){"terrain", .rows = DIRECTION_COUNT * config->terrain_rings,
                                                    world->terrain.map.heights ? hilly_features : flat_features, false};
    layout->observation_size = (int32_t)place_sections(layout, parts, MUSTER_OBSERVATION_SECTIONS);
    if (!config->has_state) return true;
    layout->state[MUSTER_SECTION_AGENTS] = (MusterSection){"agents", .rows = layout->slot_count, own_features, true};
    layout->state[MUSTER_SECTION_CLOCK] = (MusterSection){"clock", .rows = 1, clock_features, false};
    layout->state_size = (int32_t)fmin(place_sections(layout, layout->state, MUSTER_STATE_SECTIONS), INT32_MAX);
    return true;
}

static void add_actions(MusterEnvLayout *layout, MusterActionType type, int32_t count, int32_t ability) {
    if (count == 0) return;
    layout->actions[layout->action_block_count++] = (MusterActionBlock){type, layout->action_count, count, ability};
    layout->action_count += count;
}

static void add_casts(MusterEnvLayout *layout, const MusterWorld *world, int32_t index) {
    uint32_t types = 0;
    for (int32_t i = 0; i < world->scenario.archetypes.count; i++) {
        const MusterArchetype *archetype = world->archetypes[i].config;
        if (index < archetype->abilities.count) types |= cast_types_of(&archetype->abilities.items[index]);
    }
    if (types >> MUSTER_ACTION_CAST & 1) add_actions(layout, MUSTER_ACTION_CAST, 1, index);
    if (types >> MUSTER_ACTION_CAST_AT_ENEMY & 1)
        add_actions(layout, MUSTER_ACTION_CAST_AT_ENEMY, layout->observation[MUSTER_SECTION_ENEMIES].rows, index);
    if (types >> MUSTER_ACTION_CAST_AT_ALLY & 1)
        add_actions(layout, MUSTER_ACTION_CAST_AT_ALLY, layout->observation[MUSTER_SECTION_ALLIES].rows, index);
}

static void lay_out_actions(MusterEnvLayout *layout, const MusterEnvConfig *config, const MusterWorld *world) {
    bool has_healers = false;
    for (int32_t i = 0; i < world->scenario.archetypes.count; i++) {
        const CompiledArchetype *archetype = &world->archetypes[i];
        has_healers |= archetype->config->attack.enable && archetype->target_relation != MUSTER_ENEMY;
    }
    add_actions(layout, MUSTER_ACTION_NONE, 1, MUSTER_NOBODY);
    add_actions(layout, MUSTER_ACTION_STOP, 1, MUSTER_NOBODY);
    add_actions(layout, MUSTER_ACTION_MOVE, config->directions, MUSTER_NOBODY);
    add_actions(layout, MUSTER_ACTION_ATTACK, layout->observation[MUSTER_SECTION_ENEMIES].rows, MUSTER_NOBODY);
    if (has_healers)
        add_actions(layout, MUSTER_ACTION_HEAL, layout->observation[MUSTER_SECTION_ALLIES].rows, MUSTER_NOBODY);
    const int32_t *starts = layout->body_starts + MUSTER_FEATURE_ABILITY;
    for (int32_t index = 0; index < starts[1] - starts[0]; index++) add_casts(layout, world, index);
}

static bool lay_out_arrays(MusterEnvLayout *layout, const MusterEnvConfig *config, MusterError *error) {
    int32_t agents = layout->agent_count, size = layout->observation_size;
    const struct {
        const char *name, *cell_type;
        size_t cell_bytes;
        int32_t rank, rows, columns;
    } kinds[MUSTER_ARRAY_COUNT] = {
        [MUSTER_ARRAY_SEEDS] = {"seeds", "int64", 8, 1, 1, 1},
        [MUSTER_ARRAY_OBSERVATIONS] = {"observations", "float32", 4, 3, agents, size},
        [MUSTER_ARRAY_FINAL_OBSERVATIONS] = {"finalObservations", "float32", 4, 3,
                                             config->has_final_observations * agents, size},
        [MUSTER_ARRAY_STATE] = {"state", "float32", 4, 2, layout->state_size, 1},
        [MUSTER_ARRAY_REWARDS] = {"rewards", "float32", 4, 2, agents, 1},
        [MUSTER_ARRAY_UNIQUE_IDS] = {"uniqueIds", "int32", 4, 2, agents, 1},
        [MUSTER_ARRAY_WINNERS] = {"winners", "int32", 4, 1, 1, 1},
        [MUSTER_ARRAY_MASKS] = {"masks", "bool", 1, 3, agents, layout->action_count},
        [MUSTER_ARRAY_TERMINATED] = {"terminated", "bool", 1, 1, 1, 1},
        [MUSTER_ARRAY_TRUNCATED] = {"truncated", "bool", 1, 1, 1, 1},
    };
    for (MusterArrayId id = 0; id < MUSTER_ARRAY_COUNT; id++) {
        size_t bytes = kinds[id].cell_bytes * (size_t)kinds[id].rows * (size_t)kinds[id].columns;
        layout->arrays[id] =
            (MusterArray){kinds[id].name, kinds[id].cell_type, {config->battles, kinds[id].rows, kinds[id].columns},
                          kinds[id].rank, layout->batch_bytes, bytes};
        layout->batch_bytes += bytes * (size_t)config->battles;
    }
    return (double)layout->batch_bytes <= most_batch_bytes ||
           muster_fail(error, MUSTER_LIMIT_EXCEEDED, "battles",
                       "would make batches of %zu bytes, and the most is 2 GB; ask for fewer battles or neighbours",
                       layout->batch_bytes);
}

bool layout_make(MusterEnvLayout *layout, MusterEnvConfig *config, const MusterWorld *world, MusterError *error) {
    *layout = (MusterEnvLayout){0};
    lay_out_body(layout, config, world);
    if (!lay_out_slots(layout, config, world, error) || !lay_out_sections(layout, config, world, error)) return false;
    lay_out_actions(layout, config, world);
    return lay_out_arrays(layout, config, error);
}
