/* Building a roadmap: placing corners around each shape, linking those that see each other, and grouping them into
 * connected regions. */
#include "corner_graph/roadmap.h"

enum { MOST_CORNERS_PER_SHAPE = 24 };
_Static_assert(MOST_ROADMAP_SHAPES *MOST_CORNERS_PER_SHAPE < AT_ANCHOR, "a corner's number must fit its links");

/* Corners stand this many walker radii off their shape where there is room, so that walkers need not hit them
 * exactly. */
static const float corner_offset_radii = 1.3f;
/* Neighbouring corners may stand off by different amounts, which tilts the line between them by up to this much. */
static const float grazing_tolerance = 0.15f;
static const float widest_passage_metres = 256;

/* Returns the width of the passage beside a point of a shape. That is the diameter of the largest free circle that
 * touches the point from the side of `normal`, found by bisection. */
static float passage_width(const Terrain *terrain, Vec base, Vec normal) {
    enum { HALVINGS = 16 };
    float radius = 0;
    for (int i = 0; i < HALVINGS; i++) {
        float wider = radius + widest_passage_metres / (float)(4 << i);
        if (has_room_for(terrain, vec_along(base, normal, wider), wider)) radius = wider;
    }
    return 2 * radius;
}

/* Adds a corner if a walker has room there. `base` is a vertex of the polygon around a shape, and `half_turn` holds the
 * cosine and sine of half the bend at that vertex. */
static void add_corner(Roadmap *roadmap, const Terrain *terrain, Vec base, Vec outward, Vec half_turn) {
    float width = passage_width(terrain, base, outward);
    width = min_float(width, passage_width(terrain, base, vec_rotate(outward, half_turn)));
    width = min_float(width, passage_width(terrain, base, vec_rotate(outward, (Vec){half_turn.x, -half_turn.y})));
    float stand_off = clamp_float(0.49f * width, roadmap->radius, corner_offset_radii * roadmap->radius);
    Vec position = vec_along(base, outward, stand_off / half_turn.x);
    if (!has_room_for(terrain, position, roadmap->radius)) return;
    roadmap->corners.items[roadmap->corners.count++] = (Corner){
        .position = position,
        .outward = outward,
        .grazing = half_turn.y + grazing_tolerance,
        .room = max_float(width - 2 * stand_off, 0) / half_turn.x,
        .region = -1,
    };
}

static void add_corners_of(Roadmap *roadmap, const Terrain *terrain, const Shape *shape) {
    float width = shape->radius + roadmap->radius;
    int count = shape->radius == 0 ? 4 : width <= 1.5f ? 8 : width <= 4 ? 12 : width <= 8 ? 16 : MOST_CORNERS_PER_SHAPE;
    Vec half_turn = direction_of_degrees(180.0 / count);
    for (int i = 0; i < count; i++) {
        Vec outward = direction_of_degrees((i + 0.5) * 360 / count);
        Vec on_box = {outward.x > 0 ? shape->box.high.x : shape->box.low.x,
                      outward.y > 0 ? shape->box.high.y : shape->box.low.y};
        add_corner(roadmap, terrain, vec_along(on_box, outward, shape->radius / half_turn.x), outward, half_turn);
    }
}

static bool add_corners(Memory *memory, Roadmap *roadmap, const Terrain *terrain, const ShapeTree *tree) {
    for (int32_t node = 0; node <= tree->nodes.count; node++) {
        if (!ARRAY_RESERVE_TOTAL(memory, &roadmap->corners, roadmap->corners.count + MOST_CORNERS_PER_SHAPE + 1))
            return false;
        if (node < tree->nodes.count && is_leaf(&tree->nodes.items[node]))
            add_corners_of(roadmap, terrain, &tree->nodes.items[node].shape);
    }
    return true;
}

/* Returns whether a line in that direction is tangent to the shape at the corner. No shortest path uses any other. */
static bool grazes(const Corner *corner, Vec delta) {
    return square(vec_dot(delta, corner->outward)) <= square(corner->grazing) * vec_dot(delta, delta);
}

static bool are_linked(const Roadmap *roadmap, const Terrain *terrain, const Corner *a, const Corner *b,
                       BlockerCache *blocker) {
    Vec delta = vec_subtract(b->position, a->position);
    return grazes(a, delta) && grazes(b, delta) &&
           shapes_let_walk_past(terrain, a->position, b->position, roadmap->radius * FIT_FRACTION, blocker);
}

/* Lists the links of one corner. Each pair is tested once, from its lower corner, and the higher one copies the link.
 * `unread` says how far each corner's links to higher corners have been copied. They are in rising order, so the next
 * one leads either to this corner or to a later one. */
static void link_corner(Roadmap *roadmap, const Terrain *terrain, int32_t from, int32_t *unread) {
    Corner *corners = roadmap->corners.items;
    uint16_t *links = roadmap->links.items;
    corners[from].first_link = roadmap->links.count;
    for (int32_t to = 0; to < from; to++) {
        if (unread[to] == corners[to + 1].first_link || links[unread[to]] != from) continue;
        unread[to]++;
        links[roadmap->links.count++] = (uint16_t)to;
    }
    unread[from] = roadmap->links.count;
    BlockerCache blocker = NULL;
    for (int32_t to = from + 1; to < roadmap->corners.count; to++) {
        if (are_linked(roadmap, terrain, &corners[from], &corners[to], &blocker))
            links[roadmap->links.count++] = (uint16_t)to;
    }
}

static bool link_corners(Memory *memory, Deadline *deadline, Roadmap *roadmap, const Terrain *terrain,
                         int32_t *scratch) {
    int32_t count = roadmap->corners.count;
    for (int32_t from = 0; from < count; from++) {
        if (deadline_should_abort(deadline, memory)) return false;
        if (!ARRAY_RESERVE_TOTAL(memory, &roadmap->links, (int64_t)roadmap->links.count + count)) return false;
        link_corner(roadmap, terrain, from, scratch);
    }
    roadmap->corners.items[count].first_link = roadmap->links.count;
    return true;
}

static void flood_region(Roadmap *roadmap, int32_t start, int32_t *stack) {
    Corner *corners = roadmap->corners.items;
    int32_t depth = 0;
    stack[depth++] = corners[start].region = start;
    while (depth > 0) {
        int32_t from = stack[--depth];
        for (int32_t link = corners[from].first_link; link < corners[from + 1].first_link; link++) {
            int32_t to = roadmap->links.items[link];
            if (corners[to].region >= 0) continue;
            corners[to].region = start;
            stack[depth++] = to;
        }
    }
}

static void rename_region(Roadmap *roadmap, int32_t from, int32_t to) {
    for (int32_t i = 0; i < roadmap->corners.count; i++) {
        if (roadmap->corners.items[i].region == from) roadmap->corners.items[i].region = to;
    }
}

/* Two corners can share open ground and yet have no links between them, when no shortest path rounds both. This joins
 * their regions. */
static void merge_regions_in_sight(Roadmap *roadmap, const Terrain *terrain) {
    const Corner *end = roadmap->corners.items + roadmap->corners.count;
    for (const Corner *a = roadmap->corners.items; a < end; a++) {
        BlockerCache blocker = NULL;
        for (const Corner *b = a + 1; b < end; b++) {
            if (a->region == b->region) continue;
            if (shapes_let_walk_past(terrain, a->position, b->position, roadmap->radius * FIT_FRACTION, &blocker))
                rename_region(roadmap, b->region, a->region);
        }
    }
}

static bool join_corners(Memory *memory, Deadline *deadline, Roadmap *roadmap, const Terrain *terrain) {
    size_t bytes = (size_t)roadmap->corners.count * sizeof(int32_t);
    int32_t *scratch = memory_alloc(memory, bytes);
    bool is_linked = scratch && link_corners(memory, deadline, roadmap, terrain, scratch);
    for (int32_t i = 0; is_linked && i < roadmap->corners.count; i++) {
        if (roadmap->corners.items[i].region < 0) flood_region(roadmap, i, scratch);
    }
    if (is_linked) merge_regions_in_sight(roadmap, terrain);
    memory_free(memory, scratch, bytes);
    return is_linked;
}

static void roadmap_free(Memory *memory, Roadmap *roadmap) {
    roadmap_drop_fields(memory, roadmap);
    ARRAY_FREE(memory, &roadmap->corners);
    ARRAY_FREE(memory, &roadmap->links);
}

const Roadmap *roadmaps_find(const Roadmaps *roadmaps, float radius) {
    for (int32_t i = 0; i < roadmaps->roadmaps.count; i++) {
        if (roadmaps->roadmaps.items[i].radius == radius) return &roadmaps->roadmaps.items[i];
    }
    return NULL;
}

bool roadmaps_add(Memory *memory, Deadline *deadline, Roadmaps *roadmaps, const Terrain *terrain, float radius) {
    if (roadmaps_find(roadmaps, radius)) return true;
    Roadmap roadmap = {.radius = radius};
    bool is_made = add_corners(memory, &roadmap, terrain, &terrain->obstacles) &&
                   add_corners(memory, &roadmap, terrain, &terrain->pits) &&
                   join_corners(memory, deadline, &roadmap, terrain);
    Roadmap *entry = is_made ? ARRAY_ADD(memory, &roadmaps->roadmaps) : NULL;
    if (entry) {
        *entry = roadmap;
    } else {
        roadmap_free(memory, &roadmap);
    }
    return entry != NULL;
}

void roadmaps_free(Memory *memory, Roadmaps *roadmaps) {
    for (int32_t i = 0; i < roadmaps->roadmaps.count; i++) roadmap_free(memory, &roadmaps->roadmaps.items[i]);
    ARRAY_FREE(memory, &roadmaps->roadmaps);
    roadmaps->field_bytes = 0;
}
