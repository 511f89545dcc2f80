/* The load queue loads stored worlds in the background, a few at a time, so that the worlds which are loaded already
 * keep getting turns. A world that gets a job is loaded at once, wherever it is in the queue. */
#pragma once

#include "service/runner/job.h"
#include "service/runner/scheduler.h"

#include <pthread.h>

typedef struct {
    Scheduler *scheduler;
    int32_t usual_count;  /* How many worlds load side by side, unless some of them are slow. */
    pthread_mutex_t lock; /* Guards the members below. */
    JobList waiting;
    int32_t loading_count;
    int64_t began_nanoseconds;      /* When the queue last became busy. */
    int64_t last_start_nanoseconds; /* When the last world began to load. */
    Task timer;
    bool is_timer_posted;
} LoadQueue;

void load_queue_init(LoadQueue *queue, Scheduler *scheduler, int32_t usual_count);
/* Returns false when memory runs out. */
bool load_queue_add(LoadQueue *queue, LiveWorld *world);
/* Returns when the queue became busy, or NEVER when all its worlds have loaded. */
int64_t load_queue_busy_since(LoadQueue *queue);
