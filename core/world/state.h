/* The struct that holds a whole world, and the helpers that every phase uses to reach its agents and chunks. */
#pragma once

#include "config/schedule.h"
#include "config/spawn.h"
#include "corner_graph/roadmap.h"
#include "fx/hosts.h"
#include "kernels/kernels.h"
#include "muster/report.h"
#include "navmesh/mesh.h"
#include "rules/rules.h"
#include "support/deadline.h"
#include "world/buckets.h"
#include "world/chunk.h"
#include "world/relations.h"
#include "world/terrain_state.h"
#include "world/traits.h"

/* The scalars are the state of which a world has one of each. */
typedef struct {
    int32_t tick; /* The tick that is running or, between ticks, the last one that ran. */
    int32_t next_agent_id, next_projectile_id;
    MusterOutcome outcome;
    int64_t skipped_agents, skipped_projectiles; /* These count what was not made because the world was at its limit. */
    int32_t unsorted_rows;                       /* This many rows were added since the rows were last sorted. */
    int32_t first_free_order; /* This item of `queued_orders`, counted from 1, heads the list of free ones. */

    int32_t terrain_revision, added_shape_count, last_building_number;
    Box edited;               /* While `has_new_terrain` is set, all edits since the last tick are within this box. */
    uint16_t rerouting_teams; /* Bit i is set when the terrain that team i knows has changed since the last tick. */
    bool has_new_terrain;
    bool has_had_walls; /* The world has had an edit or a building, so it keeps routes even while it has no terrain. */
} Scalars;

/* A sum of MUSTER_POINTs that may be too large for 64 bits is kept as whole units and a remainder. */
typedef struct {
    int64_t whole;
    int32_t millionths; /* The remainder is from 0 up to but not including MUSTER_POINT. */
} PointSum;

typedef struct {
    bool has_played; /* The team has had at least one agent. */
    int32_t alive;
    int64_t dead, kills;
    PointSum health, damage, score;
    int64_t friendly_kills, fall_kills;
    PointSum friendly_damage, shield_damage, healing;
} Team;

/* An agent's gauges are its shield, its energy and the state of its abilities. */
typedef struct {
    int64_t shield, energy;                    /* Both are in MUSTER_POINTs. */
    int32_t hurt_tick;                         /* The agent last took damage in this tick. */
    int32_t ready_ticks[MUSTER_MAX_ABILITIES]; /* Each ability is past its cooldown from this tick on. */
    /* These describe its latest cast: the ability's key, the tick in which it lands, and its target and point of aim.
     */
    int32_t cast_ability, cast_tick, cast_subject;
    Vec cast_to;
} Gauges;

/* This is one status on one agent, or an empty place for one if it has no stacks. */
typedef struct {
    AgentHandle source;
    int32_t end_tick,
        effects_tick; /* It ends in the first tick, which may be NEVER_TICK. Its effects next land in the second. */
    Vec away;         /* One who flees runs this way. */
    uint16_t stacks, archetype; /* The second is the source's, counted from 1, or 0. */
    uint8_t index, team;        /* The status's index in the scenario, and the source's team or MUSTER_NO_TEAM. */
} HeldStatus;

/* Each mask picks from an agent's `status_sets` the statuses that do one thing. It has the sign bit too, unless
 * the scenario has no such status. */
typedef struct {
    int32_t factors[MUSTER_MODIFIER_COUNT], armor, disabling;
} StatusMasks;

typedef struct {
    int32_t id, row;
    Vec from, facing; /* The agent starts out from here, facing this way. */
    Vec place;        /* Its place in the formation, relative to the centre. */
    float key;        /* The members are being sorted by this. */
} GroupMember;

/* This is one team's part of one of the scenario's counters, in MUSTER_POINTs. */
typedef struct {
    int64_t value, announced; /* The second is what its last event said. */
} CounterState;

/* The report's tables are described in muster/report.h. They change no result, and so are in no hash. */
enum { MOST_EVENT_TYPES = 32 };
typedef struct {
    MusterReportClock clock;
    int64_t event_counts[MOST_EVENT_TYPES];
    ARRAY(MusterCohort) cohorts;
    ARRAY(MusterEngagement) engagements;
    ARRAY(MusterSample) samples;
    ARRAY(MusterDeathCell) death_cells;
} Report;

enum { RECENT_FX_TEMPLATES = 64 };

struct MusterWorld {
    /* This first group is the world's state, which snapshots hold. */
    MusterScenario scenario;
    Schedule schedule;
    Scalars scalars;
    Team teams[MUSTER_TEAM_COUNT];
    Agents agents;
    Ids free_slots;
    ARRAY(QueuedOrder) queued_orders;
    Projectiles projectiles; /* The projectiles are sorted by rising id. */
    Ids pierced;             /* The ids that each projectile has hit so far, in the projectiles' order. */
    Debuffs debuffs;
    /* These two are in the order of slots, and are empty in a world that has no use for them. See world/gauges.h. */
    ARRAY(Gauges) gauges;
    ARRAY(HeldStatus) statuses;
    /* These two have MUSTER_TEAM_COUNT rows for each of the scenario's counters and powers. */
    ARRAY(CounterState) counters;
    Ids power_ready_ticks;
    Ids trigger_ready_ticks; /* Each trigger may fire from this tick on. */
    Ids held_ticks; /* Each condition that has a `for` has held for this many ticks, in the order of judging. */
    Report report;
    ARRAY(MusterSeatRecord) seat_records; /* These end at the last seat that has been late. */
    FxHostPool host_pools[FX_POOL_COUNT];
    TerrainEdits edits;
    ARRAY(Building) buildings; /* These are sorted by number. */

    /* This group is derived from the state, or is a cache. */
    const Rules *rules; /* This is the table's row for `scenario.rules`. */
    Relations relations;
    StatusMasks status_masks;
    uint32_t named_teams;   /* Bit i is set if the scenario has counters or powers, and a part for team i. */
    uint32_t manual_teams;  /* Bit i is set if the agents of team i do nothing unasked. */
    bool needs_gauges;      /* Some archetype has a shield, energy or abilities. */
    bool has_effect_timers; /* The world has statuses, or some archetype regenerates or has death effects. */
    /* Events come in the grid's order. So the grid is never updated in place, and its order is the same as after
     * loading a snapshot. */
    bool is_grid_order_observable;
    Vec size;
    float tick_seconds;
    CompiledArchetype *archetypes; /* There is one for each of the scenario's archetypes, in the same order. */
    Traits traits;
    const char **archetype_names;
    float smallest_radius;  /* Of the archetypes' colliders. */
    float reinforce_radius; /* The largest `reinforce.radius` of any archetype, or negative if none reinforces. */
    Terrain terrain;
    uint64_t terrain_hash; /* The part of the scenario's hash that comes from its map and shapes. */
    Roadmaps roadmaps;
    MeshCache mesh_cache;
    Grid grid;
    Ids row_of_slot;                  /* A free slot has NO_ROW. */
    ARRAY(AgentHandle) handles_by_id; /* Every agent's handle is here, by rising id, among some stale ones. */
    /* This cache, indexed by hash, lets FX requests with equal configs share a template. */
    FxTemplate *recent_fx_templates[RECENT_FX_TEMPLATES];

    /* This group is scratch space and output, which lasts for one tick or command. */
    ARRAY(Chunk) chunks;
    PendingHits command_hits; /* The hits of commands, which belong to no chunk. */
    Buckets buckets;          /* The projectiles, and later the debuffs, by chunk. */
    Debuffs spare_debuffs;
    atomic_bool is_slow_ending; /* Some slow runs out in this tick. */
    ARRAY(MusterGroup) groups;  /* The groups that this tick's waves and triggers have spawned. */
    Outbox fx_outbox;           /* The events that belong to no chunk: those of FX hosts, and the world's own. */
    EventPagePool pages;
    MusterEvents events;
    DeferredRefs deferred;
    ARRAY(DeferredKey) deferred_keys;
    Ids spare_ids;
    Candidates candidates;          /* Those whom a command's selector picks. */
    ARRAY(GroupMember) group;       /* The agents of an order that arranges them. */
    ARRAY(FlightPlan) flight_plans; /* There is one for each projectile. */
    FlightReports flight_reports;   /* What the FX phase needs to know of this tick's projectiles. */
    ARRAY(FxTemplate *) spare_fx_templates;
    ARRAY(int64_t) vision_tree_memory;
    ARRAY(MusterResult) results;
    ARRAY(MusterRejection) rejections;

    /* This group says how the world is run, and changes no result. */
    Memory memory;
    Deadline deadline;
    MusterParallelFor parallel_for;
    const Kernels *kernels;
    bool is_silent;  /* Nobody reads its events or the series of its report, so it keeps neither. */
    bool is_spoiled; /* Memory or time ran out in the middle of a change, so the state cannot be trusted. */
};

static inline int32_t world_ticks(const MusterWorld *world, double seconds) {
    return ticks_of_seconds(seconds, world->scenario.tick_rate);
}

static inline const CompiledArchetype *archetype_of(const MusterWorld *world, int32_t row) {
    return &world->archetypes[tag_archetype(world->agents.tag[row])];
}

static inline int32_t team_of(const MusterWorld *world, int32_t row) {
    return tag_team(world->agents.tag[row]);
}

/* Returns the row of the agent that a handle names, or NO_ROW if the handle is stale. */
static inline int32_t row_of(const MusterWorld *world, AgentHandle handle) {
    if (handle.slot < 0 || handle.slot >= world->row_of_slot.count) return NO_ROW;
    int32_t row = world->row_of_slot.items[handle.slot];
    return row != NO_ROW && world->agents.id[row] == handle.id ? row : NO_ROW;
}

/* Returns whether time or memory has run out, so that the loop in progress should stop. */
static inline bool should_abort(MusterWorld *world) {
    return deadline_should_abort(&world->deadline, &world->memory);
}

/* Checks only at every 32nd step, for loops whose steps are mostly cheaper than reading the clock. */
static inline bool should_abort_at(MusterWorld *world, int32_t step) {
    return step % 32 == 0 && should_abort(world);
}

static inline int32_t chunk_count(const MusterWorld *world) {
    return (world->agents.count + CHUNK_ROWS - 1) / CHUNK_ROWS;
}
static inline IndexRange chunk_rows(const MusterWorld *world, int32_t chunk) {
    return (IndexRange){chunk * CHUNK_ROWS, min_int((chunk + 1) * CHUNK_ROWS, world->agents.count)};
}
static inline Chunk *chunk_of(const MusterWorld *world, int32_t row) {
    return &world->chunks.items[(uint32_t)row / CHUNK_ROWS];
}

/* Lists the rows of a chunk that belong to some teams, and returns their count. Some may be empty. */
static inline int32_t list_team_rows(const MusterWorld *world, int32_t chunk, uint32_t teams,
                                     int32_t rows[CHUNK_ROWS]) {
    int32_t count = 0;
    IndexRange range = chunk_rows(world, chunk);
    for (int32_t row = range.begin; row < range.end; row++) {
        rows[count] = row;
        count += (int32_t)(teams >> team_of(world, row) & 1); /* A branch would be mispredicted where armies mingle. */
    }
    return count;
}

static inline void run_in_parallel(const MusterWorld *world, int32_t count, MusterTask *task, void *argument) {
    if (count > 1 && world->parallel_for.run) {
        world->parallel_for.run(world->parallel_for.context, count, task, argument);
    } else {
        for (int32_t index = 0; index < count; index++) task(argument, index);
    }
}

/* Runs `task` for all chunks in parallel. It is given the world and the index of a chunk. */
static inline void for_each_chunk(MusterWorld *world, MusterTask *task) {
    run_in_parallel(world, chunk_count(world), task, world);
}

/* Raises an event that belongs to no agent, and returns its record for the caller to complete. No worker may be
 * running. */
void *raise_world_event(MusterWorld *world, MusterEventType type);

static inline bool has_deferred(const MusterWorld *world, DeferredType type) {
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        if (world->chunks.items[chunk].deferred[type].count > 0) return true;
    }
    return false;
}

/* This is the slow path of `gather_deferred`. */
const DeferredRefs *gather_some_deferred(MusterWorld *world, DeferredType type);

/* Gathers the deferred work of one type from all chunks, by rising agent id. The list lasts until the next call, or
 * until more work of that type is deferred. */
static inline const DeferredRefs *gather_deferred(MusterWorld *world, DeferredType type) {
    static const DeferredRefs nothing;
    return has_deferred(world, type) ? gather_some_deferred(world, type) : &nothing;
}

bool check_scenario_for_world(const MusterScenario *scenario, MusterError *error);
/* Creates a world at tick 0 with no rows in its tables. It copies the scenario, which must have passed that check. Its
 * archetypes are sorted by name, unless it `keeps_order` for the agents that it is about to get. */
MusterWorld *world_create_empty(const MusterScenario *scenario, const MusterRuntime *runtime, bool keeps_order,
                                MusterError *error);
/* Returns the hash of the scenario, without reading its terrain again. */
uint64_t world_scenario_hash(const MusterWorld *world);
/* Fills in `error` and returns false if the world is spoiled. */
bool world_check_unspoiled(const MusterWorld *world, MusterError *error);
/* Starts a command or a step: releases the last tick's events and restarts the deadline. It fails if the world is
 * spoiled. */
bool world_begin_change(MusterWorld *world, MusterError *error);
