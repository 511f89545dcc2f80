/* Reads the scenario files that `muster serve` is given, and creates their worlds. Each function reports its own
 * failure, with the file's name. */
#pragma once

#include "service/cli/command.h"
#include "service/service.h"

/* The scenarios, in the order of their paths. */
typedef ARRAY(ApiScenario) Scenarios;

/* Reads all the files. Call scenarios_free even after a failure. */
CliExit scenarios_read(Scenarios *scenarios, CliOperands paths, const WorldLimits *limits);
CliExit scenarios_add_worlds(const Scenarios *scenarios, CliOperands paths, Service *service);
void scenarios_free(Scenarios *scenarios);
