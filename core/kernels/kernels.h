/* The loops that touch every agent in every tick. Each is written once, built for each instruction set, and gives the
 * same bits at every width. */
#pragma once

#include "spatial/grid.h"

enum { MOST_LANES = 16 };

/* Pushes are summed as whole parts of the pushed agent's radius, so that the order of neighbours cannot matter. */
#define PUSH_UNITS_A_RADIUS 16384.0f
/* A walker that is pushed back by this much goes no faster than those ahead of it. Since nobody then leans on the next,
 * the pressure in a jam does not grow with its depth. */
#define FULL_RESISTANCE (0.3f * PUSH_UNITS_A_RADIUS)
/* In `contacts`, above their count. */
enum { CONTACT_COUNT_MASK = (1 << 28) - 1, CONTACT_SETTLED_AHEAD = 1 << 28 };

/* An agent that has used up its clearance, and where it stood before this tick's step. */
typedef struct {
    int32_t row;
    Vec from;
} Stride;

typedef struct Search Search;
struct Search {
    Vec centre;
    float radius_squared; /* `visit` may lower it. */
    uint32_t teams;
    void (*visit)(Search *search, int32_t row, float distance_squared);
    bool reaches_edges; /* Widens the radius so as to find every agent whose circle it touches, and some more. */
};

/* A range of rows starts at a multiple of MOST_LANES. Those that return a count have filled a list, in rising order. */
typedef struct {
    int32_t (*list_due)(const int32_t *due, Range rows, int32_t tick, int32_t *listed);
    void (*find_strips)(const MusterWorld *world, Range rows, bool everyone, int32_t left_out, int32_t *strips);
    /* Rouses the entries that a circle could touch. */
    void (*rouse)(const Grid *grid, Vec centre, float radius);
    /* Sums the pushes on the roused agents of a strip. */
    void (*collide)(MusterWorld *world, int32_t strip);
    /* Turns, walks and applies the pushes, and notes who is restless. The rows are those of one chunk. */
    int32_t (*walk)(MusterWorld *world, Range rows, Stride *strides);
    /* Keeps the aim of followers on their targets, and lists who must think. */
    int32_t (*watch)(MusterWorld *world, Range rows, int32_t *listed);
    /* Visits each agent of the teams whose centre is within the radius, those of nearer strips first. */
    void (*search)(const Grid *grid, Search *search);
} Kernels;

/* NULL if this build or this CPU lacks the instruction set. */
const Kernels *kernels_for(MusterSimd simd);
