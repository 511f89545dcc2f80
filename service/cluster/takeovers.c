/* Takes over the worlds whose leases nobody holds. They load a few at a time, so that the worlds that are here already
 * keep getting turns. */
#include "service/cluster/leases.h"
#include "service/collections/container_of.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Job job;
    Cluster *cluster;
    LiveWorld *world;
} Takeover;

static JobProgress on_takeover(Job *job, LiveWorld *world) {
    const ClusterSetup *setup = &CONTAINER_OF(job, Takeover, job)->cluster->setup;
    if (live_world_state(world))
        log_line(LOG_INFO, "world %s is taken over at tick %d", live_world_id(world), live_world_now(world).tick);
    setup->on_takeover(setup->context, world);
    return JOB_DONE;
}

static void load_next(Cluster *cluster, int32_t finished_count) {
    TakeoverQueue *takeovers = &cluster->takeovers;
    pthread_mutex_lock(&takeovers->lock);
    takeovers->loading_count -= finished_count;
    Job *job = takeovers->loading_count < cluster->setup.max_loading ? job_list_pop(&takeovers->waiting) : NULL;
    if (job) takeovers->loading_count++;
    pthread_mutex_unlock(&takeovers->lock);
    if (!job) return;
    LiveWorld *world = CONTAINER_OF(job, Takeover, job)->world;
    live_world_post(world, job);
    live_world_release(world);
}

static void finish_takeover(Job *job) {
    Cluster *cluster = CONTAINER_OF(job, Takeover, job)->cluster;
    reply_free(&job->reply);
    free(CONTAINER_OF(job, Takeover, job));
    load_next(cluster, 1);
}

static bool adopt(Cluster *cluster, const WorldRecord *record, int64_t fence) {
    static const JobType type = {JOB_READS, .needs_no_state = true, .run = on_takeover};
    Takeover *takeover = malloc(sizeof *takeover);
    LiveWorld *world = takeover ? worlds_adopt(cluster->setup.worlds, record, fence) : NULL;
    if (!world) {
        free(takeover);
        atomic_store(&cluster->needs_audit, true);
        return false;
    }
    meter_add(METER_TAKEOVERS, 1);
    *takeover = (Takeover){{.type = &type, .finish = finish_takeover}, cluster, world};
    pthread_mutex_lock(&cluster->takeovers.lock);
    job_list_push(&cluster->takeovers.waiting, &takeover->job);
    pthread_mutex_unlock(&cluster->takeovers.lock);
    load_next(cluster, 0);
    return true;
}

bool has_pending_takeovers(Cluster *cluster) {
    pthread_mutex_lock(&cluster->takeovers.lock);
    bool is_loading = cluster->takeovers.loading_count > 0;
    pthread_mutex_unlock(&cluster->takeovers.lock);
    return is_loading;
}

/* Running worlds are taken and loaded first. */
int32_t take_free_leases(Cluster *cluster, Sql *sql, int32_t limit) {
    SQL_QUERY(sql,
              "WITH chosen AS MATERIALIZED (SELECT key, running FROM leases JOIN worlds USING (key)"
              "  WHERE replica IS NULL ORDER BY running DESC LIMIT ?2 FOR UPDATE OF leases SKIP LOCKED),"
              " taken AS (UPDATE leases SET replica = ?1, fence = DEFAULT FROM chosen WHERE leases.key = chosen.key"
              "  RETURNING id, leases.key, fence, running)"
              " SELECT * FROM taken ORDER BY running DESC",
              SQL_INTEGER(cluster->setup.id), SQL_INTEGER(limit));
    int32_t count = 0;
    while (sql_next(sql)) {
        WorldRecord record = {.key = sql_long(sql, 1)};
        snprintf(record.id, sizeof record.id, "%s", sql_text(sql, 0));
        count += adopt(cluster, &record, sql_long(sql, 2));
    }
    return count;
}
