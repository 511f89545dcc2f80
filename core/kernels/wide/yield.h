/* How an agent in a crowd that yields answers its contacts. */
#pragma once

#include "kernels/wide/walk_block.h"

/* A blocked walker turns this fraction of its lost speed into a step aside: a little behind those who go its way, and
 * more to get round those who stand or come against it. */
static const float sidestep_in_queue = 0.15f, sidestep_round_standing = 0.9f, sidestep_round_oncoming = 1;

/* In one tick it steps aside by at most this many radii, or at a low tick rate it would jump into its neighbours. */
static const float longest_sidestep_radii = 0.6f;
/* A walker stops at this fraction of FULL_RESISTANCE, so that bodies press into each other less. */
static const float stopping_share = 0.5f;

static inline Ints has_contact(const WalkBlock *walkers, int32_t flags) {
    return (walkers->contacts & flags) != 0;
}

/* An agent that keeps its place thinks when it is first shoved, and is not moved until it has noted where it stands.
 * Returns the pushes that remain. */
static inline Vecs notice_shoves(const MusterWorld *world, WalkBlock *walkers, Vecs push) {
    Ints is_shoved = has_contact(walkers, CONTACT_SHOVES);
    if (!any(is_shoved)) return push;
    Ints is_first = is_shoved & ((walkers->steer_flags & STEER_MAKES_WAY) == 0);
    walkers->steer_flags |= is_shoved & STEER_SHOVED;
    store_ints(world->agents.steer_flags + walkers->first, walkers->steer_flags);
    int32_t *due = world->agents.think_due + walkers->first;
    store_ints(due, select_ints(is_first, splat_ints(world->scalars.tick), load_ints(due)));
    return select_vecs(is_first, (Vecs){{0}, {0}}, push);
}

static inline void report_bumps(const Agents *agents, WalkBlock *walkers, Ints is_resisted) {
    Ints bumps = STEER_BUMPED | (has_contact(walkers, CONTACT_SETTLED_AHEAD) & STEER_BUMPED_SETTLED) |
                 (has_contact(walkers, CONTACT_CROSSING_AHEAD) & STEER_MET_CROSSING) |
                 (has_contact(walkers, CONTACT_ENGAGED_AHEAD) & STEER_MET_ENGAGED);
    walkers->steer_flags |= is_resisted & bumps;
    store_ints(agents->steer_flags + walkers->first, walkers->steer_flags);
}

/* Agents that meet resistance slow down and step aside. Unless the collide kernel has chosen a side, they keep to the
 * one that they are already moving or pushed to, and otherwise go right. */
static inline void yield(const MusterWorld *world, WalkBlock *walkers, Vecs push) {
    const Agents *agents = &world->agents;
    Ints resistance = load_ints(agents->resistance + walkers->first);
    store_ints(agents->resistance + walkers->first, (Ints){0});
    Ints is_resisted = resistance != 0, swerves = resistance > RESISTANCE_MASK;
    if (!any(is_resisted)) return;
    report_bumps(agents, walkers, is_resisted);

    Vecs heading = walkers->heading;
    Floats resisted_share = to_floats(resistance & RESISTANCE_MASK) * (1 / (stopping_share * FULL_RESISTANCE));
    Floats lost = walkers->desired_speed * min_floats(resisted_share, splat_floats(1));
    Floats ahead = min_floats(dots(heading, walkers->velocity), walkers->desired_speed - lost);
    Floats share = select_floats(has_contact(walkers, CONTACT_SETTLED_AHEAD | CONTACT_ENGAGED_AHEAD),
                                 splat_floats(sidestep_round_standing), splat_floats(sidestep_in_queue));
    Floats aside = lost * select_floats(swerves, splat_floats(sidestep_round_oncoming), share);
    aside = min_floats(aside, walkers->radius * (longest_sidestep_radii * (float)world->scenario.tick_rate));
    Ints drifts_left = crosses(heading, push) + crosses(heading, walkers->velocity) * world->tick_seconds > 0;
    Floats left = select_floats(select_ints(swerves, (resistance & SWERVES_LEFT) != 0, drifts_left), aside, -aside);
    Vecs velocity = {heading.x * ahead - heading.y * left, heading.y * ahead + heading.x * left};
    walkers->velocity = select_vecs(is_resisted, velocity, walkers->velocity);
}
