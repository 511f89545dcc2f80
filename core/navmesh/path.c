/* Choosing the distance field that leads to a goal, and pulling the way through its gates taut. */
#include "navmesh/path.h"

enum { FINEST_SPACING = 4, FINEST_SHARED_SPACING = 16, REMOTENESS_PER_SPACING = 2, REMOTENESS_PER_MISS = 8 };

/* Returns the nearest point of a square lattice that is shifted from the origin by a fraction of its spacing. */
static Vec lattice_point(Vec place, float spacing, float shift) {
    return (Vec){((float)clamp_to_index(place.x / spacing + 0.5f - shift, 1 << 20) + shift) * spacing,
                 ((float)clamp_to_index(place.y / spacing + 0.5f - shift, 1 << 20) + shift) * spacing};
}

static Location location_in(Area *area, Vec near, float margin) {
    return (Location){area, point_at(box_clamp(box_shrunk(box_of(area->rect), margin), near))};
}

/* Returns the field that is anchored at a place, if the goal is no more than `longest_miss` metres' walk from there.
 * Its anchor is outside all gaps, so that it is the same for every radius. */
static DistanceField *try_anchor(MeshQuery *query, Vec place, Location goal, float longest_miss) {
    Vec wanted = terrain_keep_on_field(query->terrain, place, 0);
    if (query->has_failed || distance(wanted, place_at(goal.point)) > longest_miss) return NULL;
    MeshQuery widest = *query;
    widest.mover.radius = query->mesh->widest.radius;
    Area *area = locate(&widest, wanted, FINEST_SHARED_SPACING * mesh_scale(query->terrain) / 2).area;
    query->has_failed |= widest.has_failed;
    if (!area || !may_enter(query, area)) return NULL;
    DistanceField *field = fields_find(query, location_in(area, wanted, query->mesh->widest.radius));
    Cost most_cost = (Cost)(longest_miss * UNITS_PER_METRE) * PLAIN_PACE;
    return field && field_find_way(query, field, goal, most_cost).cost != NO_WAY ? field : NULL;
}

/* Returns the field of the coarsest lattice point from which the goal is only a short walk, or NULL. The corners of a
 * lattice and the centres of its squares are all corners of the next, so goals that go to different lattices still
 * share few anchors. */
static DistanceField *find_shared_field(MeshQuery *query, Location goal, float remoteness) {
    float finest = FINEST_SHARED_SPACING * mesh_scale(query->terrain), spacing = finest / 2;
    while (2 * spacing * REMOTENESS_PER_SPACING <= remoteness) spacing *= 2;
    while (spacing >= finest) {
        for (int32_t halves = 0; halves < 2; halves++) {
            Vec place = lattice_point(place_at(goal.point), spacing, (float)halves / 2);
            DistanceField *field = try_anchor(query, place, goal, remoteness / REMOTENESS_PER_MISS);
            if (field) return field;
        }
        spacing /= 2;
    }
    return NULL;
}

/* A bend of the taut path. `side` is 1 where it turns left round the point, -1 for right, and 0 where it only must
 * pass. */
typedef struct {
    Point point;
    int32_t side;
    const Area *faster; /* Where the pace changes, the faster of the two areas. It is NULL elsewhere. */
} Bend;

/* The corridor is what remains of the way: the steps from `step` on, and then `end`. */
typedef struct {
    const DistanceField *field;
    int32_t step;
    Point end;
    bool is_over;
} Corridor;

typedef struct {
    Point left, right;
    const Area *faster;
} Portal;

/* Where the pace changes, the path keeps to the gate that the search chose, since a straighter way may be slower. */
static Portal next_portal(Corridor *corridor) {
    corridor->is_over = corridor->step == TO_ANCHOR;
    if (corridor->is_over) return (Portal){corridor->end, corridor->end, NULL};
    const FieldStep *steps = corridor->field->steps.items, *step = &steps[corridor->step];
    corridor->step = step->next;
    const Area *entered = step->next == TO_ANCHOR ? corridor->field->anchor.area : steps[step->next].gate->beyond;
    const Area *left_behind = step->gate->beyond;
    if (entered->pace == left_behind->pace) return (Portal){step->gate->left, step->gate->right, NULL};
    return (Portal){step->gate->at, step->gate->at, entered->pace < left_behind->pace ? entered : left_behind};
}

/* This is positive when `b` lies to the left of the line from `apex` through `a`. */
static int64_t turn_of(Point apex, Point a, Point b) {
    return (int64_t)(a.x - apex.x) * (b.y - apex.y) - (int64_t)(a.y - apex.y) * (b.x - apex.x);
}

/* Narrows a funnel from the apex through the portals until its sides cross, and moves the corridor on to that bend. */
static Bend next_bend(Corridor *corridor, Point apex) {
    Portal funnel = {apex, apex, NULL};
    Corridor walk = *corridor, after_left = walk, after_right = walk;
    while (!walk.is_over) {
        Portal portal = next_portal(&walk);
        bool holds_apex =
            rects_touch((Rect){apex, apex}, rect_of(box_between(place_at(portal.left), place_at(portal.right))));
        bool is_first = points_equal(funnel.left, apex);
        if (holds_apex && is_first) continue;
        if (!is_first && turn_of(apex, funnel.left, portal.right) > 0) {
            *corridor = after_left;
            return (Bend){funnel.left, 1, NULL};
        }
        if (!is_first && turn_of(apex, funnel.right, portal.left) < 0) {
            *corridor = after_right;
            return (Bend){funnel.right, -1, NULL};
        }
        if (points_equal(portal.left, portal.right)) {
            *corridor = walk;
            return (Bend){portal.left, 0, portal.faster};
        }
        if (is_first || turn_of(apex, funnel.left, portal.left) <= 0) funnel.left = portal.left, after_left = walk;
        if (is_first || turn_of(apex, funnel.right, portal.right) >= 0) funnel.right = portal.right, after_right = walk;
    }
    *corridor = walk;
    return (Bend){walk.end, 0, NULL};
}

/* Moves a bend off its corner. A sharp turn needs more than the radius, so that both legs clear the corner. */
static Vec keep_off_corner(const MeshQuery *query, Point before, Bend bend, Point after) {
    Vec corner = place_at(bend.point);
    Vec in = vec_unit(vec_subtract(corner, place_at(before)), (Vec){0, 0});
    Vec out = vec_unit(vec_subtract(place_at(after), corner), in);
    Vec along = vec_unit(vec_add(in, out), in), outward = vec_scale((Vec){along.y, -along.x}, (float)bend.side);
    Mover mover = query->mover;
    /* A corner in the open may be that of slow ground, which the walker should not cut either. */
    float berth = min_float(1.5f * mover.radius, mesh_scale(query->terrain) / 2);
    if (bend.faster) corner = box_clamp(box_shrunk(box_of(bend.faster->rect), berth), corner);
    if (terrain_nearest_within(query->terrain, &mover, corner, 2 * berth).distance <= berth) berth = mover.radius / 16;
    Vec start = vec_along(corner, outward, berth), place = start;
    mover.radius *= 1.02f / max_float(vec_dot(in, along), 0.7f);
    if (terrain_push_out(query->terrain, &mover, &place) && distance(place, start) < 2 * mover.radius) return place;
    place = start;
    terrain_push_out(query->terrain, &query->mover, &place);
    return place;
}

static void pull_taut(const MeshQuery *query, Corridor corridor, Point start, Path *path) {
    Point before = start;
    Bend bend = next_bend(&corridor, start);
    for (path->count = 0; path->count < MOST_BENDS; path->count++) {
        bool is_last = corridor.is_over;
        Bend next = is_last ? bend : next_bend(&corridor, bend.point);
        path->bends[path->count] = keep_off_corner(query, before, bend, next.point);
        if (is_last) {
            path->count++;
            return;
        }
        before = bend.point;
        bend = next;
    }
    path->is_whole = false;
}

bool plan_path(MeshQuery *query, Vec from, Vec to, float remoteness, Path *path) {
    if (!query_open(query)) return false;
    Location start = locate(query, from, location_reach(query)), goal = locate(query, to, location_reach(query));
    if (!start.area || !goal.area) return false;
    /* This spares a search that would fail only after reaching all that it can. */
    const DistanceField *region = fields_find_region(query, start.area);
    if (region && !field_has_reached(region, goal.area)) return false;

    DistanceField *field = find_shared_field(query, goal, remoteness);
    path->is_whole = !field;
    Vec near_goal = lattice_point(to, FINEST_SPACING * mesh_scale(query->terrain), 0.5f);
    if (!field && !query->has_failed) field = fields_find(query, location_in(goal.area, near_goal, 0));
    FieldWay way = field ? field_find_way(query, field, start, NO_WAY - 1) : (FieldWay){NO_WAY, TO_ANCHOR};
    if (way.cost == NO_WAY) return false;
    pull_taut(query, (Corridor){field, way.first_step, path->is_whole ? goal.point : field->anchor.point, false},
              start.point, path);
    if (path->is_whole) path->bends[path->count - 1] = to;
    return true;
}
