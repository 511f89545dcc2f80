/* Pushing overlapping circles apart. The lanes hold a block of neighbours in one strip, and each agent nearby is tried
 * against them all: first a cheap test of distance, then the exact push for the few that pass. */
#include "kernels/wide/lanes.h"

enum { BATCH = 256 };

/* An overlap below this part of the smaller radius is left alone, so that a crowd comes to a full rest. */
static const float slop = 0.01f;
/* One contact's share of a sum that has 32 bits. */
static const float largest_push = 1e9f;

typedef struct {
    Ints entries, exists;
    Vecs position;
    int32_t near[2 * BATCH], near_count;

    /* Filled in at the first contact. */
    bool is_loaded;
    Ints rows;
    Floats radius, inverse_mass, units_a_metre;
    Vecs heading;
    Unsigneds push_x, push_y, resistance;
    Ints contacts;
    Floats slowest_ahead; /* Along its own heading, of those who resist it. */
} Block;

static void load_bodies(const MusterWorld *world, Block *block) {
    const Agents *agents = &world->agents;
    Ints rows = load_ints(world->grid.keys.items + block->entries[0]) & KEY_ROW_MASK;
    block->rows = rows = pick_ints(block->exists, rows, all_ints(rows[0]));
    Ints tags = gather_ints(agents->tag, rows);
    block->exists &= (tags & TAG_PRESENT) != 0;
    block->radius = OF_KINDS(world, tags, radius);
    block->inverse_mass = OF_KINDS(world, tags, inverse_mass);
    block->units_a_metre = PUSH_UNITS_A_RADIUS / block->radius;
    Vecs way = minus((Vecs){gather_floats(agents->aim_x, rows), gather_floats(agents->aim_y, rows)}, block->position);
    block->heading = times(way, 1 / lengths(way));
    block->push_x = block->push_y = block->resistance = (Unsigneds){0};
    block->contacts = (Ints){0};
    block->slowest_ahead = all_floats(FAR);
    block->is_loaded = true;
}

/* Two agents on one point part along a line that their ids pick, each its own way. */
static Vecs offsets_of_twins(Ints ids, int32_t other_id) {
    Unsigneds mixed = ((Unsigneds)ids + (uint32_t)other_id) * 0x9E3779B1U + (Unsigneds)(ids ^ other_id) * 0x85EBCA6BU;
    mixed = (mixed ^ mixed >> 15) * 0xC2B2AE35U;
    Floats size = pick(ids < other_id, all_floats(1e-10f), all_floats(-1e-10f));
    return times((Vecs){to_floats((Ints)mixed >> 20) + 0.5f, to_floats((Ints)(mixed << 12) >> 20) + 0.5f}, size);
}

static Unsigneds to_push_units(Floats push) {
    return (Unsigneds)to_ints(push);
}

static void push_from(const MusterWorld *world, Block *block, int32_t entry) {
    const Grid *grid = &world->grid;
    int32_t row = grid->keys.items[entry] & KEY_ROW_MASK, tag = world->agents.tag[row];
    if (!(tag & TAG_PRESENT)) return;
    const Kind *other = &world->kinds[tag_kind(tag)];

    Ints is_pair = block->exists & (block->entries != entry);
    Vecs offset = {block->position.x - grid->x.items[entry], block->position.y - grid->y.items[entry]};
    Ints is_twin = is_pair & (offset.x == 0) & (offset.y == 0);
    if (any(is_twin)) {
        Ints ids = gather_ints(world->agents.id, block->rows);
        offset = pick_vecs(is_twin, offsets_of_twins(ids, world->agents.id[row]), offset);
    }
    Floats apart = square_roots(dots(offset, offset) + 1e-30f);
    Floats depth = block->radius + other->radius - apart;
    Ints touches = is_pair & (depth > slop * smaller(block->radius, all_floats(other->radius)));

    /* The agent gives way by its share of the two inverse masses. */
    Floats units = smaller(depth * block->units_a_metre, all_floats(largest_push)) * block->inverse_mass;
    Vecs push = times(offset, or_zero(touches, units / (apart * (block->inverse_mass + other->inverse_mass) + 1e-30f)));
    Unsigneds against = to_push_units(larger(-dots(push, block->heading), all_floats(0)));
    block->push_x += to_push_units(push.x);
    block->push_y += to_push_units(push.y);
    block->resistance += against;
    block->contacts -= touches;
    Floats speed = block->heading.x * world->agents.vx[row] + block->heading.y * world->agents.vy[row];
    block->slowest_ahead = pick(against != 0, smaller(speed, block->slowest_ahead), block->slowest_ahead);
    int32_t settled = world->agents.stance[row] & STANCE_SETTLED ? CONTACT_SETTLED_AHEAD : 0;
    block->contacts |= (against != 0) & settled;
}

static void push_from_near(const MusterWorld *world, Block *block) {
    if (!block->is_loaded) load_bodies(world, block);
    for (int32_t i = 0; i < block->near_count; i++) push_from(world, block, block->near[i]);
    block->near_count = 0;
}

static void try_range(MusterWorld *world, Block *block, Range range, float reach) {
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
        if (must_give_up(world)) return;
    }
}

/* Resistance holds a walker back to the speed of those ahead, and no further. */
static Ints resistance_of(const Agents *agents, const Block *block) {
    Floats full = smaller(to_floats((Ints)(block->resistance & INT32_MAX)), all_floats(FULL_RESISTANCE));
    Floats kept_up =
        smaller(larger(block->slowest_ahead, all_floats(0)) / (gather_floats(agents->pace, block->rows) + 1e-6f),
                all_floats(1));
    return (block->resistance != 0) & (to_ints(full * (1 - kept_up)) + 1);
}

static void store_pushes(const Agents *agents, const Block *block) {
    Ints resistance = resistance_of(agents, block);
    FOR_EACH_LANE (lane, block->contacts != 0) {
        int32_t row = block->rows[lane];
        agents->push_x[row] = (int32_t)block->push_x[lane];
        agents->push_y[row] = (int32_t)block->push_y[lane];
        agents->resistance[row] = resistance[lane];
        agents->contacts[row] = block->contacts[lane];
    }
}

/* The strips of one layer that a strip's agents could touch. */
typedef struct {
    int32_t first, last;
    float reach; /* Farther apart than this, no two overlap by more than the slop. */
} Neighbourhood;

static int32_t find_neighbourhoods(const Grid *grid, int32_t index, Neighbourhood *found) {
    const Layer *own = &grid->layers[grid->strips.items[index].layer];
    float bottom = (float)(index - own->first_strip) * own->strip_height;
    int32_t count = 0;
    for (const Layer *layer = grid->layers; layer < grid->layers + grid->layer_count; layer++) {
        float reach = (own->radius + layer->radius) * 1.00001f - slop * min_float(own->radius, layer->radius);
        int32_t first = strip_at(layer, bottom - reach - 2 * SEARCH_MARGIN);
        int32_t last = strip_at(layer, bottom + own->strip_height + reach + 2 * SEARCH_MARGIN);
        if (grid->strips.items[first].begin < grid->strips.items[last].end) {
            found[count++] = (Neighbourhood){first, last, reach};
        }
    }
    return count;
}

/* Of the 64 entries from `first` on. */
static uint64_t roused_from(const Grid *grid, int32_t first) {
    _Atomic uint64_t *words = grid->roused.items + (uint32_t)first / 64;
    uint32_t shift = (uint32_t)first % 64;
    return atomic_load_explicit(words, memory_order_relaxed) >> shift |
           atomic_load_explicit(words + 1, memory_order_relaxed) << 1 << (63 - shift);
}

/* `end` or more when there is none. */
static int32_t next_roused(const Grid *grid, int32_t first, int32_t end) {
    for (; first < end; first += 64) {
        uint64_t bits = roused_from(grid, first);
        if (bits) return first + __builtin_ctzll(bits);
    }
    return end;
}

static void start_block(const Grid *grid, Block *block, int32_t first, int32_t end) {
    block->entries = counting_from(first);
    Ints is_roused = (all_ints((uint16_t)roused_from(grid, first)) >> counting_from(0) & 1) != 0;
    block->exists = is_roused & (block->entries < end);
    Vecs nowhere = {all_floats(grid->x.items[first]), all_floats(-FAR)};
    block->position = pick_vecs(block->exists, load_vecs(grid->x.items, grid->y.items, first), nowhere);
    block->near_count = 0;
    block->is_loaded = false;
}

void KERNEL(collide)(MusterWorld *world, int32_t strip) {
    const Grid *grid = &world->grid;
    int32_t end = grid->strips.items[strip].end, first = next_roused(grid, grid->strips.items[strip].begin, end);
    if (first >= end) return;
    Neighbourhood around[MOST_LAYERS];
    int32_t layer_count = find_neighbourhoods(grid, strip, around);
    Block block;
    for (; first < end && !world->memory.has_run_out; first = next_roused(grid, first + LANES, end)) {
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
