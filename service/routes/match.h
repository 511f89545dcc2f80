/* Finding the route of a method and a path. */
#pragma once

#include "service/routes/call.h"

/* Sets the call's route and path parameters. False with a 404 or a 405 in its reply. */
bool match_route(Call *call, const char *method, const char *path);
