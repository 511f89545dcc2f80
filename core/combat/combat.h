/* What blows do to those who take them. */
#pragma once

#include "behaviour/agent.h"

/* damage.c: lands a list of blows, linked by `next` in any order, on their victim. */
void take_blows(const Agent *victim, Blow *blows);

/* debuffs.c */
void inflict_debuffs(const Agent *victim, Blow *blow);
/* Adds the blows of damage over time that are due. */
void debuffs_strike(MusterWorld *world);
/* Ends the debuffs that have run out, and starts those of this tick's blows. */
void debuffs_renew(MusterWorld *world);
/* Adds a debuff to its victim's summary (1), or takes it out (-1). */
void debuff_count(MusterWorld *world, const Debuff *debuff, int32_t change);

/* flight.c: finishes the step of an agent that is thrown, or near terrain. The kernel has moved it on from `from`. */
void finish_stride(const Agent *agent, Vec from);

/* projectiles.c */
void projectiles_fire(MusterWorld *world);
void projectiles_fly(MusterWorld *world);
