/* Something that is asked of a world. It runs on the world's turn, and finishes once what it did is stored. */
#pragma once

#include "service/protocol/reply.h"
#include "service/store/store.h"

typedef struct LiveWorld LiveWorld;
typedef struct Job Job;

typedef enum {
    JOB_READS,    /* Sees only what is stored, and finishes at once. */
    JOB_CHANGES,  /* Between two ticks, also of a long step. Many share one commit. */
    JOB_PAUSES,   /* A change that first stops the job that is advancing. */
    JOB_RESUMES,  /* A change that waits for the job that is advancing. */
    JOB_ADVANCES, /* Runs ticks, a slice at a time. One such job runs at a time. */
    JOB_REPLACES, /* Stops the job that is advancing, and has a commit to itself. */
    JOB_FOUNDS,   /* Gives a new world its state, in slices. Nothing is stored until it is done. */
} JobKind;

typedef enum {
    JOB_DONE,
    /* A job that advances or founds has used its slice. One that reads wants to be run again when the world has moved
     * on, and at `retry_nanoseconds` at the latest. */
    JOB_AGAIN,
} JobProgress;

typedef struct {
    JobKind kind;
    bool is_light;       /* On a small world that is idle, it may run on the thread that posts it. */
    bool needs_no_state; /* Runs on a world that failed to load, too. */
    ReceiptKind receipt_kind;
    JobProgress (*run)(Job *job, LiveWorld *world);
} JobType;

struct Job {
    const JobType *type;
    /* Called once, whether or not the job ran. Then the world has let go of the job. */
    void (*finish)(Job *job);
    Reply reply;
    int64_t retry_nanoseconds;
    bool is_misplaced; /* It failed without having run, and another replica may have its world. */

    char request_id[REQUEST_ID_SIZE]; /* Empty for none. */
    uint64_t fingerprint;             /* Of the rest of the request. */
    Blob *progress;                   /* What an earlier try of this request left with live_world_note_progress. */

    Moment waits_at; /* Where the world was when a read last returned JOB_AGAIN. */
    Job *next;
};

/* Answers a job that would found a world whose id the one of this key has: as before if it is a retry of the request
 * that founded that one, and else with a 409. */
void answer_for_taken_id(Store *store, int64_t key, const char *id, Job *job);
/* The 409. Returns false. */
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
