/* Keeps matchups in a fixed table of slots. One scheduler thread runs a slice of each running matchup in turn. */
#include "service/matchup_queue/matchup_queue.h"

#include "service/collections/container_of.h"
#include "service/matchup_queue/status.h"
#include "service/platform/clock.h"
#include "service/protocol/owned_id.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    MatchupQueue *queue;
    MatchupStatus status;
    int64_t serial; /* Rises with each matchup that is started. It is 0 in a slot that was never used. */
    char request_id[REQUEST_ID_SIZE];
    uint64_t fingerprint;
    Matchup *matchup; /* Set until the task has ended, which may be some time after a cancellation. */
    int64_t work_nanoseconds;
    Task task;
} QueuedMatchup;

struct MatchupQueue {
    MusterRuntime runtime;
    int32_t thread_count;
    Scheduler *scheduler; /* Has one thread, which runs each slice on the worker pool. */
    pthread_mutex_t lock; /* Guards the members below. */
    int64_t last_serial;
    QueuedMatchup kept[MAX_KEPT_MATCHUPS];
};

static bool is_running(const QueuedMatchup *slot) {
    return slot->matchup && slot->status.state == MATCHUP_RUNNING;
}

static void cancel(QueuedMatchup *slot) {
    if (!is_running(slot)) return;
    matchup_cancel(slot->matchup);
    slot->status.state = MATCHUP_CANCELLED;
}

static MatchupState work(QueuedMatchup *slot, MusterError *error) {
    int64_t start = clock_now_nanoseconds();
    MatchupState state = matchup_advance(slot->matchup, error);
    slot->work_nanoseconds += clock_now_nanoseconds() - start;
    if (state != MATCHUP_RUNNING || slot->work_nanoseconds < MAX_MATCHUP_WORK_SECONDS * SECOND) return state;
    muster_fail(error, MUSTER_LIMIT_EXCEEDED, "runs", "took more than an hour; ask for fewer, or use muster matchup");
    return MATCHUP_FAILED;
}

static void keep_result(QueuedMatchup *slot) {
    MatchupResult result = matchup_result(slot->matchup);
    if (matchup_status_keep(&slot->status, &result)) return;
    slot->status.state = MATCHUP_FAILED;
    muster_fail_memory(&slot->status.error);
}

static void run_slice(Task *task) {
    QueuedMatchup *slot = CONTAINER_OF(task, QueuedMatchup, task);
    MatchupQueue *queue = slot->queue;
    Matchup *matchup = slot->matchup;
    MusterError error;
    MatchupState state = work(slot, &error);

    pthread_mutex_lock(&queue->lock);
    if (is_running(slot)) {
        slot->status.state = state;
        slot->status.progress = matchup_progress(matchup);
        if (state == MATCHUP_DONE) keep_result(slot);
        if (state == MATCHUP_FAILED) slot->status.error = error;
    }
    bool goes_on = is_running(slot);
    if (!goes_on) slot->matchup = NULL;
    pthread_mutex_unlock(&queue->lock);

    if (goes_on) {
        scheduler_post(queue->scheduler, task);
    } else {
        matchup_destroy(matchup);
    }
}

/* The reply is the same for the first attempt and for a retry. */
static void answer_start(int64_t id, const MatchupRequest *request, Reply *reply) {
    json_t *json = matchup_status_json(&(MatchupStatus){.id = id, .state = MATCHUP_RUNNING}, false);
    if (json_array_size(request->warnings) > 0) json = api_json_set(json, "warnings", json_incref(request->warnings));
    reply_json(reply, json);
}

static bool answer_retry(const MatchupQueue *queue, const MatchupRequest *request, int64_t *id, Reply *reply) {
    for (int32_t i = 0; request->request_id[0] && i < MAX_KEPT_MATCHUPS; i++) {
        const QueuedMatchup *slot = &queue->kept[i];
        if (strcmp(slot->request_id, request->request_id) != 0) continue;
        if (slot->fingerprint == request->fingerprint) {
            *id = slot->status.id;
            answer_start(*id, request, reply);
        } else {
            reply_request_id_reused(reply);
        }
        return true;
    }
    return false;
}

/* Finds a slot for a new matchup. Returns NULL when it has answered the request instead. The caller holds the lock. */
static QueuedMatchup *find_slot(MatchupQueue *queue, const MatchupRequest *request, int64_t *id, Reply *reply) {
    if (answer_retry(queue, request, id, reply)) return NULL;
    QueuedMatchup *oldest = NULL;
    int32_t running_count = 0;
    for (int32_t i = 0; i < MAX_KEPT_MATCHUPS; i++) {
        QueuedMatchup *slot = &queue->kept[i];
        running_count += is_running(slot);
        if (!slot->matchup && (!oldest || slot->serial < oldest->serial)) oldest = slot;
    }
    if (oldest && running_count < MAX_RUNNING_MATCHUPS) return oldest;
    reply_fail(reply, STATUS_EXHAUSTED, "", "%d matchups are running already; wait for one, or :cancel it",
               running_count);
    return NULL;
}

static void begin(MatchupQueue *queue, QueuedMatchup *slot, const MatchupRequest *request, Matchup *matchup) {
    matchup_status_free(&slot->status);
    *slot = (QueuedMatchup){.queue = queue,
                            .status = {.id = generate_owned_id(), .state = MATCHUP_RUNNING},
                            .serial = ++queue->last_serial,
                            .fingerprint = request->fingerprint,
                            .matchup = matchup,
                            .task.run = run_slice};
    snprintf(slot->request_id, sizeof slot->request_id, "%s", request->request_id);
    scheduler_post(queue->scheduler, &slot->task);
}

/* This looks for a slot twice: first to refuse before the cost of creating worlds, and again because other requests may
 * have come meanwhile. */
int64_t matchup_queue_start(MatchupQueue *queue, const MatchupRequest *request, Reply *reply) {
    int64_t id = 0;
    pthread_mutex_lock(&queue->lock);
    bool has_room = find_slot(queue, request, &id, reply);
    pthread_mutex_unlock(&queue->lock);
    if (!has_room) return id;

    MusterError error;
    Matchup *matchup = matchup_create(&request->plan, &queue->runtime, queue->thread_count, &error);
    if (!matchup) {
        reply_bad_input(reply, &error);
        return 0;
    }
    pthread_mutex_lock(&queue->lock);
    QueuedMatchup *slot = find_slot(queue, request, &id, reply);
    if (slot) {
        begin(queue, slot, request, matchup);
        id = slot->status.id;
        answer_start(id, request, reply);
    }
    pthread_mutex_unlock(&queue->lock);
    if (!slot) matchup_destroy(matchup);
    return id;
}

/* The caller holds the lock. */
static QueuedMatchup *find(MatchupQueue *queue, int64_t id, Reply *reply) {
    for (int32_t i = 0; i < MAX_KEPT_MATCHUPS; i++) {
        if (queue->kept[i].serial > 0 && queue->kept[i].status.id == id) return &queue->kept[i];
    }
    reply_fail(reply, STATUS_NOT_FOUND, "", "there is no such matchup; a server keeps its last %d until it stops",
               MAX_KEPT_MATCHUPS);
    return NULL;
}

void matchup_queue_describe(MatchupQueue *queue, int64_t id, Reply *reply) {
    pthread_mutex_lock(&queue->lock);
    const QueuedMatchup *slot = find(queue, id, reply);
    if (slot) reply_json(reply, matchup_status_json(&slot->status, true));
    pthread_mutex_unlock(&queue->lock);
}

json_t *matchup_queue_list(MatchupQueue *queue, int64_t after_id) {
    json_t *by_id = json_object();
    pthread_mutex_lock(&queue->lock);
    for (const QueuedMatchup *slot = queue->kept; slot < queue->kept + MAX_KEPT_MATCHUPS; slot++) {
        if (slot->serial == 0 || slot->status.id <= after_id) continue;
        json_t *status = matchup_status_json(&slot->status, false);
        by_id = api_json_set(by_id, json_string_value(json_object_get(status, "id")), status);
    }
    pthread_mutex_unlock(&queue->lock);
    return by_id;
}

void matchup_queue_cancel(MatchupQueue *queue, int64_t id, Reply *reply) {
    pthread_mutex_lock(&queue->lock);
    QueuedMatchup *slot = find(queue, id, reply);
    if (slot) {
        cancel(slot);
        reply_json(reply, matchup_status_json(&slot->status, true));
    }
    pthread_mutex_unlock(&queue->lock);
}

bool matchup_queue_open(MatchupQueue **opened, Worlds *worlds, int32_t thread_count, MusterError *error) {
    MatchupQueue *queue = calloc(1, sizeof *queue);
    if (!queue) return muster_fail_memory(error);
    queue->scheduler = scheduler_create(1, error);
    if (!queue->scheduler) {
        free(queue);
        return false;
    }
    queue->runtime = worlds->runtime;
    queue->thread_count = thread_count;
    pthread_mutex_init(&queue->lock, NULL);
    *opened = queue;
    return true;
}

void matchup_queue_close(MatchupQueue *queue) {
    if (!queue) return;
    pthread_mutex_lock(&queue->lock);
    for (int32_t i = 0; i < MAX_KEPT_MATCHUPS; i++) cancel(&queue->kept[i]);
    pthread_mutex_unlock(&queue->lock);
    scheduler_destroy(queue->scheduler);
    for (int32_t i = 0; i < MAX_KEPT_MATCHUPS; i++) matchup_status_free(&queue->kept[i].status);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}
