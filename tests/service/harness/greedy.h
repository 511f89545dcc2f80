/* Running worlds that want more ticks than any machine can give. Those with an odd index are durable. */
#pragma once

#include "harness.h"

enum { GREEDY_COUNT = 8 }; /* With --threads 1, this is twice the threads on which worlds take turns. */

static inline const char *greedy_id(Server *server, int index) {
    return format(server, "greedy-%d", index);
}

static inline void create_greedy_worlds(Server *server) {
    for (int i = 0; i < GREEDY_COUNT; i++) {
        const char *changes =
            format(server,
                   "{'running': true, 'speed': 1000, 'tickRate': 100, 'size': [60, 60], 'durable': %s, 'spawns':"
                   " [{'count': 2000, 'area': [0, 0, 60, 60], 'order': {'type': 'MOVE_TO', 'to': [30, 30]}}]}",
                   i % 2 ? "true" : "false");
        create_from(server, greedy_id(server, i), DUEL, changes);
    }
}
