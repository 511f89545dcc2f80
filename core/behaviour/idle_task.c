/* Starting, advancing and ending idle tasks. */
#include "behaviour/idle_task.h"

#include "behaviour/follow.h"
#include "behaviour/walk.h"
#include "crowd/progress.h"
#include "crowd/station.h"
#include "crowd/yielding.h"
#include "navigation/navigation.h"
#include "world/orders.h"
#include "world/reach.h"

static const double longest_reinforcing_seconds = 30;
enum { PATROL_DRAWS = 8 };

static bool has_goal_order(const Agent *agent) {
    const AiState *ai = agent->ai;
    return muster_order_is_move(ai->order) || ai->order == MUSTER_ORDER_ATTACK_GROUND ||
           (ai->order == MUSTER_ORDER_CAST && agent_nav(agent)->subject == CAST_AT_POINT);
}

static bool is_follower(const Agent *agent) {
    return follows_someone(agent->agents, agent->row);
}

static bool is_on_patrol(const AiState *ai) {
    return ai->idle_task == IDLE_TASK_PATROLLING || ai->idle_task == IDLE_TASK_WAITING;
}

static bool wants_patrol(const Agent *agent) {
    uint8_t order = agent->ai->order;
    return order == MUSTER_ORDER_PATROL ||
           (order == NO_ORDER && agent->archetype->config->patrol.enable && !is_manual(agent));
}

static void raise_move_event(const Agent *agent, int state) {
    MusterMoveEvent *event = raise_record(agent, MUSTER_EVENT_MOVE, sizeof *event, state, MUSTER_NOBODY);
    if (event) event->blocked = state == MUSTER_MOVE_ARRIVED && has_route_flag(agent, ROUTE_IS_CUT_OFF);
}

/* Draws a point evenly from the ring around the patrol's origin, and tries a few times for one that is clear of
 * terrain. */
static void walk_to_patrol_point(const Agent *agent) {
    const MusterPatrolConfig *config = &agent->archetype->config->patrol;
    float inner = square((float)config->radius_min), outer = square((float)config->radius_max);
    Mover mover = wary_body_of(agent->archetype);
    Vec point = {0};
    for (int32_t draw = 0; draw < PATROL_DRAWS; draw++) {
        uint64_t bits = agent_random(agent, RANDOM_PATROL, draw);
        float radius = sqrtf(inner + (outer - inner) * fraction_of_bits(bits));
        point = vec_along(agent->agents->patrol_origins[agent->row],
                          direction_of_degrees(360 * fraction_of_bits(bits >> 32)), radius);
        if (terrain_has_room(&agent->world->terrain, &mover, point)) break;
    }
    start_walk(agent, IDLE_TASK_PATROLLING, point);
    agent_nav(agent)->idle_task_tick = agent->tick + max_int(1, world_ticks(agent->world, config->max_moving_time));
    raise_event(agent, MUSTER_EVENT_PATROL, MUSTER_PATROL_PATROLLING, MUSTER_NOBODY);
}

static void wait_at_patrol_point(const Agent *agent) {
    agent->ai->idle_task = IDLE_TASK_WAITING;
    agent_nav(agent)->idle_task_tick = agent->tick + world_ticks(agent->world, agent->archetype->config->patrol.wait);
    raise_event(agent, MUSTER_EVENT_PATROL, MUSTER_PATROL_WAITING, MUSTER_NOBODY);
}

void leave_idle_task(const Agent *agent) {
    if (is_on_patrol(agent->ai)) raise_event(agent, MUSTER_EVENT_PATROL, MUSTER_PATROL_EXIT, MUSTER_NOBODY);
    if (agent->ai->idle_task == IDLE_TASK_REINFORCING) {
        raise_event(agent, MUSTER_EVENT_REINFORCE, MUSTER_REINFORCE_EXIT, agent_nav(agent)->ally_id);
    }
    agent->ai->idle_task = IDLE_TASK_NONE;
}

void leave_idle_task_for_target(const Agent *agent) {
    if (!has_goal_order(agent) && !is_follower(agent) && agent->ai->order != MUSTER_ORDER_STEER) leave_idle_task(agent);
}

static void settle_short_of_goal(const Agent *agent) {
    agent->ai->idle_task = IDLE_TASK_BLOCKED;
    agent_station(agent)->slack = 1.1f * distance(agent_position(agent), agent_nav(agent)->goal);
}

static void arrive_at_ordered_goal(const Agent *agent, IdleTask how) {
    NavState *nav = agent_nav(agent);
    agent->ai->idle_task = (uint8_t)how;
    if (how == IDLE_TASK_BLOCKED && crowd_makes_way(agent)) {
        settle_short_of_goal(agent);
    } else if (how == IDLE_TASK_BLOCKED) {
        nav->goal = agent_position(agent);
    }
    raise_move_event(agent, MUSTER_MOVE_ARRIVED);
    if (attacks_ground(agent) && has_route_flag(agent, ROUTE_IS_CUT_OFF) && !has_target_in_reach(agent)) {
        agent->ai->order = NO_ORDER;
        leave_idle_task(agent);
    }
}

/* An agent that has something else to do needs its station no longer. One that could not get there takes a new one. */
static void arrive_at_station(const Agent *agent) {
    leave_idle_task(agent);
    if (has_goal_order(agent) || is_follower(agent) || wants_patrol(agent) || has_route_flag(agent, ROUTE_IS_CUT_OFF) ||
        is_off_station(agent))
        agent->ai->has_station = false;
}

/* Ends the present walk. `how` is IDLE_TASK_ARRIVED or IDLE_TASK_BLOCKED. */
static void arrive(const Agent *agent, IdleTask how) {
    switch (agent->ai->idle_task) {
    case IDLE_TASK_PATROLLING: wait_at_patrol_point(agent); break;
    case IDLE_TASK_REINFORCING:
    case IDLE_TASK_SEEKING: leave_idle_task(agent); break;
    case IDLE_TASK_GOING_BACK: arrive_at_station(agent); break;
    case IDLE_TASK_FOLLOWING: start_escorting(agent); break;
    default: arrive_at_ordered_goal(agent, how); break;
    }
}

static bool is_at_goal(const Agent *agent) {
    bool may_pass = agent->ai->has_options && agent_options(agent)->pass_radius > 0;
    Vec goal = agent_nav(agent)->goal, position = agent_position(agent);
    if (agent->ai->idle_task == IDLE_TASK_STEERING || has_route_flag(agent, ROUTE_IS_STALE) ||
        !(distance_squared(goal, position) < square(arrival_radius(agent))))
        return false;
    return !has_waypoint(agent) || (may_pass && agent_nav(agent)->waypoint_count <= 1);
}

void update_idle_task(const Agent *agent) {
    const AiState *ai = agent->ai;
    if (is_follower(agent)) watch_leader(agent);
    if (ai->idle_task == IDLE_TASK_NONE) return;
    const NavState *nav = agent_nav(agent);
    bool has_time_limit = ai->idle_task == IDLE_TASK_PATROLLING || ai->idle_task == IDLE_TASK_REINFORCING ||
                          ai->idle_task == IDLE_TASK_GOING_BACK ||
                          (ai->idle_task == IDLE_TASK_SEEKING && !agent->archetype->seeks);
    if (ai->idle_task == IDLE_TASK_WAITING) {
        if (agent->tick >= nav->idle_task_tick) walk_to_patrol_point(agent);
    } else if (has_time_limit && agent->tick >= nav->idle_task_tick) {
        arrive(agent, IDLE_TASK_BLOCKED);
    } else if (ai->move_mode == MOVE_MODE_WALK && ai->idle_task != IDLE_TASK_ESCORTING) {
        if (is_at_goal(agent)) {
            arrive(agent, IDLE_TASK_ARRIVED);
        } else if (agent->world->rules->crowd->check_progress(agent)) {
            arrive(agent, IDLE_TASK_BLOCKED);
        }
    }
}

/* Returns whether an agent that has been pushed off its goal stays, because it is among its own crowd or has yet to
 * look. */
static bool stays_with_crowd(const Agent *agent) {
    if (!crowd_makes_way(agent) || agent->ai->move_mode != MOVE_MODE_REST || agent->ai->finding == FOUND_NO_RIVAL ||
        !is_within_crowd(agent, LOOSE_CROWD))
        return false;
    if (agent->ai->finding == FOUND_GOAL_TAKEN) {
        settle_short_of_goal(agent);
    } else {
        defer(agent, DEFERRED_LOOK, (Deferred){0});
    }
    return true;
}

static void return_if_displaced(const Agent *agent) {
    NavState *nav = agent_nav(agent);
    if (distance_squared(nav->goal, agent_position(agent)) <= square(rest_radius(agent)) || stays_with_crowd(agent))
        return;
    nav->returns = count_up(nav->returns);
    start_walk(agent, IDLE_TASK_RETURNING, nav->goal);
    raise_move_event(agent, MUSTER_MOVE_RETURNING);
}

void go_back(const Agent *agent) {
    leave_idle_task(agent);
    start_walk(agent, IDLE_TASK_GOING_BACK, agent_station(agent)->place);
    agent_nav(agent)->idle_task_tick = tick_of_giving_up(agent, agent_station(agent)->place);
}

static void begin_idle_task(const Agent *agent) {
    if (has_goal_order(agent)) {
        agent_nav(agent)->returns = 0;
        start_walk(agent, IDLE_TASK_MOVING, agent_nav(agent)->ordered_goal);
        raise_move_event(agent, MUSTER_MOVE_MOVING);
    } else if (is_follower(agent)) {
        start_following(agent);
    } else if (agent->ai->order == MUSTER_ORDER_STEER) {
        if (is_marching(agent)) start_walk(agent, IDLE_TASK_STEERING, agent_position(agent));
    } else if (is_off_station(agent) && !is_making_way(agent)) {
        agent_nav(agent)->returns =
            *agent_steer_flags(agent) & STEER_KEEPS_PLACE ? count_up(agent_nav(agent)->returns) : 0;
        go_back(agent);
    } else if (wants_patrol(agent) && !agent_has_target(agent)) {
        raise_event(agent, MUSTER_EVENT_PATROL, MUSTER_PATROL_ENTER, MUSTER_NOBODY);
        cue_fx(agent, FX_CUE_PATROL);
        walk_to_patrol_point(agent);
    }
}

/* In a crowd that does not make way, an agent that was blocked short of its goal drifts with its crowd, and heads back
 * only after a fight. */
static bool keeps_to_goal(const Agent *agent) {
    const AiState *ai = agent->ai;
    if (is_making_way(agent)) return false;
    return ai->idle_task == IDLE_TASK_ARRIVED ||
           (ai->idle_task == IDLE_TASK_BLOCKED && (crowd_makes_way(agent) || ai->move_mode != MOVE_MODE_REST));
}

MoveMode idle_task_move_mode(const Agent *agent) {
    const AiState *ai = agent->ai;
    if (is_on_patrol(ai) && !wants_patrol(agent)) leave_idle_task(agent);
    if (agent->archetype->speed == 0) return MOVE_MODE_STAND;
    if (ai->idle_task == IDLE_TASK_NONE) begin_idle_task(agent);
    if (ai->idle_task != IDLE_TASK_NONE && ai->idle_task != IDLE_TASK_GOING_BACK) agent->ai->has_station = false;
    if (keeps_to_goal(agent)) return_if_displaced(agent);
    switch (ai->idle_task) {
    case IDLE_TASK_NONE:
    case IDLE_TASK_ESCORTING:
    case IDLE_TASK_WAITING: return MOVE_MODE_STAND;
    case IDLE_TASK_ARRIVED:
    case IDLE_TASK_BLOCKED: return MOVE_MODE_REST;
    default:
        if (ai->move_mode != MOVE_MODE_WALK && ai->move_mode != MOVE_MODE_WAIT) restart_progress_check(agent);
        return MOVE_MODE_WALK;
    }
}

int32_t idle_task_due(const Agent *agent) {
    const AiState *ai = agent->ai;
    int32_t due =
        is_on_patrol(ai) || ai->idle_task == IDLE_TASK_REINFORCING ? agent_nav(agent)->idle_task_tick : NEVER_TICK;
    if (is_follower(agent)) due = agent_nav(agent)->idle_task_tick;
    return ai->move_mode == MOVE_MODE_WALK ? min_int(due, progress_due(agent)) : due;
}

bool is_free_to_reinforce(const Agent *agent) {
    const AiState *ai = agent->ai;
    return (ai->order == NO_ORDER || ai->order == MUSTER_ORDER_STOP) && !agent_has_target(agent) && !ai->is_asleep &&
           ai->idle_task != IDLE_TASK_REINFORCING && agent->archetype->speed > 0 && !is_manual(agent);
}

void begin_reinforcing(const Agent *agent, int32_t ally_row) {
    NavState *nav = agent_nav(agent);
    leave_idle_task(agent);
    start_walk(agent, IDLE_TASK_REINFORCING, position_of(agent->agents, ally_row));
    nav->ally_id = agent->agents->id[ally_row];
    nav->idle_task_tick = agent->tick + world_ticks(agent->world, longest_reinforcing_seconds);
    raise_event(agent, MUSTER_EVENT_REINFORCE, MUSTER_REINFORCE_ENTER, nav->ally_id);
}
