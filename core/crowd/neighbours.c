/* A walker's look at those who touch it. */
#include "crowd/flank.h"
#include "crowd/yielding.h"

/* A walker looks for room one step of this many radii away: straight on, and turned to either side by this much. */
static const float step_radii = 0.9f;
static const Vec step_turns[] = {{1, 0}, {0.643f, 0.766f}, {0.643f, -0.766f}};
/* An agent at rest counts as among its own crowd across a gap of this many radii. */
static const float rival_gap_radii = 3;
enum { STEP_COUNT = MUSTER_COUNT_OF(step_turns) };

typedef struct {
    GridSearch search; /* This is first, so that the search's callback can reach the rest. */
    const Agent *agent;
    Vec heading, steps[STEP_COUNT];
    uint32_t barred_steps;
    bool is_behind_engaged, is_goal_taken;
} Look;

static bool is_in_the_way(const Look *look, int32_t row, Vec step) {
    const Agent *agent = look->agent;
    Vec centre = position_of(agent->agents, row);
    float squared = distance_squared(centre, step);
    return squared < square(0.9f * (agent->archetype->radius + archetype_of(agent->world, row)->radius)) &&
           squared < distance_squared(centre, agent_position(agent));
}

/* One that waits itself is waited for only if it goes the same way and is farther on, so that no ring of them can wait
 * for each other. */
static bool is_engaged_ahead(const Look *look, int32_t row) {
    const Agents *agents = look->agent->agents;
    if (!(agents->steer_flags[row] & STEER_ENGAGED) ||
        archetype_of(look->agent->world, row)->range > look->agent->archetype->range)
        return false;
    if (agents->ai_states[row].move_mode != MOVE_MODE_WAIT) return true;
    Vec place = position_of(agents, row), wanted = seek_point_of(agents, look->agent->row);
    return vec_dot(vec_subtract(seek_point_of(agents, row), place), look->heading) > 0 &&
           distance_squared(place, wanted) < distance_squared(agent_position(look->agent), wanted);
}

/* A friend has the walker's goal if their places overlap, or if it stopped short of its own place in the same formation
 * by as much as lies between the two. */
static bool rests_at_same_goal(const Agent *agent, int32_t row, float touching) {
    const NavState *own = agent_nav(agent), *other = &agent->agents->nav_states[row];
    uint8_t task = agent->agents->ai_states[row].idle_task;
    if (task == IDLE_TASK_ESCORTING)
        return agent->ai->idle_task == IDLE_TASK_FOLLOWING && own->subject == other->subject;
    if (task != IDLE_TASK_ARRIVED && task != IDLE_TASK_BLOCKED) return false;
    bool is_crowded_out = task == IDLE_TASK_BLOCKED && vec_equal(own->ordered_to, other->ordered_to);
    float shortfall = is_crowded_out ? distance(position_of(agent->agents, row), other->goal) : 0;
    return distance(own->goal, other->goal) < 0.9f * touching + shortfall;
}

static bool takes_goal(const Look *look, int32_t row, bool is_friend) {
    const Agent *agent = look->agent;
    int32_t flags = agent->agents->steer_flags[row];
    float touching = agent->archetype->radius + archetype_of(agent->world, row)->radius;
    if (agent->ai->move_mode != MOVE_MODE_WALK || agent->ai->idle_task == IDLE_TASK_STEERING ||
        !(flags & STEER_SETTLED))
        return false;
    bool stays_put = !is_friend || flags & STEER_ANCHORED || agent->ai->idle_task != IDLE_TASK_MOVING;
    return (stays_put && distance(position_of(agent->agents, row), agent_nav(agent)->goal) < touching) ||
           (is_friend && rests_at_same_goal(agent, row, touching));
}

static void look_at(GridSearch *search, int32_t row, float unused_distance_squared) {
    (void)unused_distance_squared;
    Look *look = (Look *)search;
    const Agent *agent = look->agent;
    if (!could_touch(agent, row)) return;
    uint32_t barred = 0;
    for (int step = 0; step < STEP_COUNT; step++)
        barred |= (uint32_t)is_in_the_way(look, row, look->steps[step]) << step;
    if (!barred) return;
    bool is_friend = is_friend_of(agent, row);
    look->barred_steps |= barred;
    look->is_behind_engaged = look->is_behind_engaged || (is_friend && is_engaged_ahead(look, row));
    look->is_goal_taken |= takes_goal(look, row, is_friend);
    bool is_known =
        agent->ai->move_mode != MOVE_MODE_WALK && look->is_behind_engaged && look->barred_steps + 1 == 1 << STEP_COUNT;
    if (is_known) search->radius_squared = -1; /* No other neighbour could change the finding. */
}

static bool has_free_step(const Look *look) {
    Mover body = wary_body_of(look->agent->archetype);
    body.radius *= 0.9f;
    for (int step = 0; step < STEP_COUNT; step++) {
        if (!(look->barred_steps >> step & 1) &&
            terrain_has_room(&look->agent->world->terrain, &body, look->steps[step]))
            return true;
    }
    return false;
}

static Finding look_ahead(const Agent *agent) {
    Vec position = agent_position(agent);
    float radius = agent->archetype->radius;
    Look look = {{position, square((1 + step_radii) * radius), ALL_TEAMS, look_at, true},
                 agent,
                 .heading = vec_unit(vec_subtract(seek_point_of(agent->agents, agent->row), position), (Vec){1, 0})};
    for (int step = 0; step < STEP_COUNT; step++)
        look.steps[step] = vec_along(position, vec_rotate(look.heading, step_turns[step]), step_radii * radius);
    agent->world->kernels->search(&agent->world->grid, &look.search);

    bool queues = *agent_steer_flags(agent) & STEER_QUEUES || agent->ai->move_mode == MOVE_MODE_WAIT;
    if (look.is_goal_taken) return FOUND_GOAL_TAKEN;
    return queues && look.is_behind_engaged && !has_free_step(&look) ? FOUND_NO_ROOM : FOUND_NOTHING;
}

static void look_for_rival(GridSearch *search, int32_t row, float squared) {
    Look *look = (Look *)search;
    const Agent *agent = look->agent;
    Vec goal = agent_nav(agent)->goal;
    float touching = agent->archetype->radius + archetype_of(agent->world, row)->radius;
    look->is_goal_taken |=
        squared < square(touching + rival_gap_radii * agent->archetype->radius) && could_touch(agent, row) &&
        distance_squared(position_of(agent->agents, row), goal) < distance_squared(agent_position(agent), goal) &&
        rests_at_same_goal(agent, row, touching);
}

/* An agent that its own crowd has pushed outwards is still where it belongs. */
static Finding look_from_rest(const Agent *agent) {
    Look look = {{agent_position(agent), square((1 + rival_gap_radii) * agent->archetype->radius), agent_allies(agent),
                  look_for_rival, true},
                 .agent = agent};
    agent->world->kernels->search(&agent->world->grid, &look.search);
    return look.is_goal_taken ? FOUND_GOAL_TAKEN : FOUND_NO_RIVAL;
}

static Finding look_on_the_way(const Agent *agent) {
    bool may_flank =
        agent->ai->chase == CHASE_CHASING && is_present(agent->agents, agent_target(agent)) && !has_waypoint(agent);
    if (is_flanking(agent)) return may_flank ? look_for_flank(agent) : FOUND_NOTHING;
    Finding finding = look_ahead(agent);
    return finding == FOUND_NO_ROOM && may_flank ? look_for_flank(agent) : finding;
}

void look_at_neighbours(const Agent *agent) {
    Finding finding = agent->ai->move_mode == MOVE_MODE_REST ? look_from_rest(agent) : look_on_the_way(agent);
    if (finding == agent->ai->finding) return;
    agent->ai->finding = (uint8_t)finding;
    agent->agents->think_due[agent->row] = agent->tick;
}
