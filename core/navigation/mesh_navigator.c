/* Pathfinding over the navigation mesh. An agent remembers its next few waypoints as points. Every so often it checks
 * whether it can cut to a later one, or go straight to its destination, and it plans again when they run out. */
#include "navigation/buildings.h"
#include "navigation/formation_place.h"
#include "navigation/navigation.h"
#include "navigation/walker.h"
#include "navmesh/path.h"
#include "world/edited_terrain.h"
#include "world/reach.h"

/* An agent checks its route this often, and less often while it walks straight to a goal or creeps in a jam. */
static const double route_check_seconds = 0.5, direct_route_check_seconds = 1, jammed_route_check_seconds = 1.5;
/* A chaser plans again when its target has moved by this fraction of the distance between them. */
static const float stale_route_share = 0.15f;
/* A route that ends this many metres beyond reach is not yet in vain, since the mesh knows circles only roughly. */
static const float reach_tolerance = 0.1f;

/* The work is done on copies of the agent's state, so that an attempt that must be repeated leaves no trace. */
typedef struct {
    const Agent *agent;
    NavState nav;
    Route route;
    MeshWalker walker;
    MeshQuery query;
    bool is_chasing;
    bool has_news; /* The chaser has a new route, or none that serves, and must think whether to go on. */
    Vec heading_for;
} Navigator;

static MeshQuery query_of(MusterWorld *world, Mover mover, bool may_build) {
    if (may_build) fields_trim(&world->memory, &world->mesh_cache);
    return (MeshQuery){&world->mesh_cache, &world->terrain, &world->memory,
                       &world->deadline,   may_build,       .mover = mover};
}

static void set_flag(Navigator *navigator, RouteFlag flag, bool is_set) {
    navigator->nav.route_flags =
        (uint8_t)(is_set ? navigator->nav.route_flags | flag : navigator->nav.route_flags & ~flag);
}

static bool has_flag(const Navigator *navigator, RouteFlag flag) {
    return navigator->nav.route_flags & flag;
}

/* An agent that breaks through plans as if the enemy had no buildings. */
static void choose_walls(Navigator *navigator, bool breaks_through) {
    navigator->walker.mover = wary_body_of(navigator->agent->archetype);
    navigator->walker.mover.buildings = buildings_in_the_way(navigator->agent, breaks_through);
    navigator->query.mover = navigator->walker.mover;
}

static void drop_waypoint(Navigator *navigator) {
    Vec *waypoints = navigator->route.waypoints;
    memmove(waypoints, waypoints + 1, (ROUTE_LENGTH - 1) * sizeof *waypoints);
    waypoints[ROUTE_LENGTH - 1] = (Vec){0, 0};
    navigator->nav.waypoint_count--;
}

static bool keeps_lane(const Navigator *navigator) {
    return navigator->nav.crowd_width > 0 && !navigator->is_chasing;
}

static void take_path(Navigator *navigator, const Path *path) {
    int32_t first = 0;
    while (first + 1 < path->count && walker_can_skip(&navigator->walker, path->bends[first], path->bends[first + 1]))
        first++;
    int32_t count = min_int(path->count - first, ROUTE_LENGTH);
    for (int32_t i = 0; i < ROUTE_LENGTH; i++)
        navigator->route.waypoints[i] = i < count ? path->bends[first + i] : (Vec){0, 0};
    navigator->nav.waypoint_count = (uint8_t)count;
    set_flag(navigator, ROUTE_IS_WHOLE, path->is_whole && first + count == path->count);
}

static bool plan_to(Navigator *navigator, Vec end) {
    Vec start = navigator->walker.position;
    Mover *mover = &navigator->walker.mover;
    if (!terrain_push_out(navigator->walker.terrain, mover, &start)) start = navigator->walker.position;
    bool has_same_end = navigator->route.remoteness > 0 && vec_equal(end, navigator->nav.anchor);
    float remoteness = min_float(distance(start, end) + 1e-3f, has_same_end ? navigator->route.remoteness : FAR);
    Path path;
    if (!plan_path(&navigator->query, start, end, remoteness, &path)) return false;
    navigator->nav.anchor = end;
    navigator->route.remoteness = remoteness;
    take_path(navigator, &path);
    return true;
}

static void stand_at(Navigator *navigator, Vec place) {
    navigator->nav.anchor = place;
    take_path(navigator, &(Path){{place}, 1, true});
}

static bool try_breaking_through(Navigator *navigator, Vec wanted) {
    const Agent *agent = navigator->agent;
    if (navigator->is_chasing || agent->ai->order != MUSTER_ORDER_ATTACK_MOVE ||
        !agent->archetype->config->attack.enable || agent->world->terrain.buildings.count == 0)
        return false;
    choose_walls(navigator, true);
    Vec end;
    bool has_way = find_room(&navigator->query, wanted, &end) && plan_to(navigator, end);
    set_flag(navigator, ROUTE_BREAKS_THROUGH, has_way);
    if (!has_way) choose_walls(navigator, false);
    return has_way;
}

/* Judges the end of a chaser's route, which may not be the place that it wanted. */
static void judge_chase(Navigator *navigator, Vec end) {
    const Agent *agent = navigator->agent;
    set_flag(navigator, ROUTE_IS_IN_VAIN, !can_strike_from(agent, end, agent_target(agent), reach_tolerance));
    navigator->has_news = navigator->nav.waypoint_count > 0 || has_flag(navigator, ROUTE_IS_IN_VAIN);
}

/* Plans a route to the destination, or else through the enemy's buildings, or else to the nearest place that can be
 * reached. */
static void plan(Navigator *navigator, Vec wanted, Vec destination) {
    navigator->nav.planned_for = destination;
    if (!plan_to(navigator, destination) && !navigator->query.has_failed && !try_breaking_through(navigator, wanted)) {
        Vec near =
            navigator->is_chasing ? position_of(navigator->agent->agents, agent_target(navigator->agent)) : wanted;
        Vec substitute = find_nearest_reachable(&navigator->query, navigator->walker.position, near, FAR);
        if (!plan_to(navigator, substitute)) stand_at(navigator, navigator->walker.position);
        if (!navigator->is_chasing) set_flag(navigator, ROUTE_IS_CUT_OFF, true);
    }
    if (navigator->is_chasing) judge_chase(navigator, navigator->nav.anchor);
    if (!navigator->is_chasing) navigator->nav.goal = navigator->nav.anchor;
}

/* Returns how far the agent goes in one tick. */
static float step_length(const Agent *agent) {
    return agent->agents->desired_speed[agent->row] * ground_speed(agent) * agent->world->tick_seconds + 1e-6f;
}

/* An agent cannot turn on the spot, so it leaves a waypoint this far before it gets there. */
static float turning_distance(const Agent *agent) {
    float speed = agent->agents->desired_speed[agent->row], step = step_length(agent);
    return max_float(step * min_float(speed / agent->archetype->speed_change / 2, 8), step);
}

static bool is_at(const Navigator *navigator, Vec point) {
    return distance(navigator->walker.position, point) <
           max_float(navigator->walker.mover.radius / 2, step_length(navigator->agent));
}

static bool is_done_with_waypoint(const Navigator *navigator) {
    const MeshWalker *walker = &navigator->walker;
    Vec waypoint = navigator->route.waypoints[0], next = navigator->route.waypoints[1];
    if (is_at(navigator, waypoint)) return true;
    Turn turn;
    if (keeps_lane(navigator) && turn_at(walker, waypoint, next, &turn))
        return turn_is_passed(walker, &turn) && !walker_is_walled_off(walker, next);
    bool is_near = !walker->terrain->map.is_uneven &&
                   distance(walker->position, waypoint) < walker->mover.radius + turning_distance(navigator->agent);
    return (is_near && terrain_lets_walk(walker->terrain, &walker->mover, walker->position, next, 0)) ||
           walker_can_skip(walker, waypoint, next);
}

static void cut_corners(Navigator *navigator) {
    while (navigator->nav.waypoint_count > 1 && is_done_with_waypoint(navigator)) drop_waypoint(navigator);
}

/* Sets the point to head for. Returns false if the agent has been pushed off its route. */
static bool aim(Navigator *navigator) {
    const Vec *waypoints = navigator->route.waypoints;
    NavState *nav = &navigator->nav;
    Turn turn;
    bool has_lane = keeps_lane(navigator) && nav->waypoint_count > 1 &&
                    turn_at(&navigator->walker, waypoints[0], waypoints[1], &turn);
    Vec waypoint = has_lane ? turn_lane_place(&navigator->walker, &turn, nav->crowd_width, &nav->lane) : waypoints[0];
    if (keeps_lane(navigator)) walker_take_lane(&navigator->walker, nav->crowd_width, nav->lane);
    return walker_steer_clear(&navigator->walker, waypoint, &navigator->heading_for);
}

static bool can_keep_route(Navigator *navigator, Vec destination) {
    if (navigator->nav.waypoint_count == 0) return false;
    if (navigator->is_chasing && distance(destination, navigator->nav.planned_for) >
                                     stale_route_share * distance(destination, navigator->walker.position))
        return false;
    cut_corners(navigator);
    return (navigator->nav.waypoint_count > 1 || has_flag(navigator, ROUTE_IS_WHOLE)) && aim(navigator);
}

/* Seeks the next waypoint, and schedules a route check for just before the agent gets there. An agent that already
 * stands at the end of its route waits for a whole period. */
static void head_on(const Navigator *navigator) {
    const Agent *agent = navigator->agent;
    int32_t period =
        world_ticks(agent->world, keeps_lane(navigator) ? jammed_route_check_seconds : route_check_seconds);
    float way = distance(navigator->walker.position, navigator->heading_for) - turning_distance(agent);
    int32_t ticks = max_int(1, clamp_to_index(way / step_length(agent), period));
    if (navigator->nav.waypoint_count == 1 && is_at(navigator, navigator->nav.anchor)) ticks = period;
    agent->agents->seek_x[agent->row] = navigator->heading_for.x;
    agent->agents->seek_y[agent->row] = navigator->heading_for.y;
    agent->agents->route_due[agent->row] = min_int(agent->tick + ticks, next_staggered_tick(agent, period));
}

/* A building is a wall, so its chaser makes for the point of its edge that is nearest. */
static Vec place_of_target(const Agent *agent) {
    Vec target = position_of(agent->agents, agent_target(agent));
    const CompiledArchetype *archetype = archetype_of(agent->world, agent_target(agent));
    if (archetype->speed > 0) return target;
    return vec_along(target, vec_unit(vec_subtract(agent_position(agent), target), (Vec){1, 0}),
                     archetype->radius + agent->archetype->radius);
}

static bool is_on_ordered_walk(const Agent *agent) {
    uint8_t task = agent->ai->idle_task;
    return task == IDLE_TASK_MOVING ||
           (task > IDLE_TASK_MOVING && task <= IDLE_TASK_BLOCKED && has_route_flag(agent, ROUTE_IS_CUT_OFF));
}

/* After a change of terrain the agent tries for the goal of its order again, whatever it had made do with. */
static void start_afresh(Navigator *navigator) {
    navigator->nav.waypoint_count = 0;
    if (navigator->is_chasing) {
        if (!has_flag(navigator, ROUTE_IS_CUT_OFF)) set_flag(navigator, ROUTE_IS_STALE, false);
        return;
    }
    if (is_on_ordered_walk(navigator->agent)) navigator->nav.goal = navigator->nav.ordered_goal;
    navigator->nav.route_flags = 0;
}

static bool is_deep_in_wall(Navigator *navigator, Vec point) {
    const CompiledArchetype *archetype = navigator->agent->archetype;
    MeshQuery among_walls = navigator->query;
    among_walls.mover.buildings = 0;
    Vec room;
    bool is_deep = find_room(&among_walls, point, &room) &&
                   distance(room, point) > archetype->acceptance_radius + archetype->radius;
    navigator->query.has_failed |= among_walls.has_failed;
    return is_deep;
}

/* Settles the goal of an ordered walk. The agent is cut off if the order's point and its own place are in the depth of
 * a wall. */
static void fit_goal(Navigator *navigator) {
    NavState *nav = &navigator->nav;
    set_flag(navigator, ROUTE_HAS_PLACE, true);
    if (distance(nav->ordered_to, nav->goal) <= FARTHEST_WALL_METRES && is_deep_in_wall(navigator, nav->ordered_to) &&
        is_deep_in_wall(navigator, nav->goal))
        set_flag(navigator, ROUTE_IS_CUT_OFF, true);
    if (!vec_equal(nav->ordered_goal, nav->ordered_to))
        nav->goal = place_on_same_side(&navigator->query, nav->ordered_to, nav->goal);
}

static void find_way(Navigator *navigator) {
    NavState *nav = &navigator->nav;
    if (has_flag(navigator, ROUTE_IS_STALE)) start_afresh(navigator);
    choose_walls(navigator, !navigator->is_chasing && has_flag(navigator, ROUTE_BREAKS_THROUGH));
    if (!navigator->is_chasing && !has_flag(navigator, ROUTE_HAS_PLACE) && is_on_ordered_walk(navigator->agent))
        fit_goal(navigator);
    Vec wanted = navigator->is_chasing ? place_of_target(navigator->agent) : nav->goal, destination = wanted;
    if (navigator->is_chasing || nav->waypoint_count == 0) find_room(&navigator->query, wanted, &destination);
    if (!navigator->is_chasing) nav->goal = destination;
    bool may_cut = !keeps_lane(navigator) || nav->waypoint_count <= 1;
    if (may_cut && walker_has_best_way(&navigator->walker, destination)) {
        nav->waypoint_count = 0;
        if (navigator->is_chasing) judge_chase(navigator, destination);
        return;
    }
    if (!can_keep_route(navigator, destination)) {
        plan(navigator, wanted, destination);
        cut_corners(navigator);
        if (!aim(navigator)) navigator->heading_for = navigator->route.waypoints[0];
    }
    bool is_on_last_leg = nav->waypoint_count == 1 && has_flag(navigator, ROUTE_IS_WHOLE) && !navigator->is_chasing;
    if (is_on_last_leg && (vec_equal(navigator->heading_for, nav->goal) || is_at(navigator, nav->goal)))
        nav->waypoint_count = 0;
}

/* An agent that rests because it was cut off sets out again once it can get nearer. */
static void look_for_opening(const Agent *agent, const Navigator *navigator) {
    NavState *nav = agent_nav(agent);
    nav->route_flags &= (uint8_t)~ROUTE_IS_STALE;
    agent->agents->route_due[agent->row] = NEVER_TICK;
    float gain = distance(agent_position(agent), nav->ordered_goal) - distance(navigator->nav.goal, nav->ordered_goal);
    float spread =
        agent->archetype->acceptance_radius + agent->archetype->radius * (2 + 2 * sqrtf((float)team_size(agent)));
    if (has_flag(navigator, ROUTE_IS_CUT_OFF) && gain < spread) return;
    agent->ai->idle_task = IDLE_TASK_NONE;
    agent->agents->think_due[agent->row] = agent->tick;
}

static bool navigate_on_mesh(const Agent *agent, bool may_build) {
    MusterWorld *world = agent->world;
    Route *route = &agent->agents->routes[agent->row];
    Navigator navigator = {agent,
                           *agent_nav(agent),
                           *route,
                           .walker = {&world->terrain, .position = agent_position(agent)},
                           .query = query_of(world, (Mover){0}, may_build),
                           .is_chasing = agent->ai->move_mode == MOVE_MODE_CHASE};
    find_way(&navigator);
    if (navigator.query.has_failed) return false;
    if (agent->ai->move_mode == MOVE_MODE_REST) {
        look_for_opening(agent, &navigator);
        return true;
    }
    *agent_nav(agent) = navigator.nav;
    if (navigator.has_news) agent->agents->think_due[agent->row] = agent->tick;
    if (navigator.nav.waypoint_count > 0) {
        *route = navigator.route;
        head_on(&navigator);
    } else {
        double seconds = navigator.is_chasing ? route_check_seconds : direct_route_check_seconds;
        agent->agents->route_due[agent->row] = next_staggered_tick(agent, world_ticks(world, seconds));
    }
    return true;
}

static bool find_place_on_mesh(MusterWorld *world, const Mover *mover, Vec near, Vec *place) {
    MeshQuery query = query_of(world, *mover, true);
    return find_room(&query, near, place);
}

static bool can_get_at(const Agent *agent, int32_t row, float limit) {
    Mover mover = wary_body_of(agent->archetype);
    mover.buildings = buildings_in_the_way(agent, false);
    MeshQuery query = query_of(agent->world, mover, true);
    float reach = sqrtf(reach_squared(agent, row, reach_tolerance));
    Vec nearest = find_nearest_reachable(&query, agent_position(agent), position_of(agent->agents, row), reach);
    Path path;
    if (!can_strike_from(agent, nearest, row, reach_tolerance) ||
        !plan_path(&query, agent_position(agent), nearest, 0, &path))
        return false;
    for (int32_t i = 0; i < path.count; i++) {
        if (distance(path.bends[i], position_of(agent->agents, row)) > limit) return false;
    }
    return true;
}

const Pathfinder mesh_pathfinder = {load_scenario_shapes, navigate_on_mesh, find_place_on_mesh, can_get_at};
