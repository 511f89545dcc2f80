/* These tests decode and encode values by their schemas, in every accepted spelling and with mistakes. */
#include "api/codec/command.h"
#include "api/codec/encode.h"
#include "helpers.h"
#include "sample_world.h"

static const MusterSchema *const scenario = &muster_scenario_schema;

static void assert_reads(const char *text, const char *path, const char *expected) {
    json_t *json = normalise(scenario, text, NULL);
    assert_json(at(json, path), expected);
    json_decref(json);
}

static void keys_and_names_match_in_any_spelling(void **state) {
    (void)state;
    assert_reads("{'TICK_RATE': 30}", "tickRate", "30");
    assert_reads("{'Spawns': [{'order': {'Type': 'attackMove', 'to': [1, 2]}}]}", "spawns.0.order.type",
                 "'ATTACK_MOVE'");
    assert_reads("{'archetypes': {'a': {'events': ['HIT', 'anim_state_change']}}}", "archetypes.a.events",
                 "['hit', 'animStateChange']");
}

static void a_text_stands_for_what_it_spells(void **state) {
    (void)state;
    assert_reads("{'seed': 3.0}", "seed", "3");
    assert_reads("{'seed': ' 3 '}", "seed", "3");
    assert_reads("{'seed': '-9007199254740991'}", "seed", "-9007199254740991");
    assert_reads("{'gravity': '9.8e0'}", "gravity", "9.8");
    assert_reads("{'running': 'True'}", "running", "true");
    assert_reads("{'durable': 0}", "durable", "false");
    assert_reads("{'size': '30, 40'}", "size", "[30, 40]");
}

static void null_is_the_default(void **state) {
    (void)state;
    json_t *plain = normalise(scenario, "{'spawns': [{}], 'archetypes': {'a': {}}}", NULL);
    json_t *nulls = normalise(scenario,
                              "{'id': null, 'size': null, 'seed': null, 'pits': null, 'archetypes': {'a': null},"
                              " 'spawns': [{'order': null, 'archetype': null, 'positions': null}]}",
                              NULL);
    assert_same_json(nulls, plain);
    assert_null(at(plain, "spawns.0.order"));
    json_decref(plain);
    json_decref(nulls);
}

static void vectors_come_in_every_form(void **state) {
    (void)state;
    assert_reads("{'size': {'X': 30}}", "size", "[30, 200]");
    assert_reads("{'size': '(X=30.000000,Y=40)'}", "size", "[30, 40]");
    assert_reads("{'size': 'X=30 Y=40 Z=0'}", "size", "[30, 40]");
    assert_reads("{'spawns': [{'positions': [[1, 2, 3], {'x': 4, 'y': 5}]}]}", "spawns.0.positions",
                 "[[1, 2], [4, 5]]");
    json_t *json = normalise(muster_command_schema(MUSTER_COMMAND_SPAWN_FX), "{'hosts': [{'position': [1, 2]}]}", NULL);
    assert_json(at(json, "hosts.0.position"), "[1, 2, 0]");
    json_decref(json);
    assert_refused(scenario, "{'size': [1]}", "size", "a list of 2 numbers, but has 1");
    assert_refused(scenario, "{'size': 100}", "size", "a list of 2 numbers, not 100");
    assert_refused(scenario, "{'size': [1, 'a']}", "size[1]", "a number");
    assert_refused(scenario, "{'size': {'w': 1}}", "size.w", "x, y, z");
    assert_refused(scenario, "{'pits': [{'circle': [1, 2]}]}", "pits[0].circle", "3 numbers");
    assert_refused(scenario, "{'spawns': [{'at': {'x': 1}}]}", "spawns[0].at", "has no y");
}

static void giving_a_section_switches_it_on(void **state) {
    (void)state;
    assert_reads("{'archetypes': {'a': {}}}", "archetypes.a.patrol.enable", "false");
    assert_reads("{'archetypes': {'a': {'patrol': {}}}}", "archetypes.a.patrol.enable", "true");
    assert_reads("{'archetypes': {'a': {'patrol': {'enable': null}}}}", "archetypes.a.patrol.enable", "true");
    assert_reads("{'archetypes': {'a': {'patrol': {'enable': false}}}}", "archetypes.a.patrol.enable", "false");
    assert_reads("{'archetypes': {'a': {'patrol': null}}}", "archetypes.a.patrol.enable", "false");
}

static void mistakes_name_their_field_and_cure(void **state) {
    (void)state;
    assert_refused(scenario, "[]", "", "the document must be an object, not a list");
    assert_refused(scenario, "{'spawns': [{}, {'cuont': 1}]}", "spawns[1].cuont", "did you mean \"count\"?");
    assert_refused(scenario, "{'archetypes': {'a': {'defense': {}}}}", "archetypes.a.defense", "\"defence\"");
    assert_refused(scenario, "{'archetypes': {'a': {'health': {'hp': 1}}}}", "archetypes.a.health.hp", "max, locked");
    assert_refused(scenario, "{'archetypes': {'a': {'name': 'b'}}}", "archetypes.a.name", "unknown key");
    assert_refused(scenario, "{'tickRate': 1, 'tick_rate': 1}", "tickRate", "duplicate key");
    assert_refused(scenario, "{'spawns': [{'formation': 'SCATER'}]}", "spawns[0].formation", "\"SCATTER\"?");
    assert_refused(scenario, "{'spawns': [{'formation': 1}]}", "spawns[0].formation", "GRID, CIRCLE, SCATTER");
    assert_refused(scenario, "{'spawns': [{'order': {}}]}", "spawns[0].order.type", "is missing");
    assert_refused(scenario, "{'spawns': [null]}", "spawns[0]", "is null");
    assert_refused(scenario, "{'spawns': {}}", "spawns", "must be a list");
    assert_refused(scenario, "{'running': 'maybe'}", "running", "true or false");
    assert_refused(scenario, "{'description': 5}", "description", "a string");
}

static void no_number_is_bent_to_fit(void **state) {
    (void)state;
    assert_refused(scenario, "{'spawns': [{'count': -1}]}", "spawns[0].count", "out of range");
    assert_refused(scenario, "{'spawns': [{'count': -2147483648}]}", "spawns[0].count", "out of range");
    assert_refused(scenario, "{'spawns': [{'count': 4294967297}]}", "spawns[0].count", "out of range");
    assert_refused(scenario, "{'spawns': [{'count': 2.5}]}", "spawns[0].count", "whole number, not 2.5");
    assert_refused(scenario, "{'seed': 9007199254740993}", "seed", "out of range");
    assert_refused(scenario, "{'seed': '1,000'}", "seed", "whole number");
    assert_refused(scenario, "{'seed': '0x10'}", "seed", "whole number");
    assert_refused(scenario, "{'seed': ''}", "seed", "whole number");
    assert_refused(scenario, "{'gravity': 'nan'}", "gravity", "a number");
    assert_refused(scenario, "{'gravity': '1e999'}", "gravity", "a number");
}

static void what_an_order_ignores_is_warned_of(void **state) {
    (void)state;
    json_t *warnings = json_array();
    json_decref(normalise(scenario,
                          "{'spawns': [{'order': {'type': 'HOLD', 'to': [1, 2]}}, {'order': {'type': 'PATROL', 'to': "
                          "[1, 2]}}, {'order': {'type': 'STOP', 'targetId': 1}}]}",
                          warnings));
    assert_json(warnings, "['spawns[0].order.to: is ignored with this type; leave it out, or change the type',"
                          " 'spawns[2].order.targetId: is ignored with this type; leave it out, or change the type']");
    json_decref(warnings);
}

static void encoding_loses_nothing(void **state) {
    (void)state;
    json_t *first = normalise(scenario, sample_scenario, NULL), *warnings = json_array();
    char *text = api_json_dump(first, API_JSON_COMPACT);
    json_t *second = normalise(scenario, text, warnings);
    assert_true(json_equal(first, second));
    assert_json(warnings, "[]");
    assert_json(at(second, "archetypes.mage.damage.amount"), "30.35");
    free(text);
    json_decref(first);
    json_decref(second);
    json_decref(warnings);
}

static void stored_commands_read_back_as_they_were(void **state) {
    (void)state;
    static const char *const stored[] = {
        "{'type': 'SPAWN', 'spawns': [{'archetype': 'a', 'team': 1, 'facing': 0.1, 'positions': [], 'spacing': 1.5}]}",
        "{'type': 'ORDER', 'orders': [{'agents': [3, 1], 'type': 'MOVE_TO', 'to': [1e-9, 2], 'keepFormation': false}]}",
        "{'type': 'DESPAWN', 'agents': []}",
        "{'type': 'DESPAWN', 'team': 0}",
        "{'type': 'DESPAWN_FX', 'hosts': [9007199254740991]}",
        "{'type': 'REFRESH_FX'}",
        "{'type': 'RESEED', 'seed': -2147483648}",
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(stored); i++) {
        json_t *json = parse(stored[i]);
        MusterCommand command;
        MusterError error;
        assert_ok(api_decode_command(json, &command, &error), &error);
        ApiBuffer text = {0};
        api_write_command(&text, &command);
        json_t *encoded = parse_written(&text);
        assert_same_json(encoded, json);
        muster_command_free(&command);
        json_decref(encoded);
        json_decref(json);
    }
}

static void a_flattened_struct_adds_no_level_to_errors(void **state) {
    (void)state;
    const MusterSchema *orders = muster_command_schema(MUSTER_COMMAND_ORDER);
    assert_refused(orders, "{'orders': [{'team': 0, 'type': 'MOVE_TO'}]}", "orders[0].to", "is missing");
    assert_refused(orders, "{'orders': [{'agent': [1]}]}", "orders[0].agent", "\"agents\"?");
    assert_refused(orders, "{'orders': [{'team': 16, 'type': 'STOP'}]}", "orders[0].team", "out of range");
}

static void a_patch_merges_over_the_archetypes_that_it_names(void **state) {
    (void)state;
    json_t *json = parse(sample_scenario);
    json_t *patch =
        parse("{'mage': {'attack': {'cooldown': 2}, 'damage': {'amount': null}, 'appear': {'fx': []}}, 'new': {}}");
    MusterScenario current;
    MusterCommand command;
    MusterError error;
    assert_ok(api_decode(scenario, json, &current, NULL, &error), &error);
    assert_ok(api_decode_archetype_patch(&current, patch, &command, NULL, &error), &error);
    assert_int_equal(command.archetypes.count, 2);
    const MusterArchetype *mage = &command.archetypes.items[0];
    assert_true(mage->attack.cooldown == 2 && mage->attack.range == 6 && mage->debuffs.slow.enable);
    assert_true(mage->damage.amount == 10 && mage->damage.crit_probability == 0.3 && mage->appear.fx.count == 0);
    assert_string_equal(command.archetypes.items[1].name, "new");
    muster_command_free(&command);

    json_object_set_new(patch, "guard", parse("{'move': {'speed': -1}}"));
    assert_false(api_decode_archetype_patch(&current, patch, &command, NULL, &error));
    assert_error(&error, "archetypes.guard.move.speed", "out of range");
    muster_value_free(scenario, &current);
    json_decref(patch);
    json_decref(json);
}

/* Puts a stray value in place of one node, chosen at random. */
static void damage(json_t *json, const json_t *stray, uint64_t *seed) {
    size_t index = next_random(seed) % (json_array_size(json) + json_object_size(json));
    void *member = json_object_iter(json);
    for (size_t i = 0; member && i < index; i++) member = json_object_iter_next(json, member);
    json_t *child = member ? json_object_iter_value(member) : json_array_get(json, index);
    if (json_array_size(child) + json_object_size(child) > 0 && next_random(seed) % 8)
        damage(child, stray, seed);
    else if (member)
        json_object_iter_set_new(json, member, json_deep_copy(stray));
    else
        json_array_set_new(json, index, json_deep_copy(stray));
}

static void any_stray_value_is_read_or_refused_by_name(void **state) {
    (void)state;
    json_t *whole = normalise(scenario, sample_scenario, NULL);
    json_t *strays =
        parse("[null, true, -1, 1e30, 0.5, '', 'None', '1,2', '(X=(', '(X=1,X=2)', [], [[]], {}, {'x': {}}]");
    uint64_t seed = 4;
    int refused = 0;
    for (int i = 0; i < 1500; i++) {
        json_t *json =
            json_pack("{s:o,s:o,s:o}", "statuses", json_deep_copy(at(whole, "statuses")), "archetypes",
                      json_deep_copy(at(whole, "archetypes")), "spawns", json_deep_copy(at(whole, "spawns")));
        damage(json, json_array_get(strays, next_random(&seed) % json_array_size(strays)), &seed);
        MusterScenario value;
        MusterError error;
        if (api_decode(scenario, json, &value, NULL, &error)) {
            muster_value_free(scenario, &value);
        } else {
            assert_true(*error.field && *error.message);
            refused++;
        }
        json_decref(json);
    }
    assert_in_range(refused, 700, 1400);
    json_decref(strays);
    json_decref(whole);
}

static void assert_order_refused(const char *order, const char *field, const char *cure) {
    char text[256], path[64];
    (void)snprintf(text, sizeof text, "{'spawns': [{'order': {%s}}]}", order);
    (void)snprintf(path, sizeof path, "spawns[0].order.%s", field);
    assert_refused(scenario, text, path, cure);
}

static void an_order_takes_only_the_options_of_its_type(void **state) {
    (void)state;
    assert_order_refused("'type': 'STEER'", "direction", "such as [1, 0]");
    assert_order_refused("'type': 'FOLLOW'", "targetId", "the leader's uniqueId");
    assert_order_refused("'type': 'ATTACK_GROUND'", "to", "is missing");
    assert_order_refused("'type': 'HOLD', 'direction': [1, 0]", "direction", "give facing");
    assert_order_refused("'type': 'HOLD', 'formation': 'LINE'", "formation", "MOVE_TO and ATTACK_MOVE");
    assert_order_refused("'type': 'SLEEP', 'facing': 90", "facing", "HOLD and STOP");
    assert_order_refused("'type': 'MOVE_TO', 'to': [1, 1], 'columns': 3", "formation", "LINE, COLUMN or WEDGE");
    assert_reads("{'spawns': [{'order': {'type': 'STEER', 'direction': 90}}]}", "spawns.0.order.direction", "[0, 1]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_and_names_match_in_any_spelling),
        cmocka_unit_test(a_text_stands_for_what_it_spells),
        cmocka_unit_test(null_is_the_default),
        cmocka_unit_test(vectors_come_in_every_form),
        cmocka_unit_test(giving_a_section_switches_it_on),
        cmocka_unit_test(mistakes_name_their_field_and_cure),
        cmocka_unit_test(an_order_takes_only_the_options_of_its_type),
        cmocka_unit_test(no_number_is_bent_to_fit),
        cmocka_unit_test(what_an_order_ignores_is_warned_of),
        cmocka_unit_test(encoding_loses_nothing),
        cmocka_unit_test(stored_commands_read_back_as_they_were),
        cmocka_unit_test(a_flattened_struct_adds_no_level_to_errors),
        cmocka_unit_test(a_patch_merges_over_the_archetypes_that_it_names),
        cmocka_unit_test(any_stray_value_is_read_or_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
