/* A barrier is where a world's seats wait for each other, so that they step together. It is never stored, and only its
 * world's turn may touch it. */
#pragma once

#include "service/runner/live_world.h"

typedef struct Vote Vote;

typedef struct {
    const LiveWorld *world; /* With `key`, this identifies the barrier. It is never dereferenced. */
    int64_t key;
    int32_t ref_count;

    Moment at; /* The moment that the votes are for. Seats are known by their index in this epoch's scenario. */
    uint32_t late_seats;           /* A bit for each seat that missed the last round, and has not voted since. */
    Vote *votes[MUSTER_MAX_SEATS]; /* Each seat's vote for the next round, or NULL. */
    int64_t deadline_nanoseconds;  /* From this time on, the missing seats draw on their time banks. */
    int64_t overtime_nanoseconds[MUSTER_MAX_SEATS]; /* How long after that each seat's vote came. */
    bool has_round;                                 /* A round is under way. */
} Barrier;

/* The barriers of all worlds. Initialise `lock`, and leave the rest zero. */
typedef struct {
    pthread_mutex_t lock;
    void *tree;
} Barriers;

/* Returns a reference to the world's barrier, which it creates if need be, or NULL when memory runs out. */
Barrier *barriers_hold(Barriers *barriers, const LiveWorld *world);
/* Drops a reference. A barrier lasts while it is held, or has late seats to remember. */
void barriers_release(Barriers *barriers, Barrier *barrier);
/* Forgets the late seats of a world that is being deleted, so that its barrier can be freed. */
void barriers_forget(Barriers *barriers, const LiveWorld *world);
void barriers_free(Barriers *barriers);
