/* Random scenarios and commands that between them use every feature. The same seed gives the same ones. */
#pragma once

#include "tests/core/support/battle.h"

typedef struct {
    uint64_t state;
    int32_t crowd; /* The most agents in one spawn. */
    double size[2];
    bool has_first_rules; /* What it makes is for a world under rules 1. */
} Generator;

/* Draws a number from `low` to `high`, both included. */
int32_t draw_int(Generator *generator, int32_t low, int32_t high);

MusterScenario random_scenario(Generator *generator);
/* The world may refuse the command that this makes. */
MusterCommand random_command(Generator *generator, const MusterWorld *world);
