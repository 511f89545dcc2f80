/* A formation is filled rank by rank from the front, and each rank from the left, so that neighbours stay neighbours
 * and no two have to cross. The front is judged either as the group now faces, so that it wheels, or as it will face,
 * so that each turns on the spot: whichever bends its shape less. */
#include "commands/arrangement.h"

#include <stdlib.h>

/* A LINE has one rank, and a COLUMN one file, for up to this many. Larger ones keep that proportion. */
static const float length_per_depth = 20;

typedef struct {
    GroupMember *members;
    int32_t count;
    Vec centre, front; /* The mean of the places that they start from, and the way that they will face. */
    bool is_wedge;
    int32_t columns;
    float spacing;
} Arrangement;

static int compare_members(const void *left, const void *right) {
    const GroupMember *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->id > b->id) - (a->id < b->id);
}

/* Puts first those who are farthest in the direction. */
static void sort_along(GroupMember *members, int32_t count, Vec direction, Vec centre) {
    for (int32_t i = 0; i < count; i++) members[i].key = -vec_dot(vec_subtract(members[i].from, centre), direction);
    qsort(members, (size_t)count, sizeof *members, compare_members);
}

/* Sets each place as x forwards and y leftwards from the centre. Returns the sum of the squared distances by which the
 * group, seen with that front, differs from the formation. */
static double fill_ranks(const Arrangement *group, Vec front) {
    sort_along(group->members, group->count, front, group->centre);
    int64_t sum_of_ranks = 0;
    for (int32_t first = 0, rank = 0, width; first < group->count; first += width, rank++) {
        width = min_int(min_int(group->is_wedge ? rank + 1 : group->columns, group->columns), group->count - first);
        sort_along(group->members + first, width, (Vec){-front.y, front.x}, group->centre);
        for (int32_t file = 0; file < width; file++)
            group->members[first + file].place = (Vec){(float)-rank, (float)(width - 1) / 2 - (float)file};
        sum_of_ranks += (int64_t)rank * width;
    }
    double misfit = 0;
    for (GroupMember *member = group->members; member < group->members + group->count; member++) {
        member->place.x += (float)((double)sum_of_ranks / group->count);
        member->place = vec_scale(member->place, group->spacing);
        misfit += distance_squared(vec_rotate(member->place, front), vec_subtract(member->from, group->centre));
    }
    return misfit;
}

/* Returns the way that the group now faces, or its back if that is nearer to the new front: a group turns about on the
 * spot. One that faces all ways has the new front already. */
static Vec present_front(const Arrangement *group) {
    VecSum sum = {0};
    for (int32_t i = 0; i < group->count; i++) vec_sum_add(&sum, group->members[i].facing);
    Vec mean = vec_sum_mean(sum, group->count);
    if (vec_length(mean) < 0.5f) return group->front;
    return vec_unit(vec_scale(mean, vec_dot(mean, group->front) < -1e-3f ? -1 : 1), group->front);
}

/* A formation that would reach over the field's edge is moved in, as far as it fits. */
static void keep_on_field(const Arrangement *group, Vec to, Vec size) {
    Box bounds = NO_BOX;
    for (int32_t i = 0; i < group->count; i++)
        bounds = box_union(bounds, box_between(to, vec_add(to, group->members[i].place)));
    bounds = box_widened(bounds, group->spacing / 3);
    Vec shift = {max_float(-bounds.low.x, 0) - max_float(bounds.high.x - size.x, 0),
                 max_float(-bounds.low.y, 0) - max_float(bounds.high.y - size.y, 0)};
    /* Places far beyond the field all end up on its edge, and must stay within what a snapshot holds. */
    for (int32_t i = 0; i < group->count; i++)
        group->members[i].place = vec_clamp(vec_add(group->members[i].place, shift), vec_scale(size, -1), size);
}

static int32_t usual_columns(const MusterOrder *order, int32_t count) {
    int32_t depth = (int32_t)ceilf(sqrtf((float)count / length_per_depth));
    return order->formation == MUSTER_COLUMN ? depth
           : order->formation == MUSTER_LINE ? (count + depth - 1) / depth
                                             : count;
}

static void take_formation(const MusterWorld *world, const MusterOrder *order, Arrangement *group) {
    group->is_wedge = order->formation == MUSTER_WEDGE;
    group->columns = order->columns != MUSTER_UNSET ? order->columns : usual_columns(order, group->count);
    group->spacing = isnan(order->spacing) ? 0 : (float)order->spacing;
    for (int32_t i = 0; i < group->count && isnan(order->spacing); i++)
        group->spacing = max_float(group->spacing, 3 * archetype_of(world, group->members[i].row)->radius);
    Vec present = present_front(group);
    double misfit_of_wheeling = fill_ranks(group, present);
    if (fill_ranks(group, group->front) > misfit_of_wheeling) fill_ranks(group, present);
    for (int32_t i = 0; i < group->count; i++)
        group->members[i].place = vec_rotate(group->members[i].place, group->front);
    keep_on_field(group, vec_from(order->to), world->size);
}

/* The group keeps the shape that it has, and wheels if it is to face another way. */
static void keep_shape(const Arrangement *group) {
    Vec present = present_front(group);
    Vec turn = vec_equal(group->front, (Vec){0, 0})
                   ? (Vec){1, 0}
                   : (Vec){vec_dot(present, group->front), vec_cross(present, group->front)};
    for (GroupMember *member = group->members; member < group->members + group->count; member++)
        member->place = vec_rotate(vec_subtract(member->from, group->centre), turn);
}

Vec arrange_group(MusterWorld *world, const MusterOrder *order) {
    Arrangement group = {world->group.items, .count = world->group.count};
    if (!isnan(order->facing)) group.front = direction_of_degrees(order->facing);
    VecSum sum = {0};
    for (int32_t i = 0; i < group.count; i++) vec_sum_add(&sum, group.members[i].from);
    group.centre = vec_sum_mean(sum, group.count);
    if (order->formation != MUSTER_UNSET && isnan(order->facing))
        group.front = vec_unit(vec_subtract(vec_from(order->to), group.centre), (Vec){1, 0});
    if (isnan(order->to[0]) || !order->keep_formation || group.count == 1 ||
        order->type == MUSTER_ORDER_ATTACK_GROUND || order->type == MUSTER_ORDER_CAST)
        return group.front;
    if (order->formation == MUSTER_UNSET) {
        keep_shape(&group);
    } else {
        take_formation(world, order, &group);
    }
    return group.front;
}
