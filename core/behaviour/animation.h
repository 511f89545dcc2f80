/* The animation state that an agent shows, and the clip that it plays. The state follows from the rest of the agent, so
 * other code only asks for an update, which the credit phase makes. */
#pragma once

#include "world/agent.h"
#include "world/clips.h"

/* Returns the state of highest priority that applies to the agent now. */
MusterAnimState wanted_animation(const Agent *agent);
/* Switches to the wanted state if it has changed, draws a clip for it and raises the event. */
void animate(const Agent *agent);

/* Returns whether a swing has begun in this tick, and needs a clip even if the last one's still plays. */
static inline bool has_unshown_swing(const Agent *agent) {
    return agent->ai->swing_tick == agent->tick && agent->world->rules->animates_each_swing;
}

/* Makes the credit phase of this tick animate the agent, if its state has changed. */
static inline void request_animation(const Agent *agent) {
    if (wanted_animation(agent) != agent->ai->animation) agent->agents->animation_due[agent->row] = agent->tick;
}
