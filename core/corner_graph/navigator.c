/* The pathfinding of rules 1, over a roadmap of corners. An agent remembers the next few corners of its route. Every so
 * often it checks whether it can cut to a later corner, or go straight to its destination. */
#include "navigation/navigation.h"

#include "corner_graph/crowd_lanes.h"

/* An agent checks its route this often, and less often while it walks straight to a goal. */
static const double route_check_seconds = 0.5, direct_route_check_seconds = 1;
/* A waypoint still counts as in sight with this fraction of the clearance, since the walker can slide along to it. */
static const float lenient_clearance = 0.5f;
/* A chaser plans again when its target has moved by this fraction of the distance between them. */
static const float stale_route_share = 0.15f;

/* A route stores each corner's index plus one, so that 0 can end it. This value stands for the anchor. */
enum { ROUTE_ANCHOR = AT_ANCHOR + 1 };

typedef struct {
    const Agent *agent;
    NavState *nav; /* This is a working copy of the agent's state. */
    Walker walker;
    bool may_build; /* Missing roadmaps and flow fields may be built, because no other worker is running. */
} Navigator;

typedef enum { PLANNED, NO_PATH, MUST_BUILD } PlanResult;

static bool find_roadmap(Navigator *navigator) {
    MusterWorld *world = navigator->agent->world;
    float radius = navigator->walker.radius;
    if (navigator->may_build) roadmaps_add(&world->memory, &world->deadline, &world->roadmaps, &world->terrain, radius);
    navigator->walker.roadmap = roadmaps_find(&world->roadmaps, radius);
    return navigator->walker.roadmap != NULL;
}

static const FlowStep *find_field(const Navigator *navigator, Vec anchor) {
    MusterWorld *world = navigator->agent->world;
    const Walker *walker = &navigator->walker;
    const FlowStep *flows = roadmap_find_field(walker->roadmap, anchor);
    if (flows || !navigator->may_build) return flows;
    roadmaps_add_field(&world->memory, &world->roadmaps, &world->terrain, walker->radius, anchor);
    return roadmap_find_field(walker->roadmap, anchor);
}

/* Fills the route with `corner` and the corners that follow it in the flow field. */
static void fill_route(uint16_t *route, const FlowStep *flows, int32_t corner) {
    memset(route, 0, ROUTE_LENGTH * sizeof *route);
    for (int i = 0; i < ROUTE_LENGTH; i++) {
        route[i] = (uint16_t)(corner + 1);
        if (corner == AT_ANCHOR) return;
        corner = flows[corner].next;
    }
}

static PlanResult plan_to(const Navigator *navigator, Vec anchor) {
    const FlowStep *flows = find_field(navigator, anchor);
    if (!flows) return MUST_BUILD;
    int32_t first = route_first_corner(&navigator->walker, flows, anchor);
    if (first < 0) return NO_PATH;
    navigator->nav->anchor = anchor;
    fill_route(navigator->nav->route, flows, first);
    return PLANNED;
}

/* Plans a route to the destination, or to a substitute near it if it has no room or cannot be reached. Returns false if
 * that needs a flow field which is not cached. */
static bool plan(const Navigator *navigator, Vec destination, bool has_room) {
    navigator->nav->planned_for = destination;
    PlanResult planning = has_room ? plan_to(navigator, route_anchor(&navigator->walker, destination)) : NO_PATH;
    if (planning != NO_PATH) return planning == PLANNED;

    /* A goal's substitute is found once, so it can be exact. A target's is found whenever the target moves, so it must
     * be quick. */
    bool has_goal = navigator->agent->ai->move_mode == MOVE_MODE_WALK;
    Vec substitute = (has_goal ? route_nearest_reachable : route_approach)(&navigator->walker, destination);
    planning = walker_sees(&navigator->walker, substitute) ? NO_PATH : plan_to(navigator, substitute);
    if (planning == MUST_BUILD) return false;
    NavState *nav = navigator->nav;

    if (has_goal) nav->goal = substitute;
    if (planning == NO_PATH) {
        nav->anchor = substitute;
        memset(nav->route, 0, sizeof nav->route);
        if (!has_goal) nav->route[0] = ROUTE_ANCHOR;
    }
    return true;
}

static Vec waypoint(const Navigator *navigator, int index) {
    int32_t corner = navigator->nav->route[index] - 1;
    const Roadmap *roadmap = navigator->walker.roadmap;
    return corner < roadmap->corners.count ? roadmap->corners.items[corner].position : navigator->nav->anchor;
}

static bool is_at(const Navigator *navigator, Vec point) {
    return distance_squared(navigator->walker.position, point) < square(navigator->walker.radius / 2);
}

/* Returns the next corner if the agent rounds it in a lane, and otherwise NULL. */
static const Corner *lane_corner(const Navigator *navigator) {
    const NavState *nav = navigator->nav;
    bool keeps_lane = nav->crowd_width > 0 && navigator->agent->ai->move_mode == MOVE_MODE_WALK && nav->route[1];
    const Roadmap *roadmap = navigator->walker.roadmap;
    return keeps_lane && nav->route[0] > 0 && nav->route[0] <= roadmap->corners.count
               ? &roadmap->corners.items[nav->route[0] - 1]
               : NULL;
}

static bool is_done_with_corner(const Navigator *navigator) {
    const Corner *corner = lane_corner(navigator);
    if (is_at(navigator, waypoint(navigator, 0))) return true;
    return (!corner || lane_has_passed(&navigator->walker, corner, waypoint(navigator, 1))) &&
           walker_sees(&navigator->walker, waypoint(navigator, 1));
}

static void cut_corners(const Navigator *navigator) {
    uint16_t *route = navigator->nav->route;
    while (route[0] && route[1] && is_done_with_corner(navigator)) {
        memmove(route, route + 1, (ROUTE_LENGTH - 1) * sizeof *route);
        route[ROUTE_LENGTH - 1] = 0;
    }
}

/* Returns the next waypoint, or the point beside it that belongs to the agent's lane. */
static Vec place_to_head_for(const Navigator *navigator) {
    const Corner *corner = lane_corner(navigator);
    if (!corner) return waypoint(navigator, 0);
    NavState *nav = navigator->nav;
    return lane_place(&navigator->walker, corner, waypoint(navigator, 1), nav->crowd_width, &nav->lane);
}

static bool can_keep_route(const Navigator *navigator, Vec destination) {
    const Walker *walker = &navigator->walker;
    if (!navigator->nav->route[0]) return false;
    bool chases = navigator->agent->ai->move_mode == MOVE_MODE_CHASE;
    if (chases && distance(destination, navigator->nav->planned_for) >
                      stale_route_share * distance(destination, walker->position))
        return false;
    Vec seek_point = seek_point_of(navigator->agent->agents, navigator->agent->row);
    return shapes_let_walk(walker->terrain, walker->position, seek_point, walker->radius * lenient_clearance);
}

/* Reads more corners from the flow field when only one is left. Returns false if the field is not cached. */
static bool refill_route(const Navigator *navigator) {
    uint16_t *route = navigator->nav->route;
    if (route[1] || route[0] == 0 || route[0] > navigator->walker.roadmap->corners.count) return true;
    const FlowStep *flows = find_field(navigator, navigator->nav->anchor);
    if (flows) fill_route(route, flows, route[0] - 1);
    return flows != NULL;
}

/* Seeks the next waypoint, and schedules a route check for just before the agent gets there. An agent that already
 * stands at the end of its route waits for a whole period. */
static void head_for_waypoint(const Navigator *navigator) {
    const Agent *agent = navigator->agent;
    Vec seek_point = place_to_head_for(navigator);
    int32_t period = world_ticks(agent->world, route_check_seconds);
    float step_length = agent->agents->desired_speed[agent->row] * agent->world->tick_seconds + 1e-6f;
    int32_t ticks =
        max_int(1, clamp_to_index(distance(navigator->walker.position, seek_point) / step_length - 1, period));
    if (navigator->nav->route[0] == ROUTE_ANCHOR && is_at(navigator, seek_point)) {
        ticks = period;
        /* From the anchor a walker can see its goal, though perhaps without the full clearance. */
        if (agent->ai->move_mode == MOVE_MODE_WALK) navigator->nav->route[0] = 0;
    }
    agent->agents->seek_x[agent->row] = seek_point.x;
    agent->agents->seek_y[agent->row] = seek_point.y;
    agent->agents->route_due[agent->row] = min_int(agent->tick + ticks, next_staggered_tick(agent, period));
}

static bool go_around(Navigator *navigator, Vec destination, bool has_room) {
    if (!find_roadmap(navigator)) return false;
    if (!can_keep_route(navigator, destination) && !plan(navigator, destination, has_room)) return false;
    cut_corners(navigator);
    return refill_route(navigator);
}

static bool navigate_by_corners(const Agent *agent, bool may_build) {
    /* The work is done on a copy, so that an attempt that must be repeated leaves no trace. */
    NavState nav = *agent_nav(agent);
    const Terrain *terrain = &agent->world->terrain;
    Navigator navigator = {agent, &nav, {terrain, NULL, agent_position(agent), agent->archetype->radius}, may_build};
    bool chases = agent->ai->move_mode == MOVE_MODE_CHASE;
    Vec wanted = chases ? position_of(agent->agents, agent_target(agent)) : nav.goal, destination = wanted;
    bool is_known_free = !chases && nav.route[0];
    Mover mover = avoiding_pits(agent->archetype->radius);
    bool has_room = is_known_free || terrain_push_out(terrain, &mover, &destination);
    if (has_room && !chases) nav.goal = destination;

    bool may_cut = chases || nav.crowd_width == 0 || !nav.route[1];
    if (has_room && may_cut && walker_sees(&navigator.walker, destination)) {
        memset(nav.route, 0, sizeof nav.route);
    } else if (!go_around(&navigator, has_room ? destination : wanted, has_room)) {
        return false;
    }
    if (nav.route[0]) {
        head_for_waypoint(&navigator);
    } else {
        double seconds = chases ? route_check_seconds : direct_route_check_seconds;
        agent->agents->route_due[agent->row] = next_staggered_tick(agent, world_ticks(agent->world, seconds));
    }
    *agent_nav(agent) = nav;
    return true;
}

static bool load_shapes(MusterWorld *world, MusterError *error) {
    const MusterScenario *scenario = &world->scenario;
    if (scenario->obstacles.count + scenario->pits.count > MOST_ROADMAP_SHAPES) {
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "obstacles",
                           "and pits are too many for rules 1; give at most %d in all, or \"rules\": 2",
                           MOST_ROADMAP_SHAPES);
    }
    return build_median_trees(&world->memory, &world->terrain, scenario) || muster_fail_memory(error);
}

static bool find_place_by_shapes(MusterWorld *world, const Mover *mover, Vec near, Vec *place) {
    return shapes_find_place(&world->terrain, &(PlaceSearch){.near = near, .mover = *mover}, place, false);
}

const Pathfinder corner_graph_pathfinder = {load_shapes, navigate_by_corners, find_place_by_shapes, .can_get_at = NULL};
