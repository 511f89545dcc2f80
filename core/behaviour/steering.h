/* Steering turns an agent's move mode into the columns that the walk kernel reads: a point to seek, a desired speed and
 * some flags. The kernel then moves the agent in every tick without calling behaviour. */
#pragma once

#include "navigation/navigation.h"

/* Writes the seek point, flags and desired speed for the agent's move mode. */
void steer(const Agent *agent);
/* Recomputes the desired speed, after a slow or a launch has begun or ended. */
void update_desired_speed(const Agent *agent);
/* Returns whether the agent stands, and has yet to turn the way that its order says. */
bool is_turning_to_order(const Agent *agent);
/* Stops the agent at once, and cancels its timers for thinking and pathfinding. */
void halt(const Agent *agent);
/* Returns whether the agent is nearer to its seek point than `seek_near`, or farther than `seek_far`. */
bool is_outside_seek_band(const Agent *agent);

/* Brings the agent's route up to date, and steers along it. `may_build` and the result are those of `navigate`. */
static inline bool follow_route(const Agent *agent, bool may_build) {
    MoveMode move_mode = agent->ai->move_mode;
    if (move_mode == MOVE_MODE_REST && has_route_flag(agent, ROUTE_IS_STALE)) return navigate(agent, may_build);
    bool has_goal = move_mode == MOVE_MODE_WALK && agent->ai->idle_task != IDLE_TASK_STEERING;
    if (!has_goal && !(move_mode == MOVE_MODE_CHASE && agent_has_target(agent))) {
        forget_route(agent, NEVER_TICK);
        return true;
    }
    if (!navigate(agent, may_build)) return false;
    steer(agent);
    return true;
}
