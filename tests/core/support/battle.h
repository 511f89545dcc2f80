/* A world for tests, driven by JSON as a user would write it, but with ' for ". It keeps its events as JSON. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <jansson.h>

#include "api/support/buffer.h"
#include "muster/lockstep.h"

#define FORMATTED(position) __attribute__((format(printf, position, (position) + 1)))
#define TEST(name) static void name(void **state __attribute__((unused)))
#define assert_near(actual, expected, tolerance) assert_near_at(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_json(actual, expected) assert_json_at(actual, expected, __FILE__, __LINE__)

/* These sections make an archetype that only stands still. */
#define PASSIVE "'trace': {'enable': false}"

typedef struct {
    MusterWorld *world;
    json_t *events;
    ApiBuffer story;
} Battle;

void assert_near_at(double actual, double expected, double tolerance, const char *file, int line);
/* Objects may have further members, and numbers may be off by a thousandth. */
void assert_json_at(const json_t *actual, const char *expected, const char *file, int line);

/* Each fails the test if the JSON does not decode. */
MusterScenario scenario_of(const char *text);
MusterScenario scenario_in_file(const char *path);
MusterCommand command_of(MusterCommandType type, const char *text);

MusterWorld *world_of(const MusterScenario *scenario, const MusterRuntime *runtime);
const MusterEvents *step(MusterWorld *world);
/* A tick's events as lines of JSON, leaving out those of local FX hosts unless `with_local`. */
void write_events(ApiBuffer *buffer, const MusterEvents *events, bool with_local);

Battle battle_start(const char *format, ...) FORMATTED(1);
void battle_end(Battle *battle);
void battle_run_to(Battle *battle, int32_t tick);
/* Runs ticks without keeping their events, and returns how many there were of that type. */
int64_t battle_skip_to(Battle *battle, int32_t tick, MusterEventType counted);

MusterResults battle_apply(Battle *battle, MusterCommandType type, const char *format, ...) FORMATTED(3);
/* Checks that the command is refused and changes nothing. */
MusterError battle_refuse(Battle *battle, MusterCommandType type, const char *text);
MusterResult battle_order(Battle *battle, const char *format, ...) FORMATTED(2);
void battle_patch(Battle *battle, const char *archetypes);

MusterAgent battle_agent(const Battle *battle, int32_t id);
/* The caller frees the array. */
MusterAgent *all_agents(const MusterWorld *world, int32_t *count);
double distance_to(MusterAgent agent, double x, double y);

/* Returns one agent's or host's events of one type, as in "1:BEGIN 1:FOUND(2) 9:LOST(2)". The text lasts until the next
 * call. */
const char *battle_story(Battle *battle, int64_t id, const char *type);
/* Returns the agent's event number `index` of that type, counted from 0, or NULL if there is none. */
const json_t *battle_event(const Battle *battle, int64_t id, const char *type, int32_t index);
/* Returns the tick of the agent's first event of that type and state, or -1. */
int32_t battle_tick_of(const Battle *battle, int64_t id, const char *type, const char *state);
