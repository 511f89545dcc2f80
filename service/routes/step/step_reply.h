/* Writes a step's reply. A step that has begun is always answered, so that its client knows what was applied: the
 * memory for the observation is set aside before anything changes, and the events end where memory does, with the id
 * from which a stream gives the rest. */
#pragma once

#include "service/routes/step/stepping.h"

/* Sets memory aside for the reply, or returns false with the refusal in `reply`. */
bool step_reserve_reply(Step *step, Reply *reply, const LiveWorld *world);
/* Adds the wanted events of the tick that has just run. */
void step_collect(Step *step, const LiveWorld *world, const MusterEvents *events);
void step_answer(Step *step, Reply *reply, LiveWorld *world);

/* Appends `{"world": ...` and the observation, if the request wants one. The object is left open. */
void step_write_state(ApiBuffer *out, const StepRequest *request, LiveWorld *world);

extern const ApiShape step_reply_shape;
