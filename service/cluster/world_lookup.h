/* A world lookup finds which replicas have some worlds, and waits a while for those that are in transit. It holds no
 * thread while it waits. */
#pragma once

#include "service/cluster/directory.h"

typedef struct WorldLookup WorldLookup;

/* The caller fills in the first four members. */
struct WorldLookup {
    Cluster *cluster;
    WorldLocation *locations; /* The locations to fill in, with their ids set. */
    int32_t count;
    void (*done)(WorldLookup *lookup); /* Called on a thread of the cluster's `lookup_scheduler`. */

    Reply failure; /* Holds a 503 when the locations could not be filled in. The caller frees it. */
    int64_t end_nanoseconds;
    Task task;
};

void world_lookup_start(WorldLookup *lookup);
