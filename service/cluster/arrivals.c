/* Takes over the worlds whose leases nobody holds. They load a few at a time, so that the worlds that are here already
 * keep getting turns. */
#include "service/cluster/keeper.h"
#include "service/protocol/fields.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Job job;
    Cluster *cluster;
    LiveWorld *world;
} Arrival;

static JobProgress welcome(Job *job, LiveWorld *world) {
    const ClusterSetup *setup = &CONTAINER_OF(job, Arrival, job)->cluster->setup;
    if (world->life == WORLD_READY) log_line(LOG_INFO, "world %s is taken over at tick %d", world->id, world->now.tick);
    setup->welcome(setup->context, world);
    return JOB_DONE;
}

static void load_next(Cluster *cluster, int32_t finished_count) {
    Arrivals *arrivals = &cluster->arrivals;
    pthread_mutex_lock(&arrivals->lock);
    arrivals->loading_count -= finished_count;
    Job *job = arrivals->loading_count < cluster->setup.most_loading ? job_list_pop(&arrivals->waiting) : NULL;
    if (job) arrivals->loading_count++;
    pthread_mutex_unlock(&arrivals->lock);
    if (!job) return;
    LiveWorld *world = CONTAINER_OF(job, Arrival, job)->world;
    live_world_post(world, job);
    live_world_release(world);
}

static void finish_arrival(Job *job) {
    Cluster *cluster = CONTAINER_OF(job, Arrival, job)->cluster;
    reply_free(&job->reply);
    free(CONTAINER_OF(job, Arrival, job));
    load_next(cluster, 1);
}

static bool adopt(Cluster *cluster, const WorldRecord *record, int64_t fence) {
    static const JobType type = {JOB_READS, .needs_no_state = true, .run = welcome};
    Arrival *arrival = malloc(sizeof *arrival);
    LiveWorld *world = arrival ? worlds_adopt(cluster->setup.worlds, record, fence) : NULL;
    if (!world) {
        free(arrival);
        atomic_store(&cluster->needs_audit, true);
        return false;
    }
    meter_add(METER_TAKEOVERS, 1);
    *arrival = (Arrival){{.type = &type, .finish = finish_arrival}, cluster, world};
    pthread_mutex_lock(&cluster->arrivals.lock);
    job_list_push(&cluster->arrivals.waiting, &arrival->job);
    pthread_mutex_unlock(&cluster->arrivals.lock);
    load_next(cluster, 0);
    return true;
}

bool has_arrivals(Cluster *cluster) {
    pthread_mutex_lock(&cluster->arrivals.lock);
    bool is_loading = cluster->arrivals.loading_count > 0;
    pthread_mutex_unlock(&cluster->arrivals.lock);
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
