/* Where a world's seats wait for each other. A barrier is in memory alone, and belongs to its world's turn. */
#pragma once

#include "service/runner/live_world.h"

typedef struct Vote Vote;

typedef struct {
    const LiveWorld *world; /* With `key`, only to find it by. */
    int64_t key;
    int32_t holders;

    Moment at;                     /* Of its votes. Seats are known by their index in this epoch's scenario. */
    uint32_t late_seats;           /* Not waited for. */
    Vote *votes[MUSTER_MAX_SEATS]; /* For the next round. */
    int64_t deadline_nanoseconds;
    bool has_round; /* Under way. */
} Barrier;

/* Set `lock`, and leave the rest zero. */
typedef struct {
    pthread_mutex_t lock;
    void *tree;
} Barriers;

/* NULL without memory. */
Barrier *barriers_hold(Barriers *barriers, const LiveWorld *world);
/* A barrier lasts while it is held, or has late seats to remember. */
void barriers_release(Barriers *barriers, Barrier *barrier);
/* For a world that is being deleted. */
void barriers_forget(Barriers *barriers, const LiveWorld *world);
void barriers_free(Barriers *barriers);
