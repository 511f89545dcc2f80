/* Finding the few rows that need a closer look in this tick. */
#include "kernels/wide/lanes.h"

int32_t KERNEL(list_due)(const int32_t *due, Range rows, int32_t tick, int32_t *listed) {
    int32_t count = 0;
    for (int32_t first = rows.begin; first < rows.end; first += LANES) {
        Ints is_due = (load_ints(due + first) <= tick) & (counting_from(first) < rows.end);
        count += list_lanes(is_due, first, listed + count);
    }
    return count;
}

/* Returns who must react to its target. */
static Ints watch_targets(const Agents *agents, int32_t first, Ints has_target) {
    Ints targets = load_ints(agents->target_row + first) & has_target;
    Vecs target = {gather_floats(agents->x, targets), gather_floats(agents->y, targets)};
    Ints is_gone = (gather_ints(agents->tag, targets) & TAG_PRESENT) == 0;

    Ints follows = has_target & ((load_ints(agents->stance + first) & STANCE_FOLLOWS) != 0);
    Vecs aim = load_vecs(agents->aim_x, agents->aim_y, first);
    store_vecs(agents->aim_x, agents->aim_y, first, pick_vecs(follows, target, aim));

    Vecs offset = minus(target, load_vecs(agents->x, agents->y, first));
    Floats squared = dots(offset, offset);
    Ints is_near = squared <= load_floats(agents->target_near + first);
    Ints is_far = squared > load_floats(agents->target_far + first);
    return has_target & (is_gone | is_near | is_far);
}

int32_t KERNEL(watch)(MusterWorld *world, Range rows, int32_t *listed) {
    const Agents agents = world->agents;
    int32_t count = 0, tick = world->facts.tick;
    for (int32_t first = rows.begin; first < rows.end; first += LANES) {
        Ints exists = counting_from(first) < rows.end;
        Ints wakes = exists & (load_ints(agents.think_due + first) <= tick);
        Ints has_target = exists & (load_ints(agents.target_row + first) != NO_ROW);
        if (any(has_target)) wakes |= watch_targets(&agents, first, has_target);
        count += list_lanes(wakes, first, listed + count);
    }
    return count;
}
