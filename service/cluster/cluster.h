/* A Cluster is this server's part as one replica among those that share a PostgreSQL database.
 *
 * The database says which replica holds the lease of each world. A replica renews one row of its own, and its leases
 * last as long as that row does. Replicas need no agreement among themselves. */
#pragma once

#include "service/cluster/options.h"
#include "service/http/http.h"
#include "service/runner/live_world.h"
#include "service/store/sql.h"

enum { REPLICA_URL_SIZE = 304 };

typedef struct Peers Peers;

typedef struct {
    const char *database_url;
    int64_t id; /* The replica's random id, which is also the store's `client`. */
    const ClusterOptions *options;
    const Listener *listener;
    Worlds *worlds;
} ClusterSetup;

/* The state of the thread that renews this replica's leases. Only that thread uses it once the replica has joined. */
typedef struct {
    Scheduler *thread;
    Task task;
    Sql *sql;
    bool has_joined, is_cut_off, has_unplaced_worlds; /* `is_cut_off` means that the last renewal failed. */
    int64_t lapse_nanoseconds; /* When the last renewal lapses, or NEVER once the streams have been closed for that. */
    int64_t reap_after_nanoseconds; /* Other replicas that have lapsed are not removed before this time. */
} LeaseRenewer;

typedef enum {
    MOVE_NONE,
    MOVE_STOPPING, /* The world's lease names an heir, and the job that stops the world is under way. */
    MOVE_DECLINED, /* The world was busy and stays, but its lease still names the heir. */
} MoveStage;

/* The state of the moves that take load off this replica, one world at a time. */
typedef struct {
    int64_t membership, uneven_since_nanoseconds; /* Among these replicas, this one has had too much load since then. */
    _Atomic MoveStage stage;                      /* At MOVE_STOPPING the members below belong to the job. */
    Job job;
    LiveWorld *world;
    int64_t fence;
    bool has_stopped_world;
} Rebalancer;

typedef struct {
    LeaseProvider lease_provider;
    ClusterSetup setup;
    char url[REPLICA_URL_SIZE];

    LeaseRenewer renewer;
    Rebalancer rebalancer;
    Sql *directory;              /* The database connection for all threads but the renewer's. */
    Scheduler *lookup_scheduler; /* The threads on which requests wait for that connection. */
    Peers *peers;

    /* No other replica takes this one's worlds before this time. */
    atomic_int_least64_t leases_valid_until_nanoseconds;
    atomic_int_least64_t no_takeover_until_nanoseconds; /* This replica takes no free lease before this time. */
    atomic_bool needs_audit; /* The next renewal must compare the leases with the worlds in memory. */
    /* These are the stages of a shutdown: the replica takes no more worlds, then stops renewing, and then lets no
     * request wait. */
    atomic_bool is_leaving, has_left, is_closing;
    atomic_int lookup_count; /* How many WorldLookups are under way. */
} Cluster;

/* Connects to the database and starts the cluster's threads. Call this before worlds_open, and call cluster_close even
 * after a failure. */
bool cluster_open(Cluster **opened, ClusterSetup setup, MusterError *error);
/* Takes over the worlds that nobody holds, returns when requests can find them, and from then on renews the leases. */
bool cluster_join(Cluster *cluster, MusterError *error);
/* Stops taking worlds, and stops those that this replica has. */
void cluster_stop_worlds(Cluster *cluster);
/* Gives up the leases, after cluster_stop_worlds, and waits a moment for the requests that are looking for those
 * worlds. */
void cluster_leave(Cluster *cluster);
/* Frees the cluster once no request is left. It accepts NULL. */
void cluster_close(Cluster *cluster);

/* Tells whether the last renewal succeeded and still holds, so that this replica's worlds are surely its own. It does
 * not block. */
bool cluster_has_valid_leases(Cluster *cluster);
/* Replies with the 503 for a database that cannot be reached, and returns false. */
bool reply_database_unreachable(Reply *reply);
