/* The public functions that read a world's summary, agents and projectiles. Nothing here changes the world. */
#include "world/view.h"

#include "muster/bodies.h"
#include "world/game.h"
#include "world/orders.h"
#include "world/pool.h"
#include "world/teams.h"

int32_t muster_world_tick(const MusterWorld *world) {
    return world->scalars.tick;
}

const MusterScenario *muster_world_scenario(const MusterWorld *world) {
    return &world->scenario;
}

bool muster_world_is_spoiled(const MusterWorld *world) {
    return world->is_spoiled;
}

static MusterPool summarise_hosts(const FxHostPool *pool) {
    return (MusterPool){pool->live_count, pool->idle.count, pool->idle.count > 0 ? pool->idle.items[0].expiry_tick : 0};
}

static void add_damage_taken(const MusterWorld *world, MusterTeam *teams) {
    for (int32_t i = 0; i < world->report.cohorts.count; i++) {
        const MusterCohort *cohort = &world->report.cohorts.items[i];
        int32_t team = muster_cohort_team(cohort->key);
        if (team >= 0) teams[team].damage_taken += (double)cohort->damage_taken;
    }
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) teams[team].damage_taken /= MUSTER_POINT;
}

MusterSummary muster_world_summary(const MusterWorld *world) {
    enum { FEW_SHAPES = 32 };
    const FxHostPool *networked = &world->host_pools[FX_POOL_NETWORKED], *local = &world->host_pools[FX_POOL_LOCAL];
    MusterSummary summary = {
        .tick = world->scalars.tick,
        .outcome = outcome_of(world),
        .has_team_details = world->rules->keeps_team_details,
        .has_game = world->named_teams != 0,
        .has_match = world->scenario.seats.count > 0 && world->rules->records_turns,
        .living_count = muster_world_living_count(world),
        .projectile_count = world->projectiles.count,
        .agents = {pool_agent_count(world), world->free_slots.count, 0},
        .networked_fx_hosts = summarise_hosts(networked),
        .local_fx_hosts = summarise_hosts(local),
        .skipped_agents = world->scalars.skipped_agents,
        .skipped_fx_hosts = networked->counters.skipped + local->counters.skipped,
        .skipped_projectiles = world->scalars.skipped_projectiles,
        .terrain_revision = world->scalars.terrain_revision,
        .memory_bytes = world->memory.bytes,
        .may_surge = world->schedule.waves.count + world->scenario.triggers.count > 0 || world->terrain.map.rows > 0 ||
                     world->terrain.obstacles.count + world->terrain.pits.count + world->buildings.count > FEW_SHAPES,
    };
    for (int32_t i = 0; i < MUSTER_TEAM_COUNT; i++) {
        const Team *team = &world->teams[i];
        summary.teams[i] = (MusterTeam){
            team->has_played || (world->named_teams && (world->named_teams >> i & 1 || has_changed_counter(world, i))),
            team->alive,
            team->dead,
            team->kills,
            point_sum_value(team->health),
            point_sum_value(team->damage),
            point_sum_value(team->score),
            team->friendly_kills,
            point_sum_value(team->friendly_damage),
            team->fall_kills,
            point_sum_value(team->shield_damage),
            .healing = point_sum_value(team->healing)};
    }
    add_damage_taken(world, summary.teams);
    return summary;
}

/* Rounds to a tenth of a millimetre, so that 10.1 does not come back as 10.100000381. */
static double rounded(float value) {
    return floor(value * 1e4 + 0.5) / 1e4;
}

static void show_options(const MusterWorld *world, int32_t row, MusterOrder *order) {
    const OrderOptions *options = &world->agents.order_states[row].options;
    int32_t ability = find_ability(archetype_of(world, row), options->ability);
    if (ability >= 0) order->ability = archetype_of(world, row)->config->abilities.items[ability].name;
    if (order->type == MUSTER_ORDER_STEER) {
        float share = min_float(options->top_speed / (archetype_of(world, row)->speed + 1e-9f), 1);
        order->direction[0] = rounded(options->direction.x * share);
        order->direction[1] = rounded(options->direction.y * share);
    } else if (!vec_equal(options->direction, (Vec){0, 0})) {
        order->facing = rounded(degrees_of_direction(options->direction));
    }
}

static MusterOrder order_of(const MusterWorld *world, int32_t row) {
    const AiState *ai = &world->agents.ai_states[row];
    const NavState *nav = &world->agents.nav_states[row];
    MusterOrder order;
    muster_value_init(&muster_order_schema, &order);
    if (ai->order == NO_ORDER) return order;
    order.type = ai->order;
    order.keep_formation = nav->keeps_formation;
    if (order.type == MUSTER_ORDER_ATTACK || follows_someone(&world->agents, row)) order.target_id = nav->subject;
    if (order.type == MUSTER_ORDER_PLAY_ANIMATION) order.anim_index = nav->subject;
    if (muster_order_is_move(order.type) || order.type == MUSTER_ORDER_PATROL ||
        order.type == MUSTER_ORDER_ATTACK_GROUND ||
        (order.type == MUSTER_ORDER_CAST && nav->subject == CAST_AT_POINT)) {
        order.to[0] = rounded(nav->ordered_to.x);
        order.to[1] = rounded(nav->ordered_to.y);
    }
    if (ai->has_options) show_options(world, row, &order);
    return order;
}

static void show_gauges(const MusterWorld *world, int32_t row, MusterAgent *agent) {
    const Gauges *gauges = gauges_of(world, row);
    agent->shield = gauges->shield;
    agent->energy = gauges->energy;
    for (int32_t i = 0; i < MUSTER_MAX_ABILITIES; i++)
        agent->ability_ready_ticks[i] = max_int(gauges->ready_ticks[i], world->scalars.tick + 1);
}

static int32_t list_statuses(const MusterWorld *world, int32_t row, MusterHeldStatus *statuses) {
    int32_t count = 0;
    for (int32_t i = 0; row != NO_ROW && has_statuses(world, row) && i < statuses_per_agent(world); i++) {
        const HeldStatus *held = &statuses_of(world, row)[i];
        if (held->stacks > 0)
            statuses[count++] =
                (MusterHeldStatus){held->index, held->stacks, held->end_tick == NEVER_TICK ? 0 : held->end_tick};
    }
    return count;
}

int32_t muster_world_statuses(const MusterWorld *world, int32_t unique_id,
                              MusterHeldStatus statuses[MUSTER_MAX_STATUSES_HELD]) {
    return list_statuses(world, pool_find(world, unique_id), statuses);
}

static MusterAgent agent_view(const MusterWorld *world, int32_t row) {
    const Agents *agents = &world->agents;
    const AiState *ai = &agents->ai_states[row];
    const DebuffState *debuff_state = &agents->debuff_states[row];
    Vec velocity = velocity_of(world, row);
    MusterAgent agent = {
        .unique_id = agents->id[row],
        .slot = agents->slot[row],
        .team = tag_team(agents->tag[row]),
        .archetype = tag_archetype(agents->tag[row]),
        .alive = is_alive(ai),
        .position = {agents->x[row], agents->y[row], agents->z[row]},
        .velocity = {velocity.x, velocity.y, debuff_state->vz},
        .facing = degrees_of_direction(facing_of(agents, row)),
        .health = agents->vitals[row].health,
        .target_id = ai->target_id,
        .order = order_of(world, row),
        .queued_orders = is_alive(ai) ? queue_length(world, row) : 0,
        .anim_state = ai->animation,
        .swing_state = ai->swing,
        .ready_tick = ready_tick_of(world, row),
        .debuffs = debuffs_of(world, row),
        .statistics = statistics_of(world, row),
    };
    if (archetype_of(world, row)->has_gauges) show_gauges(world, row, &agent);
    agent.status_count = list_statuses(world, row, agent.statuses);
    return agent;
}

bool muster_world_agent(const MusterWorld *world, int32_t unique_id, MusterAgent *agent) {
    int32_t row = pool_find(world, unique_id);
    if (row != NO_ROW) *agent = agent_view(world, row);
    return row != NO_ROW;
}

int32_t muster_world_agents(const MusterWorld *world, int32_t after_id, MusterAgent *agents, int32_t capacity) {
    int32_t count = 0;
    for (int32_t i = pool_seek(world, (int64_t)after_id + 1); i < world->handles_by_id.count && count < capacity; i++) {
        int32_t row = row_of(world, world->handles_by_id.items[i]);
        if (row != NO_ROW) agents[count++] = agent_view(world, row);
    }
    return count;
}

int32_t muster_world_projectiles(const MusterWorld *world, int32_t after_id, MusterProjectile *projectiles,
                                 int32_t capacity) {
    int32_t count = 0;
    for (int32_t i = 0; i < world->projectiles.count && count < capacity; i++) {
        const Projectile *projectile = &world->projectiles.items[i];
        if (projectile->id <= after_id) continue;
        float speed = (float)world->archetypes[projectile->archetype].config->projectile.speed;
        projectiles[count++] = (MusterProjectile){
            .id = projectile->id,
            .instigator_id = projectile->instigator.id,
            .team = projectile->team,
            .position = {projectile->position.x, projectile->position.y, projectile->z},
            .velocity = {projectile->direction.x * speed, projectile->direction.y * speed, projectile->vz},
            .archetype = projectile->archetype,
            .climb = projectile->motion == MUSTER_BALLISTIC ? projectile->vz : projectile->vz * speed,
        };
    }
    return count;
}

uint32_t muster_world_side_of(const MusterWorld *world, uint32_t teams) {
    uint32_t side = 0;
    for (; teams; teams &= teams - 1) side |= world->relations.allies[__builtin_ctz(teams)];
    return side;
}
