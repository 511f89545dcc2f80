/* Starting, advancing and ending idle tasks. */
#include "behaviour/idle_task.h"

#include "behaviour/progress.h"
#include "navigation/navigation.h"

static const double longest_reinforcing_seconds = 30;
enum { PATROL_DRAWS = 8 };

static bool has_goal_order(const AiState *ai) {
    return ai->order == MUSTER_ORDER_MOVE_TO || ai->order == MUSTER_ORDER_ATTACK_MOVE;
}

static bool is_on_patrol(const AiState *ai) {
    return ai->idle_task == IDLE_TASK_PATROLLING || ai->idle_task == IDLE_TASK_WAITING;
}

static bool wants_patrol(const Agent *agent) {
    uint8_t order = agent->ai->order;
    return order == MUSTER_ORDER_PATROL || (order == NO_ORDER && agent->archetype->config->patrol.enable);
}

static void raise_move_event(const Agent *agent, int state) {
    MusterMoveEvent *event = raise_record(agent, MUSTER_EVENT_MOVE, sizeof *event, state, MUSTER_NOBODY);
    if (event) event->blocked = state == MUSTER_MOVE_ARRIVED && has_route_flag(agent, ROUTE_IS_CUT_OFF);
}

static void start_walk(const Agent *agent, IdleTask idle_task, Vec goal) {
    NavState *nav = agent_nav(agent);
    nav->goal = terrain_keep_on_field(&agent->world->terrain, goal, agent->archetype->radius);
    nav->stalled_checks = nav->blocked_checks = 0;
    forget_jams(agent);
    if (idle_task != IDLE_TASK_RETURNING) nav->route_flags = 0;
    agent->ai->idle_task = (uint8_t)idle_task;
    agent->ai->move_mode = MOVE_MODE_STAND; /* The next move mode then counts as a change, which plans a new route. */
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
    if (!has_goal_order(agent->ai)) leave_idle_task(agent);
}

/* Ends the present walk. `how` is IDLE_TASK_ARRIVED or IDLE_TASK_BLOCKED. */
static void arrive(const Agent *agent, IdleTask how) {
    if (agent->ai->idle_task == IDLE_TASK_PATROLLING) {
        wait_at_patrol_point(agent);
    } else if (agent->ai->idle_task == IDLE_TASK_REINFORCING) {
        leave_idle_task(agent);
    } else {
        agent->ai->idle_task = (uint8_t)how;
        if (how == IDLE_TASK_BLOCKED) agent_nav(agent)->goal = agent_position(agent);
        raise_move_event(agent, MUSTER_MOVE_ARRIVED);
    }
}

/* Each return lengthens the leash, so that two agents cannot push each other off one goal for ever. */
float leash_length(const Agent *agent) {
    return agent->archetype->acceptance_radius +
           (0.5f + square((float)agent_nav(agent)->returns)) * agent->archetype->radius;
}
void update_idle_task(const Agent *agent) {
    const AiState *ai = agent->ai;
    if (ai->idle_task == IDLE_TASK_NONE) return;
    const NavState *nav = agent_nav(agent);
    bool has_time_limit = ai->idle_task == IDLE_TASK_PATROLLING || ai->idle_task == IDLE_TASK_REINFORCING;
    if (ai->idle_task == IDLE_TASK_WAITING) {
        if (agent->tick >= nav->idle_task_tick) walk_to_patrol_point(agent);
    } else if (has_time_limit && agent->tick >= nav->idle_task_tick) {
        arrive(agent, IDLE_TASK_BLOCKED);
    } else if (ai->move_mode == MOVE_MODE_WALK) {
        if (!has_waypoint(agent) && !has_route_flag(agent, ROUTE_IS_STALE) &&
            distance_squared(nav->goal, agent_position(agent)) < square(arrival_radius(agent))) {
            arrive(agent, IDLE_TASK_ARRIVED);
        } else if (check_progress(agent)) {
            arrive(agent, IDLE_TASK_BLOCKED);
        }
    }
}

float arrival_radius(const Agent *agent) {
    /* A reinforcing agent stops short, because its ally stands on the goal. */
    return agent->archetype->acceptance_radius +
           (agent->ai->idle_task == IDLE_TASK_REINFORCING ? 3 * agent->archetype->radius : 0);
}

static void return_if_displaced(const Agent *agent) {
    NavState *nav = agent_nav(agent);
    if (distance_squared(nav->goal, agent_position(agent)) <= square(leash_length(agent))) return;
    nav->returns = (uint8_t)min_int(nav->returns + 1, UINT8_MAX);
    start_walk(agent, IDLE_TASK_RETURNING, nav->goal);
    raise_move_event(agent, MUSTER_MOVE_RETURNING);
}

static void begin_idle_task(const Agent *agent) {
    if (has_goal_order(agent->ai)) {
        agent_nav(agent)->returns = 0;
        start_walk(agent, IDLE_TASK_MOVING, agent_nav(agent)->ordered_goal);
        raise_move_event(agent, MUSTER_MOVE_MOVING);
    } else if (wants_patrol(agent) && !agent_has_target(agent)) {
        raise_event(agent, MUSTER_EVENT_PATROL, MUSTER_PATROL_ENTER, MUSTER_NOBODY);
        cue_fx(agent, FX_CUE_PATROL);
        walk_to_patrol_point(agent);
    }
}

MoveMode idle_task_move_mode(const Agent *agent) {
    const AiState *ai = agent->ai;
    if (is_on_patrol(ai) && !wants_patrol(agent)) leave_idle_task(agent);
    if (agent->archetype->speed == 0) return MOVE_MODE_STAND;
    if (ai->idle_task == IDLE_TASK_NONE) begin_idle_task(agent);
    /* An agent that was blocked short of its goal drifts with its crowd, and heads back only after a fight. */
    if (ai->idle_task == IDLE_TASK_ARRIVED || (ai->idle_task == IDLE_TASK_BLOCKED && ai->move_mode != MOVE_MODE_REST))
        return_if_displaced(agent);
    switch (ai->idle_task) {
    case IDLE_TASK_NONE:
    case IDLE_TASK_WAITING: return MOVE_MODE_STAND;
    case IDLE_TASK_ARRIVED:
    case IDLE_TASK_BLOCKED: return MOVE_MODE_REST;
    default:
        if (ai->move_mode != MOVE_MODE_WALK) restart_progress_check(agent);
        return MOVE_MODE_WALK;
    }
}

int32_t idle_task_due(const Agent *agent) {
    const AiState *ai = agent->ai;
    int32_t due =
        is_on_patrol(ai) || ai->idle_task == IDLE_TASK_REINFORCING ? agent_nav(agent)->idle_task_tick : NEVER_TICK;
    return ai->move_mode == MOVE_MODE_WALK ? min_int(due, progress_due(agent)) : due;
}

bool is_free_to_reinforce(const Agent *agent) {
    const AiState *ai = agent->ai;
    return (ai->order == NO_ORDER || ai->order == MUSTER_ORDER_STOP) && !agent_has_target(agent) && !ai->is_asleep &&
           ai->idle_task != IDLE_TASK_REINFORCING && agent->archetype->speed > 0;
}

void begin_reinforcing(const Agent *agent, int32_t ally_row) {
    NavState *nav = agent_nav(agent);
    leave_idle_task(agent);
    start_walk(agent, IDLE_TASK_REINFORCING, position_of(agent->agents, ally_row));
    nav->ally_id = agent->agents->id[ally_row];
    nav->idle_task_tick = agent->tick + world_ticks(agent->world, longest_reinforcing_seconds);
    raise_event(agent, MUSTER_EVENT_REINFORCE, MUSTER_REINFORCE_ENTER, nav->ally_id);
}
