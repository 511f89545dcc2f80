/* The pool, appearing, life spans, waves, the outcome, and archetypes that change. */
#include "tests/core/support/battle.h"

TEST(an_agent_appears_after_its_delay_and_acts_after_its_duration) {
    Battle battle = battle_start("{'archetypes': {'late': {'appear': {'delay': 0.5, 'duration': 1}}}, 'spawns': ["
                                 "{'archetype': 'late', 'team': 3, 'positions': [[10, 10]]},"
                                 "{'team': 1, 'positions': [[12, 10]], 'facing': 180}]}");
    battle_run_to(&battle, 45);
    assert_json(battle_event(&battle, 1, "pool", 0),
                "{'tick': 1, 'state': 'POOL_SPAWN', 'uniqueId': 1, 'selfEntity': "
                "{'slot': 0, 'team': 3, 'archetype': 'late', 'position': [10, 10, 0]}}");
    assert_string_equal(battle_story(&battle, 1, "appear"), "11");
    assert_string_equal(battle_story(&battle, 2, "appear"), "1");
    assert_string_equal(battle_story(&battle, 1, "trace"), "31:BEGIN 31:FOUND(2)");
    assert_in_range(battle_tick_of(&battle, 2, "trace", "FOUND"), 31, 40);
    assert_json(battle_event(&battle, 1, "animStateChange", 0),
                "{'tick': 11, 'previousState': 'IDLE', 'newState': 'APPEARING'}");
    battle_end(&battle);
}

TEST(a_life_span_ends_in_a_corpse_whose_slot_is_reused) {
    Battle battle =
        battle_start("{'archetypes': {'default': {'death': {'lifeSpan': 1, 'despawnDelay': 0.5}}}, 'spawns': [{}]}");
    battle_run_to(&battle, 30);
    assert_json(battle_event(&battle, 1, "death", 0), "{'tick': 21, 'state': 'OUT_OF_LIFE_SPAN', 'instigatorId': -1}");
    assert_false(battle_agent(&battle, 1).alive);
    battle_run_to(&battle, 31);
    assert_string_equal(battle_story(&battle, 1, "pool"), "1:POOL_SPAWN 31:POOL_RECYCLE");
    assert_false(muster_world_agent(battle.world, 1, &(MusterAgent){0}));
    assert_int_equal(battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{}]}").items[0].first_id, 2);
    assert_int_equal(battle_agent(&battle, 2).slot, 0);
    battle_end(&battle);
}

TEST(a_corpse_stays_one_tick_at_least) {
    Battle battle =
        battle_start("{'archetypes': {'default': {'death': {'lifeSpan': 0, 'despawnDelay': 0}}}, 'spawns': [{}]}");
    battle_run_to(&battle, 5);
    assert_string_equal(battle_story(&battle, 1, "death"), "1:OUT_OF_LIFE_SPAN");
    assert_string_equal(battle_story(&battle, 1, "pool"), "1:POOL_SPAWN 2:POOL_RECYCLE");
    battle_end(&battle);
}

TEST(despawning_recycles_at_the_next_tick_without_a_death) {
    Battle battle = battle_start("{'spawns': [{'count': 3}]}");
    battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [3]}");
    battle_run_to(&battle, 4);
    MusterResult result = battle_apply(&battle, MUSTER_COMMAND_DESPAWN, "{'agents': [1, 1, 3]}").items[0];
    assert_int_equal(result.count, 1);
    assert_int_equal(result.rejected_count, 1);
    assert_int_equal(result.rejected[0].id, 3);
    battle_run_to(&battle, 10);
    assert_string_equal(battle_story(&battle, 1, "pool"), "1:POOL_SPAWN 5:POOL_RECYCLE");
    assert_string_equal(battle_story(&battle, 3, "pool"), "1:POOL_SPAWN 1:POOL_RECYCLE");
    assert_string_equal(battle_story(&battle, 1, "death"), "");
    MusterTeam team = muster_world_summary(battle.world).teams[0];
    assert_int_equal(team.alive, 1);
    assert_int_equal(team.dead, 0);
    assert_near(team.health, 100, 0);
    battle_end(&battle);
}

TEST(waves_come_on_their_ticks_and_skip_what_is_past_the_limit) {
    Battle battle =
        battle_start("{'maxAgents': 5, 'spawns': [{'count': 2, 'atTick': 5, 'everyTicks': 10, 'times': 4}]}");
    battle_run_to(&battle, 60);
    assert_string_equal(battle_story(&battle, 2, "pool"), "5:POOL_SPAWN");
    assert_string_equal(battle_story(&battle, 3, "pool"), "15:POOL_SPAWN");
    assert_string_equal(battle_story(&battle, 5, "pool"), "25:POOL_SPAWN");
    assert_int_equal(muster_world_summary(battle.world).living_count, 5);
    assert_int_equal(muster_world_summary(battle.world).skipped_agents, 3);
    battle_end(&battle);
}

static void assert_outcome(const Battle *battle, MusterOutcome expected) {
    MusterOutcome outcome = muster_world_summary(battle->world).outcome;
    assert_int_equal(outcome.tick, expected.tick);
    assert_int_equal(outcome.winner, expected.winner);
    assert_int_equal(outcome.reason, expected.reason);
}

TEST(the_outcome_waits_for_waves_and_reopens) {
    Battle battle = battle_start("{'archetypes': {'brief': {'death': {'lifeSpan': 0.1}}}, 'spawns': [{'at': [5, 5]},"
                                 "{'archetype': 'brief', 'team': 1, 'everyTicks': 20, 'times': 2}]}");
    battle_run_to(&battle, 21);
    assert_outcome(&battle, (MusterOutcome){0});
    battle_run_to(&battle, 30);
    assert_outcome(&battle, (MusterOutcome){22, 0, .reason = MUSTER_LAST_TEAM_STANDING});
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{'at': [9, 9]}]}");
    assert_outcome(&battle, (MusterOutcome){22, 0, .reason = MUSTER_LAST_TEAM_STANDING});
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{'team': 2}]}");
    assert_outcome(&battle, (MusterOutcome){0});
    battle_end(&battle);
}

TEST(one_team_alone_has_no_outcome_until_the_time_limit) {
    Battle battle = battle_start("{'maxTicks': 7, 'spawns': [{}]}");
    battle_run_to(&battle, 6);
    assert_outcome(&battle, (MusterOutcome){0});
    battle_run_to(&battle, 9);
    assert_outcome(&battle, (MusterOutcome){7, MUSTER_NOBODY, .reason = MUSTER_TIME_LIMIT});
    battle_end(&battle);
}

TEST(an_archetype_raises_only_its_own_event_types) {
    Battle battle = battle_start(
        "{'archetypes': {'quiet': {'events': ['death']}}, 'spawns': ["
        "{'archetype': 'quiet', 'positions': [[9, 10]]}, {'team': 1, 'positions': [[11, 10]], 'facing': 180}]}");
    battle_run_to(&battle, 190);
    for (int32_t type = 0; type < MUSTER_EVENT_FX; type++) {
        const char *expected = type == MUSTER_EVENT_DEATH ? "188:OUT_OF_HEALTH(2)" : "";
        assert_string_equal(battle_story(&battle, 1, muster_event_type_names.names[type]), expected);
    }
    assert_json(battle_event(&battle, 2, "hit", 0), "{'tick': 8, 'instigatorId': 1}");
    battle_end(&battle);
}

TEST(live_agents_follow_a_patched_archetype) {
    Battle battle =
        battle_start("{'spawns': [{'positions': [[10, 10]], 'order': {'type': 'MOVE_TO', 'to': [190, 10]}}]}");
    battle_run_to(&battle, 20);
    assert_near(battle_agent(&battle, 1).velocity[0], 6, 1e-4);
    battle_patch(&battle, "{'default': {'move': {'speed': 2}, 'health': {'max': 40}}, 'new': {}}");
    battle_run_to(&battle, 30);
    assert_near(battle_agent(&battle, 1).velocity[0], 2, 1e-4);
    assert_int_equal(battle_agent(&battle, 1).health, 40 * MUSTER_POINT);
    assert_near(muster_world_summary(battle.world).teams[0].health, 40, 0);
    battle_apply(&battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{'archetype': 'new'}]}");
    assert_int_equal(battle_agent(&battle, 2).archetype, 1);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_agent_appears_after_its_delay_and_acts_after_its_duration),
        cmocka_unit_test(a_life_span_ends_in_a_corpse_whose_slot_is_reused),
        cmocka_unit_test(a_corpse_stays_one_tick_at_least),
        cmocka_unit_test(despawning_recycles_at_the_next_tick_without_a_death),
        cmocka_unit_test(waves_come_on_their_ticks_and_skip_what_is_past_the_limit),
        cmocka_unit_test(the_outcome_waits_for_waves_and_reopens),
        cmocka_unit_test(one_team_alone_has_no_outcome_until_the_time_limit),
        cmocka_unit_test(an_archetype_raises_only_its_own_event_types),
        cmocka_unit_test(live_agents_follow_a_patched_archetype),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
