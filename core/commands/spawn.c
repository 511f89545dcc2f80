/* The spawn command. It checks every spawn, creates the agents of those that come now, and keeps the rest as waves. */
#include "commands/commands.h"
#include "commands/formation.h"
#include "navigation/buildings.h"
#include "navigation/navigation.h"
#include "report/report.h"
#include "world/archetypes.h"
#include "world/gauges.h"
#include "world/pool.h"
#include "world/teams.h"

/* Collisions are exact, so a pile costs the square of its size. This limit is about 30,000 agents on one point. */
static const double most_overlapping_pairs = 1e9;

static bool check_places(const MusterWorld *world, const MusterSpawn *spawn, MusterError *error) {
    for (int32_t i = 0; i < spawn->positions.count; i++) {
        if (!check_on_field(world, spawn->positions.items[i].xy, "", error))
            return muster_fail_within(error, "positions[%d]", i);
    }
    return check_on_field(world, spawn->at, "at", error) && check_on_field(world, spawn->area, "area", error) &&
           check_on_field(world, spawn->area + 2, "area", error) &&
           (check_order(world, &spawn->order, error) || muster_fail_within(error, "order"));
}

static bool check_room(const MusterWorld *world, const MusterSpawn *spawn, Mover body, MusterError *error) {
    Formation formation = formation_of(world, spawn);
    double reach = 4 * body.radius,
           share = reach * reach / ((formation.extent[0] + reach) * (formation.extent[1] + reach));
    if ((double)spawn->count * spawn->count * share > most_overlapping_pairs) {
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "count",
                           "%d agents are too many for %g by %g m; give them more room", spawn->count,
                           formation.extent[0], formation.extent[1]);
    }
    Vec centre = vec_from(formation.centre);
    /* The search may fill the world's cache of tiles, which is no part of its state. */
    if (move_to_free_place((MusterWorld *)world, &body, &centre)) return true;
    return world->memory.has_run_out
               ? deadline_fail(&world->deadline, error)
               : muster_refuse(error, "archetype",
                               "fits nowhere on the terrain; make it smaller, or leave it open ground");
}

bool check_spawn(const MusterWorld *world, const MusterSpawn *spawn, MusterError *error) {
    int32_t archetype = find_archetype(&world->scenario.archetypes, spawn->archetype);
    if (archetype < 0) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "archetype",
                           "there is no archetype named \"%s\"; define it under archetypes, or leave it out",
                           spawn->archetype);
    }
    if (spawn->at_tick != MUSTER_UNSET && spawn->at_tick < world->scalars.tick) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "atTick", "%d is past; give %d or later, or leave it out",
                           spawn->at_tick, world->scalars.tick);
    }
    if (spawn->count > world->scenario.max_agents) {
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "count",
                           "%d is above the world's maxAgents of %d; spawn fewer", spawn->count,
                           world->scenario.max_agents);
    }
    return check_places(world, spawn, error) &&
           (spawn->count == 0 || check_room(world, spawn, body_of(&world->archetypes[archetype]), error));
}

bool muster_world_check_first_spawn(const MusterWorld *world, const MusterSpawn *spawn, MusterError *error) {
    MusterSpawn timeless = *spawn;
    timeless.at_tick = MUSTER_UNSET; /* No tick is past in a new world. */
    return check_spawn(world, &timeless, error);
}

static void initialise_agent(MusterWorld *world, int32_t row, int32_t tag, Vec position, Vec facing, int64_t health,
                             int32_t first_tick) {
    Agents *agents = &world->agents;
    pool_blank_row(agents, row);
    agents->tag[row] = tag;
    agents->x[row] = agents->seek_x[row] = position.x;
    agents->y[row] = agents->seek_y[row] = position.y;
    if (world->terrain.map.heights) agents->z[row] = terrain_height_at(&world->terrain, position);
    agents->face_x[row] = facing.x;
    agents->face_y[row] = facing.y;
    agents->life_due[row] = first_tick;
    agents->ai_states[row] = (AiState){.target_id = MUSTER_NOBODY,
                                       .swing_target = {MUSTER_NOBODY, MUSTER_NOBODY},
                                       .life = LIFE_SPAWNED,
                                       .order = NO_ORDER};
    agents->vitals[row] =
        (Vitals){.health = health, .spawn_tick = first_tick - 1, .life_tick = first_tick, .launcher_id = MUSTER_NOBODY};
    agents->patrol_origins[row] = position;
    slot_tables_fit(world);
    gauges_start(world, row);
}

/* Moves `place` onto the field and out of obstacles, and returns whether an obstacle was in the way. */
static bool find_free_place(MusterWorld *world, const Formation *formation, Vec *place, Mover body) {
    Vec on_field = *place = terrain_keep_on_field(&world->terrain, *place, body.radius);
    if (terrain_is_empty(&world->terrain)) return false;
    if (!move_to_free_place(world, &body, place)) {
        *place = vec_from(formation->centre);
        move_to_free_place(world, &body, place);
    }
    return !vec_equal(*place, on_field);
}

static void join_team(MusterWorld *world, int32_t index, int64_t health) {
    Team *team = &world->teams[index];
    team->has_played = true;
    team->alive++;
    point_sum_add(&team->health, health);
}

static void order_newcomers(MusterWorld *world, const MusterOrder *order, int32_t first_row) {
    MusterRejectReason ignored;
    if (order->type == MUSTER_UNSET || !can_follow(archetype_of(world, first_row), order, &ignored)) return;
    int32_t *rows = world->spare_ids.items, count = world->agents.count - first_row;
    for (int32_t i = 0; i < count; i++) rows[i] = first_row + i;
    give_order(world, order, rows, count);
}

MusterResult spawn_group(MusterWorld *world, const MusterSpawn *spawn, int32_t count, int32_t first_tick) {
    if (count == 0) return (MusterResult){.first_id = MUSTER_NOBODY};
    MusterResult result = {.first_id = world->scalars.next_agent_id, .count = count};
    int32_t archetype_index = find_archetype(&world->scenario.archetypes, spawn->archetype),
            first_row = world->agents.count;
    const CompiledArchetype *archetype = &world->archetypes[archetype_index];
    Formation formation = formation_of(world, spawn);
    Mover wary_body = wary_body_of(archetype);
    Vec facing = direction_of_degrees(spawn->facing);
    int64_t health =
        isnan(spawn->health) ? archetype->max_health : llround(fmax(spawn->health * (double)archetype->max_health, 1));
    for (int32_t i = 0; i < count; i++) {
        if (i > 0 && should_abort_at(world, i)) break;
        int32_t row = pool_alloc(world);
        Vec place = formation_place(world, &formation, i, world->agents.id[row], &wary_body);
        result.moved += find_free_place(world, &formation, &place, body_of(archetype)) || formation.is_adjusted;
        initialise_agent(world, row, archetype_index | spawn->team << TAG_TEAM_SHIFT, place, facing, health,
                         first_tick);
        join_team(world, spawn->team, health);
        if (archetype->speed == 0) buildings_add(world, row);
    }
    report_spawns(world, cohort_key(spawn->team, archetype_index), count);
    order_newcomers(world, &spawn->order, first_row);
    outcome_reopen(world, spawn->team);
    return result;
}

bool spawns_reserve(MusterWorld *world, int64_t agents) {
    return pool_reserve(world, agents) && report_reserve(world, agents) &&
           slot_tables_reserve(world, world->row_of_slot.count + agents) &&
           ARRAY_RESERVE_TOTAL(&world->memory, &world->spare_ids, agents);
}

/* Returns a shallow copy of the spawn, with its count, formation and first tick filled in. */
static MusterSpawn scheduled(const MusterWorld *world, const MusterSpawn *given) {
    MusterSpawn spawn = *given;
    spawn_fill_in(&spawn);
    if (spawn.at_tick == MUSTER_UNSET) spawn.at_tick = world->scalars.tick;
    return spawn;
}

static bool check_spawns(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    for (int32_t i = 0; i < command->spawns.count; i++) {
        MusterSpawn spawn = scheduled(world, &command->spawns.items[i]);
        bool is_sound =
            should_abort(world) ? deadline_fail(&world->deadline, error) : check_spawn(world, &spawn, error);
        if (!is_sound) return muster_fail_within(error, "spawns[%d]", i);
    }
    return true;
}

/* Returns the size of the events with which the spawn's agents come into the world. */
static int64_t first_event_bytes(const MusterWorld *world, const MusterSpawn *spawn) {
    static const MusterEventType types[] = {MUSTER_EVENT_POOL, MUSTER_EVENT_APPEAR, MUSTER_EVENT_ANIM_STATE_CHANGE,
                                            MUSTER_EVENT_TRACE};
    uint32_t raised = world->archetypes[find_archetype(&world->scenario.archetypes, spawn->archetype)].events;
    size_t bytes = 0;
    for (size_t i = 0; i < MUSTER_COUNT_OF(types); i++)
        bytes += raised >> types[i] & 1 ? muster_event_kinds[types[i]].record_size : 0;
    return spawn->count * (int64_t)bytes;
}

/* The memory of the agents' first tick is reserved too, so that a world is not given more than it can step. */
static bool reserve_spawns(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterSpawnList *spawns = &command->spawns;
    int64_t agents = 0, event_bytes = 0;
    for (int32_t i = 0; i < spawns->count; i++) {
        MusterSpawn spawn = scheduled(world, &spawns->items[i]);
        if (spawn.at_tick != world->scalars.tick) continue;
        agents += spawn.count;
        event_bytes += first_event_bytes(world, &spawn);
        if (agents <= room_for_agents(world)) continue;
        muster_fail(error, MUSTER_LIMIT_EXCEEDED, "count",
                    "the world has room for %d more agents (maxAgents is %d); spawn fewer", room_for_agents(world),
                    world->scenario.max_agents);
        return muster_fail_within(error, "spawns[%d]", i);
    }
    bool has_room = spawns_reserve(world, agents) &&
                    grid_reserve(&world->memory, &world->grid, world->agents.count + (int32_t)agents) &&
                    event_pages_reserve(&world->pages, event_bytes);
    for (int32_t i = 0; i < spawns->count && has_room; i++)
        has_room = group_reserve(world, &spawns->items[i].order, agents);
    return has_room ? results_reserve(world, spawns->count, 0, error) : muster_fail_memory(error);
}

/* Keeps each spawn that comes later, or comes again, as a wave. On failure it keeps none. */
static bool add_waves(MusterWorld *world, const MusterSpawnList *spawns, MusterError *error) {
    int32_t before = world->schedule.waves.count;
    for (int32_t i = 0; i < spawns->count; i++) {
        MusterSpawn wave = scheduled(world, &spawns->items[i]);
        if (wave.count == 0 || (wave.at_tick == world->scalars.tick && !wave_advance(&wave))) continue;
        if (waves_add(world, &wave, error)) continue;
        while (world->schedule.waves.count > before)
            muster_value_free(&muster_spawn_schema, &world->schedule.waves.items[--world->schedule.waves.count]);
        return muster_fail_within(error, "spawns[%d]", i);
    }
    for (int32_t i = before; i < world->schedule.waves.count; i++)
        outcome_reopen(world, world->schedule.waves.items[i].team);
    return true;
}

static bool execute_spawns(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterSpawnList *spawns = &command->spawns;
    if (!add_waves(world, spawns, error)) return false;
    for (int32_t i = 0; i < spawns->count && !should_abort(world); i++) {
        MusterSpawn spawn = scheduled(world, &spawns->items[i]);
        int32_t count = spawn.at_tick == world->scalars.tick ? spawn.count : 0;
        *results_add(world) = spawn_group(world, &spawn, count, world->scalars.tick + 1);
    }
    return true;
}

const CommandSteps spawn_steps = {check_spawns, reserve_spawns, execute_spawns};
