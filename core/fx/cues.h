/* Turning a tick's cues into hosts. */
#pragma once

#include "world/state.h"

/* Adds the hosts that agents and projectiles have cued, and ends or detaches those of projectiles whose flight is over.
 */
void start_cued_fx(MusterWorld *world);

/* Adds the hosts of one config, as many as the world's limit allows. This fills in the request's template and tick. */
void request_fx(MusterWorld *world, const MusterFxConfig *config, FxHostRequest request);
