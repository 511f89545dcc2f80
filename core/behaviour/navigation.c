#include "behaviour/navigation.h"

#include "terrain/lanes.h"

static const double look_up_seconds = 0.5, open_way_look_up_seconds = 1;
/* A corner still counts as in sight with this part of the clearance, since the walker can slide along to it. */
static const float lenient_clearance = 0.5f;
/* A chaser plans anew when its target has moved by this part of the distance between them. */
static const float stale_route_share = 0.15f;

/* Each jam widens the crowd that a walker makes room for by this many diameters. */
enum { BERTH_A_JAM = 3 };

/* A route holds corners plus one, so that 0 ends it. */
enum { ROUTE_ANCHOR = AT_ANCHOR + 1 };

typedef struct {
    const Agent *agent;
    Travel *travel;
    Walker walker;
    bool may_build;
} Navigator;

typedef enum { PLANNED, NO_WAY, MUST_BUILD } Planning;

void forget_route(const Agent *agent, int32_t planning_tick) {
    if (terrain_is_empty(&agent->world->terrain)) return;
    bool walks = agent->mind->course == COURSE_WALK || agent->mind->course == COURSE_CHASE;
    memset(agent_travel(agent)->route, 0, sizeof agent_travel(agent)->route);
    agent->all->route_due[agent->row] = walks ? planning_tick : NEVER;
}

void report_jam(const Agent *agent) {
    Travel *travel = agent_travel(agent);
    if (has_waypoint(agent)) travel->berth = (uint8_t)min_int(travel->berth + BERTH_A_JAM, UINT8_MAX);
    travel->lane = 0;
}

static bool find_roadmap(Navigator *navigator) {
    MusterWorld *world = navigator->agent->world;
    float radius = navigator->walker.radius;
    if (navigator->may_build) roadmaps_add(&world->memory, &world->patience, &world->roadmaps, &world->terrain, radius);
    navigator->walker.roadmap = roadmaps_find(&world->roadmaps, radius);
    return navigator->walker.roadmap != NULL;
}

static const Flow *find_field(const Navigator *navigator, Vec anchor) {
    MusterWorld *world = navigator->agent->world;
    const Walker *walker = &navigator->walker;
    const Flow *flows = roadmap_find_field(walker->roadmap, anchor);
    if (flows || !navigator->may_build) return flows;
    roadmaps_add_field(&world->memory, &world->roadmaps, &world->terrain, walker->radius, anchor);
    return roadmap_find_field(walker->roadmap, anchor);
}

static void fill_route(uint16_t *route, const Flow *flows, int32_t corner) {
    memset(route, 0, ROUTE_LENGTH * sizeof *route);
    for (int i = 0; i < ROUTE_LENGTH; i++) {
        route[i] = (uint16_t)(corner + 1);
        if (corner == AT_ANCHOR) return;
        corner = flows[corner].next;
    }
}

static Planning plan_to(const Navigator *navigator, Vec anchor) {
    const Flow *flows = find_field(navigator, anchor);
    if (!flows) return MUST_BUILD;
    int32_t first = route_first_corner(&navigator->walker, flows, anchor);
    if (first < 0) return NO_WAY;
    navigator->travel->anchor = anchor;
    fill_route(navigator->travel->route, flows, first);
    return PLANNED;
}

static bool plan(const Navigator *navigator, Vec destination, bool has_room) {
    navigator->travel->planned_for = destination;
    Planning planning = has_room ? plan_to(navigator, route_anchor(&navigator->walker, destination)) : NO_WAY;
    if (planning != NO_WAY) return planning == PLANNED;

    /* A goal is sought once, but a target again whenever it moves. */
    bool has_goal = navigator->agent->mind->course == COURSE_WALK;
    Vec substitute = (has_goal ? route_nearest_reachable : route_approach)(&navigator->walker, destination);
    planning = walker_sees(&navigator->walker, substitute) ? NO_WAY : plan_to(navigator, substitute);
    if (planning == MUST_BUILD) return false;
    Travel *travel = navigator->travel;

    if (has_goal) travel->goal = substitute;
    if (planning == NO_WAY) {
        travel->anchor = substitute;
        memset(travel->route, 0, sizeof travel->route);
        if (!has_goal) travel->route[0] = ROUTE_ANCHOR;
    }
    return true;
}

static Vec waypoint(const Navigator *navigator, int index) {
    int32_t corner = navigator->travel->route[index] - 1;
    const Roadmap *roadmap = navigator->walker.roadmap;
    return corner < roadmap->corners.count ? roadmap->corners.items[corner].position : navigator->travel->anchor;
}

static bool is_at(const Navigator *navigator, Vec point) {
    return distance_squared(navigator->walker.position, point) < square(navigator->walker.radius / 2);
}

static const Corner *lane_corner(const Navigator *navigator) {
    const Travel *travel = navigator->travel;
    bool keeps_lane = travel->berth > 0 && navigator->agent->mind->course == COURSE_WALK && travel->route[1];
    const Roadmap *roadmap = navigator->walker.roadmap;
    return keeps_lane && travel->route[0] > 0 && travel->route[0] <= roadmap->corners.count
               ? &roadmap->corners.items[travel->route[0] - 1]
               : NULL;
}

static bool is_done_with_corner(const Navigator *navigator) {
    const Corner *corner = lane_corner(navigator);
    if (is_at(navigator, waypoint(navigator, 0))) return true;
    return (!corner || lane_has_passed(&navigator->walker, corner, waypoint(navigator, 1))) &&
           walker_sees(&navigator->walker, waypoint(navigator, 1));
}

static void cut_corners(const Navigator *navigator) {
    uint16_t *route = navigator->travel->route;
    while (route[0] && route[1] && is_done_with_corner(navigator)) {
        memmove(route, route + 1, (ROUTE_LENGTH - 1) * sizeof *route);
        route[ROUTE_LENGTH - 1] = 0;
    }
}

/* Its waypoint, or the place beside that which is its lane's. */
static Vec place_to_head_for(const Navigator *navigator) {
    const Corner *corner = lane_corner(navigator);
    if (!corner) return waypoint(navigator, 0);
    Travel *travel = navigator->travel;
    return lane_place(&navigator->walker, corner, waypoint(navigator, 1), travel->berth, &travel->lane);
}

static bool can_keep_route(const Navigator *navigator, Vec destination) {
    const Walker *walker = &navigator->walker;
    if (!navigator->travel->route[0]) return false;
    bool chases = navigator->agent->mind->course == COURSE_CHASE;
    if (chases && distance(destination, navigator->travel->planned_for) >
                      stale_route_share * distance(destination, walker->position))
        return false;
    Vec aim = aim_of(navigator->agent->all, navigator->agent->row);
    return terrain_lets_walk(walker->terrain, walker->position, aim, walker->radius * lenient_clearance);
}

static bool refill_route(const Navigator *navigator) {
    uint16_t *route = navigator->travel->route;
    if (route[1] || route[0] == 0 || route[0] > navigator->walker.roadmap->corners.count) return true;
    const Flow *flows = find_field(navigator, navigator->travel->anchor);
    if (flows) fill_route(route, flows, route[0] - 1);
    return flows != NULL;
}

/* It looks up again shortly before it reaches its waypoint, unless there is nowhere to go from there. */
static void head_for_waypoint(const Navigator *navigator) {
    const Agent *agent = navigator->agent;
    Vec aim = place_to_head_for(navigator);
    int32_t period = world_ticks(agent->world, look_up_seconds);
    float stride = agent->all->pace[agent->row] * agent->world->tick_seconds + 1e-6f;
    int32_t ticks = max_int(1, clamp_to_index(distance(navigator->walker.position, aim) / stride - 1, period));
    if (navigator->travel->route[0] == ROUTE_ANCHOR && is_at(navigator, aim)) {
        ticks = period;
        /* From its anchor a walker sees its goal, if not with the full clearance. */
        if (agent->mind->course == COURSE_WALK) navigator->travel->route[0] = 0;
    }
    agent->all->aim_x[agent->row] = aim.x;
    agent->all->aim_y[agent->row] = aim.y;
    agent->all->route_due[agent->row] = min_int(agent->tick + ticks, agent_next_turn(agent, period));
}

static bool go_around(Navigator *navigator, Vec destination, bool has_room) {
    if (!find_roadmap(navigator)) return false;
    if (!can_keep_route(navigator, destination) && !plan(navigator, destination, has_room)) return false;
    cut_corners(navigator);
    return refill_route(navigator);
}

bool navigate(const Agent *agent, bool may_build) {
    /* The work is done on a copy, so that an attempt that must be repeated leaves no trace. */
    Travel travel = *agent_travel(agent);
    const Terrain *terrain = &agent->world->terrain;
    Navigator navigator = {agent, &travel, {terrain, NULL, agent_position(agent), agent->kind->radius}, may_build};
    bool chases = agent->mind->course == COURSE_CHASE;
    Vec wanted = chases ? position_of(agent->all, agent_target(agent)) : travel.goal, destination = wanted;
    bool is_known_free = !chases && travel.route[0];
    bool has_room = is_known_free || terrain_push_out(terrain, &destination, agent->kind->radius, AVOID_PITS_TOO);
    if (has_room && !chases) travel.goal = destination;

    bool may_cut = chases || travel.berth == 0 || !travel.route[1];
    if (has_room && may_cut && walker_sees(&navigator.walker, destination)) {
        memset(travel.route, 0, sizeof travel.route);
    } else if (!go_around(&navigator, has_room ? destination : wanted, has_room)) {
        return false;
    }
    if (travel.route[0]) {
        head_for_waypoint(&navigator);
    } else {
        double seconds = chases ? look_up_seconds : open_way_look_up_seconds;
        agent->all->route_due[agent->row] = agent_next_turn(agent, world_ticks(agent->world, seconds));
    }
    *agent_travel(agent) = travel;
    return true;
}
