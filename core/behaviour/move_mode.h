/* Choosing an agent's move mode: whether it stands, faces its target, chases it, walks to a goal or rests there. This
 * is the last step of thinking, so it also sets the conditions on which the agent next thinks. */
#pragma once

#include "world/agent.h"

/* Chooses the move mode, and steers by it. `moving_tick` is the tick of the agent's next move phase. */
void choose_move_mode(const Agent *agent, int32_t moving_tick);

/* Takes the place of choose_move_mode at the hit of a swing whose target has not changed, where that would choose
 * nothing new. Half of all thinking in a fight is of this kind. Returns false if it has done nothing. */
bool go_on_swinging(const Agent *agent);
