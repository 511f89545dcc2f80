/* Implements `--sweep PATH=a,b,c`, which gives one field of a scenario several values in turn. */
#pragma once

#include "api/json/json.h"

enum { SWEEP_MAX_VALUES = 1000 };

/* Returns `{path, values}`, or NULL on failure. A value is read as JSON if it can be, such as 3 or [1,2], and otherwise
 * as a string. */
json_t *sweep_parse(const char *text, MusterError *error);

/* Puts the value at a path such as `spawns[0].count` or `spawns.0.count`, and adds the sections that are missing on the
 * way. Whether a scenario has such a field is left to its decoder. */
bool sweep_set(json_t *scenario, const char *path, const json_t *value, MusterError *error);
