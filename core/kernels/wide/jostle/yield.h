/* How a walker in a crowd that jostles answers resistance. */
#pragma once

#include "kernels/wide/walk_block.h"

/* Agents that meet resistance slow down and step aside. They keep to the side that they are already moving or pushed
 * to, and otherwise go right. */
static inline void jostle(const MusterWorld *world, WalkBlock *walkers, Vecs push) {
    /* A blocked walker turns this fraction of its lost speed into a step aside. It tries harder to get round a settled
     * agent, which will not move on. */
    const float sidestep = 0.15f, sidestep_from_settled = 0.3f;
    const Agents *agents = &world->agents;
    Ints resistance = load_ints(agents->resistance + walkers->first) & (walkers->desired_speed > 0);
    store_ints(agents->resistance + walkers->first, (Ints){0});
    Ints is_resisted = resistance != 0, meets_settled = (walkers->contacts & CONTACT_SETTLED_AHEAD) != 0;
    if (!any(is_resisted)) return;
    walkers->steer_flags |= is_resisted & (STEER_BUMPED | (meets_settled & STEER_BUMPED_SETTLED));
    store_ints(agents->steer_flags + walkers->first, walkers->steer_flags);

    Vecs heading = walkers->heading;
    Floats lost = walkers->desired_speed * min_floats(to_floats(resistance) * (1 / FULL_RESISTANCE), splat_floats(1));
    Floats ahead = min_floats(dots(heading, walkers->velocity), walkers->desired_speed - lost);
    Floats left = lost * select_floats(meets_settled, splat_floats(sidestep_from_settled), splat_floats(sidestep));
    left = select_floats(crosses(heading, push) + crosses(heading, walkers->velocity) * world->tick_seconds > 0, left,
                         -left);
    Vecs velocity = {heading.x * ahead - heading.y * left, heading.y * ahead + heading.x * left};
    walkers->velocity = select_vecs(is_resisted, velocity, walkers->velocity);
}
