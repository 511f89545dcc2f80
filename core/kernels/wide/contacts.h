/* The part of collision that all crowd models share: finding who touches whom, and summing pushes. The lanes hold a
 * block of neighbours from one strip, and each agent nearby is tested against them all. A cheap test of distance comes
 * first, and a crowd model computes the exact push for the few that pass it. */
#pragma once

#include "kernels/wide/lanes.h"

enum { CONTACT_BATCH = 256 };

/* An overlap below this fraction of the smaller radius is left alone, so that a crowd comes to a full rest. */
static const float slop = 0.01f;
/* One contact pushes by at most this many units, so that it converts safely to a 32-bit integer. */
static const float largest_push = 1e9f;

/* A block is one vector of neighbouring grid entries, with the sums of the pushes on them. */
typedef struct {
    Ints entries, exists; /* `exists` masks the lanes that hold a marked entry of the strip. */
    Vecs position;
    int32_t near[2 * CONTACT_BATCH],
        near_count; /* These entries have passed the test of distance, and await the exact push. */

    /* The rest is loaded only at the first contact, since many blocks have none. */
    bool is_loaded;
    Ints rows, tags;
    Floats radius, inverse_mass, units_per_metre;
    Vecs heading; /* The unit vector towards each agent's seek point. */
    /* These sums are in push units. Resistance is the part of the pushes that opposes the heading. */
    Unsigneds push_x, push_y, resistance;
    Ints contacts;
    Floats slowest_ahead; /* The least speed, along the agent's heading, of the neighbours that resist it. */
} CollisionBlock;

/* A crowd model puts the block first in a struct with its own state. */
typedef struct {
    /* Adds the pushes of the block's `near` entries. */
    void (*push)(const MusterWorld *world, CollisionBlock *block);
    /* Stores the sums of a block that has been loaded. */
    void (*store)(const Agents *agents, CollisionBlock *block);
} ContactHandler;

/* Runs the handler for each block of a strip's marked entries, in the caller's `block`. */
void KERNEL(find_contacts)(MusterWorld *world, int32_t strip, const ContactHandler *handler, CollisionBlock *block);

static inline void load_bodies(const MusterWorld *world, CollisionBlock *block) {
    const Agents *agents = &world->agents;
    Ints rows = load_ints(world->grid.keys.items + block->entries[0]) & KEY_ROW_MASK;
    block->rows = rows = select_ints(block->exists, rows, splat_ints(rows[0]));
    Ints tags = block->tags = gather_ints(agents->tag, rows);
    block->exists &= (tags & TAG_PRESENT) != 0;
    block->radius = OF_ARCHETYPES(world, tags, radius);
    block->inverse_mass = OF_ARCHETYPES(world, tags, inverse_mass);
    block->units_per_metre = PUSH_UNITS_PER_RADIUS / block->radius;
    Vecs delta =
        minus((Vecs){gather_floats(agents->seek_x, rows), gather_floats(agents->seek_y, rows)}, block->position);
    block->heading = times(delta, 1 / lengths(delta));
    block->push_x = block->push_y = block->resistance = (Unsigneds){0};
    block->contacts = (Ints){0};
    block->slowest_ahead = splat_floats(FAR);
    block->is_loaded = true;
}

/* Returns tiny offsets for agents that stand exactly on another. The two ids pick a line, and the agents part along it
 * in opposite directions. */
static inline Vecs coincident_offsets(Ints ids, int32_t other_id) {
    Unsigneds mixed = ((Unsigneds)ids + (uint32_t)other_id) * 0x9E3779B1U + (Unsigneds)(ids ^ other_id) * 0x85EBCA6BU;
    mixed = (mixed ^ mixed >> 15) * 0xC2B2AE35U;
    Floats size = select_floats(ids < other_id, splat_floats(1e-10f), splat_floats(-1e-10f));
    return times((Vecs){to_floats((Ints)mixed >> 20) + 0.5f, to_floats((Ints)(mixed << 12) >> 20) + 0.5f}, size);
}

static inline Unsigneds to_push_units(Floats push) {
    return (Unsigneds)to_ints(push);
}

/* Returns each lane's offset from a grid entry, which is never zero for the lanes in `is_pair`. */
static inline Vecs offsets_from(const MusterWorld *world, const CollisionBlock *block, int32_t entry, Ints is_pair) {
    const Grid *grid = &world->grid;
    Vecs offset = {block->position.x - grid->x.items[entry], block->position.y - grid->y.items[entry]};
    Ints is_coincident = is_pair & (offset.x == 0) & (offset.y == 0);
    if (!any(is_coincident)) return offset;
    Ints ids = gather_ints(world->agents.id, block->rows);
    return select_vecs(is_coincident, coincident_offsets(ids, world->agents.id[grid->keys.items[entry] & KEY_ROW_MASK]),
                       offset);
}

/* A contact is the geometry of each lane against one neighbour. */
typedef struct {
    Vecs offset; /* This points from the neighbour to the lane. */
    Floats apart, least_depth;
    Ints overlaps;
} Contact;

static inline Contact contact_with(const MusterWorld *world, const CollisionBlock *block, int32_t entry, float radius) {
    Ints is_pair = block->exists & (block->entries != entry);
    Contact contact;
    contact.offset = offsets_from(world, block, entry, is_pair);
    contact.apart = square_roots(dots(contact.offset, contact.offset) + 1e-30f);
    contact.least_depth = slop * min_floats(block->radius, splat_floats(radius));
    contact.overlaps = is_pair & (block->radius + radius - contact.apart > contact.least_depth);
    return contact;
}

/* Each lane gives way by its share of the two inverse masses. */
static inline Vecs push_of(const CollisionBlock *bodies, const Contact *contact, Floats depth, Ints touches, Floats own,
                           Floats others) {
    Floats units = min_floats(depth * bodies->units_per_metre, splat_floats(largest_push)) * own;
    return times(contact->offset, or_zero(touches, units / (contact->apart * (own + others) + 1e-30f)));
}

/* Adds the push of the agent in `row` to the sums, and returns the part of it that opposes each lane's heading. */
static inline Unsigneds add_push(const Agents *agents, CollisionBlock *block, int32_t row, Vecs push, Ints touches) {
    Unsigneds against = to_push_units(max_floats(-dots(push, block->heading), splat_floats(0)));
    block->push_x += to_push_units(push.x);
    block->push_y += to_push_units(push.y);
    block->resistance += against;
    block->contacts -= touches;
    Floats speed = block->heading.x * agents->vx[row] + block->heading.y * agents->vy[row];
    block->slowest_ahead = select_floats(against != 0, min_floats(speed, block->slowest_ahead), block->slowest_ahead);
    int32_t settled = agents->steer_flags[row] & STEER_SETTLED ? CONTACT_SETTLED_AHEAD : 0;
    block->contacts |= (against != 0) & settled;
    return against;
}

/* Adds the push of one grid entry to every lane that it overlaps, by their masses alone. */
static inline __attribute__((always_inline)) void push_by_mass(const MusterWorld *world, CollisionBlock *bodies,
                                                               int32_t entry, int32_t row) {
    const CompiledArchetype *other = archetype_of(world, row);
    Contact contact = contact_with(world, bodies, entry, other->radius);
    Vecs push = push_of(bodies, &contact, bodies->radius + other->radius - contact.apart, contact.overlaps,
                        bodies->inverse_mass, splat_floats(other->inverse_mass));
    add_push(&world->agents, bodies, row, push, contact.overlaps);
}

/* Resistance holds a walker back to the speed of those ahead, and no further. */
static inline Ints resistance_of(const Agents *agents, const CollisionBlock *block) {
    Floats full = min_floats(to_floats((Ints)(block->resistance & INT32_MAX)), splat_floats(FULL_RESISTANCE));
    Floats kept_up = min_floats(max_floats(block->slowest_ahead, splat_floats(0)) /
                                    (gather_floats(agents->desired_speed, block->rows) + 1e-6f),
                                splat_floats(1));
    return (block->resistance != 0) & (to_ints(full * (1 - kept_up)) + 1);
}

static inline void store_pushes(const Agents *agents, const CollisionBlock *block, Ints resistance) {
    FOR_EACH_LANE (lane, block->contacts != 0) {
        int32_t row = block->rows[lane];
        agents->push_x[row] = (int32_t)block->push_x[lane];
        agents->push_y[row] = (int32_t)block->push_y[lane];
        agents->resistance[row] = resistance[lane];
        agents->contacts[row] = block->contacts[lane];
    }
}
