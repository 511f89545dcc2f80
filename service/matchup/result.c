/* Turns a matchup's tallies into rates and intervals in JSON, and describes that JSON for the OpenAPI document. */
#include "service/matchup/result.h"

#include "api/json/json.h"
#include "api/views/report.h"
#include "api/views/views.h"
#include "service/matchup/intervals.h"

static const ApiMember team_members[] = {
    {"team", API_INTEGER, .help = "From 0 to 15."},
    {"wins", API_INTEGER, .help = "How many runs it won."},
    {"winRate", API_NUMBER, .help = "Its wins over all runs, draws and unfinished ones included."},
    {"winRateInterval", API_VECTOR, .length = 2, .help = "The 95% Wilson interval of that rate; see seedEffect."},
    {"meanSurvivors", API_NUMBER, .help = "Its living agents at the end of a run, won or not."},
};
static const ApiShape team_shape = {"MatchupTeam", "How one team fared.", API_MEMBERS(team_members)};

static const ApiMember row_members[] = {
    {"seed", API_INTEGER, .help = "A world with this seed plays the same run."},
    {"winner", API_INTEGER, API_NULLABLE, .help = "Null for a draw, or a run that is unfinished."},
    {"reason", API_ENUM, API_NULLABLE, .names = &muster_outcome_reason_names,
     .help = "Null for one that is unfinished."},
    {"ticks", API_INTEGER, .help = "Its length."},
    {"survivors", API_INTEGER, API_LIST, .help = "For each of `teams`, in that order."},
};
static const ApiShape row_shape = {"MatchupRow", "How one run ended.", API_MEMBERS(row_members)};

enum { SEED_CHANGES_NOTHING, SEED_CHANGES_TIMING, SEED_MATTERS };
static const MusterEnum seed_effects = {(const char *const[]){"NONE", "TIMING", "CHANCE"}, 3};

static const ApiMember tally_members[] = {
    {"runs", API_INTEGER, .help = "One for each seed, from the scenario's upwards."},
    {"draws", API_INTEGER, .help = "Runs whose outcome has no winner."},
    {"unfinished", API_INTEGER, .help = "Runs that were stopped at maxTicks with no outcome."},
    {"teams", API_SHAPE, API_LIST, .shape = &team_shape, .help = "Those that had agents in some run."},
    {"meanTicks", API_NUMBER, .help = "The length of a run, finished or not."},
    {"seedEffect", API_ENUM, .names = &seed_effects,
     .help = "NONE: all runs ended exactly alike, so they count as one and an interval is just its rate. TIMING: "
             "nothing is left to "
             "chance but the ticks in which agents look round."},
    {"archetypes", API_SHAPE, API_LIST, .shape = &api_cohort_shape, .help = "The means of the runs' reports."},
    {"rows", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &row_shape,
     .help = "The first 10,000 runs. A list of matchups has them only for up to 100 runs."},
};
static const ApiShape tally_shape = {"MatchupTally", "The runs of one scenario.", API_MEMBERS(tally_members)};

static const ApiMember team_difference_members[] = {
    {"team", API_INTEGER, .help = "From 0 to 15."},
    {"winRate", API_NUMBER, .help = "From -1 to 1."},
    {"winRateInterval", API_VECTOR, .length = 2, .help = "The 95% interval of that difference, paired by seed."},
    {"meanSurvivors", API_NUMBER, .help = "Above 0 when more survive in the scenario."},
};
static const ApiShape team_difference_shape = {"MatchupTeamDifference", "How much better one team fared.",
                                               API_MEMBERS(team_difference_members)};

static const ApiMember difference_members[] = {
    {"teams", API_SHAPE, API_LIST, .shape = &team_difference_shape, .help = "Those that had agents in either."},
    {"meanTicks", API_NUMBER, .help = "Above 0 when the scenario's runs are longer."},
};
static const ApiShape difference_shape = {"MatchupDifference", "The scenario's numbers minus those of `against`.",
                                          API_MEMBERS(difference_members)};

static const ApiMember result_members[] = {
    {"against", API_SHAPE, API_OPTIONAL, .shape = &tally_shape, .help = "The other version, on the same seeds."},
    {"difference", API_SHAPE, API_OPTIONAL, .shape = &difference_shape, .help = "Present with `against`."},
};
const ApiShape matchup_result_shape = {"MatchupResult", "Who wins a scenario, and how often.",
                                       API_MEMBERS(result_members), .base = &tally_shape};

static json_t *add_rates(json_t *team, int32_t wins, Interval interval, int64_t survivors, double runs) {
    return api_json_merge(team, json_pack("{s:f,s:[f,f],s:f}", "winRate", wins / runs, "winRateInterval", interval.low,
                                          interval.high, "meanSurvivors", (double)survivors / runs));
}

static int32_t seed_effect(const MatchupTally *tally) {
    if (tally->runs > 1 && tally->least_ending == tally->most_ending) return SEED_CHANGES_NOTHING;
    return tally->has_chance ? SEED_MATTERS : SEED_CHANGES_TIMING;
}

static Interval only(double rate) {
    return (Interval){rate, rate};
}

static json_t *row_json(const MatchupTally *tally, int32_t run) {
    const MatchupRow *row = &tally->rows[run];
    json_t *survivors = json_array();
    for (int32_t i = 0; i < MUSTER_TEAM_COUNT; i++) {
        if (tally->teams[i].has_played) survivors = api_json_append(survivors, json_integer(row->survivors[i]));
    }
    bool is_decided = row->outcome.tick != 0;
    return json_pack("{sI so ss? si so}", "seed", (json_int_t)tally->scenario->seed + run, "winner",
                     is_decided && row->outcome.winner != MUSTER_NOBODY ? json_integer(row->outcome.winner)
                                                                        : json_null(),
                     "reason", is_decided ? muster_outcome_reason_names.names[row->outcome.reason] : NULL, "ticks",
                     row->ticks, "survivors", survivors);
}

static json_t *add_details(json_t *json, const MatchupTally *tally) {
    json_t *archetypes = json_array(), *rows = json_array();
    for (int32_t i = 0; i < tally->cohort_count; i++) {
        if (tally->cohorts[i].key >= 0)
            archetypes = api_json_append(archetypes, api_view_cohort(tally->scenario, &tally->cohorts[i], tally->runs));
    }
    for (int32_t run = 0; run < tally->runs && run < MATCHUP_MAX_ROWS; run++)
        rows = api_json_append(rows, row_json(tally, run));
    json = api_json_set(json, "seedEffect", json_string(seed_effects.names[seed_effect(tally)]));
    return api_json_set(api_json_set(json, "archetypes", archetypes), "rows", rows);
}

static json_t *tally_json(const MatchupTally *tally) {
    json_t *teams = json_array();
    for (int32_t i = 0; i < MUSTER_TEAM_COUNT; i++) {
        const MatchupTeam *team = &tally->teams[i];
        if (!team->has_played) continue;
        json_t *json = json_pack("{s:i,s:i}", "team", i, "wins", team->wins);
        Interval interval = seed_effect(tally) == SEED_CHANGES_NOTHING ? only((double)team->wins / tally->runs)
                                                                       : interval_of_rate(team->wins, tally->runs);
        teams = api_json_append(teams, add_rates(json, team->wins, interval, team->survivors, tally->runs));
    }
    return add_details(json_pack("{s:i,s:i,s:i,s:o,s:f}", "runs", tally->runs, "draws", tally->draws, "unfinished",
                                 tally->unfinished, "teams", teams, "meanTicks", (double)tally->ticks / tally->runs),
                       tally);
}

static json_t *difference_json(const MatchupTally *scenario, const MatchupTally *against) {
    json_t *teams = json_array();
    for (int32_t i = 0; i < MUSTER_TEAM_COUNT; i++) {
        const MatchupTeam *first = &scenario->teams[i], *second = &against->teams[i];
        if (!first->has_played && !second->has_played) continue;
        Interval interval = interval_of_paired_difference(first->sole_wins, second->sole_wins, scenario->runs);
        if (seed_effect(scenario) == SEED_CHANGES_NOTHING && seed_effect(against) == SEED_CHANGES_NOTHING)
            interval = only((double)(first->wins - second->wins) / scenario->runs);
        teams = api_json_append(teams, add_rates(json_pack("{s:i}", "team", i), first->wins - second->wins, interval,
                                                 first->survivors - second->survivors, scenario->runs));
    }
    double mean_ticks = (double)(scenario->ticks - against->ticks) / scenario->runs;
    return json_pack("{s:o,s:f}", "teams", teams, "meanTicks", mean_ticks);
}

json_t *matchup_result_json(const MatchupResult *result) {
    json_t *json = tally_json(&result->scenario);
    if (result->against.runs == 0) return json;
    json = api_json_set(json, "against", tally_json(&result->against));
    return api_json_set(json, "difference", difference_json(&result->scenario, &result->against));
}
