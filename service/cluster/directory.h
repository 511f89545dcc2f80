/* Asking the database where things are. Each of these blocks, and so belongs on the cluster's `lookups`. */
#pragma once

#include "service/cluster/cluster.h"

typedef enum {
    PLACE_NOWHERE,
    PLACE_HERE,
    PLACE_ELSEWHERE,
    PLACE_IN_TRANSIT, /* Nobody has loaded it yet, or its holder has fallen silent. */
} PlaceKind;

typedef struct {
    char id[WORLD_ID_SIZE];
    PlaceKind kind;
    bool is_stored;
    int64_t key;                /* 0 when it has no lease. One that is nowhere may be left over, or be founding here. */
    char url[REPLICA_URL_SIZE]; /* Of one that is elsewhere. */
} Place;

typedef ARRAY(Place) Places;

/* Those that take a reply return false with a 503 in it. */

/* Fills in each place by its id, which must be a valid one. */
bool directory_locate(Cluster *cluster, Place *places, int32_t count, Reply *reply);
/* Appends up to `limit` places whose ids come after `after_id`. */
bool directory_list(Cluster *cluster, const char *after_id, int32_t limit, Places *places, Reply *reply);

/* The replica that should have the next new world. False when that is this one. */
bool directory_choose_replica(Cluster *cluster, char url[REPLICA_URL_SIZE]);
bool directory_has_replica(Cluster *cluster, const char *url);

/* A signpost leads to the replica in whose memory something lives. `url` is left empty for this one, and for none. */

/* Puts one up for this replica, unless it leads to another already. */
bool signpost_put(Cluster *cluster, const char *name, char url[REPLICA_URL_SIZE], Reply *reply);
bool signpost_follow(Cluster *cluster, const char *name, char url[REPLICA_URL_SIZE], Reply *reply);
