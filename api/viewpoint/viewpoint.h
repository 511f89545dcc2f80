/* A viewpoint is the one place that decides what a caller may know of a world. Every reply, event and frame that a seat
 * can get is read through a viewpoint, and so is every order that it gives.
 *
 * Under fog, nothing that a seat is shown may depend on what it cannot see. So a viewpoint also hides whatever the
 * world numbers across all teams: slots, the ids of projectiles and FX hosts, and the order of events. */
#pragma once

#include <jansson.h>

#include "muster/bodies.h"

/* A viewpoint is valid until its world changes. One that has only `world` set shows everything, and need not be
 * closed. */
typedef struct {
    const MusterWorld *world;
    bool is_seat;
    const char *seat;
    uint32_t teams, side; /* Bit i is set when the seat plays team i, or is allied with it too. */
    MusterSight *sight;   /* The sight is NULL when there is no fog. */
    /* Under fog, this holds a REFRESH event for each active host in sight, sorted by the ids that the seat knows. */
    MusterFxEvent *hosts;
    int32_t host_count;
} ApiViewpoint;

/* `seat` is NULL or empty for a caller that sees everything. A seat that the world does not have gets no teams. When
 * memory runs out, this returns false and leaves nothing to close. */
bool api_viewpoint_open(ApiViewpoint *viewpoint, const MusterWorld *world, const char *seat);
void api_viewpoint_close(ApiViewpoint *viewpoint);

/* These are the first two stages of api_viewpoint_open, for callers that may not need a sight, which costs about a
 * third of a tick. A viewpoint that is made with them may decide on orders, but must not be used to show anything. */
ApiViewpoint api_viewpoint_without_fog(const MusterWorld *world, const char *seat);
bool api_viewpoint_add_sight(ApiViewpoint *viewpoint);

static inline bool api_viewpoint_owns(const ApiViewpoint *viewpoint, int32_t team) {
    return !viewpoint->is_seat || (team < MUSTER_TEAM_COUNT && viewpoint->teams >> team & 1);
}

static inline bool api_viewpoint_sides_with(const ApiViewpoint *viewpoint, int32_t team) {
    return !viewpoint->is_seat || (team >= 0 && team < MUSTER_TEAM_COUNT && viewpoint->side >> team & 1);
}

static inline bool api_viewpoint_sees(const ApiViewpoint *viewpoint, int32_t unique_id) {
    return muster_sight_has_agent(viewpoint->sight, unique_id);
}

/* Returns the id if that agent is visible, and otherwise MUSTER_NOBODY. */
static inline int32_t api_viewpoint_visible_id(const ApiViewpoint *viewpoint, int32_t unique_id) {
    return api_viewpoint_sees(viewpoint, unique_id) ? unique_id : MUSTER_NOBODY;
}

/* The functions of viewpoint.c show the world's state. Each returns NULL when memory runs out. */

/* Takes ownership of the JSON of a World, and returns the part of it that the caller may know. */
json_t *api_viewpoint_trim_world(const ApiViewpoint *viewpoint, json_t *world);
json_t *api_viewpoint_view_pools(const ApiViewpoint *viewpoint);
/* Takes ownership of an encoded scenario, and returns the part of it that a seat may know. */
json_t *api_viewpoint_trim_scenario(json_t *scenario);
/* A seat gets its own side's rows, and under fog is not told who was on the other end of a hit. */
json_t *api_viewpoint_view_report(const ApiViewpoint *viewpoint);
/* Works like muster_world_query, among the visible. Without a source, relations are seen from the seat's lowest team.
 */
int32_t *api_viewpoint_query(const ApiViewpoint *viewpoint, const MusterQuery *query, int32_t *count,
                             MusterError *error);
/* Returns the JSON of an agent, which must be visible. Takes ownership of `receiver`. */
json_t *api_viewpoint_view_agent(const ApiViewpoint *viewpoint, MusterAgent agent, json_t *receiver);
/* Returns the visible projectiles in order of id, in an array to free(). Under fog, their ids only number this list. */
MusterProjectile *api_viewpoint_projectiles(const ApiViewpoint *viewpoint, int32_t *count);

/* The functions of hosts.c show FX hosts. The first three work like their namesakes in muster/world.h. */

int32_t api_viewpoint_fx_hosts(const ApiViewpoint *viewpoint, int64_t after_id, MusterFxHost *hosts, int32_t capacity);
bool api_viewpoint_fx_host(const ApiViewpoint *viewpoint, int64_t id, MusterFxHost *host);
bool api_viewpoint_fx_refresh(const ApiViewpoint *viewpoint, int64_t id, MusterFxEvent *event);
/* Fills `hosts` in a viewpoint that has a sight. Returns false when memory runs out. */
bool api_viewpoint_gather_hosts(ApiViewpoint *viewpoint);
/* Keeps those of a tick's `fx` events that are visible, gives their hosts the seat's ids, and returns how many are
 * left. The viewpoint must have a sight. */
int32_t api_viewpoint_filter_fx(const ApiViewpoint *viewpoint, MusterFxEvent *events, int32_t count);

/* events.c filters and redacts the events of a tick. */

/* Returns a seat's events of the tick that the world has just run, or NULL when memory runs out. The caller frees them
 * with muster_events_free. */
MusterEvents *api_seat_events(const MusterWorld *world, const char *seat, const MusterEvents *events);

/* The functions of orders.c check a seat's orders, and keep their results from revealing hidden agents. */

/* Fails with MUSTER_FAILED_PRECONDITION when an order names a team, or an agent in sight, that is not the seat's. */
bool api_seat_may_order(const MusterWorld *world, const char *seat, const MusterCommand *orders, MusterError *error);

/* Fills in the team of a use that names none. Fails in the same way when the seat may not use that power for it. */
bool api_seat_may_use_power(const MusterWorld *world, const char *seat, MusterPowerUse *use, MusterError *error);

/* A screening remembers the ids that were replaced in a seat's orders. A zeroed one stands for no replacements. */
typedef struct {
    int32_t *hidden_ids;
    MusterResult *results;
    MusterRejection *rejections;
} ApiScreening;

/* Rewrites a seat's orders so that a target that it cannot see, or a selected agent that is not its own, becomes an id
 * that no agent has. The world then answers as it does for an agent that does not exist. A selector is narrowed to the
 * seat's teams. Returns false when memory runs out. */
bool api_seat_screen_orders(const MusterWorld *world, const char *seat, MusterCommand *orders, ApiScreening *screening);
/* Returns the results of screened orders with the seat's original ids put back. They last as long as the screening. */
MusterResults api_screening_restore(ApiScreening *screening, MusterResults results);
void api_screening_free(ApiScreening *screening);
