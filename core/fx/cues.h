/* Turning a tick's cues into hosts. */
#pragma once

#include "world/state.h"

/* Adds the hosts that agents and projectiles have cued, and ends or detaches those of projectiles whose flight is over.
 */
void start_cued_fx(MusterWorld *world);
