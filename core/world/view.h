/* The part of reading a world that its events need too. */
#pragma once

#include "world/state.h"

static inline MusterStatistics statistics_of(const MusterWorld *world, int32_t row) {
    const Vitals *vitals = &world->agents.vitals[row];
    int32_t last_tick = is_alive(&world->agents.minds[row]) ? world->facts.tick : vitals->life_tick;
    float seconds = (float)(last_tick - vitals->spawn_tick) / (float)world->scenario.tick_rate;
    return (MusterStatistics){vitals->damage, vitals->damage_taken, vitals->score, vitals->kills, seconds};
}
