/* The one place that decides what a caller may know of a world. Every reply, event and frame that a seat can get is
 * read through a viewpoint, and so is every order that it gives.
 *
 * Under fog, nothing that a seat is shown may depend on what it cannot see. So it is also kept from all that the world
 * counts across teams: slots, the ids of projectiles and FX hosts, and the order of events. */
#pragma once

#include <jansson.h>

#include "muster/bodies.h"

/* It lasts until its world changes. With only `world` set it shows all, and need not be closed. */
typedef struct {
    const MusterWorld *world;
    bool is_seat;
    uint32_t teams;       /* Of a seat; bit i stands for team i. */
    MusterSight *sight;   /* NULL when there is no fog. */
    MusterFxEvent *hosts; /* Under fog: a REFRESH for each active host in sight, by the seat's ids. */
    int32_t host_count;
} ApiViewpoint;

/* `seat` is NULL or empty for one who sees all. A seat that the world does not have has no teams. False, with nothing
 * to close, without memory. */
bool api_viewpoint_open(ApiViewpoint *viewpoint, const MusterWorld *world, const char *seat);
void api_viewpoint_close(ApiViewpoint *viewpoint);

/* The first two parts of opening, since a sight costs about as much as a tick. Nothing may be shown through them. */
ApiViewpoint api_viewpoint_without_fog(const MusterWorld *world, const char *seat);
bool api_viewpoint_add_sight(ApiViewpoint *viewpoint);

static inline bool api_viewpoint_owns(const ApiViewpoint *viewpoint, int32_t team) {
    return !viewpoint->is_seat || (team < MUSTER_TEAM_COUNT && viewpoint->teams >> team & 1);
}

static inline bool api_viewpoint_sees(const ApiViewpoint *viewpoint, int32_t unique_id) {
    return muster_sight_has_agent(viewpoint->sight, unique_id);
}

/* The id of an agent that is seen, and otherwise MUSTER_NOBODY. */
static inline int32_t api_viewpoint_name(const ApiViewpoint *viewpoint, int32_t unique_id) {
    return api_viewpoint_sees(viewpoint, unique_id) ? unique_id : MUSTER_NOBODY;
}

/* viewpoint.c: the state. Each that returns a pointer gives NULL without memory. */

/* Takes over a World, and returns it with what may be known. */
json_t *api_viewpoint_trim_world(const ApiViewpoint *viewpoint, json_t *world);
json_t *api_viewpoint_view_pools(const ApiViewpoint *viewpoint);
/* The part of an encoded scenario that a seat gets. Takes it over. */
json_t *api_viewpoint_trim_scenario(json_t *scenario);
/* Of one that is seen. Takes over `receiver`. */
json_t *api_viewpoint_view_agent(const ApiViewpoint *viewpoint, MusterAgent agent, json_t *receiver);
/* All by rising id, in an array to free(). Under fog their ids only number this list. */
MusterProjectile *api_viewpoint_projectiles(const ApiViewpoint *viewpoint, int32_t *count);

/* viewpoint_hosts.c. The first three are those of muster/world.h. */

int32_t api_viewpoint_fx_hosts(const ApiViewpoint *viewpoint, int64_t after_id, MusterFxHost *hosts, int32_t capacity);
bool api_viewpoint_fx_host(const ApiViewpoint *viewpoint, int64_t id, MusterFxHost *host);
bool api_viewpoint_fx_refresh(const ApiViewpoint *viewpoint, int64_t id, MusterFxEvent *event);
/* The other two are for a viewpoint that has a sight. False without memory. */
bool api_viewpoint_gather_hosts(ApiViewpoint *viewpoint);
/* Keeps those of a tick's `fx` events that are seen, and gives their hosts the seat's ids. Returns how many. */
int32_t api_viewpoint_sift_fx(const ApiViewpoint *viewpoint, MusterFxEvent *events, int32_t count);

/* viewpoint_events.c */

/* A seat's events of the tick that the world has just run, for muster_events_free. NULL without memory. */
MusterEvents *api_seat_events(const MusterWorld *world, const char *seat, const MusterEvents *events);

/* viewpoint_orders.c */

/* Fails with MUSTER_FAILED_PRECONDITION when an order names a team, or an agent in sight, that is not the seat's. */
bool api_seat_may_order(const MusterWorld *world, const char *seat, const MusterCommand *orders, MusterError *error);

/* What was taken out of some orders. All zero is nothing. */
typedef struct {
    int32_t *hidden_ids;
    MusterResult *results;
    MusterRejection *rejections;
} ApiScreening;

/* Has a seat's orders name nobody in place of a target that is not seen, or a follower that is not its own, so that the
 * world answers as it does for one that does not exist. False without memory. */
bool api_seat_screen_orders(const MusterWorld *world, const char *seat, MusterCommand *orders, ApiScreening *screening);
/* The results of screened orders, with the ids that were asked for. They last as long as the screening. */
MusterResults api_screening_restore(ApiScreening *screening, MusterResults results);
void api_screening_free(ApiScreening *screening);
