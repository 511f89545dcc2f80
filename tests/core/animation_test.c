/* Animation states and their clips. */
#include "tests/core/support/battle.h"

TEST(states_follow_a_life) {
    Battle battle = battle_start(
        "{'archetypes': {'a': {'appear': {'duration': 0.2}, 'attack': {'cooldown': 100}, 'death': {'lifeSpan': 4}},"
        "'b': {'chase': {'enable': false}, 'attack': {'minAimTime': 1.5, 'cooldown': 100}}}, 'spawns': ["
        "{'archetype': 'a', 'positions': [[50, 50]]}, {'archetype': 'b', 'team': 1, 'positions': [[55, 50]]}]}");
    battle_run_to(&battle, 100);
    assert_string_equal(battle_story(&battle, 1, "animStateChange"),
                        "1:APPEARING 5:MOVE 14:ATTACKING 34:IDLE 51:BEING_HIT 57:IDLE 85:DYING");
    assert_json(battle_event(&battle, 1, "animStateChange", 1),
                "{'previousState': 'APPEARING', 'newState': 'MOVE', 'animData': {'index': 0, 'length': 1, "
                "'startFrame': 0, 'endFrame': 30},"
                "'currentAnimInfo': {'index': 0, 'playRate': 1, 'progress': 0, 'looping': true}}");
    battle_end(&battle);
}

TEST(a_clip_is_drawn_from_the_list_and_stretched_over_the_swing) {
    Battle battle = battle_start(
        "{'archetypes': {'a': {'attack': {'duration': 0.5, 'cooldown': 0.1}, 'animations': {'attacking': ["
        "{'index': 4, 'length': 2, 'startFrame': 10, 'endFrame': 70}, {'index': 5, 'length': 2, 'startFrame': 10, "
        "'endFrame': 70}]}},"
        "'post': {" PASSIVE ", 'health': {'locked': true}}}, 'spawns': ["
        "{'archetype': 'a', 'positions': [[50, 50]]}, {'archetype': 'post', 'team': 1, 'positions': [[52, 50]]}]}");
    battle_run_to(&battle, 1200);
    int64_t fives = 0;
    for (int32_t swing = 0; swing < 100; swing++) {
        const json_t *event = battle_event(&battle, 1, "animStateChange", 2 * swing);
        assert_json(event, "{'newState': 'ATTACKING', 'animData': {'length': 2, 'startFrame': 10, 'endFrame': 70},"
                           "'currentAnimInfo': {'playRate': 4, 'looping': false}}");
        fives += json_integer_value(json_object_get(json_object_get(event, "animData"), "index")) - 4;
    }
    assert_in_range(fives, 35, 65);
    battle_end(&battle);
}

TEST(a_montage_plays_for_the_length_of_its_clip_or_until_the_next_order) {
    Battle battle = battle_start(
        "{'archetypes': {'default': {'animations': {'montage': [{'index': 7, 'length': 0.5}]}}}, 'spawns': [{}]}");
    battle_order(&battle, "'agents': [1], 'type': 'PLAY_ANIMATION', 'animIndex': 7");
    battle_run_to(&battle, 20);
    battle_order(&battle, "'agents': [1], 'type': 'PLAY_ANIMATION', 'animIndex': 9");
    battle_run_to(&battle, 25);
    battle_order(&battle, "'agents': [1], 'type': 'STOP'");
    battle_run_to(&battle, 60);
    assert_string_equal(battle_story(&battle, 1, "animStateChange"), "1:MONTAGE 11:IDLE 21:MONTAGE 26:IDLE");
    assert_json(battle_event(&battle, 1, "animStateChange", 0), "{'animData': {'index': 7, 'length': 0.5}}");
    assert_json(battle_event(&battle, 1, "animStateChange", 2), "{'animData': {'index': 9, 'length': 1}}");
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(states_follow_a_life),
        cmocka_unit_test(a_clip_is_drawn_from_the_list_and_stretched_over_the_swing),
        cmocka_unit_test(a_montage_plays_for_the_length_of_its_clip_or_until_the_next_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
