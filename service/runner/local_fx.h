/* The part of a command that concerns local FX hosts, which belong to one server alone. */
#pragma once

#include "muster/command.h"

/* Whether the command has no other part. */
bool is_local_fx_command(const MusterCommand *command);

/* Takes that part out, and tells whether anything is left to apply. */
bool strip_local_fx(MusterCommand *command);
