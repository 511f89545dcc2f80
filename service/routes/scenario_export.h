/* A world's scenario is exported as a request that this server accepts. It need not be one as the world holds it: its
 * archetypes may have outgrown its spawns, the server's limits may have been lowered, and its defaults take room. */
#pragma once

#include "service/routes/call.h"

/* Writes the scenario, as far as the caller may know it, as the call's reply. Whatever had to be changed is listed in
 * its `warnings`. Only a running job may call this. */
void scenario_export(RouteCall *call, LiveWorld *world);
