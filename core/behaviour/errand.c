#include "behaviour/errand.h"

#include "behaviour/navigation.h"
#include "behaviour/progress.h"

static const double longest_reinforcing_seconds = 30;
enum { PATROL_DRAWS = 8 };

static bool has_goal_order(const Mind *mind) {
    return mind->order == MUSTER_ORDER_MOVE_TO || mind->order == MUSTER_ORDER_ATTACK_MOVE;
}

static bool is_on_patrol(const Mind *mind) {
    return mind->errand == ERRAND_PATROLLING || mind->errand == ERRAND_WAITING;
}

static bool wants_patrol(const Agent *agent) {
    uint8_t order = agent->mind->order;
    return order == MUSTER_ORDER_PATROL || (order == NO_ORDER && agent->kind->config->patrol.enable);
}

static void set_out(const Agent *agent, Errand errand, Vec goal) {
    Travel *travel = agent_travel(agent);
    travel->goal = terrain_keep_on_field(&agent->world->terrain, goal, agent->kind->radius);
    travel->stalls = travel->setbacks = 0;
    forget_jams(agent);
    agent->mind->errand = (uint8_t)errand;
    agent->mind->course = COURSE_STAND; /* So that the walk counts as a new one. */
}

static void walk_to_patrol_point(const Agent *agent) {
    const MusterPatrolConfig *config = &agent->kind->config->patrol;
    float inner = square((float)config->radius_min), outer = square((float)config->radius_max);
    Vec point = {0};
    for (int32_t draw = 0; draw < PATROL_DRAWS; draw++) {
        uint64_t bits = agent_draw(agent, FOR_PATROL, draw);
        float radius = sqrtf(inner + (outer - inner) * fraction_of_bits(bits));
        point = vec_along(agent->all->patrol_origins[agent->row],
                          direction_of_degrees(360 * fraction_of_bits(bits >> 32)), radius);
        if (terrain_has_room(&agent->world->terrain, point, agent->kind->radius, AVOID_PITS_TOO)) break;
    }
    set_out(agent, ERRAND_PATROLLING, point);
    agent_travel(agent)->errand_tick = agent->tick + max_int(1, world_ticks(agent->world, config->max_moving_time));
    raise_event(agent, MUSTER_EVENT_PATROL, MUSTER_PATROL_PATROLLING, MUSTER_NOBODY);
}

static void wait_at_patrol_point(const Agent *agent) {
    agent->mind->errand = ERRAND_WAITING;
    agent_travel(agent)->errand_tick = agent->tick + world_ticks(agent->world, agent->kind->config->patrol.wait);
    raise_event(agent, MUSTER_EVENT_PATROL, MUSTER_PATROL_WAITING, MUSTER_NOBODY);
}

void leave_errand(const Agent *agent) {
    if (is_on_patrol(agent->mind)) raise_event(agent, MUSTER_EVENT_PATROL, MUSTER_PATROL_EXIT, MUSTER_NOBODY);
    if (agent->mind->errand == ERRAND_REINFORCING) {
        raise_event(agent, MUSTER_EVENT_REINFORCE, MUSTER_REINFORCE_EXIT, agent_travel(agent)->ally_id);
    }
    agent->mind->errand = ERRAND_NONE;
}

/* An ordered goal outlasts a fight. */
void leave_errand_for_target(const Agent *agent) {
    if (!has_goal_order(agent->mind)) leave_errand(agent);
}

static void arrive(const Agent *agent, Errand how) {
    if (agent->mind->errand == ERRAND_PATROLLING) {
        wait_at_patrol_point(agent);
    } else if (agent->mind->errand == ERRAND_REINFORCING) {
        leave_errand(agent);
    } else {
        agent->mind->errand = (uint8_t)how;
        if (how == ERRAND_BLOCKED) agent_travel(agent)->goal = agent_position(agent);
        raise_event(agent, MUSTER_EVENT_MOVE, MUSTER_MOVE_ARRIVED, MUSTER_NOBODY);
    }
}

/* Each return lengthens the leash, so that two agents cannot push each other off one goal for ever. */
float leash_length(const Agent *agent) {
    return agent->kind->acceptance_radius + (0.5f + square((float)agent_travel(agent)->returns)) * agent->kind->radius;
}

/* What the last step has brought, judged before the agent looks around. */
void review_errand(const Agent *agent) {
    const Mind *mind = agent->mind;
    if (mind->errand == ERRAND_NONE) return;
    const Travel *travel = agent_travel(agent);
    bool has_time_limit = mind->errand == ERRAND_PATROLLING || mind->errand == ERRAND_REINFORCING;
    if (mind->errand == ERRAND_WAITING) {
        if (agent->tick >= travel->errand_tick) walk_to_patrol_point(agent);
    } else if (has_time_limit && agent->tick >= travel->errand_tick) {
        arrive(agent, ERRAND_BLOCKED);
    } else if (mind->course == COURSE_WALK) {
        if (!has_waypoint(agent) &&
            distance_squared(travel->goal, agent_position(agent)) < square(arrival_radius(agent))) {
            arrive(agent, ERRAND_ARRIVED);
        } else if (finds_way_blocked(agent)) {
            arrive(agent, ERRAND_BLOCKED);
        }
    }
}

float arrival_radius(const Agent *agent) {
    /* The ally stands on the goal. */
    return agent->kind->acceptance_radius + (agent->mind->errand == ERRAND_REINFORCING ? 3 * agent->kind->radius : 0);
}

static void return_if_displaced(const Agent *agent) {
    Travel *travel = agent_travel(agent);
    if (distance_squared(travel->goal, agent_position(agent)) <= square(leash_length(agent))) return;
    travel->returns = (uint8_t)min_int(travel->returns + 1, UINT8_MAX);
    set_out(agent, ERRAND_RETURNING, travel->goal);
    raise_event(agent, MUSTER_EVENT_MOVE, MUSTER_MOVE_RETURNING, MUSTER_NOBODY);
}

static void begin_errand(const Agent *agent) {
    if (has_goal_order(agent->mind)) {
        agent_travel(agent)->returns = 0;
        set_out(agent, ERRAND_MOVING, agent_travel(agent)->ordered_goal);
        raise_event(agent, MUSTER_EVENT_MOVE, MUSTER_MOVE_MOVING, MUSTER_NOBODY);
    } else if (wants_patrol(agent) && !agent_has_target(agent)) {
        raise_event(agent, MUSTER_EVENT_PATROL, MUSTER_PATROL_ENTER, MUSTER_NOBODY);
        trigger_effects(agent, ON_PATROL);
        walk_to_patrol_point(agent);
    }
}

Course pursue_errand(const Agent *agent) {
    const Mind *mind = agent->mind;
    if (is_on_patrol(mind) && !wants_patrol(agent)) leave_errand(agent);
    if (agent->kind->speed == 0) return COURSE_STAND;
    if (mind->errand == ERRAND_NONE) begin_errand(agent);
    /* One who never reached its goal drifts with its crowd, and heads back only from a fight. */
    if (mind->errand == ERRAND_ARRIVED || (mind->errand == ERRAND_BLOCKED && mind->course != COURSE_REST))
        return_if_displaced(agent);
    switch (mind->errand) {
    case ERRAND_NONE:
    case ERRAND_WAITING: return COURSE_STAND;
    case ERRAND_ARRIVED:
    case ERRAND_BLOCKED: return COURSE_REST;
    default:
        if (mind->course != COURSE_WALK) restart_progress_check(agent);
        return COURSE_WALK;
    }
}

int32_t errand_due(const Agent *agent) {
    const Mind *mind = agent->mind;
    int32_t due = is_on_patrol(mind) || mind->errand == ERRAND_REINFORCING ? agent_travel(agent)->errand_tick : NEVER;
    return mind->course == COURSE_WALK ? min_int(due, progress_due(agent)) : due;
}

bool is_free_to_reinforce(const Agent *agent) {
    const Mind *mind = agent->mind;
    return (mind->order == NO_ORDER || mind->order == MUSTER_ORDER_STOP) && !agent_has_target(agent) &&
           !mind->is_asleep && mind->errand != ERRAND_REINFORCING && agent->kind->speed > 0;
}

void begin_reinforcing(const Agent *agent, int32_t ally_row) {
    Travel *travel = agent_travel(agent);
    leave_errand(agent);
    set_out(agent, ERRAND_REINFORCING, position_of(agent->all, ally_row));
    travel->ally_id = agent->all->id[ally_row];
    travel->errand_tick = agent->tick + world_ticks(agent->world, longest_reinforcing_seconds);
    raise_event(agent, MUSTER_EVENT_REINFORCE, MUSTER_REINFORCE_ENTER, travel->ally_id);
}
