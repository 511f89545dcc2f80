/* A matchup runs one scenario, or two versions of it, over many seeds. Its result is the same for any number of
 * threads.
 *
 * One thread drives it:
 *
 *     while (matchup_advance(matchup, &error) == MATCHUP_RUNNING) {}
 *
 * Meanwhile any other thread may read its progress or cancel it. */
#pragma once

#include "muster/scenario.h"
#include "service/matchup/result.h"

enum { MATCHUP_DEFAULT_RUNS = 100, MATCHUP_MAX_RUNS = 1000000, MATCHUP_DEFAULT_MAX_TICKS = 12000 };

/* These are rows for the field table of a request or a command, whose `Type` has the int32_t members `runs` and
 * `max_ticks`. */
#define MATCHUP_RUNS_FIELD(Type)                                                                                       \
    .name = "runs", .kind = MUSTER_FIELD_INT, .offset = offsetof(Type, runs), .min = 1, .max = MATCHUP_MAX_RUNS,       \
    .default_value = MATCHUP_DEFAULT_RUNS, .help = "How many seeds to run, from the scenario's upwards."
#define MATCHUP_MAX_TICKS_FIELD(Type)                                                                                  \
    .name = "maxTicks", .kind = MUSTER_FIELD_INT, .offset = offsetof(Type, max_ticks), .min = 1,                       \
    .max = MUSTER_LAST_TICK, .default_value = MATCHUP_DEFAULT_MAX_TICKS,                                               \
    .help = "A run with no outcome after this many ticks counts as unfinished."

typedef struct {
    const MusterScenario *scenario;
    /* A second version, or NULL. It runs on the seeds of `scenario`, and its own seed is ignored. */
    const MusterScenario *against;
    int32_t runs, max_ticks;
    const MusterWorld *start; /* If this is not NULL, each run goes on from this state, and there is no scenario. */
} MatchupPlan;

typedef enum { MATCHUP_RUNNING, MATCHUP_DONE, MATCHUP_CANCELLED, MATCHUP_FAILED } MatchupState;

typedef struct Matchup Matchup;

/* Creates a matchup, or returns NULL. It copies the plan and creates a world from each scenario once, so that a bad
 * scenario is refused here; the error's field then starts with `scenario` or `against`. `thread_count` is the size of
 * the runtime's pool. */
Matchup *matchup_create(const MatchupPlan *plan, const MusterRuntime *runtime, int32_t thread_count,
                        MusterError *error);
void matchup_destroy(Matchup *matchup);

/* Works for a few milliseconds, or for one tick if that is longer, and then gives the pool's workers back. Once it
 * returns anything but MATCHUP_RUNNING, the matchup holds no world. */
MatchupState matchup_advance(Matchup *matchup, MusterError *error);

/* Returns the share of the runs that have ended, from 0 to 1. */
double matchup_progress(const Matchup *matchup);
void matchup_cancel(Matchup *matchup);

/* Call this only after matchup_advance has returned MATCHUP_DONE. The result lasts as long as the matchup. */
MatchupResult matchup_result(const Matchup *matchup);
