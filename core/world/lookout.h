/* The living agents of some teams, arranged to tell quickly whether any of them sees a place. */
#pragma once

#include "world/state.h"

typedef struct Watcher Watcher;
typedef struct WatchBox WatchBox;

typedef struct {
    Watcher *watchers; /* The start of its room. */
    int32_t watcher_count;
    WatchBox *boxes; /* The children of box i are 2i and 2i + 1. */
    int32_t first_leaf;
} Lookout;

/* How much room one needs in this world, whatever its teams. */
size_t lookout_bytes(const MusterWorld *world);
/* Bit i of `teams` stands for team i. */
Lookout lookout_build(const MusterWorld *world, uint32_t teams, void *room);
/* `*last` starts as NULL. Rows are near their neighbours, so whoever saw one place is likely to see the next. */
bool lookout_sees(const Lookout *lookout, Vec point, const Watcher **last);
