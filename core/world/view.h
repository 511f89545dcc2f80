/* What several readers of a world work out about an agent. */
#pragma once

#include "world/state.h"

static inline MusterStatistics statistics_of(const MusterWorld *world, int32_t row) {
    const Vitals *vitals = &world->agents.vitals[row];
    int32_t last_tick = is_alive(&world->agents.minds[row]) ? world->facts.tick : vitals->life_tick;
    float seconds = (float)(last_tick - vitals->spawn_tick) / (float)world->scenario.tick_rate;
    return (MusterStatistics){vitals->damage, vitals->damage_taken, vitals->score, vitals->kills, seconds};
}

/* The first tick in which it could begin a swing. */
static inline int32_t ready_tick_of(const MusterWorld *world, int32_t row) {
    const Mind *mind = &world->agents.minds[row];
    const Kind *kind = kind_of(world, row);
    int32_t next = world->facts.tick + 1;
    if (mind->swing == MUSTER_SWING_AIMING) return max_int(next, mind->swing_tick);
    int32_t complete =
        mind->swing == MUSTER_SWING_IDLE ? next : mind->swing_tick + kind->swing_ticks + kind->cooldown_ticks;
    return max_int(next, complete) + kind->aim_ticks;
}
