/* Random scenarios and commands that between them use every feature. The same seed gives the same ones. */
#pragma once

#include "tests/core/support/battle.h"

typedef struct {
    uint64_t state;
    int32_t crowd; /* The most agents in one spawn. */
    double size[2];
} Generator;

/* From `low` to `high`, both included. */
int32_t draw_int(Generator *generator, int32_t low, int32_t high);

MusterScenario random_scenario(Generator *generator);
/* It may be one that the world refuses. */
MusterCommand random_command(Generator *generator, const MusterWorld *world);
