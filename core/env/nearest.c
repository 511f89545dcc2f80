/* Building the tree by halving at the median, and searching it with the nearer half first. */
#include "env/nearest.h"

#include "muster/env.h"

#include <string.h>

enum { LEAF_POINTS = 16 };

static float coordinate(const TreePoint *point, bool is_y) {
    return is_y ? point->position.y : point->position.x;
}

/* Hoare's selection, which leaves the point of that rank in its place, with none greater before it. */
static void select_rank(TreePoint *points, int32_t count, int32_t rank, bool is_y) {
    for (int32_t low = 0, high = count - 1; low < high;) {
        float pivot = coordinate(&points[rank], is_y);
        int32_t left = low, right = high;
        while (left <= right) {
            while (coordinate(&points[left], is_y) < pivot) left++;
            while (coordinate(&points[right], is_y) > pivot) right--;
            if (left > right) break;
            TreePoint swapped = points[left];
            points[left++] = points[right];
            points[right--] = swapped;
        }
        if (right < rank) low = left;
        if (rank < left) high = right;
    }
}

static void build(Box *nodes, int32_t node, TreePoint *points, int32_t count) {
    Box box = NO_BOX;
    for (int32_t i = 0; i < count; i++) box = box_union(box, (Box){points[i].position, points[i].position});
    nodes[node] = box;
    if (count <= LEAF_POINTS) return;
    select_rank(points, count, count / 2, box.high.y - box.low.y > box.high.x - box.low.x);
    build(nodes, 2 * node, points, count / 2);
    build(nodes, 2 * node + 1, points + count / 2, count - count / 2);
}

bool point_tree_build(Memory *memory, PointTree *tree) {
    if (tree->points.count <= LEAF_POINTS) return true;
    if (!ARRAY_RESERVE_TOTAL(memory, &tree->nodes, 4 * ((int64_t)tree->points.count / LEAF_POINTS + 1))) return false;
    build(tree->nodes.items, 1, tree->points.items, tree->points.count);
    return true;
}

void point_tree_free(Memory *memory, PointTree *tree) {
    ARRAY_FREE(memory, &tree->points);
    ARRAY_FREE(memory, &tree->nodes);
}

/* A key is a squared distance and then an index. The bits of floats that are not negative sort as integers do. */
static uint64_t key_of_distance(float squared, uint32_t index) {
    uint32_t bits;
    memcpy(&bits, &squared, sizeof bits);
    return (uint64_t)bits << 32 | index;
}

typedef struct {
    NearestQuery query;
    const Box *nodes;
    uint64_t limit; /* Only a lower key can still be among the nearest. */
    int32_t count;
    uint64_t keys[2 * MUSTER_MAX_NEIGHBOURS + LEAF_POINTS];
} NearestSearch;

/* Sorts the keys by counting those below each, which has no branch to mispredict, and drops all but the nearest. */
static void keep_nearest(NearestSearch *search) {
    uint64_t sorted[sizeof search->keys / sizeof *search->keys];
    for (int32_t i = 0; i < search->count; i++) {
        int32_t rank = 0;
        for (int32_t other = 0; other < search->count; other++) rank += search->keys[other] < search->keys[i];
        sorted[rank] = search->keys[i];
    }
    search->count = min_int(search->count, search->query.most);
    memcpy(search->keys, sorted, (size_t)search->count * sizeof *sorted);
}

static void search_leaf(NearestSearch *search, const TreePoint *points, int32_t count) {
    int32_t kept = search->count;
    for (const TreePoint *point = points; point < points + count; point++) {
        uint64_t key = key_of_distance(distance_squared(point->position, search->query.centre), (uint32_t)point->index);
        search->keys[kept] = key;
        kept += (key < search->limit) & (point->index != search->query.left_out);
    }
    search->count = kept;
    if (kept < 2 * search->query.most) return;
    keep_nearest(search);
    search->limit = search->keys[search->count - 1];
}

static void search_node(NearestSearch *search, int32_t node, const TreePoint *points, int32_t count) {
    if (count <= LEAF_POINTS) {
        search_leaf(search, points, count);
        return;
    }
    const TreePoint *halves[] = {points, points + count / 2};
    const int32_t counts[] = {count / 2, count - count / 2};
    const Box *boxes = search->nodes + 2 * (size_t)node;
    const float gaps[] = {box_distance_squared(boxes[0], search->query.centre),
                          box_distance_squared(boxes[1], search->query.centre)};
    for (int32_t i = 0, half = gaps[1] < gaps[0]; i < 2; i++, half ^= 1) {
        if (key_of_distance(gaps[half], 0) < search->limit)
            search_node(search, 2 * node + half, halves[half], counts[half]);
    }
}

int32_t point_tree_nearest(const PointTree *tree, NearestQuery query, int32_t *indices) {
    if (query.most == 0 || tree->points.count == 0) return 0;
    NearestSearch search;
    search.query = query;
    search.nodes = tree->nodes.items;
    search.limit = key_of_distance(query.radius_squared, UINT32_MAX);
    search.count = 0;
    search_node(&search, 1, tree->points.items, tree->points.count);
    keep_nearest(&search);
    for (int32_t i = 0; i < search.count; i++) indices[i] = (int32_t)(search.keys[i] & UINT32_MAX);
    return search.count;
}
