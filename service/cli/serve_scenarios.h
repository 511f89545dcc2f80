/* The scenarios that `muster serve` is given. Each function reports its own failure, with the file's name. */
#pragma once

#include "service/cli/command.h"
#include "service/service.h"

/* One for each path. */
typedef ARRAY(ApiScenario) Scenarios;

/* Free them even after a failure. */
CliExit scenarios_read(Scenarios *scenarios, CliOperands paths, const WorldLimits *limits);
CliExit scenarios_add_worlds(const Scenarios *scenarios, CliOperands paths, Service *service);
void scenarios_free(Scenarios *scenarios);
