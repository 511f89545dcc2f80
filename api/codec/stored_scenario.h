/* These functions write and read a scenario as checkpoints and replays hold it. Unlike a scenario that a user writes, a
 * stored one must never get newer rules than it ran under. So when it names none, its checkpoint or replay says which
 * apply. */
#pragma once

#include <jansson.h>

#include "muster/scenario.h"

/* Returns the scenario's JSON, or NULL when memory runs out. */
json_t *api_encode_stored_scenario(const MusterScenario *scenario);

/* `default_rules` stands for a missing `rules`. On failure `scenario` needs no freeing. */
bool api_decode_stored_scenario(const json_t *json, int32_t default_rules, MusterScenario *scenario,
                                MusterError *error);
