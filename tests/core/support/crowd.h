/* Measuring crowds of agents that all have the default radius. */
#pragma once

#include "tests/core/support/battle.h"

static inline int compare_x(const void *left, const void *right) {
    float a = ((const MusterAgent *)left)->position[0], b = ((const MusterAgent *)right)->position[0];
    return (a > b) - (a < b);
}

static inline double deepest_overlap(const Battle *battle) {
    int32_t count;
    MusterAgent *agents = all_agents(battle->world, &count);
    qsort(agents, (size_t)count, sizeof *agents, compare_x);
    double deepest = 0;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t j = i + 1; j < count && agents[j].position[0] - agents[i].position[0] < 1; j++) {
            deepest = fmax(deepest, 1 - distance_to(agents[i], agents[j].position[0], agents[j].position[1]));
        }
    }
    free(agents);
    return deepest;
}

static inline double farthest_from(const Battle *battle, double x, double y) {
    int32_t count;
    MusterAgent *agents = all_agents(battle->world, &count);
    double farthest = 0;
    for (int32_t i = 0; i < count; i++) farthest = fmax(farthest, distance_to(agents[i], x, y));
    free(agents);
    return farthest;
}

/* Runs until nobody walks and 200 ticks have had no event, and checks that all who set out have arrived. */
static inline void run_to_rest(Battle *battle, int32_t last_tick) {
    int32_t on_the_way = 0, last_event_tick = 0;
    for (int32_t tick = muster_world_tick(battle->world); on_the_way > 0 || tick < last_event_tick + 200;) {
        const MusterEvents *events = step(battle->world);
        tick = events->tick;
        if (tick > last_tick)
            fail_msg("%d are on the way, and the last event was at tick %d", on_the_way, last_event_tick);
        if (events->count > 0) last_event_tick = tick;
        for (int32_t i = 0; i < events->span_count; i++) {
            for (int32_t j = 0; events->spans[i].type == MUSTER_EVENT_MOVE && j < events->spans[i].count; j++) {
                on_the_way += muster_span_event(&events->spans[i], j)->state == MUSTER_MOVE_ARRIVED ? -1 : 1;
            }
        }
    }
}
