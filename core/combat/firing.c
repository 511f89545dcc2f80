/* Aiming and firing the projectiles of this tick's shots. */
#include "combat/combat.h"
#include "combat/flight.h"
#include "world/reach.h"
#include "world/view.h"

/* Returns where a target that keeps its velocity meets a projectile. Each round makes the estimate better by the ratio
 * of their speeds. */
static Vec meeting_point(const Agent *shooter, int32_t target) {
    enum { ROUNDS = 4 };
    const MusterProjectileConfig *config = &shooter->archetype->config->projectile;
    Vec start = position_of(shooter->agents, target), velocity = velocity_of(shooter->world, target), point = start;
    for (int round = 0; round < ROUNDS; round++) {
        /* A projectile flies for a whole tick before its target moves again. */
        float seconds =
            distance(agent_position(shooter), point) / (float)config->speed - shooter->world->tick_seconds / 2;
        point = terrain_keep_on_field(&shooter->world->terrain,
                                      vec_along(start, velocity, clamp_float(seconds, 0, (float)config->life_span)), 0);
    }
    return point;
}

/* Turns the aim by a random angle. A shell also falls short or long, by as much as it could go wide. */
static Vec scattered(const Agent *shooter, Vec delta, int32_t number) {
    const MusterProjectileConfig *config = &shooter->archetype->config->projectile;
    uint64_t bits = agent_random(shooter, RANDOM_SPREAD, number);
    delta = vec_rotate(delta, direction_of_degrees(config->spread * (fraction_of_bits(bits) - 0.5)));
    if (config->motion != MUSTER_BALLISTIC) return delta;
    float widest = direction_of_degrees(fmin(config->spread, 180) / 2).y;
    return vec_scale(delta, 1 + widest * (2 * fraction_of_bits(bits >> 32) - 1));
}

static void aim_over_ground(const MusterWorld *world, Projectile *projectile, double speed, Vec point) {
    const Terrain *terrain = &world->terrain;
    if (projectile->motion == MUSTER_BALLISTIC) {
        projectile->z = terrain_height_at(terrain, projectile->position);
        float rise = terrain_height_at(terrain, point) - projectile->z;
        projectile->vz += rise * (float)speed / max_float(projectile->distance_left, 0.1f);
    } else {
        projectile->z = eye_at(terrain, projectile->position).z;
        climb_towards(world, projectile, point);
    }
}

/* `target` is NO_ROW for a shot at the ground. */
static void fire(const Agent *shooter, int32_t target, int32_t number) {
    MusterWorld *world = shooter->world;
    const MusterProjectileConfig *config = &shooter->archetype->config->projectile;
    Projectile *projectile = ARRAY_ADD(&world->memory, &world->projectiles);
    if (!projectile) return;
    Vec point = target == NO_ROW ? aim_point(shooter)
                : config->lead   ? meeting_point(shooter, target)
                                 : position_of(&world->agents, target);
    Vec delta = vec_subtract(point, agent_position(shooter));
    if (config->spread > 0) delta = scattered(shooter, delta, number);
    *projectile = (Projectile){
        .id = world->scalars.next_projectile_id++,
        .instigator = handle_of(&world->agents, shooter->row),
        .target = target == NO_ROW ? (AgentHandle){MUSTER_NOBODY, MUSTER_NOBODY} : handle_of(&world->agents, target),
        .position = agent_position(shooter),
        .direction = vec_unit(delta, facing_of(&world->agents, shooter->row)),
        .extra_power = to_points(modifier_of(world, shooter->row, MUSTER_MODIFIER_DAMAGE)) - MUSTER_POINT,
        .end_tick = shooter->tick + max_int(1, world_ticks(world, config->life_span)) - 1,
        .archetype = (uint16_t)tag_archetype(world->agents.tag[shooter->row]),
        .team = (uint8_t)agent_team(shooter),
        .motion = (uint8_t)config->motion,
        .is_at_flier = target != NO_ROW && archetype_of(world, target)->flies,
    };
    if (config->motion == MUSTER_BALLISTIC || target == NO_ROW) projectile->distance_left = vec_length(delta);
    if (config->motion == MUSTER_BALLISTIC)
        projectile->vz = (float)(world->scenario.gravity * projectile->distance_left / config->speed / 2);
    if (world->terrain.map.heights) aim_over_ground(world, projectile, config->speed, point);
    report_flight(world, projectile, FLIGHT_FIRED);
}

static bool has_room_for_projectile(const MusterWorld *world) {
    return world->projectiles.count < world->scenario.max_projectiles && world->scalars.next_projectile_id < INT32_MAX;
}

/* A shot's event names the first of its projectiles. */
void projectiles_fire(MusterWorld *world) {
    const DeferredList *shots = gather_deferred(world, DEFERRED_SHOT);
    for (int32_t i = 0; i < shots->count; i++) {
        const Deferred *work = &shots->items[i];
        Agent shooter = agent_at(world, work->row);
        if (work->shot.event && has_room_for_projectile(world))
            work->shot.event->projectile_id = world->scalars.next_projectile_id;
        for (int32_t number = 0; number < shooter.archetype->config->projectile.count; number++) {
            if (has_room_for_projectile(world)) {
                fire(&shooter, work->shot.target_row, number);
            } else {
                world->scalars.skipped_projectiles++;
            }
        }
    }
}
