/* This folder holds all that differs between the versions of the rules. A world chooses one row of its table when it is
 * made, and the rest of the core asks that row what to do. No code outside this folder compares versions.
 *
 * To correct a wrong result, add a switch here that says what is done, such as `obstacles_stop_hits`, and set it in the
 * newest row alone. To replace an algorithm, add a pointer to its table of functions, and move the old one whole into a
 * folder of its own. The row of a released version never changes what its worlds do. */
#pragma once

#include "muster/rules.h"

typedef struct Pathfinder Pathfinder; /* navigation/navigation.h defines it. */
extern const Pathfinder corner_graph_pathfinder, mesh_pathfinder;

/* A crowd model says how agents get past each other. crowd/progress.h defines it. */
typedef struct CrowdModel CrowdModel;
extern const CrowdModel jostling_crowd, yielding_crowd;
typedef enum { CROWD_JOSTLES, CROWD_YIELDS, CROWD_KERNEL_COUNT } CrowdKernels;

typedef struct {
    /* The event types that exist, as bits. An archetype's `events` are cut to these, so that a type which is added
     * later shows in no snapshot or scenario of an older world. */
    uint32_t event_types;
    const Pathfinder *pathfinder;
    bool has_buildings;     /* Agents that cannot move are walls to pathfinding, and the terrain can be edited. */
    int32_t plans_per_tick; /* A larger team spreads its planning over several ticks. 0 means no limit. */
    const CrowdModel *crowd;
    CrowdKernels crowd_kernels; /* These go with the crowd model. */
    bool terrain_stops_blows;   /* An agent needs a clear line to its target, unless its shots arc. */
    bool finds_bodies_by_edge;  /* An agent sees one that is larger than itself as soon as it sees its edge. */
    bool ignores_repeated_orders;
    bool animates_each_swing;      /* A swing that follows another at once draws a clip of its own. */
    bool keeps_team_details;       /* The totals tell harm to a team's own side, and falls, from the rest. */
    bool snapshots_have_report;    /* Under any rules, checkpoints have it. */
    bool has_coarse_small_grids;   /* A small world has few strips in its grid, and so few passes of each kernel. */
    bool helpers_listen_for_calls; /* Those who reinforce answer by row on every worker, not call by call on one. */
    bool sorts_splash_victims; /* A splash or beam strikes its victims by rising id, not in the order of the grid. */
    bool records_turns;        /* Its journal has the lateness of seats, and keeps order columns as columns. */
    bool is_named_when_stored; /* The scenarios in its checkpoints and replays have the key `rules`. */
} Rules;

/* `version` must be known. */
const Rules *rules_of(int32_t version);

/* Refuses to take a world's state back to older rules, which could not hold all of it. */
bool rules_check_move(int32_t from_version, int32_t to_version, MusterError *error);

/* Returns whether worlds of that version have the field at all. */
bool rules_have_field(int32_t version, const MusterField *field);
