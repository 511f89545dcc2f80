/* Fog. The watchers are sorted along a Z curve, under a binary tree of boxes. Unlike a grid, that needs no cell size to
 * suit radii from nothing to the whole field, and the world's own grid may be stale between ticks. */
#include "muster/bodies.h"

#include "world/state.h"

#include <stdlib.h>

enum { LEAF_WATCHERS = 8, ROOT = 1 };

typedef struct {
    Vec position;
    float reach_squared;
    uint32_t key;
} Watcher;

typedef struct {
    Vec low, high;
    float reach_squared; /* The longest within; negative for an empty box. */
} Box;

struct MusterSight {
    uint32_t teams;
    Watcher *watchers;
    int32_t watcher_count;
    Box *boxes; /* The children of box i are 2i and 2i + 1. */
    int32_t first_leaf;
    uint64_t *seen; /* A bit for each id from `first_id` up to `end_id`. */
    int32_t first_id, end_id;
};

static bool is_own(const MusterSight *sight, int32_t team) {
    return sight->teams >> team & 1;
}

/* Puts a zero bit in front of each of 16 bits. */
static uint32_t spread_bits(float share) {
    uint32_t bits = (uint32_t)clamp_to_index(share * UINT16_MAX, UINT16_MAX);
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static void sort_by_byte(const Watcher *from, Watcher *to, int32_t count, int shift) {
    int32_t starts[UINT8_MAX + 2] = {0};
    for (int32_t i = 0; i < count; i++) starts[(from[i].key >> shift & UINT8_MAX) + 1]++;
    for (int digit = 0; digit < UINT8_MAX; digit++) starts[digit + 1] += starts[digit];
    for (int32_t i = 0; i < count; i++) to[starts[from[i].key >> shift & UINT8_MAX]++] = from[i];
}

static bool gather_watchers(MusterSight *sight, const MusterWorld *world) {
    const Agents *agents = &world->agents;
    sight->watchers = malloc(((size_t)agents->count + 1) * sizeof(Watcher));
    if (!sight->watchers) return false;
    for (int32_t row = 0; row < agents->count; row++) {
        if (!is_own(sight, tag_team(agents->tag[row])) || !is_alive(&agents->minds[row])) continue;
        Vec at = position_of(agents, row);
        uint32_t key = spread_bits(at.x / world->size.x) | spread_bits(at.y / world->size.y) << 1;
        sight->watchers[sight->watcher_count++] = (Watcher){at, square(kind_of(world, row)->trace_radius), key};
    }
    Watcher *spare = malloc(((size_t)sight->watcher_count + 1) * sizeof *spare);
    if (!spare) return false;
    for (int shift = 0; shift < 32; shift += 16) {
        sort_by_byte(sight->watchers, spare, sight->watcher_count, shift);
        sort_by_byte(spare, sight->watchers, sight->watcher_count, shift + 8);
    }
    free(spare);
    return true;
}

static Box join(Box a, Box b) {
    return (Box){{min_float(a.low.x, b.low.x), min_float(a.low.y, b.low.y)},
                 {max_float(a.high.x, b.high.x), max_float(a.high.y, b.high.y)},
                 max_float(a.reach_squared, b.reach_squared)};
}

static Range watchers_of_leaf(const MusterSight *sight, int32_t box) {
    int32_t first = (box - sight->first_leaf) * LEAF_WATCHERS;
    return (Range){first, min_int(first + LEAF_WATCHERS, sight->watcher_count)};
}

static Box box_of_leaf(const MusterSight *sight, int32_t leaf) {
    Box box = {{FAR, FAR}, {-FAR, -FAR}, -1};
    Range range = watchers_of_leaf(sight, leaf);
    for (int32_t i = range.begin; i < range.end; i++) {
        const Watcher *watcher = &sight->watchers[i];
        box = join(box, (Box){watcher->position, watcher->position, watcher->reach_squared});
    }
    return box;
}

static bool build_boxes(MusterSight *sight) {
    sight->first_leaf = ROOT;
    while (sight->first_leaf * LEAF_WATCHERS < sight->watcher_count) sight->first_leaf *= 2;
    Box *boxes = sight->boxes = calloc((size_t)sight->first_leaf * 2, sizeof(Box));
    for (int32_t i = sight->first_leaf * 2 - 1; boxes && i >= ROOT; i--)
        boxes[i] = i >= sight->first_leaf ? box_of_leaf(sight, i) : join(boxes[(size_t)i * 2], boxes[i * 2 + 1]);
    return boxes;
}

static bool reaches(const Watcher *watcher, Vec point) {
    return distance_squared(watcher->position, point) <= watcher->reach_squared;
}

static float gap_squared(const Box *box, Vec point) {
    return distance_squared(vec_clamp(point, box->low, box->high), point);
}

static const Watcher *find_watcher(const MusterSight *sight, int32_t box, Vec point) {
    if (gap_squared(&sight->boxes[box], point) > sight->boxes[box].reach_squared) return NULL;
    if (box >= sight->first_leaf) {
        Range range = watchers_of_leaf(sight, box);
        for (int32_t i = range.begin; i < range.end; i++)
            if (reaches(&sight->watchers[i], point)) return &sight->watchers[i];
        return NULL;
    }
    int32_t nearer = box * 2;
    nearer += gap_squared(&sight->boxes[nearer + 1], point) < gap_squared(&sight->boxes[nearer], point);
    const Watcher *found = find_watcher(sight, nearer, point);
    return found ? found : find_watcher(sight, nearer ^ 1, point);
}

static bool mark_seen(MusterSight *sight, const MusterWorld *world) {
    const Agents *agents = &world->agents;
    if (world->roster.count == 0) return true;
    sight->first_id = world->roster.items[0].id;
    sight->end_id = world->facts.next_agent_id;
    sight->seen = calloc((size_t)(sight->end_id - sight->first_id) / 64 + 1, sizeof *sight->seen);
    const Watcher *last = NULL; /* Rows are near their neighbours, so whoever saw one is likely to see the next. */
    for (int32_t row = 0; sight->seen && row < agents->count; row++) {
        if (agents->id[row] == 0) continue;
        Vec at = position_of(agents, row);
        if (!is_own(sight, tag_team(agents->tag[row]))) {
            if (!last || !reaches(last, at)) last = find_watcher(sight, ROOT, at);
            if (!last) continue;
        }
        int32_t bit = agents->id[row] - sight->first_id;
        sight->seen[bit / 64] |= (uint64_t)1 << bit % 64;
    }
    return sight->seen;
}

MusterSight *muster_sight_create(const MusterWorld *world, uint32_t teams) {
    MusterSight *sight = calloc(1, sizeof *sight);
    if (!sight) return NULL;
    sight->teams = teams;
    if (gather_watchers(sight, world) && build_boxes(sight) && mark_seen(sight, world)) return sight;
    muster_sight_destroy(sight);
    return NULL;
}

void muster_sight_destroy(MusterSight *sight) {
    if (!sight) return;
    free(sight->watchers);
    free(sight->boxes);
    free(sight->seen);
    free(sight);
}

bool muster_sight_has_agent(const MusterSight *sight, int32_t unique_id) {
    if (!sight) return true;
    if (unique_id < sight->first_id || unique_id >= sight->end_id) return false;
    int32_t bit = unique_id - sight->first_id;
    return sight->seen[bit / 64] >> bit % 64 & 1;
}

bool muster_sight_covers(const MusterSight *sight, int32_t team, float x, float y) {
    return !sight || is_own(sight, team) || find_watcher(sight, ROOT, (Vec){x, y});
}
