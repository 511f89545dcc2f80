/* Finding worlds, and waiting a while for those that are in transit. It holds no thread while it waits. */
#pragma once

#include "service/cluster/directory.h"

typedef struct Search Search;

/* Fill in the first four members. */
struct Search {
    Cluster *cluster;
    Place *places; /* With their ids. */
    int32_t count;
    void (*done)(Search *search); /* On one of the cluster's `lookups`. */

    Reply failure; /* A 503 when the places are not filled in; the caller's to free. */
    int64_t end_nanoseconds;
    Task task;
};

void search_start(Search *search);
