/* Asks the directory again and again, with pauses, until no world is in transit or the time is up. */
#include "service/cluster/world_lookup.h"

#include "service/collections/container_of.h"
#include "service/platform/clock.h"

/* With the default lease, this is long enough to outlast the takeover from a replica that is overdue. */
#define TIMEOUT_NANOSECONDS (5 * SECOND)
#define PAUSE_NANOSECONDS (50 * MILLISECOND)
/* Each waiting lookup lengthens the pauses of all by this much, so that thousands of them do not swamp the database. */
#define PAUSE_PER_LOOKUP_NANOSECONDS (MILLISECOND / 2)

static bool has_world_in_transit(const WorldLookup *lookup) {
    for (int32_t i = 0; i < lookup->count; i++) {
        if (lookup->locations[i].kind == LOCATION_IN_TRANSIT) return true;
    }
    return false;
}

static void look(Task *task) {
    WorldLookup *lookup = CONTAINER_OF(task, WorldLookup, task);
    Cluster *cluster = lookup->cluster;
    bool is_answered = directory_locate(cluster, lookup->locations, lookup->count, &lookup->failure);
    int64_t now = clock_now_nanoseconds();
    if (is_answered && has_world_in_transit(lookup) && now < lookup->end_nanoseconds &&
        !atomic_load(&cluster->is_closing)) {
        int64_t pause = PAUSE_NANOSECONDS + atomic_load(&cluster->lookup_count) * PAUSE_PER_LOOKUP_NANOSECONDS;
        scheduler_post_at(cluster->lookup_scheduler, task, now + min_int64(pause, SECOND));
        return;
    }
    lookup->done(lookup);
    atomic_fetch_sub(&cluster->lookup_count, 1);
}

void world_lookup_start(WorldLookup *lookup) {
    lookup->end_nanoseconds = clock_now_nanoseconds() + TIMEOUT_NANOSECONDS;
    lookup->task.run = look;
    atomic_fetch_add(&lookup->cluster->lookup_count, 1);
    scheduler_post(lookup->cluster->lookup_scheduler, &lookup->task);
}
