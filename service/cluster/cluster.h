/* This server as one replica among those that share a PostgreSQL database.
 *
 * The database says who holds each world. A replica renews one row of its own, and its leases last as long as that
 * does. Replicas agree on nothing among themselves. */
#pragma once

#include "service/cluster/options.h"
#include "service/http/http.h"
#include "service/runner/live_world.h"
#include "service/store/sql.h"

enum { REPLICA_URL_SIZE = 304 };

typedef struct Peers Peers;

typedef struct {
    const char *database_url;
    int64_t id; /* Random, and the store's `client` too. */
    const ClusterOptions *options;
    const Listener *listener;
    Worlds *worlds;
    int32_t most_loading; /* Of the worlds that it takes over, at a time. */
    /* From a job of a world that has been taken over and loaded. */
    void (*welcome)(void *context, LiveWorld *world);
    void *context;
} ClusterSetup;

/* Belongs to the thread that renews. */
typedef struct {
    Scheduler *thread;
    Task round;
    Sql *sql;
    bool has_joined, is_cut_off, has_homeless;
    int64_t lapse_nanoseconds; /* Of its last renewal; NEVER once that has been acted on. */
    int64_t reap_after_nanoseconds;
} Keeper;

typedef struct {
    pthread_mutex_t lock;
    JobList waiting;
    int32_t loading_count;
} Arrivals;

typedef struct {
    Landlord landlord;
    ClusterSetup setup;
    char url[REPLICA_URL_SIZE];

    Keeper keeper;
    Arrivals arrivals;
    Sql *directory;     /* For all other threads. */
    Scheduler *lookups; /* The threads on which requests wait for that. */
    Peers *peers;

    atomic_int_least64_t sure_until_nanoseconds;     /* No other replica takes its worlds before then. */
    atomic_int_least64_t abstains_until_nanoseconds; /* It takes no free lease before then. */
    atomic_bool needs_audit;
    atomic_bool is_leaving, has_left, is_closing; /* It takes no more worlds; it renews no more; nobody may wait. */
    atomic_int search_count;
} Cluster;

/* Before the worlds are opened. Call cluster_close even after a failure. */
bool cluster_open(Cluster **opened, ClusterSetup setup, MusterError *error);
/* Takes up the worlds that nobody holds, returns when they are loaded, and from then on keeps the leases. */
bool cluster_join(Cluster *cluster, MusterError *error);
/* Takes no more worlds, and stops those that it has. */
void cluster_stop_worlds(Cluster *cluster);
/* Then hands them over, and waits a moment for the requests that are looking for them. */
void cluster_leave(Cluster *cluster);
/* Once no request is left. Takes NULL too. */
void cluster_close(Cluster *cluster);

/* Whether what this replica holds is still its own. It does not block. */
bool cluster_is_in_touch(Cluster *cluster);
/* A 503. Returns false. */
bool reply_out_of_touch(Reply *reply);
