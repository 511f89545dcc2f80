/* A world in which few agents move updates its grid in place. A clone starts with a fresh grid and tests every agent
 * for collisions, so it shows what each such tick should have given. */
#include "tests/core/support/generator.h"

enum { SIDE = 70, STANDING = SIDE * SIDE, TICKS = 150 };

static Battle camp(int32_t rules, int32_t seed, const char *raider) {
    return battle_start(
        "{'rules': %d, 'seed': %d, "
        "'size': [300, 300], 'pits': [{'circle': [150, 70, 9]}], 'killZ': -3, 'archetypes': {"
        "'default': {'health': {'max': 10}, 'trace': {'radius': 3}, 'death': {'despawnDelay': 0.5}},"
        "'pebble': {'collider': {'radius': 0.1}, 'move': {'speed': 40}, 'death': {'lifeSpan': 5}, " PASSIVE "},"
        "'giant': {'collider': {'radius': 3, 'mass': 90}, " PASSIVE "},"
        "'latecomer': {'appear': {'delay': 2}},"
        "'raider': {'health': {'max': 5000}, %s}},"
        "'spawns': [{'count': %d, 'columns': %d, 'spacing': 1.9, 'at': [150, 150]},"
        "{'archetype': 'raider', 'team': 1, 'count': 60, 'area': [60, 60, 240, 240]},"
        "{'archetype': 'pebble', 'count': 20, 'area': [0, 0, 300, 300]},"
        "{'archetype': 'giant', 'count': 2, 'area': [60, 60, 240, 240]}]}",
        rules, seed, raider, STANDING, SIDE);
}

/* Some go where nobody has stood, some leave, and some leave before they were ever there. */
static void stir(Battle *battle, Generator *generator) {
    int32_t stander = draw_int(generator, 1, STANDING), other = STANDING + draw_int(generator, 1, 82);
    battle_order(battle, "'agents': [%d, %d], 'type': 'MOVE_TO', 'keepFormation': false, 'to': [%d, %d]", stander,
                 other, draw_int(generator, 0, 300), draw_int(generator, 0, 300));
    battle_apply(battle, MUSTER_COMMAND_DESPAWN, "{'agents': [%d]}", draw_int(generator, 1, STANDING));
    if (draw_int(generator, 0, 15) > 0) return;
    MusterResults spawned =
        battle_apply(battle, MUSTER_COMMAND_SPAWN, "{'spawns': [{'archetype': 'latecomer', 'count': 99}]}");
    battle_apply(battle, MUSTER_COMMAND_DESPAWN, "{'agents': [%d]}", (int32_t)spawned.items[0].first_id + 98);
}

static char *step_to_text(MusterWorld *world) {
    ApiBuffer text = {0};
    write_events(&text, step(world), true);
    api_buffer_printf(&text, "%llx", (unsigned long long)muster_world_hash(world));
    return api_buffer_take_text(&text);
}

static void check_against_clones(int32_t rules, int32_t seed, const char *raider) {
    Generator generator = {.state = (uint64_t)seed};
    Battle battle = camp(rules, seed, raider);
    battle_skip_to(&battle, 1, 0);
    for (int32_t tick = 2; tick <= TICKS; tick++) {
        stir(&battle, &generator);
        MusterError error;
        MusterWorld *clone = muster_world_clone(battle.world, &(MusterRuntime){0}, &error);
        assert_non_null(clone);
        char *expected = step_to_text(clone), *actual = step_to_text(battle.world);
        assert_string_equal(actual, expected);
        free(expected);
        free(actual);
        muster_world_destroy(clone);
    }
    assert_in_range(muster_world_summary(battle.world).teams[1].kills, 10, STANDING);
    battle_end(&battle);
}

TEST(a_kept_grid_gives_the_ticks_of_a_fresh_one) {
    check_against_clones(2, 1, "'debuffs': {'launch': {'enable': true}}");
    check_against_clones(2, 2, "'attack': {'mode': 'PROJECTILE', 'range': 9}");
}

TEST(helpers_and_splashes_come_in_the_order_of_a_fresh_grid) {
    check_against_clones(2, 3, "'reinforce': {'enable': true, 'radius': 300}, 'trace': {'radius': 1.5}");
    check_against_clones(2, 4, "'damage': {'amount': 1, 'radius': 9}");
    check_against_clones(1, 5, "'reinforce': {'enable': true, 'radius': 300}, 'damage': {'amount': 1, 'radius': 9}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kept_grid_gives_the_ticks_of_a_fresh_one),
        cmocka_unit_test(helpers_and_splashes_come_in_the_order_of_a_fresh_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
