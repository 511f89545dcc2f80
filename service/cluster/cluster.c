/* Starts and stops a replica: it connects, joins the cluster, and at shutdown hands its worlds to the others. */
#include "service/cluster/directory.h"
#include "service/cluster/leases.h"
#include "service/cluster/own_url.h"
#include "service/cluster/peers.h"
#include "service/collections/container_of.h"
#include "service/store/postgres.h"
#include "service/telemetry/log.h"

#include <stdlib.h>
#include <time.h>

#define LINGER_NANOSECONDS (2 * SECOND)
enum { STATEMENT_TIMEOUT_SECONDS = 3, MAX_STATEMENT_TIMEOUT_SECONDS = 30, LOOKUP_THREADS = 2 };

bool cluster_has_valid_leases(Cluster *cluster) {
    return clock_now_nanoseconds() < atomic_load(&cluster->leases_valid_until_nanoseconds);
}

bool reply_database_unreachable(Reply *reply) {
    return reply_fail(reply, STATUS_UNAVAILABLE, "", "the database cannot be reached; try again later");
}

static void on_world_removed(LeaseProvider *lease_provider) {
    atomic_store(&CONTAINER_OF(lease_provider, Cluster, lease_provider)->needs_audit, true);
}

/* This replica holds back for long enough that each of the others has renewed, and so had a chance to take the
 * lease. */
static bool yield_leases(LeaseProvider *lease_provider) {
    Cluster *cluster = CONTAINER_OF(lease_provider, Cluster, lease_provider);
    if (!directory_choose_replica(cluster, (char[REPLICA_URL_SIZE]){""})) return false;
    atomic_store(&cluster->no_takeover_until_nanoseconds,
                 clock_now_nanoseconds() + 4 * MAX_RENEWAL_INTERVAL_NANOSECONDS);
    return true;
}

bool cluster_open(Cluster **opened, ClusterSetup setup, MusterError *error) {
    Cluster *cluster = *opened = malloc(sizeof *cluster);
    if (!cluster) return muster_fail_memory(error);
    *cluster = (Cluster){.lease_provider = {claim_new_lease, on_world_removed, yield_leases}, .setup = setup};
    setup.worlds->lease_provider = &cluster->lease_provider;
    if (!find_own_url(setup.options->advertise, setup.listener, cluster->url, error)) return false;
    int32_t timeout_seconds =
        (int32_t)min_int64(STATEMENT_TIMEOUT_SECONDS + setup.options->lease_seconds / 2, MAX_STATEMENT_TIMEOUT_SECONDS);
    /* Operators see this connection under the name "keeper" in pg_stat_activity. */
    PostgresOptions renewer = {setup.database_url, setup.id, "keeper", timeout_seconds, .shows_details = true};
    PostgresOptions directory = {setup.database_url, setup.id, "directory", STATEMENT_TIMEOUT_SECONDS,
                                 .shows_details = false};
    cluster->renewer.sql = postgres_connect(renewer, error);
    cluster->directory = cluster->renewer.sql ? postgres_connect(directory, error) : NULL;
    cluster->renewer.thread = cluster->directory ? scheduler_create(1, error) : NULL;
    cluster->lookup_scheduler = cluster->renewer.thread ? scheduler_create(LOOKUP_THREADS, error) : NULL;
    cluster->peers = cluster->lookup_scheduler ? peers_open(cluster, error) : NULL;
    return cluster->peers;
}

static void pause_briefly(void) {
    nanosleep(&(struct timespec){.tv_nsec = 5 * MILLISECOND}, NULL);
}

/* Returns when the lease of another replica with this one's URL lapses, in Unix milliseconds, or 0 when there is none.
 * A replica that is stopping does not count. */
static int64_t duplicate_url_lapse(Cluster *cluster) {
    Sql *sql = cluster->directory;
    sql_lock(sql);
    bool is_there = SQL_FIRST(sql,
                              "SELECT (extract(epoch FROM lapses_at) * 1000)::bigint FROM replicas WHERE url = ?"
                              " AND id <> ? AND has_room AND lapses_at > clock_timestamp() ORDER BY lapses_at DESC",
                              SQL_TEXT(cluster->url), SQL_INTEGER(cluster->setup.id));
    int64_t lapse = is_there ? sql_long(sql, 0) : 0;
    sql_unlock(sql, &(MusterError){0});
    return lapse;
}

/* Two replicas with one URL would each take the other for its own past self, and wait for its worlds. The other is
 * alive only if it renews, so this watches whether its lease moves. */
static bool check_url_is_own(Cluster *cluster, MusterError *error) {
    int64_t first = duplicate_url_lapse(cluster), latest = first;
    int64_t end = clock_now_nanoseconds() + 3 * MAX_RENEWAL_INTERVAL_NANOSECONDS;
    while (first && latest == first && clock_now_nanoseconds() < end) {
        pause_briefly();
        latest = duplicate_url_lapse(cluster);
    }
    return latest <= first || muster_fail(error, MUSTER_INVALID_ARGUMENT, "--advertise",
                                          "another replica is running as %s; give each an address of its own, at which "
                                          "the others reach it",
                                          cluster->url);
}

/* Opening the worlds may take longer than a lease lasts, so the renewals go on meanwhile. Their states load later. */
bool cluster_join(Cluster *cluster, MusterError *error) {
    Worlds *worlds = cluster->setup.worlds;
    for (bool is_opening = true; is_opening;) {
        int32_t taken_count = 0;
        is_opening = worlds_open_adopted(worlds);
        if (!renew_and_take_leases(cluster, &taken_count, error)) return false;
        is_opening |= taken_count > 0;
        for (int i = 0; i < 20 && worlds_open_adopted(worlds); i++) pause_briefly();
    }
    schedule_renewal(cluster);
    if (!check_url_is_own(cluster, error)) return false;
    log_line(LOG_INFO, "this replica has joined the cluster as %s", cluster->url);
    return true;
}

/* Evicts all worlds, because without the database each would wait in vain to store its checkpoint. */
static void abandon_worlds(Worlds *worlds) {
    LiveWorlds all = {0};
    worlds_list_all(worlds, &all);
    for (int32_t i = 0; i < all.count; i++) live_world_evict(all.items[i], "the database cannot be reached");
    live_worlds_release(&all);
}

/* Deletes this replica's row, which frees its leases. Returns whether another replica is there to take the worlds. */
static bool deregister(Cluster *cluster) {
    Sql *sql = cluster->renewer.sql;
    MusterError error;
    sql_lock(sql);
    SQL_RUN(sql, "DELETE FROM replicas WHERE id = ?", SQL_INTEGER(cluster->setup.id));
    drop_empty_leases(sql);
    bool has_successor = SQL_FIRST(sql, "SELECT FROM replicas WHERE has_room AND is_overdue_at > now()", SQL_NOTHING);
    if (!sql_unlock(sql, &error)) log_line(LOG_WARNING, "its worlds are free once its lease lapses: %s", error.message);
    return has_successor;
}

/* Sets a flag under the lock of the renewer's connection, so that any database work that began without seeing the flag
 * is over when this returns. */
static void set_flag_between_renewals(Cluster *cluster, atomic_bool *flag) {
    sql_lock(cluster->renewer.sql);
    atomic_store(flag, true);
    sql_unlock(cluster->renewer.sql, &(MusterError){0});
}

void cluster_stop_worlds(Cluster *cluster) {
    Worlds *worlds = cluster->setup.worlds;
    set_flag_between_renewals(cluster, &cluster->is_leaving);
    scheduler_run_now(cluster->renewer.thread, &cluster->renewer.task);
    if (!cluster_has_valid_leases(cluster)) abandon_worlds(worlds);
    worlds_stop(worlds);
}

void cluster_leave(Cluster *cluster) {
    set_flag_between_renewals(cluster, &cluster->has_left);
    bool has_successor = cluster_has_valid_leases(cluster) && deregister(cluster);
    int64_t end = clock_now_nanoseconds() + LINGER_NANOSECONDS;
    while (has_successor && atomic_load(&cluster->lookup_count) > 0 && clock_now_nanoseconds() < end) pause_briefly();
    atomic_store(&cluster->is_closing, true);
}

void cluster_close(Cluster *cluster) {
    if (!cluster) return;
    peers_close(cluster->peers);
    if (cluster->lookup_scheduler) scheduler_destroy(cluster->lookup_scheduler);
    if (cluster->renewer.thread) scheduler_destroy(cluster->renewer.thread);
    sql_close(cluster->directory);
    sql_close(cluster->renewer.sql);
    free(cluster);
}
