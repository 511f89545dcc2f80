/* Checking that the tables of a loaded world fit together, and making what is derived from them. */
#pragma once

#include "lockstep/effect_set.h"
#include "muster/world.h"

bool relink(MusterWorld *world, const EffectSet *effects, MusterError *error);
