/* Rewards and endings. A side earns points for what it does to its enemies, as SMAC counts them, and every agent of a
 * controlled team is paid what its side has earned. */
#include "env/battle.h"

#include "world/teams.h"

/* A side that destroys all that its enemies begin with, and wins, is paid the last of these in all. */
static const double kill_points = 10, win_points = 200, full_return = 20;

static int32_t side_of(const EnvBattle *battle, int32_t team) {
    return battle->world->relations.sides[team];
}

static uint32_t playing_sides(const EnvBattle *battle) {
    uint32_t sides = 0;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++)
        sides |= (uint32_t)(battle->env->layout.teams[team].slot_count > 0) << side_of(battle, team);
    return sides;
}

/* Under ZERO_SUM all sides share a scale, or their rewards would not cancel. */
void rewards_begin(EnvBattle *battle) {
    double worths[MUSTER_TEAM_COUNT] = {0}, total = 0, least = INFINITY;
    for (int32_t i = 0; i < battle->units.count; i++) {
        const Unit *unit = &battle->units.items[i];
        int64_t points =
            battle->world->agents.vitals[unit->row].health + archetype_of(battle->world, unit->row)->max_shield;
        double worth = (double)points / MUSTER_POINT + kill_points;
        worths[side_of(battle, unit->team)] += worth;
        total += worth;
    }
    for (uint32_t sides = playing_sides(battle); sides; sides &= sides - 1)
        least = fmin(least, worths[__builtin_ctz(sides)]);
    for (int32_t side = 0; side < MUSTER_TEAM_COUNT; side++) {
        double own = battle->env->config.reward == MUSTER_REWARD_ZERO_SUM ? least : worths[side];
        battle->reward_scales[side] = full_return / (total - own + win_points);
        battle->paid_points[side] = 0;
    }
}

/* With three sides or more, the others may fight on long after the controlled teams are gone. */
static bool has_lost_everyone(const EnvBattle *battle) {
    const MusterWorld *world = battle->world;
    uint32_t friends = 0;
    for (uint32_t teams = battle->env->controlled_teams; teams; teams &= teams - 1) {
        if (world->teams[__builtin_ctz(teams)].alive > 0) return false;
        friends |= world->relations.allies[__builtin_ctz(teams)];
    }
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        if (friends >> team & 1 && world->teams[team].alive > 0) return false;
    }
    for (int32_t i = 0; i < world->schedule.waves.count; i++) {
        if (friends >> world->schedule.waves.items[i].team & 1) return false;
    }
    for (int32_t row = 0; row < world->agents.count; row++) {
        if (world->agents.id[row] && world->agents.ai_states[row].has_just_died) return false;
    }
    return world->scenario.last_team_standing;
}

bool episode_is_over(const EnvBattle *battle) {
    return battle->world->scalars.outcome.tick > 0 || has_lost_everyone(battle);
}

static void add_harm(const EnvBattle *battle, double *points) {
    const Report *report = &battle->world->report;
    for (int32_t i = 0; i < report->engagements.count; i++) {
        const MusterEngagement *harm = &report->engagements.items[i];
        int32_t source = muster_cohort_team(harm->source), victim = muster_cohort_team(harm->victim);
        if (source < 0 || side_of(battle, source) == side_of(battle, victim)) continue;
        double amount =
            ((double)harm->damage + (double)harm->shield_damage) / MUSTER_POINT + kill_points * (double)harm->kills;
        points[side_of(battle, source)] += amount;
        if (battle->env->config.reward == MUSTER_REWARD_ZERO_SUM) points[side_of(battle, victim)] -= amount;
    }
}

/* Returns 1 for a side that has won, -1 for one that has lost, and otherwise 0. */
static int32_t result_of(const EnvBattle *battle, int32_t side) {
    const MusterOutcome *outcome = &battle->world->scalars.outcome;
    if (!battle->has_ended || (outcome->tick > 0 && outcome->winner == MUSTER_NOBODY)) return 0;
    return outcome->tick > 0 && side_of(battle, outcome->winner) == side ? 1 : -1;
}

static double reward_of(const EnvBattle *battle, int32_t side, double points) {
    int32_t result = result_of(battle, side), reward = battle->env->config.reward;
    if (reward == MUSTER_REWARD_SPARSE) return result;
    points -= battle->paid_points[side];
    if (result > 0) points += win_points;
    if (result < 0 && reward == MUSTER_REWARD_ZERO_SUM)
        points -= win_points / max_int(__builtin_popcount(playing_sides(battle)) - 1, 1);
    return points * battle->reward_scales[side];
}

static void write_ending(const EnvBattle *battle) {
    MusterOutcome outcome = outcome_of(battle->world);
    bool is_cut_short = outcome.reason == MUSTER_TIME_LIMIT && outcome.winner == MUSTER_NOBODY;
    *(int32_t *)cells_of(battle, MUSTER_ARRAY_WINNERS) = outcome.winners;
    *(uint8_t *)cells_of(battle, MUSTER_ARRAY_TERMINATED) = !is_cut_short;
    *(uint8_t *)cells_of(battle, MUSTER_ARRAY_TRUNCATED) = is_cut_short;
}

void rewards_settle(EnvBattle *battle) {
    double points[MUSTER_TEAM_COUNT] = {0};
    float *rewards = cells_of(battle, MUSTER_ARRAY_REWARDS);
    add_harm(battle, points);
    for (uint32_t teams = battle->env->controlled_teams; teams; teams &= teams - 1) {
        int32_t team = __builtin_ctz(teams), side = side_of(battle, team);
        const MusterTeamSlots *slots = &battle->env->layout.teams[team];
        float reward = (float)reward_of(battle, side, points[side]);
        for (int32_t i = 0; i < slots->slot_count; i++) rewards[slots->first_agent + i] = reward;
    }
    memcpy(battle->paid_points, points, sizeof points);
    if (battle->has_ended) write_ending(battle);
}

void ending_clear(const EnvBattle *battle) {
    *(int32_t *)cells_of(battle, MUSTER_ARRAY_WINNERS) = 0;
    *(uint8_t *)cells_of(battle, MUSTER_ARRAY_TERMINATED) = *(uint8_t *)cells_of(battle, MUSTER_ARRAY_TRUNCATED) =
        false;
}
