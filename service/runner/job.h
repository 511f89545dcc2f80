/* A job is one piece of work that is asked of a world, such as a read, a command or a step. It runs on the world's
 * turn, and finishes once what it did is stored. */
#pragma once

#include "service/protocol/reply.h"
#include "service/store/store.h"

typedef struct LiveWorld LiveWorld;
typedef struct Job Job;

typedef enum {
    JOB_READS,    /* The job sees only committed state, and finishes at once. */
    JOB_CHANGES,  /* The job runs between two ticks, even during a long step. Many such jobs share one commit. */
    JOB_PAUSES,   /* The job is a change that first stops the advancing job. */
    JOB_RESUMES,  /* The job is a change that waits for the advancing job to end. */
    JOB_ADVANCES, /* The job runs ticks, a slice at a time. A world has one such advancing job at most. */
    JOB_REPLACES, /* The job stops the advancing job, and has a commit to itself. */
    JOB_CREATES,  /* The job gives a new world its state, in slices. Nothing is stored until it is done. */
} JobKind;

typedef enum {
    JOB_DONE,
    /* A job that advances or creates has used up its slice. A job that reads wants to run again when the world has
     * moved on, and at `retry_nanoseconds` at the latest. */
    JOB_AGAIN,
} JobProgress;

typedef struct {
    JobKind kind;
    bool may_run_inline;      /* On a small, idle world, the job may run on the thread that posts it. */
    bool needs_no_state;      /* The job also runs on a world that failed to load. */
    bool spares_advancing;    /* A job of the kind JOB_REPLACES leaves the advancing job running. */
    ReceiptKind receipt_kind; /* The kind of receipt that stores the job's reply. */
    /* Called on the world's turn. It leaves its outcome in the job's reply. */
    JobProgress (*run)(Job *job, LiveWorld *world);
} JobType;

/* This job does nothing, once the world is loaded. */
extern const JobType await_load_job;

struct Job {
    const JobType *type;
    /* Called once, whether or not the job ran. The world does not touch the job afterwards. */
    void (*finish)(Job *job);
    Reply reply;
    int64_t retry_nanoseconds; /* When a read that returned JOB_AGAIN runs again at the latest. */
    bool is_misplaced;         /* The job failed without having run, and another replica may have its world. */

    char request_id[REQUEST_ID_SIZE]; /* The client's `requestId`, or empty for none. */
    uint64_t fingerprint;             /* A hash of the rest of the request. */
    Blob *progress; /* What an earlier attempt at this request left with live_world_save_progress, or NULL. */

    Moment waits_at; /* Where the world was when a read last returned JOB_AGAIN. */
    Job *next;
};

/* Answers a job that wants to create a world whose id belongs to the world of this key. A retry of the request that
 * created that world gets the same reply as before, and any other request gets a 409. */
void answer_for_taken_id(Store *store, int64_t key, const char *id, Job *job);
/* Replies with the 409 for an id that is in use, and returns false. */
bool reply_id_taken(Reply *reply, const char *id);

typedef struct {
    Job *first, *last;
} JobList;

static inline void job_list_append(JobList *list, JobList more) {
    if (!more.first) return;
    *(list->last ? &list->last->next : &list->first) = more.first;
    list->last = more.last;
}

static inline void job_list_push(JobList *list, Job *job) {
    job->next = NULL;
    job_list_append(list, (JobList){job, job});
}

static inline Job *job_list_pop(JobList *list) {
    Job *job = list->first;
    if (job) list->first = job->next;
    if (!list->first) list->last = NULL;
    return job;
}

static inline JobList job_list_take(JobList *list) {
    JobList taken = *list;
    *list = (JobList){0};
    return taken;
}
