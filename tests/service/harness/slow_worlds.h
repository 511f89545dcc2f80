/* Worlds with a tick that takes minutes. */
#pragma once

#include "../metric.h"

enum { AMBUSH_TICK = 3 };

/* Its piles come at AMBUSH_TICK, and a far agent hides them from the estimate of the cost. `more` adds keys, each after
 * a comma. */
static inline const char *ambush_scenario(Server *server, const char *id, int pile_count, const char *more) {
    ApiBuffer waves = {0};
    for (int i = 0; i < pile_count; i++)
        api_buffer_printf(&waves, ", {'count': 30000, 'positions': [[9, 9]], 'atTick': %d}", AMBUSH_TICK);
    return format(server, "{'id': '%s', 'size': [999, 999], 'spawns': [{'at': [990, 990], 'atTick': %d} %s] %s}", id,
                  AMBUSH_TICK, (char *)keep(server, api_buffer_take_text(&waves)), more);
}

/* Returns while the world, which is running, is in the tick of its piles. */
static inline void run_into_ambush(Server *server, const char *id) {
    double bytes = metric(server, "muster_memory_used_bytes");
    post(server, format(server, "%s:run", id), "");
    AWAIT(metric(server, "muster_memory_used_bytes") > bytes + 1e8);
}

static inline void create_ambush(Server *server, const char *id) {
    post(server, "/v1/worlds", ambush_scenario(server, id, 10, ""));
}
