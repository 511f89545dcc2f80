/* Runs the lease renewer. Several times in each lease period it renews this replica's row, removes the replicas whose
 * rows have lapsed, and takes a share of the worlds that nobody holds. */
#include "service/cluster/keeper.h"

#include "service/protocol/fields.h"
#include "service/telemetry/log.h"

#include <inttypes.h>

/* One renewal takes over a bounded number of worlds, so that it ends well within a lease. */
enum { MOST_TAKEN_IN_A_ROUND = 2000, ROUNDS_PER_LEASE = 10 };

static int64_t lease_nanoseconds(const Cluster *cluster) {
    return cluster->setup.options->lease_seconds * SECOND;
}

static bool is_willing(Cluster *cluster) {
    return !atomic_load(&cluster->is_leaving) &&
           clock_now_nanoseconds() >= atomic_load(&cluster->abstains_until_nanoseconds);
}

static bool has_room(Cluster *cluster) {
    return is_willing(cluster) && worlds_room(cluster->setup.worlds) > 0;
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
    if (SQL_FIRST(sql,
                  "UPDATE replicas SET load = ?2, has_room = ?3 = 1, is_overdue_at = " IS_OVERDUE_AT
                  ", lapses_at = " LAPSES_AT " WHERE id = ?1 RETURNING 1",
                  id, load, room, seconds)) {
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
    if (!sql->failed && cluster->keeper.has_joined)
        log_line(LOG_WARNING, "this replica was silent past its lease, and joins the cluster again");
    cluster->keeper.has_joined = true;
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
static void note_homeless(Keeper *keeper, int64_t count) {
    if (count > 0 && !keeper->has_homeless) {
        log_line(LOG_ERROR, "no replica has room for %" PRId64 " world%s; add a replica, or raise --max-worlds", count,
                 count == 1 ? "" : "s");
    }
    keeper->has_homeless = count > 0;
}

static int32_t take_share(Cluster *cluster, Sql *sql) {
    if (!is_willing(cluster) ||
        !SQL_FIRST(sql,
                   "SELECT (SELECT count(*) FROM leases WHERE replica IS NULL),"
                   " (SELECT count(*) FROM replicas WHERE has_room AND is_overdue_at > clock_timestamp() AND id <> ?)",
                   SQL_INTEGER(cluster->setup.id))) {
        return 0;
    }
    int64_t free_count = sql_long(sql, 0), other_count = sql_long(sql, 1), room = worlds_room(cluster->setup.worlds);
    note_homeless(&cluster->keeper, room <= 0 && other_count == 0 ? free_count : 0);
    int64_t share = sooner((free_count + other_count) / (other_count + 1), room);
    return share > 0 ? take_free_leases(cluster, sql, (int32_t)sooner(share, MOST_TAKEN_IN_A_ROUND)) : 0;
}

static bool confirm_leases(Cluster *cluster, MusterError *error) {
    Keeper *keeper = &cluster->keeper;
    int64_t start = clock_now_nanoseconds();
    sql_lock(keeper->sql);
    if (atomic_load(&cluster->has_left)) return sql_unlock(keeper->sql, error);
    bool had_joined = keeper->has_joined;
    renew(cluster, keeper->sql);
    if (atomic_exchange(&cluster->needs_audit, false)) audit_leases(cluster, keeper->sql);
    bool ok = sql_unlock(keeper->sql, error);
    /* Whatever kept this replica from renewing may have kept the others from it too, so they get one lease period to
     * catch up. */
    if (had_joined && !cluster_is_in_touch(cluster))
        keeper->reap_after_nanoseconds = clock_now_nanoseconds() + lease_nanoseconds(cluster);
    if (ok) keeper->lapse_nanoseconds = start + lease_nanoseconds(cluster);
    atomic_store(&cluster->sure_until_nanoseconds, ok ? keeper->lapse_nanoseconds : 0);
    return ok;
}

bool keep_leases(Cluster *cluster, int32_t *taken_count, MusterError *error) {
    Keeper *keeper = &cluster->keeper;
    bool ok = confirm_leases(cluster, error);
    if (ok) {
        sql_lock(keeper->sql);
        if (clock_now_nanoseconds() >= keeper->reap_after_nanoseconds) reap(keeper->sql);
        *taken_count = take_share(cluster, keeper->sql);
        ok = sql_unlock(keeper->sql, error);
    }
    if (!ok) atomic_store(&cluster->needs_audit, true);
    return ok;
}

/* Closes all streams once the leases have lapsed. Their worlds may be running elsewhere by now, while here the clients
 * would get nothing but heartbeats. */
static void dismiss_subscribers(Cluster *cluster) {
    LiveWorlds all = {0};
    if (worlds_list_all(cluster->setup.worlds, &all)) cluster->keeper.lapse_nanoseconds = NEVER;
    for (int32_t i = 0; i < all.count; i++) live_world_dismiss_attendants(all.items[i]);
    live_worlds_release(&all);
}

static void run_round(Task *task) {
    Cluster *cluster = CONTAINER_OF(task, Cluster, keeper.round);
    Keeper *keeper = &cluster->keeper;
    if (atomic_load(&cluster->has_left)) return;
    MusterError error;
    bool ok = keep_leases(cluster, &(int32_t){0}, &error);
    if (!ok && !keeper->is_cut_off) log_line(LOG_ERROR, "%s", error.message);
    if (ok && keeper->is_cut_off) log_line(LOG_INFO, "the database is back");
    keeper->is_cut_off = !ok;
    if (!ok && clock_now_nanoseconds() >= keeper->lapse_nanoseconds) dismiss_subscribers(cluster);
    keep_leases_from_now_on(cluster);
}

void keep_leases_from_now_on(Cluster *cluster) {
    int64_t pause = sooner(lease_nanoseconds(cluster) / ROUNDS_PER_LEASE, LONGEST_ROUND_NANOSECONDS);
    cluster->keeper.round.run = run_round;
    scheduler_post_at(cluster->keeper.thread, &cluster->keeper.round, clock_now_nanoseconds() + pause);
}
