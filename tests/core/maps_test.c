/* Maps: their cells, their legend and their heights. */
#include "muster/bodies.h"
#include "tests/core/support/battle.h"

#define WALKER(from, to) "'spawns': [{'at': " from ", 'order': {'type': 'MOVE_TO', 'to': " to "}}]"

static int32_t arrival_tick(Battle *battle, int32_t last_tick) {
    battle_run_to(battle, last_tick);
    int32_t tick = battle_tick_of(battle, 1, "move", "ARRIVED");
    assert_true(tick > 0);
    return tick;
}

static double highest_y_until(Battle *battle, int32_t last_tick) {
    double highest = 0;
    for (int32_t tick = 1; tick <= last_tick; tick++) {
        battle_run_to(battle, tick);
        highest = fmax(highest, battle_agent(battle, 1).position[1]);
    }
    return highest;
}

TEST(a_map_looks_as_it_is_typed_and_sets_the_size) {
    Battle battle =
        battle_start("{'map': {'cellSize': 4, 'rows': ['.....', '..#..', '..@..']}, " WALKER("[2, 2]", "[18, 2]") "}");
    assert_near(muster_world_scenario(battle.world)->size[0], 20, 0);
    assert_near(muster_world_scenario(battle.world)->size[1], 12, 0);
    assert_near(highest_y_until(&battle, 200), 8.7, 0.3);
    assert_near(distance_to(battle_agent(&battle, 1), 18, 2), 0, 1);
    battle_end(&battle);
}

TEST(a_gap_of_exactly_an_agents_width_is_open_and_a_narrower_one_is_not) {
    static const struct {
        const char *terrain;
        double width;
    } gaps[] = {
        {"'map': {'rows': ['....#....', '....#....', '.........', '....#....', '....#....']}", 1},
        {"'map': {'rows': ['...#.....', '...#.....', '.........', '.....#...', '.....#...']}", 1.4142},
        {"'size': [9, 5], 'obstacles': [{'circle': [4.5, 0, 2]}, {'circle': [4.5, 5, 1.7]}]", 1.3},
        {"'size': [9, 5], 'obstacles': [{'rect': [4, 0, 5, 2]}], 'pits': [{'circle': [4.5, 4.5, 1.6]}]", 0.9},
        {"'size': [9, 5], 'obstacles': [{'rect': [4.5, 0.7, 4.5, 5]}]", 0.7},
    };
    for (size_t i = 0; i < 2 * MUSTER_COUNT_OF(gaps); i++) {
        bool fits = i % 2;
        Battle battle = battle_start(
            "{%s, 'archetypes': {'default': {'collider': {'radius': %g}}}, " WALKER("[1, 1]", "[8, 4]") "}",
            gaps[i / 2].terrain, gaps[i / 2].width / 2 * (fits ? 1 : 1.03));
        arrival_tick(&battle, 200);
        assert_int_equal(battle_agent(&battle, 1).position[0] > 6, fits);
        assert_int_equal(json_is_true(json_object_get(battle_event(&battle, 1, "move", 1), "blocked")), !fits);
        battle_end(&battle);
    }
}

TEST(the_quickest_way_goes_round_mud_and_along_roads) {
    Battle battle = battle_start("{'map': {'cellSize': 5, 'legend': {'~': {'speed': 0.25}}, 'rows': ['........', "
                                 "'..~~~~..', '..~~~~..']}, " WALKER("[2, 3]", "[38, 3]") "}");
    assert_true(highest_y_until(&battle, 170) > 10);
    assert_in_range(arrival_tick(&battle, 400), 125, 150);
    battle_end(&battle);

    battle = battle_start(
        "{'map': {'cellSize': 5, 'legend': {'=': {'speed': 3}}, 'rows': ['================', '................',"
        "'................']}, " WALKER("[2, 3]", "[78, 3]") "}");
    assert_in_range(arrival_tick(&battle, 400), 120, 150); /* The straight way takes 250. */
    battle_end(&battle);

    battle = battle_start("{'map': {'cellSize': 5, 'legend': {'~': {'speed': 0.5}}, 'rows': ['~~~~~~~']}, " WALKER(
        "[2, 3]", "[33, 3]") "}");
    assert_in_range(arrival_tick(&battle, 400), 198, 206);
    battle_end(&battle);
}

TEST(agents_that_spawn_deep_in_walls_come_out_at_the_nearest_place) {
    Battle battle = battle_start(
        "{'map': {'cellSize': 10, 'rows': ['#####', '####.', '#####']}, 'spawns': [{'positions': [[5, 14]]}]}");
    assert_near(distance_to(battle_agent(&battle, 1), 40.5, 14), 0, 0.05);
    battle_end(&battle);
}

#define SHOOTER(more)                                                                                                  \
    "'archetypes': {'bow': {'move': {'speed': 0}, 'trace': {'radius': 50" more                                         \
    "}, 'attack': {'mode': 'PROJECTILE', 'range': 50},"
#define DUEL_AT_RANGE                                                                                                  \
    "}, 'default': {" PASSIVE "}}, 'spawns': [{'archetype': 'bow', 'at': [2, 5]}, {'team': 1, 'at': [28, 5]}]"

static bool is_hit_across(const char *map, const char *motion) {
    Battle battle = battle_start(
        "{'map': {'cellSize': 10, %s}, " SHOOTER("") "'projectile': {'motion': '%s', 'speed': 30}" DUEL_AT_RANGE "}",
        map, motion);
    bool is_hit = battle_skip_to(&battle, 100, MUSTER_EVENT_HIT) > 0;
    battle_end(&battle);
    return is_hit;
}

static bool is_seen_across(const char *map) {
    Battle battle = battle_start(
        "{'map': {'cellSize': 10, %s}, " SHOOTER(", 'lineOfSight': true") "'score': 1" DUEL_AT_RANGE "}", map);
    battle_run_to(&battle, 30);
    bool is_seen = battle_tick_of(&battle, 1, "trace", "FOUND") > 0;
    battle_end(&battle);
    return is_seen;
}

TEST(walls_and_hills_stop_sight_and_straight_shots) {
    static const struct {
        const char *map;
        bool is_seen, is_hit;
    } cases[] = {
        {"'rows': ['.#.']", false, false},
        {"'rows': ['.W.'], 'legend': {'W': {'blocksSight': false}}", true, true},
        {"'rows': ['.f.'], 'legend': {'f': {'blocksSight': true}}", false, true},
        {"'heights': [[0, 4, 0]]", false, false},
        {"'heights': [[0, 1, 0]]", true, true},
        {"'heights': [[0, 4, 8]]", true, true},
        {"'heights': [[-20, -24, -28]]", true, true},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        assert_int_equal(is_seen_across(cases[i].map), cases[i].is_seen);
        assert_int_equal(is_hit_across(cases[i].map, "STRAIGHT"), cases[i].is_hit);
        assert_true(is_hit_across(cases[i].map, "BALLISTIC"));
    }
}

TEST(agents_stand_on_the_ground_and_slopes_slow_them) {
    Battle battle =
        battle_start("{'map': {'cellSize': 10, 'heights': [[0, 5, 10, 15]]}, " WALKER("[5, 5]", "[35, 5]") "}");
    battle_run_to(&battle, 80);
    MusterAgent agent = battle_agent(&battle, 1);
    assert_near(agent.position[2], (agent.position[0] - 5) / 2, 1e-3);
    assert_in_range(arrival_tick(&battle, 300), 143, 152); /* It keeps two thirds of its speed. */
    battle_end(&battle);
}

#define CLIFF_WITH_RAMP                                                                                                \
    "'map': {'cellSize': 4, 'heights': [[0, 2, 4, 6, 8, 8], [0, 2, 4, 6, 8, 8], [0, 0, 0, 8, 8, 8], [0, 0, 0, 8, 8, "  \
    "8], [0, 0, 0, 8, 8, 8]]}"

TEST(a_slope_above_max_slope_is_a_wall) {
    Battle battle = battle_start("{" CLIFF_WITH_RAMP ", " WALKER("[4, 3]", "[20, 3]") "}");
    assert_true(highest_y_until(&battle, 300) > 14);
    assert_near(battle_agent(&battle, 1).position[2], 8, 1e-3);
    battle_end(&battle);

    battle = battle_start("{" CLIFF_WITH_RAMP
                          ", 'archetypes': {'default': {'move': {'maxSlope': 20}}}, " WALKER("[4, 3]", "[20, 3]") "}");
    arrival_tick(&battle, 300);
    assert_json(battle_event(&battle, 1, "move", 1), "{'blocked': true}");
    battle_end(&battle);
}

static Battle launch_off_cliff(double kill_z, double from_x, double victim_x) {
    Battle battle =
        battle_start("{'killZ': %g, 'map': {'cellSize': 2, 'heights': [[0, 0, 0, 0, -9, -9, -9, -9, -9, -9]]}, "
                     "'archetypes': {'default': {" PASSIVE "},"
                     " 'giant': {'move': {'speed': 0}, 'attack': {'cooldown': 60}, 'damage': {'amount': "
                     "1}, 'debuffs': {'launch': {'speed': 9, 'upSpeed': 0}}}},"
                     " 'spawns': [{'at': [%g, 1]}, {'archetype': 'giant', 'team': 1, 'at': [%g, 1]}]}",
                     kill_z, victim_x, from_x);
    battle_run_to(&battle, 100);
    return battle;
}

TEST(a_launch_off_a_cliff_is_a_fall) {
    Battle battle = launch_off_cliff(-50, 5, 6.3);
    assert_true(battle_agent(&battle, 1).alive && battle_agent(&battle, 1).position[0] > 9);
    assert_near(battle_agent(&battle, 1).position[2], -9, 0);
    assert_non_null(strstr(battle_story(&battle, 1, "animStateChange"), "FALLING"));
    battle_end(&battle);

    battle = launch_off_cliff(-7, 5, 6.3);
    assert_json(battle_event(&battle, 1, "death", 0), "{'state': 'KILL_Z', 'instigatorId': 2}");
    battle_end(&battle);

    battle = launch_off_cliff(-50, 11.5, 10.2);
    assert_near(battle_agent(&battle, 1).position[0], 9.5, 0.2);
    assert_near(battle_agent(&battle, 1).position[2], -9, 0);
    battle_end(&battle);
}

TEST(with_fog_line_of_sight_walls_hide_agents_from_a_team) {
    for (int hides = 0; hides < 2; hides++) {
        Battle battle = battle_start("{'fog': true, 'fogLineOfSight': %s, 'map': {'cellSize': 3, 'rows': ['.#.']},"
                                     " 'spawns': [{'at': [1, 1]}, {'team': 1, 'at': [8, 1]}]}",
                                     hides ? "true" : "false");
        battle_run_to(&battle, 20);
        MusterSight *sight = muster_sight_create(battle.world, 1);
        assert_int_equal(muster_sight_has_agent(sight, 2), !hides);
        assert_int_equal(battle_tick_of(&battle, 1, "trace", "FOUND") > 0, !hides);
        muster_sight_destroy(sight);
        battle_end(&battle);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_looks_as_it_is_typed_and_sets_the_size),
        cmocka_unit_test(a_gap_of_exactly_an_agents_width_is_open_and_a_narrower_one_is_not),
        cmocka_unit_test(the_quickest_way_goes_round_mud_and_along_roads),
        cmocka_unit_test(agents_that_spawn_deep_in_walls_come_out_at_the_nearest_place),
        cmocka_unit_test(walls_and_hills_stop_sight_and_straight_shots),
        cmocka_unit_test(agents_stand_on_the_ground_and_slopes_slow_them),
        cmocka_unit_test(a_slope_above_max_slope_is_a_wall),
        cmocka_unit_test(a_launch_off_a_cliff_is_a_fall),
        cmocka_unit_test(with_fog_line_of_sight_walls_hide_agents_from_a_team),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
