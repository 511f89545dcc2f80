/* The directory asks the database which replica has a world or a matchup. Each function blocks, so call it on the
 * cluster's `lookup_scheduler`. */
#pragma once

#include "service/cluster/cluster.h"

typedef enum {
    LOCATION_NOWHERE, /* There is no such world. */
    LOCATION_HERE,
    LOCATION_ELSEWHERE,
    LOCATION_IN_TRANSIT, /* Nobody has loaded the world yet, or its holder is overdue to renew. */
} LocationKind;

typedef struct {
    char id[WORLD_ID_SIZE];
    LocationKind kind;
    bool is_stored; /* The world has a row in the store. */
    /* The world's key, or 0 when it has no lease. A world that is nowhere may have one, if the lease is left over or
     * the world is being created here. */
    int64_t key;
    char url[REPLICA_URL_SIZE]; /* The URL of the replica, for a world that is elsewhere. */
} WorldLocation;

typedef ARRAY(WorldLocation) WorldLocations;

/* The functions that take a reply return false with a 503 in it. */

/* Fills in each location from its id, which must be a valid world id. */
bool directory_locate(Cluster *cluster, WorldLocation *locations, int32_t count, Reply *reply);
/* Appends the locations of up to `limit` worlds whose ids come after `after_id`. */
bool directory_list(Cluster *cluster, const char *after_id, int32_t limit, WorldLocations *locations, Reply *reply);

typedef struct {
    char url[REPLICA_URL_SIZE];
    bool is_overdue; /* The replica has not renewed its leases in time, so it may not answer. */
} ReplicaAddress;

typedef ARRAY(ReplicaAddress) ReplicaAddresses;

/* Appends the addresses of all other replicas. */
bool directory_list_replicas(Cluster *cluster, ReplicaAddresses *replicas, Reply *reply);

/* Chooses the replica that should have the next new world. Returns false when that is this replica. */
bool directory_choose_replica(Cluster *cluster, char url[REPLICA_URL_SIZE]);

/* The next two functions record and find which replica has something, such as a matchup, in its memory. Each leaves the
 * owner's URL in `url`, which is empty when the owner is this replica or there is none. */

/* Records this replica as the owner of the name, unless another replica owns it already. */
bool directory_claim_name(Cluster *cluster, const char *name, char url[REPLICA_URL_SIZE], Reply *reply);
bool directory_find_owner(Cluster *cluster, const char *name, char url[REPLICA_URL_SIZE], Reply *reply);
