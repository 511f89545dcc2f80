/* A scenario that comes as one key of a body, and is run without becoming a served world. */
#pragma once

#include "service/routes/call.h"

/* A zeroed one is absent. */
typedef struct {
    bool is_given;
    MusterScenario scenario;
} GivenScenario;

/* Each takes a key out of the body, and applies the server's limits. It returns false with the reason in the call's
 * reply. The second reads `scenario`, which must be there. */
bool given_scenario_read(RouteCall *call, json_t *body, const char *key, GivenScenario *given);
bool given_scenario_require(RouteCall *call, json_t *body, GivenScenario *given);
void given_scenario_free(GivenScenario *given);
