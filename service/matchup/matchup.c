/* Runs a matchup on the worker pool. A lane plays one game after another, and the lanes work side by side in short
 * slices. A worker stays with a task until the task ends, so one task for each whole game would keep the workers from a
 * server's live worlds. */
#include "service/matchup/matchup.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "api/views/report.h"
#include "muster/lockstep.h"
#include "service/matchup/chance.h"
#include "service/platform/clock.h"
#include "service/protocol/fields.h"

enum { SLICE_NANOSECONDS = 4000000, MAX_VERSIONS = 2 };
/* A matchup gets fewer lanes when its worlds would take more memory than this together. Worlds that large keep all
 * threads busy by themselves. */
enum { LANES_BYTES = 128 << 20 };

static const char *const version_names[MAX_VERSIONS] = {"scenario", "against"};

/* A lane plays one game at a time. A game is one seed of one version, and games are numbered by seed first and then by
 * version. */
typedef struct {
    MusterWorld *world; /* The world of the current game, or NULL between games. */
    int32_t game;
    int64_t agent_steps;
    MusterError error;
} MatchupLane;

struct Matchup {
    MusterScenario versions[MAX_VERSIONS]; /* Each is as its worlds hold it, with the seed of the first run. */
    MusterWorld *start;                    /* The state that all games go on from, or NULL. */
    int32_t version_count, game_count, first_tick, max_ticks;
    MusterRuntime runtime;
    MatchupLane *lanes;
    int32_t lane_count;
    atomic_int next_game, ended_count;
    atomic_bool is_cancelled;
    uint16_t *winners; /* Each game has a bit for each team that won it. */
    pthread_mutex_t tally_lock;
    MatchupTally tallies[MAX_VERSIONS];
};

static MusterWorld *reseeded_copy(const Matchup *matchup, int64_t seed, MusterError *error) {
    MusterWorld *world = muster_world_clone(matchup->start, &matchup->runtime, error);
    if (!world || muster_world_apply(world, &(MusterCommand){MUSTER_COMMAND_RESEED, .seed = seed}, NULL, error))
        return world;
    muster_world_destroy(world);
    return NULL;
}

static MusterWorld *start_game(const Matchup *matchup, int32_t game, MusterError *error) {
    int32_t version = game % matchup->version_count;
    MusterScenario scenario = matchup->versions[version];
    scenario.seed += game / matchup->version_count;
    if (matchup->start) return reseeded_copy(matchup, scenario.seed, error);
    MusterWorld *world = muster_world_create(&scenario, &matchup->runtime, error);
    if (!world) muster_fail_within(error, "%s", version_names[version]);
    return world;
}

static uint64_t digest_of_ending(const MusterSummary *summary) {
    uint64_t digest = (uint64_t)summary->tick << 8 | (uint8_t)summary->outcome.winner;
    for (const MusterTeam *team = summary->teams; team < summary->teams + MUSTER_TEAM_COUNT; team++) {
        const double figures[] = {(double)team->alive, team->health, team->damage};
        digest = XXH3_64bits_withSeed(figures, sizeof figures, digest);
    }
    return digest;
}

static void tally_details(MatchupTally *tally, const MusterWorld *world, const MusterSummary *summary) {
    uint64_t ending = digest_of_ending(summary);
    if (ending < tally->least_ending) tally->least_ending = ending;
    if (ending > tally->most_ending) tally->most_ending = ending;
    MusterReport report = muster_world_report(world);
    for (int32_t i = 0; i < report.cohort_count; i++) {
        int32_t key = report.cohorts[i].key;
        MusterCohort *sum = &tally->cohorts[(muster_cohort_team(key) + 1) * (tally->scenario->archetypes.count + 1) +
                                            muster_cohort_archetype(key) + 1];
        sum->key = key;
        api_cohort_add(sum, &report.cohorts[i]);
    }
}

static void tally_game(MatchupTally *tally, const MusterSummary *summary, int32_t ticks, int64_t agent_steps) {
    tally->runs++;
    tally->ticks += ticks;
    tally->agent_steps += agent_steps;
    tally->unfinished += summary->outcome.tick == 0;
    tally->draws += summary->outcome.tick != 0 && summary->outcome.winner == MUSTER_NOBODY;
    for (int32_t i = 0; i < MUSTER_TEAM_COUNT; i++) {
        tally->teams[i].has_played |= summary->teams[i].has_played;
        tally->teams[i].wins += summary->outcome.winners >> i & 1;
        tally->teams[i].survivors += summary->teams[i].alive;
    }
}

static void drop_world(MatchupLane *lane) {
    muster_world_destroy(lane->world);
    lane->world = NULL;
    lane->agent_steps = 0;
}

static void end_game(Matchup *matchup, MatchupLane *lane, const MusterSummary *summary) {
    MatchupTally *tally = &matchup->tallies[lane->game % matchup->version_count];
    int32_t run = lane->game / matchup->version_count;
    MatchupRow row = {summary->outcome, .ticks = summary->tick - matchup->first_tick};
    for (int32_t i = 0; i < MUSTER_TEAM_COUNT; i++) row.survivors[i] = (int32_t)summary->teams[i].alive;
    if (run < MATCHUP_MAX_ROWS) tally->rows[run] = row;
    matchup->winners[lane->game] = summary->outcome.winners;
    pthread_mutex_lock(&matchup->tally_lock);
    tally_game(tally, summary, row.ticks, lane->agent_steps);
    tally_details(tally, lane->world, summary);
    pthread_mutex_unlock(&matchup->tally_lock);
    drop_world(lane);
    atomic_fetch_add(&matchup->ended_count, 1);
}

/* Starts a game, runs one tick of it or ends it. Returns false when the lane has failed or has nothing left to do. */
static bool advance_lane(Matchup *matchup, MatchupLane *lane) {
    if (!lane->world) {
        if (lane->game < matchup->game_count) lane->game = atomic_fetch_add(&matchup->next_game, 1);
        if (lane->game < matchup->game_count) lane->world = start_game(matchup, lane->game, &lane->error);
        return lane->world;
    }
    if (muster_world_is_decided(lane->world) ||
        muster_world_tick(lane->world) - matchup->first_tick >= matchup->max_ticks) {
        MusterSummary summary = muster_world_summary(lane->world);
        end_game(matchup, lane, &summary);
        return true;
    }
    lane->agent_steps += muster_world_living_count(lane->world);
    return muster_world_step(lane->world, &lane->error);
}

static void run_slice(void *argument, int32_t index) {
    Matchup *matchup = argument;
    int64_t end_nanoseconds = clock_now_nanoseconds() + SLICE_NANOSECONDS;
    while (advance_lane(matchup, &matchup->lanes[index]) && clock_now_nanoseconds() < end_nanoseconds) continue;
}

static MatchupState state_of(const Matchup *matchup, MusterError *error) {
    for (int32_t i = 0; i < matchup->lane_count; i++) {
        if (matchup->lanes[i].error.status == MUSTER_OK) continue;
        *error = matchup->lanes[i].error;
        return MATCHUP_FAILED;
    }
    if (atomic_load(&matchup->ended_count) == matchup->game_count) return MATCHUP_DONE;
    return atomic_load(&matchup->is_cancelled) ? MATCHUP_CANCELLED : MATCHUP_RUNNING;
}

static void drop_worlds(Matchup *matchup) {
    for (int32_t i = 0; i < matchup->lane_count; i++) drop_world(&matchup->lanes[i]);
}

MatchupState matchup_advance(Matchup *matchup, MusterError *error) {
    const MusterParallelFor *pool = &matchup->runtime.parallel_for;
    if (state_of(matchup, error) == MATCHUP_RUNNING) {
        if (matchup->lane_count > 1)
            pool->run(pool->context, matchup->lane_count, run_slice, matchup);
        else
            run_slice(matchup, 0);
    }
    MatchupState state = state_of(matchup, error);
    if (state != MATCHUP_RUNNING) drop_worlds(matchup);
    return state;
}

static bool start_tally(MatchupTally *tally, const MusterScenario *scenario, int32_t runs) {
    *tally = (MatchupTally){.has_chance = scenario_has_chance(scenario),
                            .least_ending = UINT64_MAX,
                            .scenario = scenario,
                            .cohort_count = (MUSTER_TEAM_COUNT + 1) * (scenario->archetypes.count + 1)};
    tally->rows = calloc((size_t)(runs < MATCHUP_MAX_ROWS ? runs : MATCHUP_MAX_ROWS), sizeof *tally->rows);
    tally->cohorts = calloc((size_t)tally->cohort_count, sizeof *tally->cohorts);
    for (int32_t i = 0; tally->cohorts && i < tally->cohort_count; i++) tally->cohorts[i].key = -1;
    return tally->rows && tally->cohorts;
}

/* Takes a version from one of its worlds, and lowers the number of lanes to what such worlds have room for. */
static bool add_version(Matchup *matchup, const MusterWorld *world, int32_t runs, size_t *lane_count,
                        MusterError *error) {
    MusterScenario *version = &matchup->versions[matchup->version_count];
    if (!muster_value_copy(&muster_scenario_schema, version, muster_world_scenario(world)))
        return muster_fail_memory(error);
    version->seed = matchup->versions[0].seed;
    matchup->game_count += runs;
    size_t fitting = 1 + LANES_BYTES / (muster_world_summary(world).memory_bytes + 1);
    if (fitting < *lane_count) *lane_count = fitting;
    if (!start_tally(&matchup->tallies[matchup->version_count++], version, runs)) return muster_fail_memory(error);
    return version->seed <= HIGHEST_SEED - (runs - 1) ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "scenario.seed",
                       "is too near the highest seed for %d runs; give a lower one", runs);
}

static bool add_versions(Matchup *matchup, const MatchupPlan *plan, size_t *lane_count, MusterError *error) {
    if (plan->start) {
        int32_t last_tick = muster_world_summary(plan->start).outcome.tick;
        if (last_tick > 0)
            return muster_fail(error, MUSTER_FAILED_PRECONDITION, "tick",
                               "the battle was decided in tick %d; start from an earlier one", last_tick);
        matchup->first_tick = muster_world_tick(plan->start);
        matchup->start = muster_world_clone(plan->start, &matchup->runtime, error);
        return matchup->start && (muster_world_restart_report(matchup->start) || muster_fail_memory(error)) &&
               add_version(matchup, matchup->start, plan->runs, lane_count, error);
    }
    const MusterScenario *versions[MAX_VERSIONS] = {plan->scenario, plan->against};
    for (int32_t i = 0; i < MAX_VERSIONS && versions[i]; i++) {
        MusterWorld *world = muster_world_create(versions[i], &matchup->runtime, error);
        if (!world) return muster_fail_within(error, "%s", version_names[i]);
        bool is_added = add_version(matchup, world, plan->runs, lane_count, error);
        muster_world_destroy(world);
        if (!is_added) return false;
    }
    return true;
}

static bool make_lanes(Matchup *matchup, size_t count, MusterError *error) {
    matchup->winners = malloc((size_t)matchup->game_count * sizeof *matchup->winners);
    matchup->lanes = calloc(count, sizeof *matchup->lanes);
    if (!matchup->winners || !matchup->lanes) return muster_fail_memory(error);
    matchup->lane_count = (int32_t)count;
    return true;
}

Matchup *matchup_create(const MatchupPlan *plan, const MusterRuntime *runtime, int32_t thread_count,
                        MusterError *error) {
    assert(!plan->scenario != !plan->start && plan->runs >= 1 && plan->runs <= MATCHUP_MAX_RUNS && thread_count >= 1);
    Matchup *matchup = calloc(1, sizeof *matchup);
    if (!matchup) {
        muster_fail_memory(error);
        return NULL;
    }
    matchup->runtime = *runtime;
    matchup->runtime.is_silent = true; /* A tally reads only the totals. */
    matchup->max_ticks = plan->max_ticks;
    pthread_mutex_init(&matchup->tally_lock, NULL);
    size_t lane_count = runtime->parallel_for.run ? (size_t)thread_count : 1;
    if (add_versions(matchup, plan, &lane_count, error) && make_lanes(matchup, lane_count, error)) return matchup;
    matchup_destroy(matchup);
    return NULL;
}

void matchup_destroy(Matchup *matchup) {
    if (!matchup) return;
    drop_worlds(matchup);
    muster_world_destroy(matchup->start);
    for (int32_t i = 0; i < matchup->version_count; i++) {
        muster_value_free(&muster_scenario_schema, &matchup->versions[i]);
        free(matchup->tallies[i].rows);
        free(matchup->tallies[i].cohorts);
    }
    pthread_mutex_destroy(&matchup->tally_lock);
    free(matchup->lanes);
    free(matchup->winners);
    free(matchup);
}

double matchup_progress(const Matchup *matchup) {
    return (double)atomic_load(&matchup->ended_count) / matchup->game_count;
}

void matchup_cancel(Matchup *matchup) {
    atomic_store(&matchup->is_cancelled, true);
}

MatchupResult matchup_result(const Matchup *matchup) {
    assert(atomic_load(&matchup->ended_count) == matchup->game_count);
    MatchupResult result = {matchup->tallies[0], matchup->tallies[1]};
    for (int32_t seed = 0; seed < result.against.runs; seed++) {
        const uint16_t *winners = &matchup->winners[(size_t)seed * MAX_VERSIONS];
        for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
            result.scenario.teams[team].sole_wins += (winners[0] & ~winners[1]) >> team & 1;
            result.against.teams[team].sole_wins += (winners[1] & ~winners[0]) >> team & 1;
        }
    }
    return result;
}
