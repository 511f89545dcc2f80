/* The powers that a step uses. A mistake in one refuses the whole step, but one that cannot be paid or placed just now
 * is only listed as refused, since what a seat can afford may change while its vote waits. */
#pragma once

#include "api/json/shapes.h"
#include "service/runner/live_world.h"

typedef MUSTER_LIST(MusterPowerUse) PowerUses;

extern const ApiShape power_result_shape;

bool step_powers_read(PowerUses *uses, json_t *json, MusterError *error);
void step_powers_free(PowerUses *uses);

bool step_powers_check(const PowerUses *uses, const char *seat, const LiveWorld *world, Reply *reply);
/* Uses them in turn, and returns their results. Returns NULL if memory runs out, with the reason in the reply. */
json_t *step_powers_use(const PowerUses *uses, LiveWorld *world, Reply *reply);
