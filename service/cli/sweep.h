/* `--sweep PATH=a,b,c`: one field of a scenario, and the values that it takes in turn. */
#pragma once

#include "api/json/json.h"

enum { SWEEP_MAX_VALUES = 1000 };

/* Returns `{path, values}`, or NULL on failure. A value is what it spells in JSON, such as 3 or [1,2], or else a text.
 */
json_t *sweep_parse(const char *text, MusterError *error);

/* Puts the value at a path such as `spawns[0].count` or `spawns.0.count`, and adds the sections that are missing on the
 * way. Whether a scenario has such a field is left to its decoder. */
bool sweep_set(json_t *scenario, const char *path, const json_t *value, MusterError *error);
