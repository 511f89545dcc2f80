/* The scenario file that a benchmark's program is given, and a world to run it in. */
#pragma once

#include "api/codec/decode.h"
#include "muster/world.h"
#include "service/platform/files.h"

#include <err.h>

static inline bool read_scenario(const char *path, MusterScenario *scenario, MusterError *error) {
    json_t *json = file_read_json(path, (ApiJsonLimits){0}, error);
    bool is_read = json && api_decode(&muster_scenario_schema, json, scenario, NULL, error);
    json_decref(json);
    return is_read;
}

/* Returns a world that runs on one thread, or ends the program. */
static inline MusterWorld *open_world(const char *path) {
    MusterScenario scenario;
    MusterError error;
    MusterWorld *world = read_scenario(path, &scenario, &error) ? muster_world_create(&scenario, NULL, &error) : NULL;
    if (!world) errx(1, "%s: %s", error.field, error.message);
    muster_value_free(&muster_scenario_schema, &scenario);
    return world;
}

/* Applies a command and frees its body, or ends the program. */
static inline void apply_command(MusterWorld *world, MusterCommandType type, json_t *body) {
    MusterCommand command;
    MusterError error;
    muster_command_init(&command, type);
    if (!api_decode(muster_command_schema(type), body, &command, NULL, &error) ||
        !muster_world_apply(world, &command, NULL, &error))
        errx(1, "%s: %s", error.field, error.message);
    muster_command_free(&command);
    json_decref(body);
}
