/* The kernels that find the few agents which need scalar code in this tick: those whose timer is due, and those whose
 * target has gone or crossed a distance that they care about. */
#include "kernels/wide/lanes.h"

int32_t KERNEL(list_due)(const int32_t *due, IndexRange rows, int32_t tick, int32_t *listed) {
    int32_t count = 0;
    for (int32_t first = rows.begin; first < rows.end; first += LANES) {
        Ints is_due = (load_ints(due + first) <= tick) & (counting_from(first) < rows.end);
        count += list_lanes(lane_bits(is_due), first, listed + count);
    }
    return count;
}

/* Moves each follower's seek point to its target, and returns a mask of the agents that their target wakes. */
static Ints check_targets(const Agents *agents, int32_t first, Ints has_target) {
    Ints targets = load_ints(agents->target_row + first) & has_target;
    Vecs target = {gather_floats(agents->x, targets), gather_floats(agents->y, targets)};
    Ints is_gone = (gather_ints(agents->tag, targets) & TAG_PRESENT) == 0;

    Ints follows = has_target & ((load_ints(agents->steer_flags + first) & STEER_FOLLOWS) != 0);
    Vecs seek_point = load_vecs(agents->seek_x, agents->seek_y, first);
    store_vecs(agents->seek_x, agents->seek_y, first, select_vecs(follows, target, seek_point));

    Vecs offset = minus(target, load_vecs(agents->x, agents->y, first));
    Floats squared = dots(offset, offset);
    Ints is_near = squared <= load_floats(agents->target_near + first);
    Ints is_far = squared > load_floats(agents->target_far + first);
    return has_target & (is_gone | is_near | is_far);
}

int32_t KERNEL(wake)(MusterWorld *world, IndexRange rows, int32_t *listed) {
    const Agents agents = world->agents;
    int32_t count = 0, tick = world->scalars.tick;
    for (int32_t first = rows.begin; first < rows.end; first += LANES) {
        Ints exists = counting_from(first) < rows.end;
        Ints wakes = exists & (load_ints(agents.think_due + first) <= tick);
        Ints has_target = exists & (load_ints(agents.target_row + first) != NO_ROW);
        if (any(has_target)) wakes |= check_targets(&agents, first, has_target);
        count += list_lanes(lane_bits(wakes), first, listed + count);
    }
    return count;
}
