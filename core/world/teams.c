/* Keeping the teams' totals, and deciding when a battle is over. */
#include "world/teams.h"

void point_sum_add(PointSum *sum, int64_t points) {
    int64_t millionths = sum->millionths + points % MUSTER_POINT;
    int64_t carry = millionths < 0 ? -1 : millionths / MUSTER_POINT;
    sum->whole = add_saturating(sum->whole, points / MUSTER_POINT + carry);
    sum->millionths = (int32_t)(millionths - carry * MUSTER_POINT);
}

double point_sum_value(PointSum sum) {
    return ((double)sum.whole * MUSTER_POINT + sum.millionths) / MUSTER_POINT;
}

int32_t living_count(const MusterWorld *world) {
    int32_t count = 0;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) count += world->teams[team].alive;
    return count;
}

static void apply_delta(Team *team, TeamDelta *delta) {
    team->alive += delta->alive;
    team->dead += delta->dead;
    team->kills += delta->kills;
    point_sum_add(&team->health, delta->health);
    point_sum_add(&team->damage, delta->damage);
    point_sum_add(&team->score, delta->score);
    *delta = (TeamDelta){0};
}

void teams_apply_deltas(MusterWorld *world) {
    for (int32_t index = 0; index < chunk_count(world); index++) {
        Chunk *chunk = &world->chunks.items[index];
        for (; chunk->changed_teams; chunk->changed_teams &= chunk->changed_teams - 1) {
            int team = __builtin_ctz(chunk->changed_teams);
            apply_delta(&world->teams[team], &chunk->team_deltas[team]);
        }
    }
}

void outcome_reopen(MusterWorld *world, int32_t team) {
    MusterOutcome *outcome = &world->counters.outcome;
    if (outcome->tick > 0 && outcome->reason != MUSTER_TIME_LIMIT && outcome->winner != team)
        *outcome = (MusterOutcome){0};
}

void outcome_decide(MusterWorld *world) {
    if (world->counters.outcome.tick > 0) return;
    int32_t played = 0, standing = 0, winner = MUSTER_NOBODY, tick = world->counters.tick;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        played += world->teams[team].has_played;
        if (world->teams[team].alive == 0) continue;
        standing++;
        winner = team;
    }
    if (played >= 2 && standing <= 1 && world->waves.count == 0) {
        world->counters.outcome = (MusterOutcome){tick, winner, MUSTER_LAST_TEAM_STANDING};
    } else if (world->scenario.max_ticks != MUSTER_UNSET && tick >= world->scenario.max_ticks) {
        world->counters.outcome = (MusterOutcome){tick, MUSTER_NOBODY, MUSTER_TIME_LIMIT};
    }
}
