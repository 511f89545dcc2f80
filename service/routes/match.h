/* Finds the route for a request's method and path. */
#pragma once

#include "service/routes/call.h"

/* Sets the call's route and path parameters. Returns false with a 404 or a 405 in the call's reply. */
bool match_route(RouteCall *call, const char *method, const char *path);
