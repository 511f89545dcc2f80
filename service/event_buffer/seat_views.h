/* Filters a tick's events for each seat that has a subscriber. What a seat sees of a tick depends on the state just
 * after it, so the filtering is done on the world's turn, once for all who read as that seat. */
#pragma once

#include "muster/world.h"
#include "service/collections/array.h"

#include <pthread.h>

typedef struct {
    char seat[MUSTER_SEAT_NAME_SIZE];
    int32_t reader_count;
} SeatView;

/* The seats that have readers in one world. Initialise `lock`, and leave the rest zero. */
typedef struct {
    pthread_mutex_t lock;
    ARRAY(SeatView) open;
} SeatViews;

/* Adds a reader of this seat. Returns false when memory runs out. */
bool seat_views_join(SeatViews *views, const char *seat);
void seat_views_leave(SeatViews *views, const char *seat);

/* A linked list of one tick's events as each seat sees them. NULL is the empty list. */
typedef struct SeatEvents SeatEvents;

/* Filters the events for each seat, and adds the bytes used to `*size`. It skips a seat for which there is no memory,
 * since history can make its events again. */
SeatEvents *seat_views_filter(SeatViews *views, const MusterWorld *state, const MusterEvents *events, size_t *size);
/* Returns that seat's events, or NULL when they are not in the list. */
const MusterEvents *seat_events_find(const SeatEvents *list, const char *seat);
void seat_events_free(SeatEvents *list);
