/* A world's schedule holds what commands have left for later ticks. */
#pragma once

#include "muster/scenario.h"

enum { MOST_APPLICATIONS = 10000 };

/* An application is an APPLY command whose agents have been picked. It lands in the next tick. */
typedef struct {
    MusterIntegers agents;
    MusterEffectList effects;
    int32_t source_id, team; /* Both are MUSTER_NOBODY without a source. */
    double centre[2];        /* This is the middle of the selector's shape, or else the source's place, or NaN. */
} Application;

typedef struct {
    MusterSpawnList waves; /* In each wave, `at_tick` is when it next comes, and `times` is how often it still will. */
    MUSTER_LIST(Application) applications;
} Schedule;

extern const MusterSchema schedule_schema;
extern const MusterField *const waves_field, *const applications_field, *const application_effects_field;

/* Returns whether the scenario has all that the effects of the applications name. */
bool applications_fit(const Schedule *schedule, const MusterScenario *scenario);
