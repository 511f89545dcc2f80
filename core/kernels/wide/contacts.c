/* Cutting a strip into blocks, and finding the entries that are near each. */
#include "kernels/wide/contacts.h"

/* Collects the entries of a range that are within `reach` of any lane, and applies their pushes in batches. */
static void try_range(MusterWorld *world, const ContactHandler *handler, CollisionBlock *block, IndexRange range,
                      float reach) {
    const float *x = world->grid.x.items, *y = world->grid.y.items;
    Vecs position = block->position;
    Ints entries = block->entries;
    for (int32_t begin = range.begin; begin < range.end; begin += CONTACT_BATCH) {
        int32_t count = block->near_count, end = min_int(range.end, begin + CONTACT_BATCH);
        for (int32_t entry = begin; entry < end; entry++) {
            Vecs offset = {position.x - x[entry], position.y - y[entry]};
            block->near[count] = entry;
            count += any((dots(offset, offset) < reach * reach) & (entries != entry));
        }
        block->near_count = count;
        if (count < CONTACT_BATCH) continue;
        handler->push(world, block);
        block->near_count = 0;
        if (should_abort(world)) return;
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

static void start_block(const Grid *grid, CollisionBlock *block, int32_t first, int32_t end) {
    block->entries = counting_from(first);
    Ints is_marked = (splat_ints((uint16_t)marks_from(grid, first)) >> counting_from(0) & 1) != 0;
    block->exists = is_marked & (block->entries < end);
    Vecs nowhere = {splat_floats(grid->x.items[first]), splat_floats(-FAR)};
    block->position = select_vecs(block->exists, load_vecs(grid->x.items, grid->y.items, first), nowhere);
    block->near_count = 0;
    block->is_loaded = false;
}

void KERNEL(find_contacts)(MusterWorld *world, int32_t strip, const ContactHandler *handler, CollisionBlock *block) {
    const Grid *grid = &world->grid;
    int32_t end = grid->strips.items[strip].end, first = next_marked(grid, grid->strips.items[strip].begin, end);
    if (first >= end) return;
    Neighbourhood around[MOST_LAYERS];
    int32_t layer_count = find_neighbourhoods(grid, strip, around);
    for (; first < end && !world->memory.has_run_out; first = next_marked(grid, first + LANES, end)) {
        start_block(grid, block, first, end);
        float left = FAR, right = -FAR;
        EACH_LANE(lane) {
            left = min_float(left, block->position.x[lane]);
            right = max_float(right, block->position.x[lane]);
        }
        for (const Neighbourhood *layer = around; layer < around + layer_count; layer++) {
            float margin = layer->reach + SEARCH_MARGIN;
            for (int32_t other = layer->first; other <= layer->last; other++) {
                try_range(world, handler, block, strip_range(grid, other, left - margin, right + margin), layer->reach);
            }
        }
        if (block->near_count > 0) handler->push(world, block);
        if (block->is_loaded) handler->store(&world->agents, block);
    }
}
