/* Keeps matchups in a fixed table of slots. One scheduler thread runs a slice of each running matchup in turn. */
#include "service/matchup_queue/operations.h"

#include "service/matchup_queue/operation.h"
#include "service/platform/time.h"
#include "service/protocol/fields.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Operations *operations;
    OperationStatus status;
    int64_t serial; /* Rises with each matchup that is started. It is 0 in a slot that was never used. */
    char request_id[REQUEST_ID_SIZE];
    uint64_t fingerprint;
    Matchup *matchup; /* Set until the task has ended, which may be some time after a cancellation. */
    int64_t work_nanoseconds;
    Task task;
} Operation;

struct Operations {
    MusterRuntime runtime;
    int32_t thread_count;
    Scheduler *scheduler; /* Has one thread, which runs each slice on the worker pool. */
    pthread_mutex_t lock; /* Guards the members below. */
    int64_t last_serial;
    Operation kept[OPERATIONS_MOST_KEPT];
};

static bool is_running(const Operation *operation) {
    return operation->matchup && operation->status.state == MATCHUP_RUNNING;
}

static void cancel(Operation *operation) {
    if (!is_running(operation)) return;
    matchup_cancel(operation->matchup);
    operation->status.state = MATCHUP_CANCELLED;
}

static MatchupState work(Operation *operation, MusterError *error) {
    int64_t start = clock_now_nanoseconds();
    MatchupState state = matchup_advance(operation->matchup, error);
    operation->work_nanoseconds += clock_now_nanoseconds() - start;
    if (state != MATCHUP_RUNNING || operation->work_nanoseconds < OPERATION_MOST_WORK_SECONDS * SECOND) return state;
    muster_fail(error, MUSTER_LIMIT_EXCEEDED, "runs", "took more than an hour; ask for fewer, or use muster matchup");
    return MATCHUP_FAILED;
}

static void run_slice(Task *task) {
    Operation *operation = CONTAINER_OF(task, Operation, task);
    Operations *operations = operation->operations;
    Matchup *matchup = operation->matchup;
    MusterError error;
    MatchupState state = work(operation, &error);

    pthread_mutex_lock(&operations->lock);
    if (is_running(operation)) {
        operation->status.state = state;
        operation->status.progress = matchup_progress(matchup);
        if (state == MATCHUP_DONE) operation->status.result = matchup_result(matchup);
        if (state == MATCHUP_FAILED) operation->status.error = error;
    }
    bool goes_on = is_running(operation);
    if (!goes_on) operation->matchup = NULL;
    pthread_mutex_unlock(&operations->lock);

    if (goes_on) {
        scheduler_post(operations->scheduler, task);
    } else {
        matchup_destroy(matchup);
    }
}

/* The reply is the same for the first attempt and for a retry. */
static void answer_start(int64_t id, const OperationRequest *request, Reply *reply) {
    json_t *json = operation_json(&(OperationStatus){.id = id, .state = MATCHUP_RUNNING});
    if (json_array_size(request->warnings) > 0) json = api_json_set(json, "warnings", json_incref(request->warnings));
    reply_json(reply, json);
}

static bool answer_retry(const Operations *operations, const OperationRequest *request, int64_t *id, Reply *reply) {
    for (int32_t i = 0; request->request_id[0] && i < OPERATIONS_MOST_KEPT; i++) {
        const Operation *operation = &operations->kept[i];
        if (strcmp(operation->request_id, request->request_id) != 0) continue;
        if (operation->fingerprint == request->fingerprint) {
            *id = operation->status.id;
            answer_start(*id, request, reply);
        } else {
            reply_fail(reply, STATUS_INVALID_ARGUMENT, "requestId",
                       "was used for a different request; give each request an id of its own");
        }
        return true;
    }
    return false;
}

/* Finds a slot for a new matchup. Returns NULL when it has answered the request instead. The caller holds the lock. */
static Operation *find_place(Operations *operations, const OperationRequest *request, int64_t *id, Reply *reply) {
    if (answer_retry(operations, request, id, reply)) return NULL;
    Operation *oldest = NULL;
    int32_t running_count = 0;
    for (int32_t i = 0; i < OPERATIONS_MOST_KEPT; i++) {
        Operation *operation = &operations->kept[i];
        running_count += is_running(operation);
        if (!operation->matchup && (!oldest || operation->serial < oldest->serial)) oldest = operation;
    }
    if (oldest && running_count < OPERATIONS_MOST_RUNNING) return oldest;
    reply_fail(reply, STATUS_EXHAUSTED, "", "%d matchups are running already; wait for one, or :cancel it",
               running_count);
    return NULL;
}

/* Ids are random, so that an id from before a restart names nothing. They have 15 digits, which JavaScript holds
 * exactly. */
static int64_t generate_id(void) {
    const uint64_t least = UINT64_C(100000000000000);
    uint64_t number;
    randombytes_buf(&number, sizeof number);
    return (int64_t)(least + number % (9 * least));
}

static void begin(Operations *operations, Operation *place, const OperationRequest *request, Matchup *matchup) {
    *place = (Operation){.operations = operations,
                         .status = {.id = generate_id(), .state = MATCHUP_RUNNING},
                         .serial = ++operations->last_serial,
                         .fingerprint = request->fingerprint,
                         .matchup = matchup,
                         .task.run = run_slice};
    snprintf(place->request_id, sizeof place->request_id, "%s", request->request_id);
    scheduler_post(operations->scheduler, &place->task);
}

/* This looks for a slot twice: first to refuse before the cost of creating worlds, and again because other requests may
 * have come meanwhile. */
int64_t operations_start(Operations *operations, const OperationRequest *request, Reply *reply) {
    int64_t id = 0;
    pthread_mutex_lock(&operations->lock);
    bool has_room = find_place(operations, request, &id, reply);
    pthread_mutex_unlock(&operations->lock);
    if (!has_room) return id;

    MusterError error;
    Matchup *matchup = matchup_create(&request->plan, &operations->runtime, operations->thread_count, &error);
    if (!matchup) {
        reply_bad_input(reply, &error);
        return 0;
    }
    pthread_mutex_lock(&operations->lock);
    Operation *place = find_place(operations, request, &id, reply);
    if (place) {
        begin(operations, place, request, matchup);
        id = place->status.id;
        answer_start(id, request, reply);
    }
    pthread_mutex_unlock(&operations->lock);
    if (!place) matchup_destroy(matchup);
    return id;
}

/* The caller holds the lock. */
static Operation *find(Operations *operations, int64_t id, Reply *reply) {
    for (int32_t i = 0; i < OPERATIONS_MOST_KEPT; i++) {
        if (operations->kept[i].serial > 0 && operations->kept[i].status.id == id) return &operations->kept[i];
    }
    reply_fail(reply, STATUS_NOT_FOUND, "", "there is no such matchup; a server keeps its last %d until it stops",
               OPERATIONS_MOST_KEPT);
    return NULL;
}

void operations_describe(Operations *operations, int64_t id, Reply *reply) {
    pthread_mutex_lock(&operations->lock);
    const Operation *operation = find(operations, id, reply);
    if (operation) reply_json(reply, operation_json(&operation->status));
    pthread_mutex_unlock(&operations->lock);
}

void operations_cancel(Operations *operations, int64_t id, Reply *reply) {
    pthread_mutex_lock(&operations->lock);
    Operation *operation = find(operations, id, reply);
    if (operation) {
        cancel(operation);
        reply_json(reply, operation_json(&operation->status));
    }
    pthread_mutex_unlock(&operations->lock);
}

bool operations_open(Operations **opened, Worlds *worlds, int32_t thread_count, MusterError *error) {
    Operations *operations = calloc(1, sizeof *operations);
    if (!operations) return muster_fail_memory(error);
    operations->scheduler = scheduler_create(1, error);
    if (!operations->scheduler) {
        free(operations);
        return false;
    }
    operations->runtime = worlds->runtime;
    operations->thread_count = thread_count;
    pthread_mutex_init(&operations->lock, NULL);
    *opened = operations;
    return true;
}

void operations_close(Operations *operations) {
    if (!operations) return;
    pthread_mutex_lock(&operations->lock);
    for (int32_t i = 0; i < OPERATIONS_MOST_KEPT; i++) cancel(&operations->kept[i]);
    pthread_mutex_unlock(&operations->lock);
    scheduler_destroy(operations->scheduler);
    pthread_mutex_destroy(&operations->lock);
    free(operations);
}
