/* These helpers make and step real worlds for the tests. */
#pragma once

#include "muster/world.h"

/* This scenario is a short battle that raises every type of event and reaches an outcome. */
extern const char sample_scenario[];

MusterWorld *make_world(const char *scenario_text);
const MusterEvents *step_world(MusterWorld *world);
MusterResults apply_command(MusterWorld *world, MusterCommandType type, const char *body_text);

/* This scenario has three teams, with radii of sight from none to long. Its agents die, and their slots are reused. */
extern const char crowd_scenario[];
