/* Checking that the tables of a loaded world fit together, and rebuilding the lookups and counts that snapshots leave
 * out. */
#pragma once

#include "lockstep/fx_template_set.h"
#include "muster/world.h"

bool relink(MusterWorld *world, const FxTemplateSet *fx_templates, MusterError *error);
