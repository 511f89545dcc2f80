/* A scenario as checkpoints and replays hold it. Unlike one that a user writes, it must never get newer rules than it
 * ran under, so what holds it says which rules it has when it names none. */
#pragma once

#include <jansson.h>

#include "muster/scenario.h"

/* Returns NULL without memory. */
json_t *api_encode_stored_scenario(const MusterScenario *scenario);

/* `default_rules` stands for a missing `rules`. On failure `scenario` needs no freeing. */
bool api_decode_stored_scenario(const json_t *json, int32_t default_rules, MusterScenario *scenario,
                                MusterError *error);
