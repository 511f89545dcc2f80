/* The vision tree is a bounding volume hierarchy. Its sources are sorted along a Z-order curve, under a complete binary
 * tree of boxes. The world's grid would not do: it may be stale between ticks, and no cell size suits radii from
 * nothing to the whole field. */
#include "world/vision_tree.h"

#include "terrain/sight_line.h"
#include "world/modifiers.h"

enum { LEAF_SOURCES = 8, ROOT = 1 };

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

static void sort_by_byte(const VisionSource *from, VisionSource *to, int32_t count, int shift) {
    int32_t starts[UINT8_MAX + 2] = {0};
    for (int32_t i = 0; i < count; i++) starts[(from[i].key >> shift & UINT8_MAX) + 1]++;
    for (int digit = 0; digit < UINT8_MAX; digit++) starts[digit + 1] += starts[digit];
    for (int32_t i = 0; i < count; i++) to[starts[from[i].key >> shift & UINT8_MAX]++] = from[i];
}

/* Lists the teams' living agents, radix-sorted by key, and returns their count. The array has room for twice that. */
static int32_t gather_sources(const MusterWorld *world, uint32_t teams, VisionSource *sources) {
    const Agents *agents = &world->agents;
    int32_t count = 0;
    for (int32_t row = 0; row < agents->count; row++) {
        if (!(teams >> tag_team(agents->tag[row]) & 1) || !is_alive(&agents->ai_states[row])) continue;
        Vec at = position_of(agents, row);
        uint32_t key = z_order(step_of(at.x / world->size.x), step_of(at.y / world->size.y));
        sources[count++] = (VisionSource){at, square(sight_of(world, row)), archetype_of(world, row)->radius, key,
                                          archetype_of(world, row)->flies};
    }
    for (int shift = 0; shift < 32; shift += 16) {
        sort_by_byte(sources, sources + count, count, shift);
        sort_by_byte(sources + count, sources, count, shift + 8);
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

/* The memory holds the sources, as many again for sorting them, and the nodes. */
size_t vision_tree_bytes(const MusterWorld *world) {
    int32_t most = world->agents.count;
    return 2 * ((size_t)most * sizeof(VisionSource) + (size_t)leaves_for(most) * sizeof(VisionNode));
}

VisionTree vision_tree_build(const MusterWorld *world, uint32_t teams, void *room) {
    VisionSource *sources = room;
    int32_t count = gather_sources(world, teams, sources);
    VisionNode *nodes = (VisionNode *)(sources + 2 * (size_t)count);
    VisionTree tree = {sources,
                       count,
                       nodes,
                       leaves_for(count),
                       world->scenario.fog_line_of_sight ? &world->terrain : NULL,
                       world->rules->finds_bodies_by_edge ? world->smallest_radius : FAR};
    for (int32_t i = tree.first_leaf * 2 - 1; i >= ROOT; i--)
        nodes[i] = i >= tree.first_leaf ? node_of_leaf(&tree, i) : join(nodes[(size_t)i * 2], nodes[i * 2 + 1]);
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

/* Returns some source below the node that sees the point, or NULL. The nearer child is tried first. */
static const VisionSource *find_source(const VisionTree *tree, int32_t node, Vec point, float radius) {
    float squared = gap_squared(&tree->nodes[node], point);
    if (radius > 0) squared = square(max_float(sqrtf(squared) - radius - SEARCH_MARGIN, 0));
    if (squared > tree->nodes[node].reach_squared) return NULL;
    if (node >= tree->first_leaf) {
        IndexRange range = sources_of_leaf(tree, node);
        for (int32_t i = range.begin; i < range.end; i++)
            if (reaches(tree, &tree->sources[i], point, radius)) return &tree->sources[i];
        return NULL;
    }
    int32_t nearer = node * 2;
    nearer += gap_squared(&tree->nodes[nearer + 1], point) < gap_squared(&tree->nodes[nearer], point);
    const VisionSource *found = find_source(tree, nearer, point, radius);
    return found ? found : find_source(tree, nearer ^ 1, point, radius);
}

bool vision_tree_sees(const VisionTree *tree, Vec centre, float radius, const VisionSource **last) {
    if (radius <= tree->largest_point) radius = 0;
    if (!*last || !reaches(tree, *last, centre, radius)) *last = find_source(tree, ROOT, centre, radius);
    return *last;
}
