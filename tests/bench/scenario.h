/* The scenario file that a benchmark's program is given. */
#pragma once

#include "api/codec/decode.h"
#include "muster/scenario.h"
#include "service/platform/files.h"

static inline bool read_scenario(const char *path, MusterScenario *scenario, MusterError *error) {
    json_t *json = file_read_json(path, (ApiJsonLimits){0}, error);
    bool is_read = json && api_decode(&muster_scenario_schema, json, scenario, NULL, error);
    json_decref(json);
    return is_read;
}
