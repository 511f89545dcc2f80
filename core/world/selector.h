/* Finding those whom a selector picks. It is read as it was given, so there is nothing to compile when archetypes
 * change. */
#pragma once

#include "muster/bodies.h"
#include "world/state.h"

/* A selector is seen from its source. */
typedef struct {
    int32_t id, team; /* Either may be MUSTER_NOBODY. Without a team, the selector may have no relation but ANY. */
    Vec aim;          /* The point of aim. Without one this is NaN, and the selector may have no `radius`. */
} Source;

typedef struct {
    const MusterSelector *selector;
    Source source;
    const MusterSight *sight; /* Only those in this sight are picked, unless it is NULL. */
    /* Between ticks, those who have yet to appear are picked too, and the result is always sorted. */
    bool is_between_ticks;
} Selection;

/* Returns whether the agent passes all keys but `limit`. It does not ask whether the agent is present. */
bool selector_keeps(const MusterWorld *world, const MusterSelector *selector, Source source, int32_t row);
/* Returns whether it keeps agents of that archetype, as far as its `archetypes` and tags go. */
bool selector_keeps_archetype(const MusterSelector *selector, const MusterArchetype *archetype);
/* Returns whether that and its relation are all that decide whom it keeps. */
bool selector_goes_by_type(const MusterSelector *selector);
/* Returns the zone of that name, or NULL. */
const MusterShape *find_zone(const MusterWorld *world, const char *name);
/* Every point is in the zone NULL. */
bool is_in_zone(const MusterWorld *world, const char *name, Vec point);
/* Returns whether the selector limits where agents are, as opposed to what they are. */
bool selector_has_place(const MusterSelector *selector);
static inline bool selector_starts_at_source(const MusterSelector *selector) {
    return !isnan(selector->cone[0]) || !isnan(selector->line[0]);
}
/* Returns a shallow copy in which a cone has become a sector, and a line a beam. Until then they keep everyone. */
MusterSelector selector_aimed(const MusterSelector *selector, Vec from, Vec heading);
/* Returns whether an ability with this selector lands on its target alone, so that the selector says who may be one. */
static inline bool selector_picks_target(const MusterSelector *selector) {
    return !selector_has_place(selector) && selector->relation != MUSTER_SELF;
}
/* Returns the middle of the selector's shape, the start of its beam, or else the point of aim. */
Vec selector_centre(const MusterWorld *world, const MusterSelector *selector, Vec aim);
/* Returns a distance from that centre beyond which the selector keeps nobody, or FAR. */
float selector_extent(const MusterWorld *world, const MusterSelector *selector);
/* Returns the score by which the selector's `sortMode` ranks an agent. */
double selector_score(const MusterWorld *world, const MusterSelector *selector, Source source, Vec centre, int32_t row);

/* Fills `picked`, by the selector's order if it has one. A small shape costs by what is in it. If memory runs out, the
 * list is short and `memory` says so. */
void select_agents(const MusterWorld *world, const Selection *selection, Memory *memory, Candidates *picked);
/* Does the same, but leaves them unsorted where that changes nothing but their order. */
void gather_agents(const MusterWorld *world, const Selection *selection, Memory *memory, Candidates *picked);

/* Returns the selection of one who is no agent, and asks between ticks. */
static inline Selection selection_from_outside(const MusterSelector *selector) {
    return (Selection){selector, {MUSTER_NOBODY, MUSTER_NOBODY, {NAN, NAN}}, .is_between_ticks = true};
}

/* Checks the names in a caller's selector, and that its source is all that it needs. It is the value of `key`. */
bool check_selection(const MusterWorld *world, const Selection *selection, const char *key, MusterError *error);
/* Does that for the selector of one who is no agent. It may be NULL. */
bool check_outside_selector(const MusterWorld *world, const MusterSelector *selector, const char *key,
                            MusterError *error);
/* Makes the selection of a query that comes between ticks, and checks it. */
bool selection_of_query(const MusterWorld *world, const MusterQuery *query, MusterAsker asker, Selection *selection,
                        MusterError *error);

static inline Source source_of_row(const MusterWorld *world, int32_t row) {
    return (Source){world->agents.id[row], team_of(world, row), position_of(&world->agents, row)};
}

static inline bool is_in_beam(Vec start, Vec end, float width, Vec point) {
    Vec direction = vec_unit(vec_subtract(end, start), (Vec){1, 0}), offset = vec_subtract(point, start);
    float along = vec_dot(offset, direction);
    return along >= 0 && along <= distance(start, end) && fabsf(vec_cross(direction, offset)) <= width / 2;
}
