/* The part of collision that all crowd models share. It has three steps: list the pairs of agents that are near each
 * other, let a crowd model work out a vector of pairs at a time, and sum the pushes on each agent.
 *
 * A worker has a range of the grid's entries, and sums only the pushes on those. A pair within the range is listed once
 * and pushes both ways. A pair across its edge is listed by both workers. */
#pragma once

#include "kernels/wide/lanes.h"

/* An overlap below this fraction of the smaller radius is left alone, so that a crowd comes to a full rest. */
static const float slop = 0.01f;
/* One contact pushes by at most this many units, so that it converts safely to a 32-bit integer. */
static const float largest_push = 1e9f;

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

static inline int32_t vector_count(const Pairs *pairs) {
    return (pairs->count + LANES - 1) / LANES;
}

/* A crowd model adds the pushes of some pairs to the sums. */
typedef void PairHandler(const MusterWorld *world, const Pairs *pairs, PushSums *sums);

/* Stores the pushes on at most CHUNK_ROWS entries in the agents' columns, for the walk kernel. */
void KERNEL(collide_pairs)(MusterWorld *world, IndexRange entries, PairHandler *handler);

/* Bodies are one side of a vector of pairs. */
typedef struct {
    Ints tags, steer_flags;
    Vecs position, velocity;
    Vecs heading; /* The unit vector towards each agent's seek point. */
    Floats radius, inverse_mass, desired_speed;
} Bodies;

ALWAYS_INLINE Bodies load_bodies(const MusterWorld *world, const Pairs *pairs, int side, int32_t vector) {
    const Agents *agents = &world->agents;
    const Grid *grid = &world->grid;
    const int32_t *entries = &pairs->entries[side][(size_t)vector * LANES],
                  *rows = &pairs->rows[side][(size_t)vector * LANES];
    Bodies bodies = {
        .tags = ints_at(agents->tag, rows),
        .steer_flags = ints_at(agents->steer_flags, rows),
        .position = {floats_at(grid->x.items, entries), floats_at(grid->y.items, entries)},
        .velocity = {floats_at(agents->vx, rows), floats_at(agents->vy, rows)},
        .desired_speed = floats_at(agents->desired_speed, rows),
    };
    Vecs way = minus((Vecs){floats_at(agents->seek_x, rows), floats_at(agents->seek_y, rows)}, bodies.position);
    bodies.heading = times(way, 1 / lengths(way));
    bodies.radius = trait_of(world, bodies.tags, TRAIT_RADIUS);
    bodies.inverse_mass = trait_of(world, bodies.tags, TRAIT_INVERSE_MASS);
    return bodies;
}

/* Returns tiny offsets for agents that stand exactly on another. The two ids pick a line, and the agents part along it
 * in opposite directions. */
static inline Vecs coincident_offsets(Ints ids, Ints other_ids) {
    Unsigneds mixed =
        ((Unsigneds)ids + (Unsigneds)other_ids) * 0x9E3779B1U + (Unsigneds)(ids ^ other_ids) * 0x85EBCA6BU;
    mixed = (mixed ^ mixed >> 15) * 0xC2B2AE35U;
    Floats size = select_floats(ids < other_ids, splat_floats(1e-10f), splat_floats(-1e-10f));
    return times((Vecs){to_floats((Ints)mixed >> 20) + 0.5f, to_floats((Ints)(mixed << 12) >> 20) + 0.5f}, size);
}

/* A contact is the geometry of each pair, as one of its two agents meets it. */
typedef struct {
    Vecs offset; /* This points from the other agent to this one, and is never zero. */
    Floats apart, least_depth;
    Ints overlaps;
} Contact;

ALWAYS_INLINE Contact contact_between(const MusterWorld *world, const Pairs *pairs, int32_t vector, const Bodies *own,
                                      const Bodies *other) {
    Vecs offset = minus(own->position, other->position);
    Ints is_coincident = (offset.x == 0) & (offset.y == 0);
    if (any(is_coincident)) {
        Ints ids = ints_at(world->agents.id, &pairs->rows[0][(size_t)vector * LANES]);
        Ints other_ids = ints_at(world->agents.id, &pairs->rows[1][(size_t)vector * LANES]);
        offset = select_vecs(is_coincident, coincident_offsets(ids, other_ids), offset);
    }
    Floats apart = square_roots(dots(offset, offset) + 1e-30f);
    Floats least_depth = slop * min_floats(own->radius, other->radius);
    Ints is_pair = (counting_from(vector * LANES) < pairs->count) & ((own->tags & other->tags & TAG_PRESENT) != 0);
    return (Contact){offset, apart, least_depth, is_pair & (own->radius + other->radius - apart > least_depth)};
}

static inline Contact reversed(Contact contact) {
    contact.offset = (Vecs){-contact.offset.x, -contact.offset.y};
    return contact;
}

/* Each lane gives way by its share of the two inverse masses. */
static inline Vecs push_of(const Bodies *bodies, const Contact *contact, Floats depth, Floats own, Floats others) {
    Floats units = min_floats(depth * (PUSH_UNITS_PER_RADIUS / bodies->radius), splat_floats(largest_push)) * own;
    return times(contact->offset, or_zero(contact->overlaps, units / (contact->apart * (own + others) + 1e-30f)));
}

/* Pushes are what a vector of contacts adds to the sums of one side. Only the lanes in `touches` count. */
typedef struct {
    Ints touches, flags;
    Unsigneds x, y, resistance, crossing_resistance, swerve;
    Floats lag;
} Pushes;

ALWAYS_INLINE Pushes pushes_of(const Bodies *own, const Bodies *other, Vecs push, Ints touches) {
    Ints resistance = to_ints(max_floats(-dots(push, own->heading), splat_floats(0)));
    Floats speed_ahead = max_floats(dots(own->heading, other->velocity), splat_floats(0));
    Floats kept_up = min_floats(speed_ahead / (own->desired_speed + 1e-6f), splat_floats(1));
    return (Pushes){
        .touches = touches,
        .flags = (resistance != 0) & ((other->steer_flags & STEER_SETTLED) != 0) & CONTACT_SETTLED_AHEAD,
        .x = (Unsigneds)to_ints(push.x),
        .y = (Unsigneds)to_ints(push.y),
        .resistance = (Unsigneds)resistance,
        .lag = or_zero(resistance != 0, 1 - kept_up),
    };
}

/* Adds the pushes on one side of the pairs. */
void KERNEL(add_pushes)(PushSums *sums, const Pairs *pairs, int side, const Pushes *pushes);
void KERNEL(clear_sums)(PushSums *sums);
void KERNEL(store_sums)(const MusterWorld *world, const PushSums *sums);
