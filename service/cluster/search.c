/* Asks the directory again and again, with pauses, until no world is in transit or the time is up. */
#include "service/cluster/search.h"

#include "service/platform/time.h"
#include "service/protocol/fields.h"

/* With the default lease, this is long enough to outlast the takeover from a replica that is overdue. */
#define PATIENCE_NANOSECONDS (5 * SECOND)
#define PAUSE_NANOSECONDS (50 * MILLISECOND)
/* Each waiting lookup lengthens the pauses of all by this much, so that thousands of them do not swamp the database. */
#define CROWD_NANOSECONDS (MILLISECOND / 2)

static bool has_place_in_transit(const Search *search) {
    for (int32_t i = 0; i < search->count; i++) {
        if (search->places[i].kind == PLACE_IN_TRANSIT) return true;
    }
    return false;
}

static void look(Task *task) {
    Search *search = CONTAINER_OF(task, Search, task);
    Cluster *cluster = search->cluster;
    bool is_answered = directory_locate(cluster, search->places, search->count, &search->failure);
    int64_t now = clock_now_nanoseconds();
    if (is_answered && has_place_in_transit(search) && now < search->end_nanoseconds &&
        !atomic_load(&cluster->is_closing)) {
        int64_t pause = PAUSE_NANOSECONDS + atomic_load(&cluster->search_count) * CROWD_NANOSECONDS;
        scheduler_post_at(cluster->lookups, task, now + sooner(pause, SECOND));
        return;
    }
    search->done(search);
    atomic_fetch_sub(&cluster->search_count, 1);
}

void search_start(Search *search) {
    search->end_nanoseconds = clock_now_nanoseconds() + PATIENCE_NANOSECONDS;
    search->task.run = look;
    atomic_fetch_add(&search->cluster->search_count, 1);
    scheduler_post(search->cluster->lookups, &search->task);
}
