/* The kernels are the SIMD loops that touch every agent in every tick. Each is written once in wide/, is built for each
 * instruction set, and gives the same bits at every vector width. */
#pragma once

#include "rules/rules.h"
#include "spatial/grid.h"
#include "terrain/shape.h"

enum { MOST_SIMD_LANES = 16 };

/* Pushes are summed as integers, in this many units to the pushed agent's radius, so that the order of its neighbours
 * cannot matter. */
#define PUSH_UNITS_PER_RADIUS 16384.0f
/* A walker that is pushed back by this much goes no faster than those ahead of it. Since no agent then leans on the
 * next, the pressure in a jam does not grow with its depth. */
#define FULL_RESISTANCE (0.3f * PUSH_UNITS_PER_RADIUS)
/* The `contacts` column holds a count in its low bits, and above that flags that become the steering flags of the same
 * meaning. */
enum {
    CONTACT_COUNT_MASK = (1 << 27) - 1,
    CONTACT_SHOVES = 1 << 27,
    CONTACT_SETTLED_AHEAD = 1 << 28,
    CONTACT_CROSSING_AHEAD = 1 << 29,
    CONTACT_ENGAGED_AHEAD = 1 << 30,
};
/* The `resistance` column holds push units in its low bits, and above that the side on which to pass those who come
 * against the walker. */
enum { RESISTANCE_MASK = (1 << 16) - 1, SWERVES_LEFT = 1 << 16, SWERVES_RIGHT = 1 << 17 };

/* This names an agent that needs a terrain step, and where it stood before this tick's step. */
typedef struct {
    int32_t row;
    Vec from;
} TerrainStep;

/* A grid search calls `visit` for each agent within a circle. Callers put it first in a struct with their own state. */
typedef struct GridSearch GridSearch;
struct GridSearch {
    Vec centre;
    float radius_squared; /* `visit` may lower this, to narrow the rest of the search. */
    uint32_t teams;       /* Bit i is set if agents of team i are wanted. */
    void (*visit)(GridSearch *search, int32_t row, float distance_squared);
    /* The radius is widened to find every agent whose collider touches the circle, and perhaps some more. */
    bool reaches_edges;
};

typedef struct {
    int32_t row; /* This is NO_ROW if the circle has nobody who is wanted. */
    float distance_squared;
    bool is_tied; /* Another agent is just as near. */
} Nearest;

/* A census says whom to count: those of some teams and archetypes, who are in a box and in a circle. */
typedef struct {
    uint32_t teams;
    Box box;
    Vec centre;
    float radius_squared;                 /* This is infinite unless the place is a circle. */
    int32_t keeps[MUSTER_MAX_ARCHETYPES]; /* Each is 1 if that archetype counts, and otherwise 0. */
    bool keeps_all;
} Census;
enum { CENSUS_STRIPS = 32 };

/* These are the kernels of one instruction set. A range of rows must start at a multiple of MOST_SIMD_LANES. A kernel
 * that fills a list does so in rising order, and returns its length. */
typedef struct {
    /* Lists the rows whose timer in `due` is at or before `tick`. */
    int32_t (*list_due)(const int32_t *due, IndexRange rows, int32_t tick, int32_t *listed);
    /* Writes to `strips` the strip of each row that a layer of the grid will list, and returns their largest radius. */
    float (*find_strips)(const MusterWorld *world, IndexRange rows, int32_t layer, bool includes_absent,
                         int32_t *strips);
    /* Cuts a strip that is not empty into cells, and fills them from the grid's `by_strip`. */
    void (*sort_strip)(const Grid *grid, GridStrip *strip);
    /* Marks the grid entries that a circle could touch, so that `collide` looks at them. */
    void (*mark_for_collision)(const Grid *grid, Vec centre, float radius);
    /* Sums the pushes on the marked agents among at most CHUNK_ROWS entries of the grid. */
    void (*collide[CROWD_KERNEL_COUNT])(MusterWorld *world, IndexRange entries);
    /* Turns, moves and pushes the agents of one chunk, records which have moved, and lists those that need a terrain
     * step. */
    int32_t (*walk)(MusterWorld *world, IndexRange rows, TerrainStep *terrain_steps);
    /* Moves each follower's seek point to its target, and lists the agents that must think. */
    int32_t (*wake)(MusterWorld *world, IndexRange rows, int32_t *listed);
    /* Visits each agent of the teams whose centre is within the radius, those of nearer strips first. */
    void (*search)(const Grid *grid, GridSearch *search);
    /* Finds the nearest of those, by their centres, and visits nobody. */
    Nearest (*find_nearest)(const Grid *grid, GridSearch search);
    /* Counts the present agents in up to CENSUS_STRIPS strips. */
    int32_t (*count)(const MusterWorld *world, const Census *census, IndexRange strips);
} Kernels;

/* Returns the kernels of an instruction set, or NULL if this build or this CPU lacks it. */
const Kernels *kernels_for(MusterSimd simd);
