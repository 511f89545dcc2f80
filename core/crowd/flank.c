/* Trying places on the ring from which a target can be struck. */
#include "crowd/flank.h"

#include "navigation/navigation.h"
#include "world/reach.h"

enum { PLACES_A_SIDE = 9, DEGREES_BETWEEN_PLACES = 20 };
/* A place is open if a body of this many radii fits there. A tighter gap may be one that nobody can get into. */
static const float open_radii = 1.5f;

typedef struct {
    GridSearch search; /* This is first, so that the search's callback can reach the rest. */
    const Agent *agent;
    float radius;
    bool is_taken;
} Probe;

static void note_body(GridSearch *search, int32_t row, float squared) {
    Probe *probe = (Probe *)search;
    const Agent *agent = probe->agent;
    if (row == agent_target(agent) || !could_touch(agent, row) ||
        squared >= square(probe->radius + archetype_of(agent->world, row)->radius))
        return;
    probe->is_taken = true;
    search->radius_squared = -1;
}

static bool is_free(const Agent *agent, Vec place, float radii) {
    float radius = radii * agent->archetype->radius;
    Probe probe = {{place, square(radius), ALL_TEAMS, note_body, true}, agent, radius, false};
    agent->world->kernels->search(&agent->world->grid, &probe.search);
    Mover body = wary_body_of(agent->archetype);
    return !probe.is_taken && terrain_has_room(&agent->world->terrain, &body, place);
}

static Vec bearing_of(const Agent *agent) {
    return vec_unit(vec_subtract(agent_position(agent), aim_point(agent)), (Vec){1, 0});
}

/* The side is 1 for the agent's left as it faces its target, and -1 for its right. */
static Vec way_round(const Agent *agent, float side) {
    Vec bearing = bearing_of(agent);
    return (Vec){bearing.y * side, -bearing.x * side};
}

static bool is_open(const Agent *agent, float side, int32_t place) {
    Vec bearing = vec_rotate(bearing_of(agent), direction_of_degrees(-side * (float)(place * DEGREES_BETWEEN_PLACES)));
    Vec point = vec_along(aim_point(agent), bearing, sqrtf(reach_squared(agent, agent_target(agent), 0)));
    return is_free(agent, point, open_radii) && has_line(agent, point, agent_target(agent));
}

/* Returns how many places round to that side the first open one is, or more than there are. */
static int32_t first_open(const Agent *agent, float side) {
    Vec step = vec_along(agent_position(agent), way_round(agent, side), agent->archetype->radius);
    int32_t place = is_free(agent, step, 0.7f) ? 1 : PLACES_A_SIDE + 1;
    while (place <= PLACES_A_SIDE && !is_open(agent, side, place)) place++;
    return place;
}

static float side_of(const Agent *agent) {
    return agent->ai->finding == FOUND_ROOM_TO_THE_LEFT ? 1 : -1;
}

Finding look_for_flank(const Agent *agent) {
    if (is_flanking(agent)) {
        if (is_open(agent, 1, 0)) return FOUND_NOTHING;
        return first_open(agent, side_of(agent)) <= PLACES_A_SIDE ? agent->ai->finding : FOUND_NO_ROOM;
    }
    int32_t left = first_open(agent, 1), right = first_open(agent, -1);
    if (min_int(left, right) > PLACES_A_SIDE) return FOUND_NO_ROOM;
    return left < right ? FOUND_ROOM_TO_THE_LEFT : FOUND_ROOM_TO_THE_RIGHT;
}

Vec flank_direction(const Agent *agent) {
    return way_round(agent, side_of(agent));
}
