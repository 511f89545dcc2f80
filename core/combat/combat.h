/* Combat is what happens after an attack is made: damage, debuffs, being thrown, and the flight of projectiles. */
#pragma once

#include "world/agent.h"

/* Applies this tick's hits to their victim, in the order of their instigators' ids, until one kills it. `hits` is
 * linked by `next`, in any order. */
void apply_hits(const Agent *victim, PendingHit *hits);

/* Applies a hit's launch at once, and defers its slow and its damage over time to `debuffs_update`. */
void inflict_debuffs(const Agent *victim, PendingHit *hit);
/* Records a pending hit for each segment of damage over time that is due. */
void debuffs_deal_damage(MusterWorld *world);
/* Ends the debuffs that have run out, and starts those of this tick's hits. */
void debuffs_update(MusterWorld *world);
/* Adds a debuff to its victim's DebuffState if `change` is 1, or takes it out if `change` is -1. */
void debuff_count(MusterWorld *world, const Debuff *debuff, int32_t change);

/* Finishes the step of an agent that is thrown or near terrain. The walk kernel has already moved it from `from`, as if
 * the ground were open. */
void finish_terrain_step(const Agent *agent, Vec from);

/* Creates a projectile for each shot of this tick, as far as the world's limit allows. */
void projectiles_fire(MusterWorld *world);
/* Moves every projectile by one tick, records its hits, and removes those that are spent. */
void projectiles_fly(MusterWorld *world);
