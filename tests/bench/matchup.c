/* Prints the nanoseconds for an agent-step of a matchup, the making of its worlds included. See matchup.sh. */
#include <stdio.h>
#include <stdlib.h>

#include "service/matchup/matchup.h"
#include "service/platform/clock.h"
#include "tests/bench/scenario.h"

int main(int argc, char **argv) {
    MusterError error = {.message = "usage: matchup SCENARIO RUNS"};
    MusterScenario scenario;
    MatchupState state = MATCHUP_FAILED;
    Matchup *matchup = NULL;
    if (argc == 3 && read_scenario(argv[1], &scenario, &error)) {
        MatchupPlan plan = {&scenario, NULL, (int32_t)strtol(argv[2], NULL, 10),
                            .max_ticks = MATCHUP_DEFAULT_MAX_TICKS};
        matchup = matchup_create(&plan, &(MusterRuntime){0}, 1, &error);
    }
    int64_t began = clock_now_nanoseconds();
    while (matchup && (state = matchup_advance(matchup, &error)) == MATCHUP_RUNNING) continue;
    if (state != MATCHUP_DONE) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%.1f\n", (double)(clock_now_nanoseconds() - began) / (double)matchup_result(matchup).scenario.agent_steps);
    return 0;
}
