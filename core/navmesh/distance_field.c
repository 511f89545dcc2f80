/* The search behind a distance field. */
#include "navmesh/distance_field.h"

#include <string.h>

/* Each leg costs this much extra. So one leg is always cheaper than two, and an estimate rises strictly along a path,
 * whatever the rounding. All the ways that tie for a step are therefore known before that step is final. */
enum { COST_PER_LEG = 4 };
enum { STEPS_PER_BATCH = 16, BATCHES_PER_CLOCK_CHECK = 256, FIRST_SLOT_COUNT = 32 };
enum { TOO_NARROW = -1 }; /* As the cost of a step, this is below every offer. */

static double length_between(Point a, Point b) {
    double x = a.x - b.x, y = a.y - b.y;
    return sqrt(x * x + y * y);
}

static Cost cost_within(const Area *area, Point from, Point to) {
    return (Cost)(length_between(from, to) * area->pace) + COST_PER_LEG;
}

static int32_t least_pace(const MeshQuery *query) {
    return pace_of_speed(max_float(query->terrain->map.top_speed, 1));
}

static Cost cost_to_aim(const DistanceField *field, int32_t pace, Point from) {
    return (Cost)(length_between(from, field->aim) * pace);
}

static uint64_t key_of(Point point) {
    return (uint64_t)point.x << 32 | (uint32_t)point.y;
}

/* Returns the slot that has the area, or else the empty one that it would get. */
static EnteredArea *slot_of(const DistanceField *field, const Area *area) {
    uint32_t mask = (uint32_t)field->slots.count - 1;
    for (uint32_t i = (uint32_t)((uintptr_t)area * 0x9E3779B97F4A7C15U >> 36);; i++) {
        EnteredArea *slot = &field->slots.items[i & mask];
        if (slot->area == area || !slot->area) return slot;
    }
}

static bool reserve_slot(Memory *memory, DistanceField *field) {
    if (2 * field->area_count < field->slots.count) return true;
    DistanceField larger = {0};
    int32_t count = max_int(4 * field->slots.count, FIRST_SLOT_COUNT);
    if (!ARRAY_RESERVE_TOTAL(memory, &larger.slots, count)) return false;
    larger.slots.count = count;
    memset(larger.slots.items, 0, (size_t)count * sizeof(EnteredArea));
    for (int32_t i = 0; i < field->slots.count; i++) {
        if (field->slots.items[i].area) *slot_of(&larger, field->slots.items[i].area) = field->slots.items[i];
    }
    ARRAY_FREE(memory, &field->slots);
    field->slots = larger.slots;
    return true;
}

static void put_in_frontier(DistanceField *field, int32_t place, OpenStep open) {
    field->frontier.items[place] = open;
    field->steps.items[open.step].place = place;
}

static void rise(DistanceField *field, int32_t place, OpenStep open) {
    const OpenStep *heap = field->frontier.items;
    for (; place > 0 && heap[(place - 1) / 2].estimate > open.estimate; place = (place - 1) / 2)
        put_in_frontier(field, place, heap[(place - 1) / 2]);
    put_in_frontier(field, place, open);
}

/* Takes a step out of the frontier. Its hole sinks to the bottom and the last entry rises from there, which takes no
 * branch that is hard to predict. */
static void make_final(DistanceField *field, FieldStep *step) {
    int32_t place = step->place;
    if (place >= 0) {
        const OpenStep *heap = field->frontier.items;
        int32_t count = --field->frontier.count;
        for (int32_t child = 2 * place + 1; child < count; place = child, child = 2 * child + 1) {
            child += (heap[child + 1].estimate < heap[child].estimate) & (child + 1 < count);
            put_in_frontier(field, place, heap[child]);
        }
        if (place < count) rise(field, place, heap[count]);
    }
    step->place = STEP_IS_FINAL;
}

/* Decides whether the search enters an area, and notes for which diameters that decision holds. */
static bool admits(const MeshQuery *query, DistanceField *field, const Area *area) {
    bool is_wide_enough = may_enter(query, area);
    if (is_wide_enough) field->narrowest_passed = min_float(field->narrowest_passed, area->width);
    if (!is_wide_enough) field->widest_refused = max_float(field->widest_refused, area->width);
    return is_wide_enough;
}

/* The search is likely to come to the area soon, and a large mesh does not fit the cache. */
static void prefetch_gates(const Area *area) {
    enum { GATES_PER_LINE = 64 / sizeof(Gate), LINES = 4 };
    for (int32_t i = 0; area->gates && i < LINES; i++)
        __builtin_prefetch(&area->gates[min_int(i * GATES_PER_LINE, area->gate_count)]);
}

static void add_steps(const MeshQuery *query, DistanceField *field, const Area *area) {
    Rect *bounds = &field->bounds;
    *bounds = (Rect){{min_int(bounds->low.x, area->rect.low.x), min_int(bounds->low.y, area->rect.low.y)},
                     {max_int(bounds->high.x, area->rect.high.x), max_int(bounds->high.y, area->rect.high.y)}};
    for (const Gate *gate = area->gates; gate < area->gates + area->gate_count; gate++) {
        prefetch_gates(gate->beyond);
        field->steps.items[field->steps.count++] =
            (FieldStep){admits(query, field, gate->beyond) ? NO_WAY : TOO_NARROW, gate, TO_ANCHOR, STEP_IS_UNSEEN};
    }
}

/* Returns the area's steps, with room in the frontier for all of them, or NULL if the query has failed. */
static FieldStep *enter(MeshQuery *query, DistanceField *field, Area *area) {
    query->has_failed |=
        !mesh_find_gates(query, area) || !reserve_slot(query->memory, field) ||
        !ARRAY_RESERVE_TOTAL(query->memory, &field->steps, (int64_t)field->steps.count + area->gate_count + 1) ||
        !ARRAY_RESERVE_TOTAL(query->memory, &field->frontier, (int64_t)field->frontier.count + area->gate_count);
    if (query->has_failed) return NULL;
    EnteredArea *slot = slot_of(field, area);
    if (!slot->area) {
        *slot = (EnteredArea){area, field->steps.count};
        field->area_count++;
        add_steps(query, field, area);
    }
    return &field->steps.items[slot->first_step];
}

static uint64_t key_of_step(const DistanceField *field, int32_t step) {
    return step == TO_ANCHOR ? 0 : key_of(field->steps.items[step].gate->at);
}

/* Offers each gate of an area the way across it to `exit`, which is the place of the step `next`. The gate at that very
 * place takes over the step, so that the search does not turn back through it. */
static void cross(DistanceField *field, int32_t pace, FieldStep *steps, Location exit, int32_t next) {
    const Area *area = exit.area;
    Cost onward = next == TO_ANCHOR ? 0 : field->steps.items[next].cost;
    for (int32_t i = 0; i < area->gate_count; i++) {
        FieldStep *step = &steps[i];
        Point at = area->gates[i].at;
        Cost cost = onward + cost_within(area, at, exit.point);
        if (cost > step->cost) continue;
        if (next != TO_ANCHOR && key_of(at) == key_of(exit.point)) {
            make_final(field, step);
            *step = field->steps.items[next];
        } else if (cost < step->cost) {
            step->cost = cost;
            step->next = next;
            rise(field, step->place >= 0 ? step->place : field->frontier.count++,
                 (OpenStep){cost + cost_to_aim(field, pace, at), (int32_t)(step - field->steps.items)});
        } else if (step->place >= 0 && key_of_step(field, next) < key_of_step(field, step->next)) {
            step->next = next;
        }
    }
}

void field_begin(MeshQuery *query, DistanceField *field) {
    field->narrowest_passed = field->anchor.area->width;
    field->aim = field->anchor.point;
    field->bounds = field->anchor.area->rect;
    FieldStep *steps = enter(query, field, field->anchor.area);
    if (steps) cross(field, least_pace(query), steps, field->anchor, TO_ANCHOR);
}

/* A step leaves the frontier only once nothing can fail, so a field stays sound when memory runs out. */
static void search_on(MeshQuery *query, DistanceField *field) {
    int32_t pace = least_pace(query);
    for (int i = 0; i < STEPS_PER_BATCH && field->frontier.count > 0; i++) {
        int32_t index = field->frontier.items[0].step;
        const Gate *gate = field->steps.items[index].gate;
        FieldStep *beyond = enter(query, field, gate->beyond);
        if (!beyond) return;
        make_final(field, &field->steps.items[index]);
        cross(field, pace, beyond, (Location){gate->beyond, gate->at}, index);
    }
}

static bool may_search_on(MeshQuery *query, int32_t batch) {
    if (query->may_build && batch % BATCHES_PER_CLOCK_CHECK == BATCHES_PER_CLOCK_CHECK - 1)
        deadline_should_abort(query->deadline, query->memory);
    return query_may_build(query);
}

static void aim_at(const MeshQuery *query, DistanceField *field, Point point) {
    field->aim = point;
    int32_t pace = least_pace(query);
    for (int32_t i = 0; i < field->frontier.count; i++) {
        int32_t index = field->frontier.items[i].step;
        const FieldStep *step = &field->steps.items[index];
        rise(field, i, (OpenStep){step->cost + cost_to_aim(field, pace, step->gate->at), index});
    }
}

static FieldWay straight_way(const DistanceField *field, Location from) {
    return (FieldWay){
        from.area == field->anchor.area ? cost_within(from.area, from.point, field->anchor.point) : NO_WAY, TO_ANCHOR};
}

/* Returns the best way that is straight, or through a gate whose step is final. No way through another gate costs less
 * than `*least_other`.
 */
static FieldWay best_known_way(const MeshQuery *query, const DistanceField *field, Location from, Cost *least_other) {
    FieldWay best = straight_way(field, from);
    *least_other = NO_WAY;
    const EnteredArea *entered = slot_of(field, from.area);
    for (int32_t i = 0; i < from.area->gate_count; i++) {
        const Gate *gate = &from.area->gates[i];
        if (!may_enter(query, gate->beyond)) continue;
        int32_t index = entered->first_step + i;
        Cost to_gate = cost_within(from.area, from.point, gate->at);
        if (entered->area && field->steps.items[index].place == STEP_IS_FINAL) {
            Cost cost = to_gate + field->steps.items[index].cost;
            if (cost < best.cost) best = (FieldWay){cost, index};
        } else if (field->frontier.count > 0) {
            Cost least = to_gate + field->frontier.items[0].estimate - cost_to_aim(field, least_pace(query), gate->at);
            if (least < *least_other) *least_other = least;
        }
    }
    return best;
}

FieldWay field_find_way(MeshQuery *query, DistanceField *field, Location from, Cost most_cost) {
    FieldWay way = straight_way(field, from);
    bool may_be_beaten = way.cost == NO_WAY || from.area->pace > least_pace(query);
    if (may_be_beaten && mesh_find_gates(query, from.area)) {
        /* Turning the search costs its whole frontier, so it first goes on as it was for about as long. */
        int32_t turning_batch = field->frontier.count / (4 * STEPS_PER_BATCH);
        for (int32_t batch = 0;; batch++) {
            Cost least_other;
            way = best_known_way(query, field, from, &least_other);
            if (least_other == NO_WAY || least_other > way.cost || least_other > most_cost ||
                !may_search_on(query, batch))
                break;
            if (batch == turning_batch) aim_at(query, field, from.point);
            search_on(query, field);
        }
        fields_note_growth(query, field);
    }
    return way.cost <= most_cost && !query->has_failed ? way : (FieldWay){NO_WAY, TO_ANCHOR};
}

void field_flood(MeshQuery *query, DistanceField *field) {
    for (int32_t batch = 0; field->frontier.count > 0 && may_search_on(query, batch); batch++) search_on(query, field);
    fields_note_growth(query, field);
}

bool field_has_reached(const DistanceField *field, const Area *area) {
    return slot_of(field, area)->area;
}
