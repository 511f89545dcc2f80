/* Keeping the teams' totals, and deciding when a battle is over. */
#include "world/teams.h"

#include "world/game.h"

void point_sum_add(PointSum *sum, int64_t points) {
    int64_t millionths = sum->millionths + points % MUSTER_POINT;
    int64_t carry = millionths < 0 ? -1 : millionths / MUSTER_POINT;
    sum->whole = add_saturating(sum->whole, points / MUSTER_POINT + carry);
    sum->millionths = (int32_t)(millionths - carry * MUSTER_POINT);
}

double point_sum_value(PointSum sum) {
    return ((double)sum.whole * MUSTER_POINT + sum.millionths) / MUSTER_POINT;
}

int32_t muster_world_living_count(const MusterWorld *world) {
    int32_t count = 0;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) count += world->teams[team].alive;
    return count;
}

static void apply_delta(Team *team, const TeamDelta *delta) {
    team->alive += delta->alive;
    team->dead += delta->dead;
    team->kills += delta->kills;
    point_sum_add(&team->health, delta->health);
    point_sum_add(&team->damage, delta->damage);
    point_sum_add(&team->score, delta->score);
}

static void apply_details(Team *team, const TeamDelta *delta) {
    team->friendly_kills += delta->friendly_kills;
    team->fall_kills += delta->fall_kills;
    point_sum_add(&team->friendly_damage, delta->friendly_damage);
    point_sum_add(&team->shield_damage, delta->shield_damage);
    point_sum_add(&team->healing, delta->healing);
}

void teams_apply_deltas(MusterWorld *world) {
    for (int32_t index = 0; index < chunk_count(world); index++) {
        Chunk *chunk = &world->chunks.items[index];
        for (; chunk->changed_teams; chunk->changed_teams &= chunk->changed_teams - 1) {
            int team = __builtin_ctz(chunk->changed_teams);
            apply_delta(&world->teams[team], &chunk->team_deltas[team]);
            if (world->rules->keeps_team_details) apply_details(&world->teams[team], &chunk->team_deltas[team]);
            chunk->team_deltas[team] = (TeamDelta){0};
        }
    }
}

bool muster_world_is_decided(const MusterWorld *world) {
    return world->scalars.outcome.tick != 0;
}

bool outcome_is_final(const MusterWorld *world) {
    return world->scalars.outcome.tick > 0 && world->scalars.outcome.reason != MUSTER_LAST_TEAM_STANDING;
}

bool outcome_check_not_final(const MusterWorld *world, MusterError *error) {
    return !outcome_is_final(world) ||
           muster_fail(error, MUSTER_FAILED_PRECONDITION, "",
                       "the game ended in tick %d; reset the world to play again", world->scalars.outcome.tick);
}

void outcome_reopen(MusterWorld *world, int32_t team) {
    MusterOutcome *outcome = &world->scalars.outcome;
    bool has_won = outcome->winner != MUSTER_NOBODY && are_allied(&world->relations, outcome->winner, team);
    if (!outcome_is_final(world) && !has_won) *outcome = (MusterOutcome){0};
}

/* Returns the teams of a side that have had agents. */
static uint32_t players_on_side(const MusterWorld *world, int32_t ally) {
    uint32_t teams = 0;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) teams |= (uint32_t)world->teams[team].has_played << team;
    return teams & world->relations.allies[ally];
}

void outcome_set(MusterWorld *world, int32_t tick, int32_t team, MusterOutcomeReason reason) {
    int32_t winner = team < 0 ? MUSTER_NOBODY : __builtin_ctz(players_on_side(world, team) | 1U << team);
    world->scalars.outcome = (MusterOutcome){tick, winner, .reason = reason};
}

/* The sums are exact, so that equal sides tie. */
static PointSum standing_of(const MusterWorld *world, int32_t team) {
    PointSum sum = {0};
    switch (world->scenario.tie_break) {
    case MUSTER_TIE_ALIVE: return (PointSum){.whole = world->teams[team].alive};
    case MUSTER_TIE_HEALTH: return world->teams[team].health;
    case MUSTER_TIE_SCORE: return world->teams[team].score;
    default: point_sum_add(&sum, counter_of(world, world->scenario.tie_break_counter, team)->value); return sum;
    }
}

/* Returns a team of the side that is ahead of all others, or MUSTER_NOBODY. */
static int32_t break_tie(const MusterWorld *world) {
    PointSum sums[MUSTER_TEAM_COUNT] = {0};
    int32_t members[MUSTER_TEAM_COUNT], leader = MUSTER_NOBODY;
    uint32_t sides = 0;
    for (int32_t team = MUSTER_TEAM_COUNT - 1; team >= 0 && world->scenario.tie_break != MUSTER_TIE_NONE; team--) {
        if (!world->teams[team].has_played && !has_changed_counter(world, team)) continue;
        int32_t side = world->relations.sides[team];
        PointSum standing = standing_of(world, team);
        sums[side].whole = add_saturating(sums[side].whole, standing.whole);
        point_sum_add(&sums[side], standing.millionths);
        members[side] = team;
        sides |= 1U << side;
    }
    for (double best = -INFINITY; sides; sides &= sides - 1) {
        double sum = point_sum_value(sums[__builtin_ctz(sides)]);
        if (sum >= best) leader = sum > best ? members[__builtin_ctz(sides)] : MUSTER_NOBODY;
        best = fmax(best, sum);
    }
    return leader;
}

static bool is_last_side_standing(const MusterWorld *world, int32_t *survivor) {
    uint32_t played = 0, standing = 0;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        if (standing & (standing - 1)) return false;
        played |= (uint32_t)world->teams[team].has_played << world->relations.sides[team];
        standing |= (uint32_t)(world->teams[team].alive > 0) << world->relations.sides[team];
        if (world->teams[team].alive > 0) *survivor = team;
    }
    return __builtin_popcount(played) >= 2 && __builtin_popcount(standing) <= 1 && world->schedule.waves.count == 0 &&
           !has_deferred(world, DEFERRED_LAST_WORD);
}

void outcome_decide(MusterWorld *world) {
    if (world->scalars.outcome.tick > 0) return;
    int32_t tick = world->scalars.tick, survivor = MUSTER_NOBODY;
    if (world->scenario.last_team_standing && is_last_side_standing(world, &survivor)) {
        outcome_set(world, tick, survivor, MUSTER_LAST_TEAM_STANDING);
    } else if (world->scenario.max_ticks != MUSTER_UNSET && tick >= world->scenario.max_ticks) {
        outcome_set(world, tick, break_tie(world), MUSTER_TIME_LIMIT);
    }
}

MusterOutcome outcome_of(const MusterWorld *world) {
    MusterOutcome outcome = world->scalars.outcome;
    outcome.has_alliances = world->scenario.alliances.count > 0;
    if (outcome.tick > 0 && outcome.winner != MUSTER_NOBODY)
        outcome.winners = (uint16_t)(players_on_side(world, outcome.winner) | 1U << outcome.winner);
    return outcome;
}
