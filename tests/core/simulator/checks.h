/* The invariants that the simulator checks after every tick. */
#pragma once

#include "tests/core/support/battle.h"

#define REQUIRE(condition, id) ((condition) ? (void)0 : broken(#condition, id, __FILE__, __LINE__))
void broken(const char *condition, int64_t id, const char *file, int line);

typedef struct {
    MusterAgent *items; /* The agents are sorted by rising id. */
    int32_t count;
} Census;

/* Returns the agent with that id, or NULL if there is none. */
const MusterAgent *census_find(Census census, int32_t id);

typedef struct {
    const MusterWorld *world;
    const MusterEvents *events;
    Census before, after; /* `before` is taken after the commands. */
    int32_t terrain_revision_before;
} Tick;

static inline const MusterArchetype *archetype_of(const Tick *tick, const MusterAgent *agent) {
    return &muster_world_scenario(tick->world)->archetypes.items[agent->archetype];
}

static inline bool may_be_in_a_pit(const Tick *tick, const MusterAgent *agent) {
    bool has_hills = muster_world_scenario(tick->world)->map.heights.count > 0;
    return agent->position[2] < 0 || (has_hills && agent->anim_state == MUSTER_ANIM_FALLING);
}

typedef void EventCheck(void *context, MusterEventType type, const MusterEvent *event);
void check_each_event(const MusterEvents *events, EventCheck *check, void *context);

enum { MOST_IDS = 1 << 16 };

/* ledger.c: health, shields, statuses, statistics and team totals equal the sums of their events. */
typedef struct Ledger Ledger;
Ledger *ledger_create(void);
void ledger_check(Ledger *ledger, const Tick *tick);

/* machines.c: each agent's events follow its state machines. */
typedef struct Machines Machines;
Machines *machines_create(void);
void machines_check(Machines *machines, const Tick *tick);
/* Returns how often that state has been seen. */
int64_t machines_seen(const Machines *machines, MusterEventType type, int32_t state);
void machines_forget_agents(Machines *machines);

/* report.c: the report's totals and the counters equal the sums of the events. */
typedef struct ReportSums ReportSums;
ReportSums *report_sums_create(void);
void report_check(ReportSums *sums, const Tick *tick);

/* geometry.c: nobody is off the field or in an obstacle. */
void geometry_check(const Tick *tick);

/* renderer.c: a renderer that sees only `fx` events knows all active hosts, at whichever tick it joins. */
typedef struct Renderer Renderer;
Renderer *renderer_join(const MusterWorld *world);
void renderer_check(Renderer *renderer, const Tick *tick);
void renderer_free(Renderer *renderer);
