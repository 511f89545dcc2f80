/* How a battle stands, for people. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "muster/world.h"

/* The outcome, a table of the teams, and the hash. */
void scoreboard_print(FILE *out, const MusterWorld *world);

/* The same for programs: `{tick, hash, outcome, teams}`. NULL without memory. */
json_t *scoreboard_json(const MusterWorld *world);
