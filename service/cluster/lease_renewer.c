/* Runs the lease renewer. Several times in each lease period it renews this replica's row, removes the replicas whose
 * rows have lapsed, takes a share of the worlds that nobody holds, and lets the rebalancer run. */
#include "service/cluster/leases.h"

#include "service/collections/container_of.h"
#include "service/telemetry/log.h"

#include <inttypes.h>

/* One renewal takes over a bounded number of worlds, so that it ends well within a lease. */
enum { MAX_TAKEOVERS_PER_RENEWAL = 2000, RENEWALS_PER_LEASE = 10 };

static int64_t lease_nanoseconds(const Cluster *cluster) {
    return cluster->setup.options->lease_seconds * SECOND;
}

bool may_take_leases(Cluster *cluster) {
    return !atomic_load(&cluster->is_leaving) &&
           clock_now_nanoseconds() >= atomic_load(&cluster->no_takeover_until_nanoseconds);
}

static bool has_room(Cluster *cluster) {
    return may_take_leases(cluster) && worlds_room(cluster->setup.worlds) > 0;
}

/* The database's name is checked because a restored copy lists the same replicas, and must not end their connections to
 * the original. */
#define ITS_CONNECTIONS "datname = current_database() AND application_name LIKE 'muster ' || replicas.id || ' %'"
#define IS_OVERDUE_AT "clock_timestamp() + ?4 * interval '0.5 s'"
#define LAPSES_AT "clock_timestamp() + ?4 * interval '1 s'"

/* A row that has lapsed may still be renewed: as long as it exists, nobody has taken this replica's worlds. */
static void renew(Cluster *cluster, Sql *sql) {
    SqlValue id = SQL_INTEGER(cluster->setup.id), load = SQL_INTEGER(atomic_load(&cluster->setup.worlds->load));
    SqlValue room = SQL_INTEGER(has_room(cluster)), seconds = SQL_INTEGER(cluster->setup.options->lease_seconds);
    const MemoryBudget *budget = cluster->setup.worlds->budget;
    SqlValue free_bytes = SQL_INTEGER((int64_t)budget->limit_bytes - (int64_t)memory_budget_used_bytes(budget));
    if (SQL_FIRST(sql,
                  "UPDATE replicas SET load = ?2, has_room = ?3 = 1, is_overdue_at = " IS_OVERDUE_AT
                  ", lapses_at = " LAPSES_AT ", accepts_moves = ?5 = 1, free_bytes = ?6 WHERE id = ?1 RETURNING 1",
                  id, load, room, seconds, SQL_INTEGER(accepts_moves(cluster)), free_bytes)) {
        return;
    }
    /* A replica that had this URL and has no connection left was this replica before a crash, so its row lapses at
     * once. */
    SQL_RUN(sql,
            "UPDATE replicas SET lapses_at = '-infinity'"
            " WHERE url = ? AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE " ITS_CONNECTIONS ")",
            SQL_TEXT(cluster->url));
    SQL_QUERY(sql, "INSERT INTO replicas VALUES (?1, ?5, ?2, ?3 = 1, " IS_OVERDUE_AT ", " LAPSES_AT ")", id, load, room,
              seconds, SQL_TEXT(cluster->url));
    if (!sql->failed && cluster->renewer.has_joined)
        log_line(LOG_WARNING, "this replica was silent past its lease, and joins the cluster again");
    cluster->renewer.has_joined = true;
    atomic_store(&cluster->needs_audit, true);
}

/* Removes the replicas that have lapsed. One that froze within a transaction would hold its locks for ever, so its
 * connections are ended first. */
static void reap(Sql *sql) {
    if (!SQL_FIRST(sql, "SELECT FROM replicas WHERE lapses_at < clock_timestamp()", SQL_NOTHING)) return;
    SQL_QUERY(sql,
              "SELECT pg_terminate_backend(pid) FROM replicas JOIN pg_stat_activity ON " ITS_CONNECTIONS
              " WHERE lapses_at < clock_timestamp() AND usename = current_user",
              SQL_NOTHING);
    sql_begin(sql);
    SQL_QUERY(sql, "DELETE FROM replicas WHERE lapses_at < clock_timestamp() RETURNING url", SQL_NOTHING);
    while (sql_next(sql)) log_line(LOG_WARNING, "the lease of replica %s has lapsed", sql_text(sql, 0));
    drop_empty_leases(sql);
    sql_end(sql);
}

/* Requests for these worlds get a 503 until some replica has room, and only this log line tells why. */
static void warn_of_unplaced_worlds(LeaseRenewer *renewer, int64_t count) {
    if (count > 0 && !renewer->has_unplaced_worlds) {
        log_line(LOG_ERROR, "no replica has room for %" PRId64 " world%s; add a replica, or raise --max-worlds", count,
                 count == 1 ? "" : "s");
    }
    renewer->has_unplaced_worlds = count > 0;
}

static int32_t take_share(Cluster *cluster, Sql *sql) {
    if (!may_take_leases(cluster) ||
        !SQL_FIRST(sql,
                   "SELECT (SELECT count(*) FROM leases WHERE replica IS NULL),"
                   " (SELECT count(*) FROM replicas WHERE has_room AND is_overdue_at > clock_timestamp() AND id <> ?)",
                   SQL_INTEGER(cluster->setup.id))) {
        return 0;
    }
    int64_t free_count = sql_long(sql, 0), other_count = sql_long(sql, 1), room = worlds_room(cluster->setup.worlds);
    warn_of_unplaced_worlds(&cluster->renewer, room <= 0 && other_count == 0 ? free_count : 0);
    int64_t share = min_int64((free_count + other_count) / (other_count + 1), room);
    return share > 0 ? take_free_leases(cluster, sql, (int32_t)min_int64(share, MAX_TAKEOVERS_PER_RENEWAL)) : 0;
}

static bool confirm_leases(Cluster *cluster, MusterError *error) {
    LeaseRenewer *renewer = &cluster->renewer;
    int64_t start = clock_now_nanoseconds();
    sql_lock(renewer->sql);
    if (atomic_load(&cluster->has_left)) return sql_unlock(renewer->sql, error);
    bool had_joined = renewer->has_joined;
    renew(cluster, renewer->sql);
    if (atomic_exchange(&cluster->needs_audit, false)) audit_leases(cluster, renewer->sql);
    bool ok = sql_unlock(renewer->sql, error);
    /* Whatever kept this replica from renewing may have kept the others from it too, so they get one lease period to
     * catch up. */
    if (had_joined && !cluster_has_valid_leases(cluster))
        renewer->reap_after_nanoseconds = clock_now_nanoseconds() + lease_nanoseconds(cluster);
    if (ok) renewer->lapse_nanoseconds = start + lease_nanoseconds(cluster);
    atomic_store(&cluster->leases_valid_until_nanoseconds, ok ? renewer->lapse_nanoseconds : 0);
    return ok;
}

bool renew_and_take_leases(Cluster *cluster, int32_t *taken_count, MusterError *error) {
    LeaseRenewer *renewer = &cluster->renewer;
    bool ok = confirm_leases(cluster, error);
    if (ok) {
        sql_lock(renewer->sql);
        if (clock_now_nanoseconds() >= renewer->reap_after_nanoseconds) reap(renewer->sql);
        *taken_count = take_share(cluster, renewer->sql);
        rebalance(cluster, renewer->sql);
        ok = sql_unlock(renewer->sql, error);
    }
    if (!ok) atomic_store(&cluster->needs_audit, true);
    return ok;
}

/* Closes all streams once the leases have lapsed. Their worlds may be running elsewhere by now, while here the clients
 * would get nothing but heartbeats. */
static void close_all_streams(Cluster *cluster) {
    LiveWorlds all = {0};
    if (worlds_list_all(cluster->setup.worlds, &all)) cluster->renewer.lapse_nanoseconds = NEVER;
    for (int32_t i = 0; i < all.count; i++) live_world_notify_eviction_listeners(all.items[i]);
    live_worlds_release(&all);
}

static void run_renewal(Task *task) {
    Cluster *cluster = CONTAINER_OF(task, Cluster, renewer.task);
    LeaseRenewer *renewer = &cluster->renewer;
    if (atomic_load(&cluster->has_left)) return;
    MusterError error;
    bool ok = renew_and_take_leases(cluster, &(int32_t){0}, &error);
    if (!ok && !renewer->is_cut_off) log_line(LOG_ERROR, "%s", error.message);
    if (ok && renewer->is_cut_off) log_line(LOG_INFO, "the database is back");
    renewer->is_cut_off = !ok;
    if (!ok && clock_now_nanoseconds() >= renewer->lapse_nanoseconds) close_all_streams(cluster);
    schedule_renewal(cluster);
}

void schedule_renewal(Cluster *cluster) {
    int64_t pause = min_int64(lease_nanoseconds(cluster) / RENEWALS_PER_LEASE, MAX_RENEWAL_INTERVAL_NANOSECONDS);
    cluster->renewer.task.run = run_renewal;
    scheduler_post_at(cluster->renewer.thread, &cluster->renewer.task, clock_now_nanoseconds() + pause);
}
