/* The collide kernel sums the pushes that part overlapping circles. The lanes hold a block of neighbours from one
 * strip, and each agent nearby is tested against them all. A cheap test of distance comes first, and the exact push is
 * computed for the few that pass it. */
#include "kernels/wide/lanes.h"

enum { BATCH = 256 };

/* An overlap below this fraction of the smaller radius is left alone, so that a crowd comes to a full rest. */
static const float slop = 0.01f;
/* One contact pushes by at most this many units, so that it converts safely to a 32-bit integer. */
static const float largest_push = 1e9f;

/* A block is one vector of neighbouring grid entries, with the sums of the pushes on them. */
typedef struct {
    Ints entries, exists; /* `exists` masks the lanes that hold a marked entry of the strip. */
    Vecs position;
    int32_t near[2 * BATCH], near_count; /* These entries have passed the test of distance, and await the exact push. */

    /* The rest is loaded only at the first contact, since many blocks have none. */
    bool is_loaded;
    Ints rows;
    Floats radius, inverse_mass, units_per_metre;
    Vecs heading; /* The unit vector towards each agent's seek point. */
    /* These sums are in push units. Resistance is the part of the pushes that opposes the heading. */
    Unsigneds push_x, push_y, resistance;
    Ints contacts;
    Floats slowest_ahead; /* The least speed, along the agent's heading, of the neighbours that resist it. */
} CollisionBlock;

static void load_bodies(const MusterWorld *world, CollisionBlock *block) {
    const Agents *agents = &world->agents;
    Ints rows = load_ints(world->grid.keys.items + block->entries[0]) & KEY_ROW_MASK;
    block->rows = rows = select_ints(block->exists, rows, splat_ints(rows[0]));
    Ints tags = gather_ints(agents->tag, rows);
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
static Vecs coincident_offsets(Ints ids, int32_t other_id) {
    Unsigneds mixed = ((Unsigneds)ids + (uint32_t)other_id) * 0x9E3779B1U + (Unsigneds)(ids ^ other_id) * 0x85EBCA6BU;
    mixed = (mixed ^ mixed >> 15) * 0xC2B2AE35U;
    Floats size = select_floats(ids < other_id, splat_floats(1e-10f), splat_floats(-1e-10f));
    return times((Vecs){to_floats((Ints)mixed >> 20) + 0.5f, to_floats((Ints)(mixed << 12) >> 20) + 0.5f}, size);
}

static Unsigneds to_push_units(Floats push) {
    return (Unsigneds)to_ints(push);
}

/* Adds the push of one grid entry to every lane of the block that it overlaps. */
static void push_from(const MusterWorld *world, CollisionBlock *block, int32_t entry) {
    const Grid *grid = &world->grid;
    int32_t row = grid->keys.items[entry] & KEY_ROW_MASK, tag = world->agents.tag[row];
    if (!(tag & TAG_PRESENT)) return;
    const CompiledArchetype *other = &world->archetypes[tag_archetype(tag)];

    Ints is_pair = block->exists & (block->entries != entry);
    Vecs offset = {block->position.x - grid->x.items[entry], block->position.y - grid->y.items[entry]};
    Ints is_coincident = is_pair & (offset.x == 0) & (offset.y == 0);
    if (any(is_coincident)) {
        Ints ids = gather_ints(world->agents.id, block->rows);
        offset = select_vecs(is_coincident, coincident_offsets(ids, world->agents.id[row]), offset);
    }
    Floats apart = square_roots(dots(offset, offset) + 1e-30f);
    Floats depth = block->radius + other->radius - apart;
    Ints touches = is_pair & (depth > slop * min_floats(block->radius, splat_floats(other->radius)));

    /* The agent gives way by its share of the two inverse masses. */
    Floats units = min_floats(depth * block->units_per_metre, splat_floats(largest_push)) * block->inverse_mass;
    Vecs push = times(offset, or_zero(touches, units / (apart * (block->inverse_mass + other->inverse_mass) + 1e-30f)));
    Unsigneds against = to_push_units(max_floats(-dots(push, block->heading), splat_floats(0)));
    block->push_x += to_push_units(push.x);
    block->push_y += to_push_units(push.y);
    block->resistance += against;
    block->contacts -= touches;
    Floats speed = block->heading.x * world->agents.vx[row] + block->heading.y * world->agents.vy[row];
    block->slowest_ahead = select_floats(against != 0, min_floats(speed, block->slowest_ahead), block->slowest_ahead);
    int32_t settled = world->agents.steer_flags[row] & STEER_SETTLED ? CONTACT_SETTLED_AHEAD : 0;
    block->contacts |= (against != 0) & settled;
}

static void push_from_near(const MusterWorld *world, CollisionBlock *block) {
    if (!block->is_loaded) load_bodies(world, block);
    for (int32_t i = 0; i < block->near_count; i++) push_from(world, block, block->near[i]);
    block->near_count = 0;
}

/* Collects the entries of a range that are within `reach` of any lane, and applies their pushes in batches. */
static void try_range(MusterWorld *world, CollisionBlock *block, IndexRange range, float reach) {
    const float *x = world->grid.x.items, *y = world->grid.y.items;
    Vecs position = block->position;
    Ints entries = block->entries;
    for (int32_t begin = range.begin; begin < range.end; begin += BATCH) {
        int32_t count = block->near_count, end = min_int(range.end, begin + BATCH);
        for (int32_t entry = begin; entry < end; entry++) {
            Vecs offset = {position.x - x[entry], position.y - y[entry]};
            block->near[count] = entry;
            count += any((dots(offset, offset) < reach * reach) & (entries != entry));
        }
        block->near_count = count;
        if (count < BATCH) continue;
        push_from_near(world, block);
        if (should_abort(world)) return;
    }
}

/* Resistance holds a walker back to the speed of those ahead, and no further. */
static Ints resistance_of(const Agents *agents, const CollisionBlock *block) {
    Floats full = min_floats(to_floats((Ints)(block->resistance & INT32_MAX)), splat_floats(FULL_RESISTANCE));
    Floats kept_up = min_floats(max_floats(block->slowest_ahead, splat_floats(0)) /
                                    (gather_floats(agents->desired_speed, block->rows) + 1e-6f),
                                splat_floats(1));
    return (block->resistance != 0) & (to_ints(full * (1 - kept_up)) + 1);
}

static void store_pushes(const Agents *agents, const CollisionBlock *block) {
    Ints resistance = resistance_of(agents, block);
    FOR_EACH_LANE (lane, block->contacts != 0) {
        int32_t row = block->rows[lane];
        agents->push_x[row] = (int32_t)block->push_x[lane];
        agents->push_y[row] = (int32_t)block->push_y[lane];
        agents->resistance[row] = resistance[lane];
        agents->contacts[row] = block->contacts[lane];
    }
}

/* A neighbourhood is the run of one layer's strips that the agents of some strip could touch. */
typedef struct {
    int32_t first, last;
    float reach; /* Two agents that are farther apart than this overlap by no more than the slop. */
} Neighbourhood;

static int32_t find_neighbourhoods(const Grid *grid, int32_t index, Neighbourhood *found) {
    const GridLayer *own = &grid->layers[grid->strips.items[index].layer];
    float bottom = (float)(index - own->first_strip) * own->strip_height;
    int32_t count = 0;
    for (const GridLayer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        float reach = (own->radius + layer->radius) * 1.00001f - slop * min_float(own->radius, layer->radius);
        int32_t first = strip_at(layer, bottom - reach - 2 * SEARCH_MARGIN);
        int32_t last = strip_at(layer, bottom + own->strip_height + reach + 2 * SEARCH_MARGIN);
        if (grid->strips.items[first].begin < grid->strips.items[last].end) {
            found[count++] = (Neighbourhood){first, last, reach};
        }
    }
    return count;
}

/* Returns the collision marks of the 64 entries from `first` on. */
static uint64_t marks_from(const Grid *grid, int32_t first) {
    _Atomic uint64_t *words = grid->collision_marks.items + (uint32_t)first / 64;
    uint32_t shift = (uint32_t)first % 64;
    return atomic_load_explicit(words, memory_order_relaxed) >> shift |
           atomic_load_explicit(words + 1, memory_order_relaxed) << 1 << (63 - shift);
}

/* Returns the first marked entry from `first` on. The result is at least `end` if there is none before that. */
static int32_t next_marked(const Grid *grid, int32_t first, int32_t end) {
    for (; first < end; first += 64) {
        uint64_t bits = marks_from(grid, first);
        if (bits) return first + __builtin_ctzll(bits);
    }
    return end;
}

static void start_block(const Grid *grid, CollisionBlock *block, int32_t first, int32_t end) {
    block->entries = counting_from(first);
    Ints is_marked = (splat_ints((uint16_t)marks_from(grid, first)) >> counting_from(0) & 1) != 0;
    block->exists = is_marked & (block->entries < end);
    Vecs nowhere = {splat_floats(grid->x.items[first]), splat_floats(-FAR)};
    block->position = select_vecs(block->exists, load_vecs(grid->x.items, grid->y.items, first), nowhere);
    block->near_count = 0;
    block->is_loaded = false;
}

void KERNEL(collide)(MusterWorld *world, int32_t strip) {
    const Grid *grid = &world->grid;
    int32_t end = grid->strips.items[strip].end, first = next_marked(grid, grid->strips.items[strip].begin, end);
    if (first >= end) return;
    Neighbourhood around[MOST_LAYERS];
    int32_t layer_count = find_neighbourhoods(grid, strip, around);
    CollisionBlock block;
    for (; first < end && !world->memory.has_run_out; first = next_marked(grid, first + LANES, end)) {
        start_block(grid, &block, first, end);
        float left = FAR, right = -FAR;
        EACH_LANE(lane) {
            left = min_float(left, block.position.x[lane]);
            right = max_float(right, block.position.x[lane]);
        }
        for (const Neighbourhood *layer = around; layer < around + layer_count; layer++) {
            float margin = layer->reach + SEARCH_MARGIN;
            for (int32_t other = layer->first; other <= layer->last; other++) {
                try_range(world, &block, strip_range(grid, other, left - margin, right + margin), layer->reach);
            }
        }
        if (block.near_count > 0) push_from_near(world, &block);
        if (block.is_loaded) store_pushes(&world->agents, &block);
    }
}
