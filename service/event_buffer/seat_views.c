/* Counts the readers of each seat, and makes a filtered copy of each tick's events for the seats that have any. */
#include "service/event_buffer/seat_views.h"

#include "api/viewpoint/viewpoint.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct SeatEvents {
    SeatEvents *next;
    MusterEvents *events; /* What the seat sees, or NULL when memory ran out. */
    char seat[MUSTER_SEAT_NAME_SIZE];
};

static int32_t index_of(const SeatViews *views, const char *seat) {
    int32_t index = 0;
    while (index < views->open.count && strcmp(views->open.items[index].seat, seat) != 0) index++;
    return index;
}

bool seat_views_join(SeatViews *views, const char *seat) {
    SeatView fresh = {0};
    snprintf(fresh.seat, sizeof fresh.seat, "%s", seat);
    pthread_mutex_lock(&views->lock);
    int32_t index = index_of(views, seat);
    bool ok = index < views->open.count || ARRAY_PUSH(&views->open, fresh);
    if (ok) views->open.items[index].reader_count++;
    pthread_mutex_unlock(&views->lock);
    return ok;
}

void seat_views_leave(SeatViews *views, const char *seat) {
    pthread_mutex_lock(&views->lock);
    int32_t index = index_of(views, seat);
    if (--views->open.items[index].reader_count == 0) ARRAY_REMOVE(&views->open, index, 1);
    pthread_mutex_unlock(&views->lock);
}

/* Copies the seats' names, so that their events can be filtered without the lock. */
static SeatEvents *list_wanted(SeatViews *views) {
    SeatEvents *list = NULL;
    pthread_mutex_lock(&views->lock);
    for (int32_t i = 0; i < views->open.count; i++) {
        SeatEvents *item = malloc(sizeof *item);
        if (!item) break;
        *item = (SeatEvents){.next = list};
        memcpy(item->seat, views->open.items[i].seat, sizeof item->seat);
        list = item;
    }
    pthread_mutex_unlock(&views->lock);
    return list;
}

SeatEvents *seat_views_filter(SeatViews *views, const MusterWorld *state, const MusterEvents *events, size_t *size) {
    SeatEvents *list = list_wanted(views);
    for (SeatEvents *item = list; item; item = item->next) {
        item->events = api_seat_events(state, item->seat, events);
        *size += sizeof *item + (item->events ? muster_events_size(item->events) : 0);
    }
    return list;
}

const MusterEvents *seat_events_find(const SeatEvents *list, const char *seat) {
    while (list && strcmp(list->seat, seat) != 0) list = list->next;
    return list ? list->events : NULL;
}

void seat_events_free(SeatEvents *list) {
    for (SeatEvents *next; list; list = next) {
        next = list->next;
        muster_events_free(list->events);
        free(list);
    }
}
