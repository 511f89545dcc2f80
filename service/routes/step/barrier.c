/* Keeps the barriers of all worlds in one search tree, and counts their references. */
#include "service/routes/step/barrier.h"

#include <search.h>
#include <stdlib.h>

static int compare(const void *left_barrier, const void *right_barrier) {
    const Barrier *left = left_barrier, *right = right_barrier;
    if (left->key != right->key) return left->key < right->key ? -1 : 1;
    return ((uintptr_t)left->world > (uintptr_t)right->world) - ((uintptr_t)left->world < (uintptr_t)right->world);
}

/* The caller holds the lock. */
static Barrier *find_or_add(Barriers *barriers, const LiveWorld *world) {
    Barrier wanted = {world, .key = live_world_key(world)};
    Barrier *const *found = (Barrier *const *)tfind(&wanted, &barriers->tree, compare);
    if (found) return *found;
    Barrier *barrier = malloc(sizeof *barrier);
    if (barrier) *barrier = wanted;
    if (barrier && tsearch(barrier, &barriers->tree, compare)) return barrier;
    free(barrier);
    return NULL;
}

static void drop(Barriers *barriers, Barrier *barrier) {
    tdelete(barrier, &barriers->tree, compare);
    free(barrier);
}

Barrier *barriers_hold(Barriers *barriers, const LiveWorld *world) {
    pthread_mutex_lock(&barriers->lock);
    Barrier *barrier = find_or_add(barriers, world);
    if (barrier) barrier->ref_count++;
    pthread_mutex_unlock(&barriers->lock);
    return barrier;
}

void barriers_release(Barriers *barriers, Barrier *barrier) {
    pthread_mutex_lock(&barriers->lock);
    if (--barrier->ref_count == 0 && barrier->late_seats == 0) drop(barriers, barrier);
    pthread_mutex_unlock(&barriers->lock);
}

void barriers_forget(Barriers *barriers, const LiveWorld *world) {
    Barrier *barrier = barriers_hold(barriers, world);
    if (!barrier) return;
    barrier->late_seats = 0;
    barriers_release(barriers, barrier);
}

void barriers_free(Barriers *barriers) {
    while (barriers->tree) drop(barriers, *(Barrier **)barriers->tree);
}
