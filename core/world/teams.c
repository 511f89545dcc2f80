#include "world/teams.h"

void total_add(Total *total, int64_t points) {
    int64_t millionths = total->millionths + points % MUSTER_POINT;
    int64_t carry = millionths < 0 ? -1 : millionths / MUSTER_POINT;
    total->whole = add_saturating(total->whole, points / MUSTER_POINT + carry);
    total->millionths = (int32_t)(millionths - carry * MUSTER_POINT);
}

double total_value(Total total) {
    return ((double)total.whole * MUSTER_POINT + total.millionths) / MUSTER_POINT;
}

int32_t living_count(const MusterWorld *world) {
    int32_t count = 0;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) count += world->teams[team].alive;
    return count;
}

static void take_tally(Team *team, Tally *tally) {
    team->alive += tally->alive;
    team->dead += tally->dead;
    team->kills += tally->kills;
    total_add(&team->health, tally->health);
    total_add(&team->damage, tally->damage);
    total_add(&team->score, tally->score);
    *tally = (Tally){0};
}

void teams_take_tallies(MusterWorld *world) {
    for (int32_t index = 0; index < chunk_count(world); index++) {
        Chunk *chunk = &world->chunks.items[index];
        for (; chunk->tallied_teams; chunk->tallied_teams &= chunk->tallied_teams - 1) {
            int team = __builtin_ctz(chunk->tallied_teams);
            take_tally(&world->teams[team], &chunk->tallies[team]);
        }
    }
}

void outcome_reopen(MusterWorld *world, int32_t team) {
    MusterOutcome *outcome = &world->facts.outcome;
    if (outcome->tick > 0 && outcome->reason != MUSTER_TIME_LIMIT && outcome->winner != team)
        *outcome = (MusterOutcome){0};
}

void outcome_decide(MusterWorld *world) {
    if (world->facts.outcome.tick > 0) return;
    int32_t played = 0, standing = 0, winner = MUSTER_NOBODY, tick = world->facts.tick;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        played += world->teams[team].has_played;
        if (world->teams[team].alive == 0) continue;
        standing++;
        winner = team;
    }
    if (played >= 2 && standing <= 1 && world->waves.count == 0) {
        world->facts.outcome = (MusterOutcome){tick, winner, MUSTER_LAST_TEAM_STANDING};
    } else if (world->scenario.max_ticks != MUSTER_UNSET && tick >= world->scenario.max_ticks) {
        world->facts.outcome = (MusterOutcome){tick, MUSTER_NOBODY, MUSTER_TIME_LIMIT};
    }
}
