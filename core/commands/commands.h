/* The handlers of the commands. Each first checks all that it needs and reserves its memory, and only then changes the
 * world, so a command applies whole or not at all. */
#pragma once

#include "world/state.h"

/* A handler may assume that the command has passed its schema's checks. */
typedef bool CommandHandler(MusterWorld *world, const MusterCommand *command, MusterError *error);

CommandHandler command_spawn, command_order, command_despawn, command_set_archetypes, command_edit_terrain;
CommandHandler command_spawn_fx, command_despawn_fx, command_refresh_fx, command_apply;

/* Makes room for the results and rejections of the command in progress, so that adding them cannot fail. */
bool results_reserve(MusterWorld *world, int64_t results, int64_t rejections, MusterError *error);
MusterResult *results_add(MusterWorld *world);
/* Adds a rejection to the result that was added last. */
void results_reject(MusterWorld *world, int64_t id, MusterRejectReason reason);
/* Refuses a point that is off the field. A point that was not given passes. */
bool check_on_field(const MusterWorld *world, const double point[2], const char *field, MusterError *error);

/* Checks what the schema cannot, which is that the order's goal is on this world's field and its ability exists. */
bool check_order(const MusterWorld *world, const MusterOrder *order, MusterError *error);
/* Makes room for giving the order to that many agents, apart from their queues. */
bool group_reserve(MusterWorld *world, const MusterOrder *order, int64_t count);
/* Stores one order with a group of agents, all of which must be able to follow it. */
void give_order(MusterWorld *world, const MusterOrder *order, const int32_t *rows, int32_t count);
/* Returns whether agents of the archetype can carry out the order, and sets `reason` if they cannot. */
bool can_follow(const CompiledArchetype *archetype, const MusterOrder *order, MusterRejectReason *reason);

/* Checks a filled-in spawn against this world: its archetype, its tick, its count and its place. */
bool check_spawn(const MusterWorld *world, const MusterSpawn *spawn, MusterError *error);
/* Makes room for spawning that many more agents. */
bool spawns_reserve(MusterWorld *world, int64_t agents);
/* Creates the first `count` agents of a filled-in spawn, for which room must be reserved. They join in `first_tick`. */
MusterResult spawn_group(MusterWorld *world, const MusterSpawn *spawn, int32_t count, int32_t first_tick);

/* Applies the effects of this tick that move, change or make agents, or start FX. No worker may be running. */
void apply_deferred_effects(MusterWorld *world);

/* Appends a copy of the wave. After a failure the list may end in an empty wave, which the caller removes. */
bool waves_add(MusterWorld *world, const MusterSpawn *wave, MusterError *error);
/* Makes room for the waves of the coming tick. */
bool waves_reserve(MusterWorld *world);
/* Spawns the waves that are due in this tick, and removes those that will not come again. */
void waves_spawn(MusterWorld *world);
/* Schedules a wave's next time. Returns false if it has none. */
bool wave_advance(MusterSpawn *wave);
/* Returns how many more agents the world may have. */
int32_t room_for_agents(const MusterWorld *world);
