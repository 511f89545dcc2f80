/* Finding the pairs of agents that may touch. The lanes hold a block of neighbours from one strip, and each entry
 * nearby is tested against them all. */
#include "kernels/wide/contacts.h"

#include "muster/bisect.h"

enum {
    BATCH = 256,
    PILE_PAIRS_PER_ENTRY = 8, /* A range with more pairs than this counts as a pile. Packed circles have three. */
};

typedef struct {
    MusterWorld *world;
    const ContactHandler *handler;
    NearItem near[2 * BATCH];
    int32_t near_count;
    int64_t pairs_left; /* The finder gives up pairs when this is below zero, and starts again with `is_pile`. */
    bool is_pile;
    bool has_sums; /* The sums are cleared only for the first contact, since many ranges have none. */
    PushSums sums;
} ContactFinder;

static bool must_stop(const ContactFinder *finder) {
    return finder->pairs_left < 0 || finder->world->memory.has_run_out;
}

/* Takes pairs from the items that start at `next`, and returns the first item that is left. */
static int32_t take_pairs(const ContactFinder *finder, int32_t next, Pairs *pairs) {
    const int32_t *keys = finder->world->grid.keys.items;
    int32_t count = 0, near_count = finder->near_count;
    for (; count <= MOST_PAIRS - LANES && next < near_count; next++) {
        NearItem item = finder->near[next];
        store_ints(pairs->entries[1] + count, splat_ints(item.entry));
        count += list_lanes(item.lanes, item.block, pairs->entries[0] + count);
    }
    pairs->count = count;
    for (int side = 0; side < 2; side++) {
        int32_t *entries = pairs->entries[side];
        for (int32_t i = count; i % LANES != 0; i++) entries[i] = entries[0];
        for (int32_t first = 0; first < count; first += LANES)
            store_ints(pairs->rows[side] + first, ints_at(keys, entries + first, 1) & KEY_ROW_MASK);
    }
    return next;
}

/* Each of these two handles some items from `first` on, and returns the first that is left. */

static int32_t handle_pairs(ContactFinder *finder, int32_t first) {
    Pairs pairs;
    int32_t next = take_pairs(finder, first, &pairs);
    finder->handler->push_pairs(finder->world, &pairs, &finder->sums);
    finder->pairs_left -= pairs.count;
    return next;
}

static int32_t handle_pile(ContactFinder *finder, int32_t first) {
    int32_t end = first;
    while (end < finder->near_count && finder->near[end].block == finder->near[first].block) end++;
    finder->handler->push_pile(finder->world, finder->near + first, end - first, &finder->sums);
    return end;
}

static void handle_batch(ContactFinder *finder) {
    if (!finder->has_sums) KERNEL(clear_sums)(&finder->sums);
    finder->has_sums = true;
    for (int32_t next = 0; next < finder->near_count;)
        next = finder->is_pile ? handle_pile(finder, next) : handle_pairs(finder, next);
    finder->near_count = 0;
}

typedef struct {
    int32_t first;
    Vecs position;     /* A lane that holds no marked entry of the strip is out of everyone's reach. */
    float left, right; /* Every lane's x is between these two. */
} Block;

/* Lists the entries of a range that are within `reach` of a lane. Each is tested only against the lanes below `rank`,
 * which goes up by one for each entry. */
ALWAYS_INLINE void try_range(ContactFinder *finder, const Block *block, IndexRange range, float reach, int32_t rank) {
    const float *x = finder->world->grid.x.items, *y = finder->world->grid.y.items;
    Ints lane_less_rank = counting_from(-rank);
    for (int32_t begin = range.begin; begin < range.end; begin += BATCH) {
        size_t count = (size_t)finder->near_count;
        for (int32_t entry = begin, end = min_int(range.end, begin + BATCH); entry < end; entry++) {
            Vecs offset = {block->position.x - x[entry], block->position.y - y[entry]};
            Ints is_near = dots(offset, offset) < reach * reach;
            uint32_t lanes = lane_bits(rank < LANES ? is_near & (lane_less_rank < 0) : is_near);
            finder->near[count] = (NearItem){entry, block->first, lanes};
            count += lanes != 0;
            lane_less_rank -= 1;
        }
        finder->near_count = (int32_t)count;
        if (count < BATCH) continue;
        handle_batch(finder);
        if (should_abort(finder->world) || must_stop(finder)) return;
    }
}

/* A pair within the worker's range is found from its earlier entry alone, unless the range is a pile. */
ALWAYS_INLINE void try_strip(ContactFinder *finder, const Block *block, int32_t own_strip, int32_t strip, float reach) {
    const Grid *grid = &finder->world->grid;
    int32_t first_own = finder->is_pile ? INT32_MAX : finder->sums.entries.begin;
    if (strip < own_strip && grid->strips.items[strip].begin >= first_own) return;
    float margin = reach + SEARCH_MARGIN;
    IndexRange range = strip_range(grid, strip, block->left - margin, block->right + margin);
    if (strip == own_strip && !finder->is_pile)
        try_range(finder, block, (IndexRange){block->first + 1, range.end}, reach, 1);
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
    Ints is_marked = mask_of_bits((uint16_t)marks_from(grid, first));
    Vecs nowhere = {splat_floats(grid->x.items[first]), splat_floats(-FAR)};
    Vecs position =
        select_vecs(is_marked & (counting_from(first) < end), load_vecs(grid->x.items, grid->y.items, first), nowhere);
    return (Block){first, position, least_of(position.x), most_of(position.x)};
}

static void find_in_strip(ContactFinder *finder, int32_t strip) {
    const Grid *grid = &finder->world->grid;
    int32_t end = min_int(grid->strips.items[strip].end, finder->sums.entries.end);
    int32_t first = next_marked(grid, max_int(grid->strips.items[strip].begin, finder->sums.entries.begin), end);
    if (first >= end) return;
    Neighbourhood around[MOST_LAYERS];
    int32_t layer_count = find_neighbourhoods(grid, strip, around);
    for (; first < end && !must_stop(finder); first = next_marked(grid, first + LANES, end)) {
        const Block block = block_at(grid, first, end);
        for (const Neighbourhood *layer = around; layer < around + layer_count; layer++) {
            for (int32_t other = layer->first; other <= layer->last; other++)
                try_strip(finder, &block, strip, other, layer->reach);
        }
    }
}

static void find_in_range(ContactFinder *finder, bool is_pile) {
    const Grid *grid = &finder->world->grid;
    IndexRange entries = finder->sums.entries;
    finder->is_pile = is_pile;
    finder->pairs_left = (int64_t)PILE_PAIRS_PER_ENTRY * (entries.end - entries.begin);
    finder->near_count = 0;
    finder->has_sums = false;
    int32_t strip = MUSTER_BISECT(i, 0, grid->strips.count, grid->strips.items[i].end <= entries.begin);
    for (; strip < grid->strips.count && grid->strips.items[strip].begin < entries.end; strip++)
        find_in_strip(finder, strip);
    if (finder->near_count > 0) handle_batch(finder);
}

void KERNEL(find_contacts)(MusterWorld *world, IndexRange entries, const ContactHandler *handler) {
    ContactFinder finder; /* This is too large to clear as a whole. */
    finder.world = world;
    finder.handler = handler;
    finder.sums.entries = entries;
    find_in_range(&finder, false);
    if (finder.pairs_left < 0) find_in_range(&finder, true);
    if (finder.has_sums) KERNEL(store_sums)(world, &finder.sums);
}
