/* The seats whose events a world's subscribers want. What a seat sees of a tick follows from the state just after it,
 * so it is worked out on the world's turn, once for all who read as that seat. */
#pragma once

#include "muster/world.h"
#include "service/collections/array.h"

#include <pthread.h>

typedef struct {
    char seat[MUSTER_SEAT_NAME_SIZE];
    int32_t reader_count;
} SeatView;

/* Set `lock`, and leave the rest zero. */
typedef struct {
    pthread_mutex_t lock;
    ARRAY(SeatView) open;
} SeatViews;

/* False without memory. */
bool seat_views_join(SeatViews *views, const char *seat);
void seat_views_leave(SeatViews *views, const char *seat);

/* A list. NULL is an empty one. */
typedef struct SeatEvents SeatEvents;

/* Adds their size to `*size`. It leaves out those for which there is no memory: history has them all. */
SeatEvents *seat_views_sift(SeatViews *views, const MusterWorld *state, const MusterEvents *events, size_t *size);
/* NULL when that seat is not among them. */
const MusterEvents *seat_events_find(const SeatEvents *list, const char *seat);
void seat_events_free(SeatEvents *list);
