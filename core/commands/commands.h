/* The commands. Each first checks all that it needs and reserves its memory, and only then changes the world. */
#pragma once

#include "world/state.h"

/* A command's fields are already known to be in range. */
typedef bool CommandHandler(MusterWorld *world, const MusterCommand *command, MusterError *error);

CommandHandler command_spawn, command_order, command_despawn, command_set_archetypes;
CommandHandler command_spawn_fx, command_despawn_fx, command_refresh_fx;

/* apply.c: the results of the command at hand. */
bool results_reserve(MusterWorld *world, int64_t results, int64_t rejections, MusterError *error);
MusterResult *results_add(MusterWorld *world);
/* Adds to the last result. */
void results_reject(MusterWorld *world, int64_t id, MusterRejectReason reason);
bool check_on_field(const MusterWorld *world, const double point[2], const char *field, MusterError *error);

/* order.c */
bool check_order(const MusterWorld *world, const MusterOrder *order, MusterError *error);
/* Gives one order to a group. `rows` can all follow it. */
void give_order(MusterWorld *world, const MusterOrder *order, const int32_t *rows, int32_t count);
bool can_follow(const Kind *kind, const MusterOrder *order, MusterRejectReason *reason);

/* spawn.c */
bool check_spawn(const MusterWorld *world, const MusterSpawn *spawn, MusterError *error);
bool spawns_reserve(MusterWorld *world, int64_t agents);
/* Makes the first `count` agents of a filled-in spawn, for which there is room. They join in the tick `first_tick`. */
MusterResult spawn_group(MusterWorld *world, const MusterSpawn *spawn, int32_t count, int32_t first_tick);

/* waves.c */
/* Copies the wave. After a failure the list may end in an empty one, for the caller to take off. */
bool waves_add(MusterWorld *world, const MusterSpawn *wave, MusterError *error);
/* Makes room for the waves of the coming tick. */
bool waves_reserve(MusterWorld *world);
void waves_spawn(MusterWorld *world);
/* Moves a wave on past one of its times. False if that was its last. */
bool wave_advance(MusterSpawn *wave);
/* How many more agents the world may have. */
int32_t room_for_agents(const MusterWorld *world);
