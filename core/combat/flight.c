/* Moving one projectile. Each tick's flight is swept as a whole line segment, so that no speed lets a
 * projectile tunnel through an agent or an obstacle. */
#include "combat/flight.h"
#include "behaviour/strike.h"
#include "combat/combat.h"
#include "world/reach.h"

/* A long flight is searched in pieces, because a grid search covers a circle. */
static const float longest_piece_metres = 8;

/* A flight is one projectile's work in one tick. */
typedef struct {
    MusterWorld *world;
    Projectile *projectile;
    const MusterProjectileConfig *config;
    Chunk *chunk;
} Flight;

/* A sweep finds the first enemy along a line segment. Of two that it touches at once, it takes the one whose centre is
 * nearer to the start, and then the lower id. */
typedef struct {
    GridSearch search; /* This is first, so that the search's callback can reach the rest. */
    const Flight *flight;
    Vec from, delta;                  /* The segment runs from `from` to `from + delta`. */
    float fraction, distance_squared; /* The best enemy so far is touched at this fraction of the segment. */
    int32_t row;                      /* That enemy's row, or NO_ROW. */
} Sweep;

static const CompiledArchetype *weapon_of(const Flight *flight) {
    return &flight->world->archetypes[flight->projectile->archetype];
}

/* A projectile passes those whom its shooter could not attack. It hits one who flies only if it was aimed at one. */
static bool may_hit(const Flight *flight, int32_t row) {
    const Projectile *projectile = flight->projectile;
    return archetype_of(flight->world, row)->flies == projectile->is_at_flier &&
           is_fair_game(flight->world, weapon_of(flight),
                        (Source){projectile->instigator.id, projectile->team, projectile->position}, row);
}

static bool has_pierced(const Flight *flight, int32_t id) {
    const Ids *pierced = &flight->chunk->pierced;
    for (int32_t i = pierced->count - flight->projectile->pierced_count; i < pierced->count; i++) {
        if (pierced->items[i] == id) return true;
    }
    return false;
}

static bool is_spent(const Flight *flight) {
    return flight->projectile->pierced_count >= flight->config->pierce || flight->world->memory.has_run_out;
}

static bool comes_first(const Sweep *sweep, float fraction, float squared, int32_t row) {
    if (fraction != sweep->fraction) return fraction < sweep->fraction;
    if (squared != sweep->distance_squared) return squared < sweep->distance_squared;
    return sweep->flight->world->agents.id[row] < sweep->flight->world->agents.id[sweep->row];
}

static void try_enemy(GridSearch *search, int32_t row, float unused_distance_squared) {
    (void)unused_distance_squared;
    Sweep *sweep = (Sweep *)search;
    const MusterWorld *world = sweep->flight->world;
    Vec centre = position_of(&world->agents, row);
    float reach = archetype_of(world, row)->radius + (float)sweep->flight->config->radius;
    float fraction = circle_first_contact(centre, reach, sweep->from, sweep->delta),
          squared = distance_squared(centre, sweep->from);
    if (fraction == FAR || !comes_first(sweep, fraction, squared, row) ||
        has_pierced(sweep->flight, world->agents.id[row]) || !may_hit(sweep->flight, row))
        return;
    sweep->fraction = fraction;
    sweep->distance_squared = squared;
    sweep->row = row;
}

/* Returns the row of the first enemy within `length` metres ahead that the projectile has not hit yet, or NO_ROW. */
static int32_t first_enemy(const Flight *flight, Vec from, float length) {
    Vec delta = vec_scale(flight->projectile->direction, length);
    uint32_t enemies =
        teams_in_relation(&flight->world->relations, flight->projectile->team, weapon_of(flight)->target_relation);
    GridSearch search = {vec_along(from, delta, 0.5f), square(length / 2 + (float)flight->config->radius), enemies,
                         try_enemy, true};
    Sweep sweep = {search, flight, from, delta, FAR, 0, NO_ROW};
    flight->world->kernels->search(&flight->world->grid, &sweep.search);
    return sweep.row;
}

static void strike_victim(const Flight *flight, int32_t victim) {
    MusterWorld *world = flight->world;
    Projectile *projectile = flight->projectile;
    /* The hit points along the line of flight. The splash is centred on the victim, or where a ballistic projectile
     * lands. */
    Vec centre = victim == NO_ROW ? projectile->position : position_of(&world->agents, victim);
    const CompiledArchetype *archetype = &world->archetypes[projectile->archetype];
    Delivery delivery = {
        .hits = &flight->chunk->hits,
        .effects = &archetype->config->attack.effects,
        .instigator = {projectile->instigator.id, row_of(world, projectile->instigator), projectile->team,
                       projectile->archetype},
        .origin = FROM_PROJECTILE,
        .from = centre,
        .heading = projectile->direction,
        .aim = projectile->motion == MUSTER_BALLISTIC ? projectile->position : centre,
        .strength = (double)(MUSTER_POINT + projectile->extra_power) / MUSTER_POINT,
        .stacks = 1,
    };
    Strike strike = {delivery, archetype, .causer_id = projectile->id};
    strike_land(world, &strike, victim);
    int32_t *entry = victim == NO_ROW ? NULL : ARRAY_ADD(&world->memory, &flight->chunk->pierced);
    if (!entry) return;
    *entry = world->agents.id[victim];
    projectile->pierced_count++;
}

static void report_impact(const Flight *flight) {
    report_flight(flight->world, &flight->chunk->flight_reports, flight->projectile, FLIGHT_STRUCK);
}

/* Reports the point of the piece of flight at which it touched its victim. */
static void report_hit(const Flight *flight, Vec from, float length, int32_t victim) {
    Projectile *projectile = flight->projectile;
    Vec delta = vec_scale(projectile->direction, length);
    float reach = archetype_of(flight->world, victim)->radius + (float)flight->config->radius;
    float fraction = circle_first_contact(position_of(&flight->world->agents, victim), reach, from, delta);
    projectile->position = vec_along(from, delta, min_float(fraction, 1));
    report_impact(flight);
}

static void hit_all_along(const Flight *flight, Vec from, float length) {
    while (!is_spent(flight)) {
        int32_t victim = first_enemy(flight, from, length);
        if (victim == NO_ROW || should_abort(flight->world)) return;
        strike_victim(flight, victim);
        if (flight->projectile->motion != MUSTER_BALLISTIC) report_hit(flight, from, length, victim);
    }
}

static void home_in(const Flight *flight) {
    Projectile *projectile = flight->projectile;
    const Agents *agents = &flight->world->agents;
    int32_t target = row_of(flight->world, projectile->target);
    if (!is_present(agents, target) || has_pierced(flight, projectile->target.id)) return;
    projectile->direction =
        vec_unit(vec_subtract(position_of(agents, target), projectile->position), projectile->direction);
    if (flight->world->terrain.map.heights) climb_towards(flight->world, projectile, position_of(agents, target));
}

/* Ends a flight where the projectile is. With a splash it hits all around, and without one whoever stands there. */
static void land(const Flight *flight) {
    Projectile *projectile = flight->projectile;
    report_impact(flight);
    if (weapon_of(flight)->config->damage.radius > 0) {
        strike_victim(flight, first_enemy(flight, projectile->position, 0));
    } else if (projectile->motion == MUSTER_BALLISTIC) {
        hit_all_along(flight, projectile->position, 0);
    }
}

/* Moves a straight or tracking projectile by `length` metres, and returns whether it flies on. */
static bool fly_level(const Flight *flight, float length) {
    Projectile *projectile = flight->projectile;
    const Terrain *terrain = &flight->world->terrain;
    if (projectile->motion == MUSTER_TRACKING) home_in(flight);
    while (length > 0) {
        float piece = min_float(length, longest_piece_metres);
        Vec from = projectile->position, to = vec_along(from, projectile->direction, piece);
        float z = projectile->z + projectile->vz * piece;
        float wall = projectile->is_at_flier || weapon_of(flight)->flies
                         ? FAR
                         : terrain_first_shot_contact(terrain, (AirPoint){from, projectile->z}, (AirPoint){to, z});
        hit_all_along(flight, from, piece * min_float(wall, 1));
        if (is_spent(flight)) return false;
        projectile->position = wall == FAR ? to : vec_along(from, projectile->direction, piece * wall);
        projectile->z = wall == FAR ? z : projectile->z + projectile->vz * piece * wall;
        if (wall != FAR) report_impact(flight);
        if (wall != FAR || !vec_equal(to, terrain_keep_on_field(terrain, to, 0))) return false;
        length -= piece;
    }
    return true;
}

/* Moves a straight or tracking projectile that is aimed at the ground. */
static bool fly_to_ground(const Flight *flight, float length) {
    Projectile *projectile = flight->projectile;
    if (!fly_level(flight, min_float(length, projectile->distance_left))) return false;
    projectile->distance_left -= length;
    if (projectile->distance_left > 0) return true;
    land(flight);
    return false;
}

/* Moves a ballistic projectile, which hits nothing until it lands, and returns whether it flies on. */
static bool fly_arc(const Flight *flight, float length) {
    Projectile *projectile = flight->projectile;
    float seconds = flight->world->tick_seconds, pull = (float)flight->world->scenario.gravity * seconds;
    projectile->position =
        vec_along(projectile->position, projectile->direction, min_float(length, projectile->distance_left));
    projectile->distance_left -= length;
    projectile->z = max_float(projectile->z + (projectile->vz - pull / 2) * seconds,
                              terrain_height_at(&flight->world->terrain, projectile->position));
    projectile->vz -= pull;
    if (projectile->distance_left > 0) return true;
    land(flight);
    return false;
}

bool fly_projectile(MusterWorld *world, Projectile *projectile, Chunk *chunk) {
    Flight flight = {world, projectile, &world->archetypes[projectile->archetype].config->projectile, chunk};
    float length = (float)flight.config->speed * world->tick_seconds;
    bool flies_on = projectile->motion == MUSTER_BALLISTIC   ? fly_arc(&flight, length)
                    : projectile->target.id == MUSTER_NOBODY ? fly_to_ground(&flight, length)
                                                             : fly_level(&flight, length);
    if (flies_on && world->scalars.tick < projectile->end_tick) return true;
    report_flight(world, &chunk->flight_reports, projectile, FLIGHT_ENDED);
    return false;
}
