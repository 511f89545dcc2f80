/* The agents of a manual team do nothing unasked. */
#include "tests/core/support/battle.h"

#define EAGER                                                                                                          \
    "'trace': {'retaliate': true, 'seek': true}, 'reinforce': {}, 'patrol': {}, 'attack': {'whileMoving': true},"      \
    "'health': {'max': 10000}, 'abilities': {'zap': {'autocast': true, 'range': 9, 'cooldown': 1,"                     \
    "'effects': [{'damage': {'amount': 1}}]}}"

/* Agents 1 and 2 are manual. Agent 3 attacks the first. */
static Battle start(void) {
    return battle_start("{'manualTeams': [0], 'archetypes': {'eager': {" EAGER
                        "}, 'default': {'health': {'max': 10000}}},"
                        "'spawns': [{'archetype': 'eager', 'positions': [[50, 50], [45, 50]]},"
                        "{'team': 1, 'positions': [[52, 50], [150, 150]]}]}");
}

static int64_t harm_by_team(Battle *battle, int32_t ticks) {
    int64_t before = (int64_t)muster_world_summary(battle->world).teams[0].damage;
    battle_run_to(battle, muster_world_tick(battle->world) + ticks);
    return (int64_t)muster_world_summary(battle->world).teams[0].damage - before;
}

TEST(they_stand_while_they_are_hit) {
    Battle battle = start();
    assert_int_equal(harm_by_team(&battle, 200), 0);
    assert_non_null(battle_event(&battle, 1, "hit", 3));
    assert_near(distance_to(battle_agent(&battle, 2), 45, 50), 0, 0);
    battle_end(&battle);
}

TEST(they_fight_only_while_an_order_says_so) {
    static const char *const fights[] = {"'type': 'ATTACK', 'targetId': 3", "'type': 'HOLD'",
                                         "'type': 'ATTACK_MOVE', 'to': [50, 50]"};
    static const char *const rests[] = {"'type': 'STOP'", "'type': 'STEER', 'direction': [0, 0]",
                                        "'type': 'MOVE_TO', 'to': [50, 50]"};
    Battle battle = start();
    for (size_t i = 0; i < MUSTER_COUNT_OF(fights) * MUSTER_COUNT_OF(rests); i++) {
        battle_order(&battle, "'agents': [1], %s", fights[i % MUSTER_COUNT_OF(fights)]);
        assert_true(harm_by_team(&battle, 60) > 0);
        battle_order(&battle, "'agents': [1], %s", rests[i / MUSTER_COUNT_OF(fights)]);
        harm_by_team(&battle, 20); /* A swing that has begun still lands. */
        assert_int_equal(harm_by_team(&battle, 60), 0);
    }
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_stand_while_they_are_hit),
        cmocka_unit_test(they_fight_only_while_an_order_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
