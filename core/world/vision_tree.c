/* The vision tree is a bounding volume hierarchy. Its sources are sorted along a Z-order curve, under a complete binary
 * tree of boxes. The world's grid would not do: it may be stale between ticks, and no cell size suits radii from
 * nothing to the whole field. */
#include "world/vision_tree.h"

#include "muster/bisect.h"
#include "terrain/sight_line.h"
#include "world/modifiers.h"

enum { LEAF_SOURCES = 8, ROOT = 1, MOST_DIGIT_BITS = 11 };

struct VisionSource {
    Vec position;
    float reach_squared, radius;
    uint32_t key; /* The source's place on the Z-order curve. */
    bool flies;   /* It sees over all terrain. */
};

struct VisionNode {
    Vec low, high;
    float reach_squared; /* The largest reach of the sources in this box, squared. It is negative if there are none. */
};

static uint16_t step_of(float share) {
    return (uint16_t)clamp_to_index(share * UINT16_MAX, UINT16_MAX);
}

static uint32_t key_at(Vec size, Vec point) {
    return z_order(step_of(point.x / size.x), step_of(point.y / size.y));
}

static void sort_by_digit(const VisionSource *from, VisionSource *to, int32_t count, int shift, int bits) {
    int32_t starts[(1 << MOST_DIGIT_BITS) + 1], mask = (1 << bits) - 1;
    memset(starts, 0, (size_t)(mask + 2) * sizeof *starts);
    for (int32_t i = 0; i < count; i++) starts[(from[i].key >> shift & mask) + 1]++;
    for (int digit = 0; digit < mask; digit++) starts[digit + 1] += starts[digit];
    for (int32_t i = 0; i < count; i++) to[starts[from[i].key >> shift & mask]++] = from[i];
}

/* The order only makes the tree quick, so the keys' two highest digits will do. The array has room for twice the count.
 */
static void sort_roughly(VisionSource *sources, int32_t count) {
    int bits = min_int((32 - __builtin_clz((uint32_t)count | 1)) / 2 + 3, MOST_DIGIT_BITS);
    sort_by_digit(sources, sources + count, count, 32 - 2 * bits, bits);
    sort_by_digit(sources + count, sources, count, 32 - bits, bits);
}

/* Lists the teams' living agents, and returns their count. */
static int32_t gather_sources(const MusterWorld *world, uint32_t teams, VisionSource *sources) {
    const Agents *agents = &world->agents;
    int32_t count = 0, rows[CHUNK_ROWS];
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        for (int32_t i = 0, listed = list_team_rows(world, chunk, teams, rows); i < listed; i++) {
            int32_t row = rows[i];
            if (!is_present(agents, row) && !is_alive(&agents->ai_states[row])) continue;
            Vec at = position_of(agents, row);
            sources[count++] = (VisionSource){at, square(sight_of(world, row)), archetype_of(world, row)->radius,
                                              key_at(world->size, at), archetype_of(world, row)->flies};
        }
    }
    return count;
}

static VisionNode join(VisionNode a, VisionNode b) {
    return (VisionNode){{min_float(a.low.x, b.low.x), min_float(a.low.y, b.low.y)},
                        {max_float(a.high.x, b.high.x), max_float(a.high.y, b.high.y)},
                        max_float(a.reach_squared, b.reach_squared)};
}

static IndexRange sources_of_leaf(const VisionTree *tree, int32_t node) {
    int32_t first = (node - tree->first_leaf) * LEAF_SOURCES;
    return (IndexRange){first, min_int(first + LEAF_SOURCES, tree->source_count)};
}

static VisionNode node_of_leaf(const VisionTree *tree, int32_t leaf) {
    VisionNode node = {{FAR, FAR}, {-FAR, -FAR}, -1};
    IndexRange range = sources_of_leaf(tree, leaf);
    for (int32_t i = range.begin; i < range.end; i++) {
        const VisionSource *source = &tree->sources[i];
        node = join(node, (VisionNode){source->position, source->position, source->reach_squared});
    }
    return node;
}

static int32_t leaves_for(int32_t source_count) {
    int32_t count = ROOT;
    while (count * LEAF_SOURCES < source_count) count *= 2;
    return count;
}

/* The memory holds the sources, as many again for sorting them, the nodes and the directory. */
size_t vision_tree_bytes(const MusterWorld *world) {
    int32_t most = world->agents.count;
    return 2 *
           ((size_t)most * sizeof(VisionSource) + (size_t)leaves_for(most) * (sizeof(VisionNode) + sizeof(int32_t)));
}

static int32_t part_of_curve(const VisionTree *tree, uint32_t key) {
    return (int32_t)((uint64_t)key * (uint64_t)tree->first_leaf >> 32);
}

static void fill_directory(const VisionTree *tree) {
    memset(tree->directory, 0, ((size_t)tree->first_leaf + 1) * sizeof *tree->directory);
    for (int32_t i = 0; i < tree->source_count; i++) tree->directory[part_of_curve(tree, tree->sources[i].key) + 1]++;
    for (int32_t part = 0; part < tree->first_leaf; part++) tree->directory[part + 1] += tree->directory[part];
}

VisionTree vision_tree_build(const MusterWorld *world, uint32_t teams, void *room) {
    VisionSource *sources = room;
    int32_t count = gather_sources(world, teams, sources);
    sort_roughly(sources, count);
    VisionNode *nodes = (VisionNode *)(sources + 2 * (size_t)count);
    VisionTree tree = {sources,
                       count,
                       nodes,
                       leaves_for(count),
                       (int32_t *)(nodes + 2 * (size_t)leaves_for(count)),
                       world->size,
                       world->scenario.fog_line_of_sight ? &world->terrain : NULL,
                       world->rules->finds_bodies_by_edge ? world->smallest_radius : FAR};
    for (int32_t i = tree.first_leaf * 2 - 1; i >= ROOT; i--)
        nodes[i] = i >= tree.first_leaf ? node_of_leaf(&tree, i) : join(nodes[(size_t)i * 2], nodes[i * 2 + 1]);
    fill_directory(&tree);
    return tree;
}

bool vision_tree_build_in_scratch(MusterWorld *world, uint32_t teams, VisionTree *tree) {
    if (!ARRAY_RESERVE_TOTAL(&world->memory, &world->vision_tree_memory,
                             (int64_t)(vision_tree_bytes(world) / sizeof(int64_t) + 1)))
        return false;
    *tree = vision_tree_build(world, teams, world->vision_tree_memory.items);
    return true;
}

/* A body that is larger than the source is seen by the nearest point of its edge. */
static bool reaches(const VisionTree *tree, const VisionSource *source, Vec point, float radius) {
    if (radius > source->radius) point = nearest_in_circle(point, radius, source->position);
    return distance_squared(source->position, point) <= source->reach_squared &&
           (!tree->cover || source->flies ||
            terrain_sees(tree->cover, eye_at(tree->cover, source->position), eye_at(tree->cover, point)));
}

static float gap_squared(const VisionNode *node, Vec point) {
    return distance_squared(vec_clamp(point, node->low, node->high), point);
}

/* Returns whether a source below the node sees the point. The nearer child is tried first. */
static bool is_seen_from(const VisionTree *tree, int32_t node, Vec point, float radius) {
    float squared = gap_squared(&tree->nodes[node], point);
    if (radius > 0) squared = square(max_float(sqrtf(squared) - radius - SEARCH_MARGIN, 0));
    if (squared > tree->nodes[node].reach_squared) return false;
    if (node >= tree->first_leaf) {
        IndexRange range = sources_of_leaf(tree, node);
        for (int32_t i = range.begin; i < range.end; i++)
            if (reaches(tree, &tree->sources[i], point, radius)) return true;
        return false;
    }
    int32_t nearer = node * 2;
    nearer += gap_squared(&tree->nodes[nearer + 1], point) < gap_squared(&tree->nodes[nearer], point);
    return is_seen_from(tree, nearer, point, radius) || is_seen_from(tree, nearer ^ 1, point, radius);
}

/* Where armies mingle, a source that is next to the point on the curve nearly always sees it. */
static bool is_seen_from_nearby(const VisionTree *tree, Vec point, float radius) {
    uint32_t key = key_at(tree->size, point);
    const int32_t *part = &tree->directory[part_of_curve(tree, key)];
    int32_t next = part[1] - part[0] <= LEAF_SOURCES ? (part[0] + part[1]) / 2
                                                     : MUSTER_BISECT(i, part[0], part[1], tree->sources[i].key < key);
    for (int32_t i = max_int(next - 1, 0); i < min_int(next + 2, tree->source_count); i++) {
        if (reaches(tree, &tree->sources[i], point, radius)) return true;
    }
    return false;
}

bool vision_tree_sees(const VisionTree *tree, Vec centre, float radius) {
    if (radius <= tree->largest_point) radius = 0;
    return is_seen_from_nearby(tree, centre, radius) || is_seen_from(tree, ROOT, centre, radius);
}

bool is_plainly_seen_by(const MusterWorld *world, int32_t row, int32_t watcher) {
    const Agents *agents = &world->agents;
    return !world->scenario.fog_line_of_sight && is_present(agents, watcher) &&
           archetype_of(world, row)->radius <= archetype_of(world, watcher)->radius &&
           distance_squared(position_of(agents, watcher), position_of(agents, row)) <= square(sight_of(world, watcher));
}
