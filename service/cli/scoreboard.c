/* Formats a world's summary as a table or as JSON. */
#include "service/cli/scoreboard.h"

#include <inttypes.h>

#include "api/json/json.h"
#include "api/views/views.h"
#include "muster/lockstep.h"

static void print_outcome(FILE *out, const MusterSummary *summary) {
    const MusterOutcome *outcome = &summary->outcome;
    if (outcome->tick == 0) {
        fprintf(out, "The battle is still open at tick %d.\n", summary->tick);
        return;
    }
    const char *reason = muster_outcome_reason_names.names[outcome->reason];
    if (outcome->winner == MUSTER_NOBODY)
        fprintf(out, "A draw at tick %d (%s).\n", outcome->tick, reason);
    else
        fprintf(out, "Team %d%s wins at tick %d (%s).\n", outcome->winner,
                outcome->winners & (outcome->winners - 1) ? ", with its allies," : "", outcome->tick, reason);
}

static void print_counters(FILE *out, const MusterWorld *world, const MusterSummary *summary) {
    const MusterCounterAmounts *counters = &muster_world_scenario(world)->counters;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT && counters->count > 0; team++) {
        if (!summary->teams[team].has_played) continue;
        fprintf(out, "\nTeam %d has", team);
        for (int32_t i = 0; i < counters->count; i++)
            fprintf(out, "%s %.15g %s", i > 0 ? "," : "", muster_world_counter(world, i, team),
                    counters->items[i].name);
        fputc('.', out);
    }
    if (counters->count > 0) fputc('\n', out);
}

void scoreboard_print(FILE *out, const MusterWorld *world) {
    MusterSummary summary = muster_world_summary(world);
    print_outcome(out, &summary);
    fprintf(out, "\nteam %9s %9s %14s %9s %14s %11s\n", "alive", "dead", "health", "kills", "damage", "score");
    for (int i = 0; i < MUSTER_TEAM_COUNT; i++) {
        const MusterTeam *team = &summary.teams[i];
        if (!team->has_played) continue;
        fprintf(out, "%4d %9" PRId64 " %9" PRId64 " %14.1f %9" PRId64 " %14.1f %11.1f\n", i, team->alive, team->dead,
                team->health, team->kills, team->damage, team->score);
    }
    print_counters(out, world, &summary);
    fprintf(out, "\nThe hash at tick %d is %016" PRIx64 ".\n", summary.tick, muster_world_hash(world));
    if (summary.skipped_agents || summary.skipped_fx_hosts || summary.skipped_projectiles)
        fprintf(out, "Limits skipped %" PRId64 " agents, %" PRId64 " FX hosts and %" PRId64 " projectiles.\n",
                summary.skipped_agents, summary.skipped_fx_hosts, summary.skipped_projectiles);
}

json_t *scoreboard_json(const MusterWorld *world) {
    MusterSummary summary = muster_world_summary(world);
    json_t *json = api_view_hash(summary.tick, muster_world_hash(world));
    json = api_json_set(json, "outcome", api_view_outcome(&summary.outcome));
    return api_add_game_to_teams(api_json_set(json, "teams", api_view_teams(&summary)), world);
}
