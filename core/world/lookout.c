/* The watchers are sorted along a Z curve, under a binary tree of boxes. Unlike a grid, that needs no cell size to suit
 * radii from nothing to the whole field, and the world's own grid may be stale between ticks. */
#include "world/lookout.h"

enum { LEAF_WATCHERS = 8, ROOT = 1 };

struct Watcher {
    Vec position;
    float reach_squared;
    uint32_t key;
};

struct WatchBox {
    Vec low, high;
    float reach_squared; /* The longest within; negative for an empty box. */
};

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

static int32_t gather_watchers(const MusterWorld *world, uint32_t teams, Watcher *watchers) {
    const Agents *agents = &world->agents;
    int32_t count = 0;
    for (int32_t row = 0; row < agents->count; row++) {
        if (!(teams >> tag_team(agents->tag[row]) & 1) || !is_alive(&agents->minds[row])) continue;
        Vec at = position_of(agents, row);
        uint32_t key = spread_bits(at.x / world->size.x) | spread_bits(at.y / world->size.y) << 1;
        watchers[count++] = (Watcher){at, square(kind_of(world, row)->trace_radius), key};
    }
    for (int shift = 0; shift < 32; shift += 16) {
        sort_by_byte(watchers, watchers + count, count, shift);
        sort_by_byte(watchers + count, watchers, count, shift + 8);
    }
    return count;
}

static WatchBox join(WatchBox a, WatchBox b) {
    return (WatchBox){{min_float(a.low.x, b.low.x), min_float(a.low.y, b.low.y)},
                      {max_float(a.high.x, b.high.x), max_float(a.high.y, b.high.y)},
                      max_float(a.reach_squared, b.reach_squared)};
}

static Range watchers_of_leaf(const Lookout *lookout, int32_t box) {
    int32_t first = (box - lookout->first_leaf) * LEAF_WATCHERS;
    return (Range){first, min_int(first + LEAF_WATCHERS, lookout->watcher_count)};
}

static WatchBox box_of_leaf(const Lookout *lookout, int32_t leaf) {
    WatchBox box = {{FAR, FAR}, {-FAR, -FAR}, -1};
    Range range = watchers_of_leaf(lookout, leaf);
    for (int32_t i = range.begin; i < range.end; i++) {
        const Watcher *watcher = &lookout->watchers[i];
        box = join(box, (WatchBox){watcher->position, watcher->position, watcher->reach_squared});
    }
    return box;
}

static int32_t leaves_for(int32_t watcher_count) {
    int32_t count = ROOT;
    while (count * LEAF_WATCHERS < watcher_count) count *= 2;
    return count;
}

/* The watchers, as many again to sort them, and the boxes. */
size_t lookout_bytes(const MusterWorld *world) {
    int32_t most = world->agents.count;
    return 2 * ((size_t)most * sizeof(Watcher) + (size_t)leaves_for(most) * sizeof(WatchBox));
}

Lookout lookout_build(const MusterWorld *world, uint32_t teams, void *room) {
    Watcher *watchers = room;
    int32_t count = gather_watchers(world, teams, watchers);
    WatchBox *boxes = (WatchBox *)(watchers + 2 * (size_t)count);
    Lookout lookout = {watchers, count, boxes, leaves_for(count)};
    for (int32_t i = lookout.first_leaf * 2 - 1; i >= ROOT; i--)
        boxes[i] = i >= lookout.first_leaf ? box_of_leaf(&lookout, i) : join(boxes[(size_t)i * 2], boxes[i * 2 + 1]);
    return lookout;
}

static bool reaches(const Watcher *watcher, Vec point) {
    return distance_squared(watcher->position, point) <= watcher->reach_squared;
}

static float gap_squared(const WatchBox *box, Vec point) {
    return distance_squared(vec_clamp(point, box->low, box->high), point);
}

static const Watcher *find_watcher(const Lookout *lookout, int32_t box, Vec point) {
    if (gap_squared(&lookout->boxes[box], point) > lookout->boxes[box].reach_squared) return NULL;
    if (box >= lookout->first_leaf) {
        Range range = watchers_of_leaf(lookout, box);
        for (int32_t i = range.begin; i < range.end; i++)
            if (reaches(&lookout->watchers[i], point)) return &lookout->watchers[i];
        return NULL;
    }
    int32_t nearer = box * 2;
    nearer += gap_squared(&lookout->boxes[nearer + 1], point) < gap_squared(&lookout->boxes[nearer], point);
    const Watcher *found = find_watcher(lookout, nearer, point);
    return found ? found : find_watcher(lookout, nearer ^ 1, point);
}

bool lookout_sees(const Lookout *lookout, Vec point, const Watcher **last) {
    if (!*last || !reaches(*last, point)) *last = find_watcher(lookout, ROOT, point);
    return *last;
}
