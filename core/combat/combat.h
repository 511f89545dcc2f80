/* Combat is what happens after an attack is made: damage, effects, statuses, debuffs, being thrown, and the flight of
 * projectiles. */
#pragma once

#include "world/agent.h"

static inline Vec direction_of_hit(const PendingHit *hit) {
    return (Vec){hit->result.direction[0], hit->result.direction[1]};
}

/* The slot is MUSTER_NOBODY if there is no instigator, or it has been recycled. */
static inline AgentHandle instigator_of_hit(const MusterWorld *world, const PendingHit *hit) {
    return (AgentHandle){hit->result.instigator_id,
                         hit->instigator_row == NO_ROW ? MUSTER_NOBODY : world->agents.slot[hit->instigator_row]};
}

/* Applies this tick's hits to their victim: first all damage, in the order of the instigators' ids and until it kills,
 * and then the other effects. `hits` is linked by `next`, in any order. */
void apply_hits(const Agent *victim, PendingHit *hits);
/* Works out a hit's damage, and takes it from the victim's shield and health. */
void apply_damage(const Agent *victim, PendingHit *hit);
/* Returns the speed at which a charge meets its victim, in m/s, or 0 for an ordinary hit. */
float closing_speed(const Agent *victim, const PendingHit *hit);
/* Applies an effect other than damage, or defers it if it changes what workers share. */
void apply_effect(const Agent *subject, const PendingHit *hit);

/* Gives an agent one tick's health, shield and energy. */
void regenerate(const Agent *agent);
/* Records the hits of the agent's statuses whose interval has passed. */
void statuses_deliver(const Agent *agent);
/* Records the hits of a corpse's death effects. */
void death_effects_deliver(const Agent *corpse);
/* Ends the statuses whose time is up, and sets the agent's `effect_due`. */
void statuses_expire(const Agent *agent);
/* Has an agent act on its modifiers from the next tick on, after its statuses have changed. */
void follow_statuses(const Agent *agent);

/* Throws the victim along the hit's direction, and returns the speeds that its immunity has left. */
MusterLaunchConfig launch(const Agent *victim, const PendingHit *hit, MusterLaunchConfig config);
/* Does that for a hit's charge and its weapon's own launch, which add up. */
void launch_by_weapon(const Agent *victim, PendingHit *hit);

/* Notes a hit's slow and its damage over time, which `debuffs_update` starts. */
void inflict_debuffs(const Agent *victim, PendingHit *hit);
/* These four are a tick's work on debuffs, in its order. The second and third are tasks for a worker. */
/* Lists with each chunk the slows on its agents, and their damage over time that is due. */
void debuffs_hand_out(MusterWorld *world);
/* Records a pending hit for each segment of damage over time that is due. */
void debuffs_deal_damage(MusterWorld *world, int32_t chunk);
/* Ends the debuffs that have run out, and starts those of this tick's hits. */
void debuffs_update(MusterWorld *world, int32_t chunk);
/* Brings the world's list up to date with that. */
void debuffs_collect(MusterWorld *world);
/* Adds a debuff to its victim's DebuffState if `change` is 1, or takes it out if `change` is -1. */
void debuff_count(MusterWorld *world, const Debuff *debuff, int32_t change);

/* Sends free agents to the allies who were hurt in this tick. */
void call_reinforcements(MusterWorld *world);

/* Finishes the step of an agent that is thrown or near terrain. The walk kernel has already moved it from `from`, as if
 * the ground were open. */
void finish_terrain_step(const Agent *agent, Vec from);

/* Creates a projectile for each shot of this tick, as far as the world's limit allows. */
void projectiles_fire(MusterWorld *world);
/* Moves every projectile by one tick, records its hits, and removes those that are spent. */
void projectiles_fly(MusterWorld *world);
