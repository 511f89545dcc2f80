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
static void fire(const Agent *shooter, int32_t target, int32_t number, int32_t id, Projectile *projectile) {
    const MusterWorld *world = shooter->world;
    const MusterProjectileConfig *config = &shooter->archetype->config->projectile;
    Vec point = target == NO_ROW ? aim_point(shooter)
                : config->lead   ? meeting_point(shooter, target)
                                 : position_of(&world->agents, target);
    Vec delta = vec_subtract(point, agent_position(shooter));
    if (config->spread > 0) delta = scattered(shooter, delta, number);
    *projectile = (Projectile){
        .id = id,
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
}

/* A volley is all the projectiles of one tick. */
typedef struct {
    MusterWorld *world;
    int32_t first_id, count; /* The count is within the world's limits, so the last shots may get none. */
    Projectile *projectiles;
} Volley;

/* Gives the shots their places in the volley, in the order of their shooters' ids. */
static void number_shots(Volley *volley) {
    MusterWorld *world = volley->world;
    int32_t room =
        max_int(0, min_int(world->scenario.max_projectiles - world->projectiles.count, INT32_MAX - volley->first_id));
    const DeferredRefs *shots = gather_deferred(world, DEFERRED_SHOT);
    for (int32_t i = 0; i < shots->count; i++) {
        Deferred *work = shots->items[i];
        int32_t wanted = archetype_of(world, work->row)->config->projectile.count;
        int32_t count = min_int(wanted, room - volley->count);
        work->shot.place = volley->count;
        volley->count += count;
        world->scalars.skipped_projectiles += wanted - count;
    }
}

/* A shot's event names the first of its projectiles. */
static void fire_chunk(void *argument, int32_t chunk) {
    const Volley *volley = argument;
    const DeferredList *shots = &volley->world->chunks.items[chunk].deferred[DEFERRED_SHOT];
    for (int32_t i = 0; i < shots->count; i++) {
        const Deferred *work = &shots->items[i];
        Agent shooter = agent_at(volley->world, work->row);
        int32_t first = work->shot.place,
                count = min_int(shooter.archetype->config->projectile.count, volley->count - first);
        if (work->shot.event && count > 0) work->shot.event->projectile_id = volley->first_id + first;
        for (int32_t number = 0; number < count; number++)
            fire(&shooter, work->shot.target_row, number, volley->first_id + first + number,
                 &volley->projectiles[first + number]);
    }
}

void projectiles_fire(MusterWorld *world) {
    Projectiles *all = &world->projectiles;
    Volley volley = {world, .first_id = world->scalars.next_projectile_id};
    number_shots(&volley);
    if (volley.count == 0 || !ARRAY_RESERVE_TOTAL(&world->memory, all, (int64_t)all->count + volley.count)) return;
    volley.projectiles = all->items + all->count;
    run_in_parallel(world, chunk_count(world), fire_chunk, &volley);
    all->count += volley.count;
    world->scalars.next_projectile_id += volley.count;
    for (int32_t i = 0; i < volley.count; i++)
        report_flight(world, &world->flight_reports, &volley.projectiles[i], FLIGHT_FIRED);
}
