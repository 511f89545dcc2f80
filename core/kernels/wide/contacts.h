/* The part of collision that all crowd models share. It has three steps: find the agents that are near each other
 * (contacts.c), let a crowd model work out their pushes (pushing.h), and sum the pushes on each agent (sums.c).
 *
 * A worker has a range of the grid's entries, and sums only the pushes on those. Mostly it lists pairs, so that every
 * lane has a contact to work on, and a pair within its range is listed once for both sides. In a pile, where everyone
 * touches many, it is quicker to push a block of neighbours by one other agent at a time. */
#pragma once

#include "kernels/wide/lanes.h"

/* An overlap below this fraction of the smaller radius is left alone, so that a crowd comes to a full rest. */
static const float slop = 0.01f;

/* These are the sums for one agent, in push units. Resistance is the part of a push that opposes its heading. */
typedef struct {
    uint32_t push_x, push_y, resistance;
    uint32_t crossing_resistance; /* The resistance of those that it could squeeze past. */
    uint32_t swerve;              /* The resistance of those to be passed on the left, less that of the others. */
    uint32_t contacts;            /* This is in the form of the agents' column of that name. */
    float lag;                    /* The slowest of those who resist it lacks this fraction of its desired speed. */
} PushSum;

enum { DISCARDED_SUM = CHUNK_ROWS };

typedef struct {
    IndexRange entries;
    PushSum of_entry[CHUNK_ROWS + 1]; /* These count from the range's first entry. The last takes unwanted pushes. */
    int32_t touches[CHUNK_ROWS + MOST_SIMD_LANES]; /* Each is -1 once its sum has a contact, and 0 before. */
} PushSums;

/* A crowd model takes several vectors of pairs through one stage after another. One vector alone would keep the CPU
 * waiting for its roots and quotients. */
enum { PAIR_VECTORS = 128 / LANES, MOST_PAIRS = PAIR_VECTORS * LANES };

/* These are the grid entries of agents that may touch. Both sides are padded to whole vectors. */
typedef struct {
    int32_t entries[2][MOST_PAIRS], rows[2][MOST_PAIRS];
    int32_t count;
} Pairs;

/* A block is a vector of neighbouring entries. An item names an entry that is near some lanes of a block. */
typedef struct {
    int32_t entry, block; /* The block goes by its first entry. */
    uint32_t lanes;
} NearItem;

/* These are a crowd model's two ways to add pushes to the sums. The items of a pile all have the same block. */
typedef struct {
    void (*push_pairs)(const MusterWorld *world, const Pairs *pairs, PushSums *sums);
    void (*push_pile)(const MusterWorld *world, const NearItem *items, int32_t count, PushSums *sums);
} ContactHandler;

/* Stores the pushes on at most CHUNK_ROWS entries in the agents' columns, for the walk kernel. */
void KERNEL(find_contacts)(MusterWorld *world, IndexRange entries, const ContactHandler *handler);

/* Pushes are what some contacts add to the sums of a vector of agents. A lane without contacts is all zero. */
typedef struct {
    Ints count, flags;
    Unsigneds x, y, resistance, crossing_resistance, swerve;
    Floats lag;
} Pushes;

void KERNEL(clear_sums)(PushSums *sums);
/* There are LANES entries for each vector of pushes. */
void KERNEL(add_pushes)(PushSums *sums, const int32_t *entries, const Pushes *pushes, int32_t vector_count);
void KERNEL(store_sums)(const MusterWorld *world, const PushSums *sums);
