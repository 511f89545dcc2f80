/* The commands. Each goes through three steps, so that it applies whole or not at all. Triggers run the same ones. */
#pragma once

#include "world/selector.h"

/* A step may assume that the command has passed its schema's checks, and the steps before. */
typedef bool CommandStep(MusterWorld *world, const MusterCommand *command, MusterError *error);

/* Either of the first two may be NULL. */
typedef struct {
    CommandStep *check; /* Refuses what does not fit the scenario, such as an unknown name or a place off the field. */
    CommandStep *reserve; /* Refuses what the world cannot take just now, and gets the memory. */
    CommandStep
        *execute; /* Changes the world. It can fail only at its start, where it copies what the world must keep. */
} CommandSteps;

extern const CommandSteps spawn_steps, order_steps, despawn_steps, set_archetypes_steps, edit_terrain_steps;
extern const CommandSteps spawn_fx_steps, despawn_fx_steps, refresh_fx_steps, apply_steps, use_power_steps;
extern const CommandSteps set_rules_steps, declare_outcome_steps, record_lateness_steps;

/* Runs only the first step. */
bool command_check(MusterWorld *world, const MusterCommand *command, MusterError *error);
/* Runs all three, and leaves the results in the world. */
bool command_run(MusterWorld *world, const MusterCommand *command, MusterError *error);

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

/* Refuses effects that name a place off the field, or need a point of aim and have none. */
bool check_effect_places(const MusterWorld *world, const MusterEffectList *effects, bool has_aim, MusterError *error);
/* Picks a selection's agents into `candidates`, and checks that the next tick can take effects on them all. */
bool application_reserve(MusterWorld *world, const Selection *selection, const MusterEffectList *effects,
                         MusterError *error);
/* Has the effects land on those agents in the next tick. It changes nothing if memory runs out. */
bool application_schedule(MusterWorld *world, const Selection *selection, const MusterEffectList *effects,
                          MusterError *error);
/* Returns a shallow copy of an effect's spawn, filled in for a team, a place and a facing unless it has its own. */
MusterSpawn spawn_of_effect(const MusterSpawn *config, int32_t team, Vec place, double facing);

/* Checks what the schema cannot of each of the scenario's powers. */
bool powers_check(const MusterWorld *world, MusterError *error);

/* Applies the effects of this tick that move, change or make agents, or start FX. No worker may be running. */
void apply_deferred_effects(MusterWorld *world);

/* Appends a copy of the wave. After a failure the list may end in an empty wave, which the caller removes. */
bool waves_add(MusterWorld *world, const MusterSpawn *wave, MusterError *error);
/* Makes room for the waves of the coming tick. */
bool waves_reserve(MusterWorld *world);
/* Spawns the waves that are due in this tick, and removes those that will not come again. */
void waves_spawn(MusterWorld *world);
/* Tells the tick's readers of agents that no command has spawned, so that they can be bound to the spawn's receiver. */
void announce_group(MusterWorld *world, const MusterSpawn *spawn, MusterResult result);
/* Schedules a wave's next time. Returns false if it has none. */
bool wave_advance(MusterSpawn *wave);
/* Returns how many more agents the world may have. */
int32_t room_for_agents(const MusterWorld *world);
