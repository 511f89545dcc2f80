/* Prints how a battle stands, for the commands that run one. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "muster/world.h"

/* Prints the outcome, a table of the teams, and the hash. */
void scoreboard_print(FILE *out, const MusterWorld *world);

/* Returns the same as `{tick, hash, outcome, teams}`, or NULL when memory runs out. */
json_t *scoreboard_json(const MusterWorld *world);
