/* Finds the part of a command that concerns local FX hosts, which exist on one server alone and are not copied to
 * followers. */
#pragma once

#include "muster/command.h"

/* Tells whether the command concerns nothing but local FX hosts. */
bool is_local_fx_command(const MusterCommand *command);

/* Removes the local FX hosts from a command, and tells whether anything is left to apply. */
bool strip_local_fx(MusterCommand *command);
