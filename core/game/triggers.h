/* Triggers. Each has a condition, which reads the state and no events, and actions, most of which are commands. */
#pragma once

#include "world/state.h"

/* Checks what the schema cannot of each of the scenario's triggers, as its commands would. */
bool triggers_check(MusterWorld *world, MusterError *error);
/* Judges each in turn, and fires those that hold. A later one sees what an earlier one did. */
void triggers_run(MusterWorld *world);
