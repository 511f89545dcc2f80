/* The battles of tests/cases that come out right once they ask for an option. */
#include "tests/core/support/cases.h"

static void retaliation(Case *c) {
    battle_patch(&c->battle, "{'default': {'trace': {'retaliate': true}}}");
    case_run_to(c, 600);
    MusterOutcome outcome = muster_world_summary(c->battle.world).outcome;
    assert_true(outcome.tick > 0 && outcome.winner == 0);
}

TEST(those_who_retaliate_go_for_an_archer_out_of_sight) {
    for_each_variant("no-retaliation", retaliation);
}

static void lead(Case *c) {
    battle_patch(&c->battle, "{'archer': {'projectile': {'lead': true}}}");
    case_run_to(c, 600);
    assert_int_equal(c->hits_taken[11], 10);
}

TEST(shots_that_lead_hit_a_walker) {
    for_each_variant("ballistic-no-lead", lead);
}

static void match_speed(Case *c) {
    battle_order(&c->battle, "'team': 0, 'type': 'MOVE_TO', 'to': [%g, 15], 'matchSpeed': true", case_x(c, 160));
    case_run_to(c, 500);
    for (int32_t id = 1; id <= 18; id++) assert_near(case_agent(c, id).position[0], 85, 2);
}

TEST(a_group_that_matches_speed_keeps_together) {
    for_each_variant("mixed-speed", match_speed);
}

static void wheel(Case *c) {
    battle_order(&c->battle,
                 "'team': 0, 'type': 'MOVE_TO', 'to': [40, 60], 'facing': 90, 'formation': 'LINE', 'columns': 20");
    case_run_to(c, 260);
    for (int32_t id = 1; id <= 120; id++) {
        MusterAgent agent = case_agent(c, id);
        double forwards = case_x(c, c->at_start[id].position[0]) - 40, leftwards = c->at_start[id].position[1] - 20;
        assert_near(distance_to(agent, 40 - leftwards, 60 + forwards), 0, 1);
        assert_near(agent.facing, 90, 0.1);
    }
}

TEST(a_line_wheels_and_faces_north) {
    for_each_variant("regiment-never-wheels", wheel);
}

static void steer(Case *c) {
    battle_order(&c->battle, "'agents': [1], 'type': 'STEER', 'direction': [%d, 0]", c->is_mirrored ? -1 : 1);
    case_run_to(c, 200);
    assert_near(distance_to(case_agent(c, 1), 29.5, 22), 0, 0.02);
}

TEST(one_who_is_steered_stops_at_a_wall) {
    for_each_variant("hero-key-into-wall", steer);
}

static void impact(Case *c) {
    battle_patch(&c->battle, "{'a': {'attack': {'fx': []}, 'projectile': {'impactFx': [{'subTypeIndex': 2}]}}}");
    MusterProjectile shell = {0}, flying;
    int32_t tick = 0;
    do {
        battle_run_to(&c->battle, ++tick);
        assert_true(tick < case_ticks(c, 100));
        if (muster_world_projectiles(c->battle.world, 0, &flying, 1) && flying.id == 1) shell = flying;
    } while (shell.id == 0 || (muster_world_projectiles(c->battle.world, 0, &flying, 1) && flying.id == 1));
    assert_json(battle_event(&c->battle, 1, "fx", 0), "{'operation': 'SPAWN', 'ownerUniqueId': 1, 'subTypeIndex': 2}");
    assert_int_equal(json_integer_value(json_object_get(battle_event(&c->battle, 1, "fx", 0), "tick")), tick);
    MusterFxHost host;
    assert_true(muster_world_fx_host(c->battle.world, 1, &host));
    assert_near(hypotf(host.parent.position[0] - shell.position[0], host.parent.position[1] - shell.position[1]), 0,
                30.0 / c->tick_rate);
    assert_null(battle_event(&c->battle, 2, "hit", 0));
}

TEST(a_shell_that_misses_shows_where_it_lands) {
    for_each_variant("shell-lands-silently", impact);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(those_who_retaliate_go_for_an_archer_out_of_sight),
        cmocka_unit_test(shots_that_lead_hit_a_walker),
        cmocka_unit_test(a_group_that_matches_speed_keeps_together),
        cmocka_unit_test(a_line_wheels_and_faces_north),
        cmocka_unit_test(one_who_is_steered_stops_at_a_wall),
        cmocka_unit_test(a_shell_that_misses_shows_where_it_lands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
