/* Working out the pushes between agents that are near each other. A crowd model gives its rule to the two loops at the
 * end, which are inlined so that each model has the rule within its own copy. */
#pragma once

#include "kernels/wide/contacts.h"

/* One contact pushes by at most this many units, so that it converts safely to a 32-bit integer. */
static const float largest_push = 1e9f;

typedef struct {
    Ints rows, tags, steer_flags;
    Vecs position, velocity;
    Vecs heading; /* The unit vector towards each agent's seek point. */
    Floats radius, inverse_mass, desired_speed;
    /* Only a crowd that yields has the rest. */
    Ints walks, side;
    Floats range, squeeze;
} Bodies;

/* With a `stride` of 1 each lane has an entry and a row of its own, and with 0 all have the first. */
ALWAYS_INLINE Bodies load_bodies(const MusterWorld *world, const int32_t *entries, const int32_t *rows, int stride) {
    const Agents *agents = &world->agents;
    const Grid *grid = &world->grid;
    Bodies bodies = {
        .rows = stride ? load_ints(rows) : splat_ints(*rows),
        .tags = ints_at(agents->tag, rows, stride),
        .steer_flags = ints_at(agents->steer_flags, rows, stride),
        .position = {floats_at(grid->x.items, entries, stride), floats_at(grid->y.items, entries, stride)},
        .velocity = {floats_at(agents->vx, rows, stride), floats_at(agents->vy, rows, stride)},
        .desired_speed = floats_at(agents->desired_speed, rows, stride),
    };
    Vecs way = minus((Vecs){floats_at(agents->seek_x, rows, stride), floats_at(agents->seek_y, rows, stride)},
                     bodies.position);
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

ALWAYS_INLINE Contact contact_between(const MusterWorld *world, const Bodies *own, const Bodies *other, Ints is_pair) {
    is_pair &= (own->tags & other->tags & TAG_PRESENT) != 0;
    Vecs offset = minus(own->position, other->position);
    Ints is_coincident = is_pair & (offset.x == 0) & (offset.y == 0);
    if (any(is_coincident)) {
        const int32_t *ids = world->agents.id;
        offset = select_vecs(is_coincident,
                             coincident_offsets(gather_ints(ids, own->rows), gather_ints(ids, other->rows)), offset);
    }
    Floats apart = square_roots(dots(offset, offset) + 1e-30f);
    Floats least_depth = slop * min_floats(own->radius, other->radius);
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

ALWAYS_INLINE Pushes pushes_of(const Bodies *own, const Bodies *other, Vecs push, Ints touches) {
    Ints resistance = to_ints(max_floats(-dots(push, own->heading), splat_floats(0)));
    Floats speed_ahead = max_floats(dots(own->heading, other->velocity), splat_floats(0));
    Floats kept_up = min_floats(speed_ahead / (own->desired_speed + 1e-6f), splat_floats(1));
    return (Pushes){
        .count = -touches,
        .flags = (resistance != 0) & ((other->steer_flags & STEER_SETTLED) != 0) & CONTACT_SETTLED_AHEAD,
        .x = (Unsigneds)to_ints(push.x),
        .y = (Unsigneds)to_ints(push.y),
        .resistance = (Unsigneds)resistance,
        .lag = or_zero(resistance != 0, 1 - kept_up),
    };
}

ALWAYS_INLINE Pushes push_by_mass(const Bodies *own, const Bodies *other, Contact contact) {
    Floats depth = own->radius + other->radius - contact.apart;
    return pushes_of(own, other, push_of(own, &contact, depth, own->inverse_mass, other->inverse_mass),
                     contact.overlaps);
}

typedef Bodies BodyLoader(const MusterWorld *world, const int32_t *entries, const int32_t *rows, int stride);
typedef Pushes PushRule(const Bodies *own, const Bodies *other, Contact contact);

ALWAYS_INLINE void push_pairs_by(BodyLoader *load, PushRule *push, const MusterWorld *world, const Pairs *pairs,
                                 PushSums *sums) {
    Bodies sides[2][PAIR_VECTORS];
    Pushes pushes[2][PAIR_VECTORS];
    int32_t count = (pairs->count + LANES - 1) / LANES;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < (size_t)count; i++)
            sides[side][i] = load(world, &pairs->entries[side][i * LANES], &pairs->rows[side][i * LANES], 1);
    }
    for (int32_t i = 0; i < count; i++) {
        Contact contact = contact_between(world, &sides[0][i], &sides[1][i], counting_from(i * LANES) < pairs->count);
        pushes[0][i] = push(&sides[0][i], &sides[1][i], contact);
        pushes[1][i] = push(&sides[1][i], &sides[0][i], reversed(contact));
    }
    for (int side = 0; side < 2; side++) KERNEL(add_pushes)(sums, pairs->entries[side], pushes[side], count);
}

static inline Pushes sum_of(Pushes a, Pushes b) {
    return (Pushes){a.count + b.count,   a.flags | b.flags,           a.x + b.x,
                    a.y + b.y,           a.resistance + b.resistance, a.crossing_resistance + b.crossing_resistance,
                    a.swerve + b.swerve, max_floats(a.lag, b.lag)};
}

ALWAYS_INLINE void push_pile_by(BodyLoader *load, PushRule *push, const MusterWorld *world, const NearItem *items,
                                int32_t count, PushSums *sums) {
    const int32_t *keys = world->grid.keys.items;
    int32_t entries[LANES], rows[LANES];
    EACH_LANE(lane) entries[lane] = min_int(items->block + lane, sums->entries.end - 1);
    EACH_LANE(lane) rows[lane] = keys[entries[lane]] & KEY_ROW_MASK;
    const Bodies own = load(world, entries, rows, 1);
    Pushes total = {.count = {0}};
    for (const NearItem *item = items; item < items + count; item++) {
        const Bodies other = load(world, &item->entry, &(int32_t){keys[item->entry] & KEY_ROW_MASK}, 0);
        Ints is_pair = mask_of_bits(item->lanes) & (own.rows != other.rows);
        total = sum_of(total, push(&own, &other, contact_between(world, &own, &other, is_pair)));
    }
    KERNEL(add_pushes)(sums, entries, &total, 1);
}
