/* The built-in opponents. They give one order to each agent in each step, as a learner does, and under fog know only
 * what their team sees. An agent that has nobody to attack is left to its archetype. */
#include "env/battle.h"

#include "support/random.h"
#include "world/gauges.h"
#include "world/view.h"

enum { CONSIDERED_ENEMIES = 8, RANDOM_MOVES = 4 };

/* Lists the nearest enemies that the unit can attack, and returns how many there are. */
static int32_t list_targets(const EnvBattle *battle, const Unit *unit, Unit *targets[CONSIDERED_ENEMIES]) {
    int32_t nearest[CONSIDERED_ENEMIES], kept = 0;
    NearestQuery query = {unit->position, square(FAR), NO_UNIT, CONSIDERED_ENEMIES};
    for (int32_t i = 0, count = point_tree_nearest(&battle->enemies, query, nearest); i < count; i++) {
        targets[kept] = &battle->units.items[nearest[i]];
        kept += unit_can_attack(battle, unit, targets[kept]);
    }
    return kept;
}

/* Returns the points that the unit will have left once the attacks that are aimed at it have landed. */
static float strength_of(const MusterWorld *world, const Unit *unit) {
    int64_t shield = archetype_of(world, unit->row)->has_gauges ? gauges_of(world, unit->row)->shield : 0;
    return (float)(world->agents.vitals[unit->row].health + shield) / MUSTER_POINT - unit->promised_damage;
}

/* Picks the weakest in range that is not already doomed, or else the nearest. */
static const Unit *focus_of(const EnvBattle *battle, const Unit *unit, Unit *const *targets, int32_t count) {
    const MusterWorld *world = battle->world;
    Unit *weakest = NULL;
    for (int32_t i = 0; i < count; i++) {
        float strength = strength_of(world, targets[i]);
        if (strength > 0 && unit_has_in_range(battle, unit, targets[i]) &&
            (!weakest || strength < strength_of(world, weakest)))
            weakest = targets[i];
    }
    if (!weakest) return targets[0];
    if (ready_tick_of(world, unit->row) <= world->scalars.tick + battle->env->config.ticks_per_step)
        weakest->promised_damage += (float)archetype_of(world, unit->row)->config->damage.amount;
    return weakest;
}

static void play_unit(EnvBattle *battle, const Unit *unit) {
    const MusterWorld *world = battle->world;
    Unit *targets[CONSIDERED_ENEMIES];
    int32_t count = list_targets(battle, unit, targets), opponent = battle->env->config.opponent;
    if (opponent == MUSTER_OPPONENT_RANDOM) {
        uint64_t bits = random_bits(world->scenario.seed, RANDOM_OPPONENT, unit->id, world->scalars.tick, 0);
        int32_t choice = index_of_bits(bits, RANDOM_MOVES + count);
        if (choice < RANDOM_MOVES) order_move(battle, unit, choice);
        if (choice >= RANDOM_MOVES) order_attack(battle, unit, targets[choice - RANDOM_MOVES]);
    } else if (count > 0) {
        order_attack(battle, unit,
                     opponent == MUSTER_OPPONENT_NEAREST ? targets[0] : focus_of(battle, unit, targets, count));
    }
}

bool opponent_play(EnvBattle *battle) {
    const MusterEnv *env = battle->env;
    if (env->config.opponent == MUSTER_OPPONENT_SCENARIO || env->config.opponent == MUSTER_OPPONENT_IDLE) return true;
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        if (is_controlled(env, team) || battle->world->teams[team].alive == 0) continue;
        if (!roster_survey(battle, team)) return false;
        for (int32_t i = 0; i < battle->units.count; i++) {
            if (battle->units.items[i].team == team) play_unit(battle, &battle->units.items[i]);
        }
    }
    return true;
}
