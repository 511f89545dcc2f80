/* Warnings about a scenario that is valid, but will not do what its author may expect. */
#pragma once

#include <jansson.h>

#include "muster/scenario.h"

/* Each of these appends texts to `warnings`, which may be NULL. Their values must have passed their checks. */
void api_warn_of_scenario(const MusterScenario *scenario, json_t *warnings);
void api_warn_of_game(const MusterScenario *scenario, json_t *warnings);
void api_warn_of_archetypes(const MusterArchetypeList *archetypes, int32_t tick_rate, json_t *warnings);
/* Warns of tags that no archetype has: those that `patch` names or, if that is NULL, those that the scenario does. */
void api_warn_of_tags(const MusterScenario *scenario, const MusterArchetypeList *patch, json_t *warnings);
