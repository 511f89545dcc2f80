/* Real worlds for tests. */
#pragma once

#include "muster/world.h"

/* A short battle that raises every type of event, and ends. */
extern const char sample_scenario[];

MusterWorld *make_world(const char *scenario_text);
const MusterEvents *step_world(MusterWorld *world);
MusterResults apply_command(MusterWorld *world, MusterCommandType type, const char *body_text);

/* Three teams with radii of sight from none to long, whose agents die and whose slots are reused. */
extern const char crowd_scenario[];
