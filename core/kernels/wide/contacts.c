/* Finding the pairs of agents that may touch. The lanes hold a block of neighbours from one strip, and each entry
 * nearby is tested against them all. */
#include "kernels/wide/contacts.h"

#include "muster/bisect.h"

enum { BATCH = 256 };

typedef struct {
    MusterWorld *world;
    PairHandler *handler;
    /* Each item of these three is an entry, the first entry of a block, and the lanes of that block which it is near.
     */
    int32_t near[2 * BATCH], blocks[2 * BATCH];
    uint32_t lanes[2 * BATCH];
    int32_t near_count;
    bool has_sums; /* The sums are cleared only for the first pair, since many ranges have none. */
    PushSums sums;
} PairFinder;

/* Takes pairs from the items that start at `next`, and returns the first item that is left. */
static int32_t take_pairs(const PairFinder *finder, int32_t next, Pairs *pairs) {
    const int32_t *keys = finder->world->grid.keys.items;
    int32_t count = 0, near_count = finder->near_count;
    for (; count <= MOST_PAIRS - LANES && next < near_count; next++) {
        store_ints(pairs->entries[1] + count, splat_ints(finder->near[next]));
        count += list_lanes(finder->lanes[next], finder->blocks[next], pairs->entries[0] + count);
    }
    pairs->count = count;
    for (int side = 0; side < 2; side++) {
        int32_t *entries = pairs->entries[side];
        for (int32_t i = count; i % LANES != 0; i++) entries[i] = entries[0];
        for (int32_t first = 0; first < count; first += LANES)
            store_ints(pairs->rows[side] + first, ints_at(keys, entries + first) & KEY_ROW_MASK);
    }
    return next;
}

static void handle_batch(PairFinder *finder) {
    PushSums *sums = &finder->sums;
    if (!finder->has_sums) KERNEL(clear_sums)(sums);
    finder->has_sums = true;
    for (int32_t next = 0; next < finder->near_count;) {
        Pairs pairs;
        next = take_pairs(finder, next, &pairs);
        finder->handler(finder->world, &pairs, sums);
    }
    finder->near_count = 0;
}

typedef struct {
    int32_t first;
    Vecs position;     /* A lane that holds no marked entry of the strip is out of everyone's reach. */
    float left, right; /* Every lane's x is between these two. */
} Block;

/* Lists the entries of a range that are within `reach` of a lane. Each is tested only against the lanes below `rank`,
 * which goes up by one for each entry. */
ALWAYS_INLINE void try_range(PairFinder *finder, const Block *block, IndexRange range, float reach, int32_t rank) {
    const float *x = finder->world->grid.x.items, *y = finder->world->grid.y.items;
    Ints lane_less_rank = counting_from(-rank);
    for (int32_t begin = range.begin; begin < range.end; begin += BATCH) {
        size_t count = (size_t)finder->near_count;
        for (int32_t entry = begin, end = min_int(range.end, begin + BATCH); entry < end; entry++) {
            Vecs offset = {block->position.x - x[entry], block->position.y - y[entry]};
            Ints is_near = dots(offset, offset) < reach * reach;
            uint32_t lanes = lane_bits(rank < LANES ? is_near & (lane_less_rank < 0) : is_near);
            finder->near[count] = entry;
            finder->blocks[count] = block->first;
            finder->lanes[count] = lanes;
            count += lanes != 0;
            lane_less_rank -= 1;
        }
        finder->near_count = (int32_t)count;
        if (count < BATCH) continue;
        handle_batch(finder);
        if (should_abort(finder->world)) return;
    }
}

/* A pair within the worker's range is found from its earlier entry alone. */
ALWAYS_INLINE void try_strip(PairFinder *finder, const Block *block, int32_t own_strip, int32_t strip, float reach) {
    const Grid *grid = &finder->world->grid;
    int32_t first_own = finder->sums.entries.begin;
    if (strip < own_strip && grid->strips.items[strip].begin >= first_own) return;
    float margin = reach + SEARCH_MARGIN;
    IndexRange range = strip_range(grid, strip, block->left - margin, block->right + margin);
    if (strip == own_strip) try_range(finder, block, (IndexRange){block->first + 1, range.end}, reach, 1);
    if (strip <= own_strip) range.end = min_int(range.end, first_own);
    try_range(finder, block, range, reach, LANES);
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
        if (layer->flies == own->flies && grid->strips.items[first].begin < grid->strips.items[last].end) {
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

static Block block_at(const Grid *grid, int32_t first, int32_t end) {
    Ints is_marked = (splat_ints((uint16_t)marks_from(grid, first)) >> counting_from(0) & 1) != 0;
    Vecs nowhere = {splat_floats(grid->x.items[first]), splat_floats(-FAR)};
    Vecs position =
        select_vecs(is_marked & (counting_from(first) < end), load_vecs(grid->x.items, grid->y.items, first), nowhere);
    return (Block){first, position, least_of(position.x), most_of(position.x)};
}

static void find_pairs_in_strip(PairFinder *finder, int32_t strip) {
    const Grid *grid = &finder->world->grid;
    int32_t end = min_int(grid->strips.items[strip].end, finder->sums.entries.end);
    int32_t first = next_marked(grid, max_int(grid->strips.items[strip].begin, finder->sums.entries.begin), end);
    if (first >= end) return;
    Neighbourhood around[MOST_LAYERS];
    int32_t layer_count = find_neighbourhoods(grid, strip, around);
    for (; first < end && !finder->world->memory.has_run_out; first = next_marked(grid, first + LANES, end)) {
        const Block block = block_at(grid, first, end);
        for (const Neighbourhood *layer = around; layer < around + layer_count; layer++) {
            for (int32_t other = layer->first; other <= layer->last; other++)
                try_strip(finder, &block, strip, other, layer->reach);
        }
    }
}

void KERNEL(collide_pairs)(MusterWorld *world, IndexRange entries, PairHandler *handler) {
    const Grid *grid = &world->grid;
    PairFinder finder; /* This is too large to clear as a whole. */
    finder.world = world;
    finder.handler = handler;
    finder.near_count = 0;
    finder.has_sums = false;
    finder.sums.entries = entries;
    int32_t strip = MUSTER_BISECT(i, 0, grid->strips.count, grid->strips.items[i].end <= entries.begin);
    for (; strip < grid->strips.count && grid->strips.items[strip].begin < entries.end; strip++)
        find_pairs_in_strip(&finder, strip);
    if (finder.near_count > 0) handle_batch(&finder);
    if (finder.has_sums) KERNEL(store_sums)(world, &finder.sums);
}
