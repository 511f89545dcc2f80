/* Judging a trigger's condition. */
#pragma once

#include "world/state.h"

/* A pass goes through all conditions once in each tick, in the order of the triggers. */
typedef struct {
    MusterWorld *world;
    int32_t next_timer;
    bool has_despawned; /* A trigger of this tick has despawned agents, who are still in the world. */
} TriggerPass;

bool condition_holds(TriggerPass *pass, const MusterCondition *condition);
/* Passes over a condition that need not be judged in this tick, but keeps its timers going if `keeps_time`. */
void condition_skip(TriggerPass *pass, const MusterCondition *condition, bool keeps_time);

/* Checks the selectors in it. */
bool condition_check(const MusterWorld *world, const MusterCondition *condition, MusterError *error);
