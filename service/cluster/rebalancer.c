/* Evens out the replicas' loads. A replica whose load has long been well above the least names that replica the heir of
 * one world, checkpoints the world and lets go of it. The heir then takes it over as it would any free world.
 *
 * Everything but a move's job runs on the renewer's thread, under the lock of its connection. */
#include "service/cluster/leases.h"
#include "service/collections/container_of.h"
#include "service/telemetry/log.h"

#include <sodium.h>
#include <stdio.h>

/* A move is under way until its heir has the lease, and has had time to report its new load. */
#define MOVE_IS_UNDER_WAY                                                                                              \
    "EXISTS (SELECT FROM leases WHERE moved_at > now() - interval '1 minute'"                                          \
    " AND (heir IS NOT NULL OR moved_at > now() - interval '1 second'))"
#define MAY_MOVE_AGAIN "(moved_at IS NULL OR moved_at < now() - interval '10 minutes')"

/* The cluster as the database last heard of it. */
typedef struct {
    int64_t membership; /* A number that changes whenever a replica joins or leaves. */
    bool is_calm;       /* Every replica is prompt and accepts moves, and no world is between two of them. */
    int64_t mean_load;
    int64_t heir, heir_load, heir_free_bytes; /* The other replica that has room and the least load. */
} Survey;

static bool take_survey(const Cluster *cluster, Sql *sql, Survey *survey) {
    if (!SQL_FIRST(
            sql,
            "SELECT membership, all_accept AND NOT EXISTS (SELECT FROM leases WHERE replica IS NULL)"
            " AND NOT " MOVE_IS_UNDER_WAY ", mean_load, id, load, free_bytes FROM replicas,"
            " (SELECT sum(id >> 16)::bigint AS membership, floor(avg(load))::bigint AS mean_load,"
            "  bool_and(accepts_moves AND is_overdue_at > clock_timestamp()) AS all_accept FROM replicas) AS whole"
            " WHERE has_room AND id <> ? ORDER BY load, id LIMIT 1",
            SQL_INTEGER(cluster->setup.id))) {
        return false;
    }
    *survey = (Survey){sql_long(sql, 0), sql_int(sql, 1),  sql_long(sql, 2),
                       sql_long(sql, 3), sql_long(sql, 4), sql_long(sql, 5)};
    return true;
}

/* Returns the most load that a world may take to the heir, or 0 when the loads are even enough. The gap must be wider
 * than the tenth that the placing of new worlds leaves, and half as wide again as the world, so that whatever gap a
 * move leaves is far too small to move the world back. */
static int64_t movable_load(int64_t load, const Survey *survey) {
    int64_t gap = load - survey->heir_load;
    return load > survey->mean_load && gap > load / 5 ? gap * 2 / 3 : 0;
}

/* The heir needs the memory twice, for the checkpoint and for the state. */
static int64_t load_if_movable(Worlds *worlds, const char *id, int64_t max_load, const Survey *survey) {
    LiveWorld *world = worlds_find(worlds, id);
    WorldWeight weight = world && live_world_is_durable(world) ? live_world_weight(world) : (WorldWeight){0};
    live_world_release(world);
    return weight.load <= max_load && (int64_t)weight.memory_bytes * 2 <= survey->heir_free_bytes ? weight.load : 0;
}

/* Draws one of the worlds that may move, or returns NULL. Heavy ones are likelier, since they need fewer moves, and a
 * draw keeps a world that is always busy from standing in the others' way. */
static LiveWorld *choose_world(Cluster *cluster, Sql *sql, int64_t max_load, const Survey *survey) {
    char chosen[WORLD_ID_SIZE] = "";
    int64_t total = 0;
    SQL_QUERY(sql, "SELECT id FROM leases WHERE replica = ? AND " MAY_MOVE_AGAIN, SQL_INTEGER(cluster->setup.id));
    while (sql_next(sql)) {
        int64_t load = load_if_movable(cluster->setup.worlds, sql_text(sql, 0), max_load, survey);
        total += load;
        if (load > 0 && randombytes_uniform((uint32_t)total) < load)
            snprintf(chosen, sizeof chosen, "%s", sql_text(sql, 0));
    }
    return chosen[0] ? worlds_find(cluster->setup.worlds, chosen) : NULL;
}

static JobProgress stop_if_idle(Job *job, LiveWorld *world) {
    CONTAINER_OF(job, Rebalancer, job)->has_stopped_world = live_world_stop_if_idle(world);
    return JOB_DONE;
}

/* This runs on the world's turn, so the jobs that came meanwhile find the world gone, and are sent after it. */
static void finish_move(Job *job) {
    Rebalancer *rebalancer = CONTAINER_OF(job, Rebalancer, job);
    Cluster *cluster = CONTAINER_OF(rebalancer, Cluster, rebalancer);
    LiveWorld *world = rebalancer->world;
    reply_free(&job->reply);
    if (rebalancer->has_stopped_world) {
        log_line(LOG_INFO, "world %s moves to a replica with less load", live_world_id(world));
        live_world_hand_over(world);
    }
    atomic_store(&rebalancer->stage, rebalancer->has_stopped_world ? MOVE_NONE : MOVE_DECLINED);
    scheduler_run_now(cluster->renewer.thread, &cluster->renewer.task); /* The renewal's audit frees the lease. */
    live_world_release(world);
}

/* Takes over the reference to the world. */
static void start_move(Rebalancer *rebalancer, Sql *sql, LiveWorld *world, int64_t heir) {
    static const JobType type = {JOB_REPLACES, .spares_advancing = true, .run = stop_if_idle};
    rebalancer->fence = live_world_lease(world).fence;
    if (!SQL_FIRST(sql,
                   "UPDATE leases SET heir = ?, moved_at = now() WHERE fence = ? AND NOT " MOVE_IS_UNDER_WAY
                   " RETURNING 1",
                   SQL_INTEGER(heir), SQL_INTEGER(rebalancer->fence))) {
        live_world_release(world);
        return;
    }
    rebalancer->world = world;
    rebalancer->has_stopped_world = false;
    rebalancer->job = (Job){.type = &type, .finish = finish_move};
    atomic_store(&rebalancer->stage, MOVE_STOPPING);
    live_world_post(world, &rebalancer->job);
}

static void call_off_move(Rebalancer *rebalancer, Sql *sql) {
    SQL_QUERY(sql, "UPDATE leases SET heir = NULL, moved_at = NULL WHERE fence = ?", SQL_INTEGER(rebalancer->fence));
    if (!sql->failed) atomic_store(&rebalancer->stage, MOVE_NONE);
}

bool accepts_moves(Cluster *cluster) {
    return cluster->setup.options->rebalance_seconds > 0 && may_take_leases(cluster) && !has_pending_takeovers(cluster);
}

void rebalance(Cluster *cluster, Sql *sql) {
    Rebalancer *rebalancer = &cluster->rebalancer;
    if (atomic_load(&rebalancer->stage) == MOVE_DECLINED) call_off_move(rebalancer, sql);
    if (atomic_load(&rebalancer->stage) != MOVE_NONE || !accepts_moves(cluster)) return;
    Survey survey = {0};
    int64_t now = clock_now_nanoseconds(), load = atomic_load(&cluster->setup.worlds->load);
    int64_t max_load = take_survey(cluster, sql, &survey) ? movable_load(load, &survey) : 0;
    if (max_load == 0 || survey.membership != rebalancer->membership) rebalancer->uneven_since_nanoseconds = now;
    rebalancer->membership = survey.membership;
    if (!survey.is_calm ||
        now - rebalancer->uneven_since_nanoseconds < cluster->setup.options->rebalance_seconds * SECOND)
        return;
    LiveWorld *world = choose_world(cluster, sql, max_load, &survey);
    if (world) start_move(rebalancer, sql, world, survey.heir);
}
