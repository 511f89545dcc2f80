/* The battles of tests/cases, each as it is given and mirrored, and at three tick rates. Tests state times in ticks of
 * 20 a second, and places as the file has them. */
#pragma once

#include "tests/core/support/battle.h"

enum { VARIANT_COUNT = 6, MOST_CASE_IDS = 512 };

typedef struct {
    Battle battle;
    int32_t tick_rate;
    bool is_mirrored;
    double width;
    MusterAgent at_start[MOST_CASE_IDS];   /* These three are indexed by id. */
    MusterAgent at_arrival[MOST_CASE_IDS]; /* Its `unique_id` is 0 until the agent's first ARRIVED. */
    int32_t hits_taken[MOST_CASE_IDS];
    int32_t blocked_count;
} Case;

/* Runs the test for each variant of the file with that name, or of the scenario's text. */
void for_each_variant(const char *name, void (*test)(Case *c));
void for_each_variant_of(const char *text, void (*test)(Case *c));

int32_t case_ticks(const Case *c, int32_t ticks);
/* Runs without keeping events, but notes arrivals and hits. */
void case_run_to(Case *c, int32_t ticks);
/* Takes an x of the file to the variant, or back. */
double case_x(const Case *c, double x);
/* Returns the agent, with its x as in the file. */
MusterAgent case_agent(const Case *c, int32_t id);

/* Asserts that those agents have raised ARRIVED, none as blocked, within `tolerance` metres of their own places around
 * the goal. They must have had their order together. */
void assert_arrived(const Case *c, int32_t first_id, int32_t count, double tolerance);
/* Returns how far those agents are from where they started, on average. */
double mean_displacement(const Case *c, int32_t first_id, int32_t count);
