/* Naming a new world with `worldId`, and changing one with a whole World or with an `updateMask`. */
#include "tests/service/harness/harness.h"

#define WORLD                                                                                                          \
    "{'id': 'w', 'description': 'old', 'speed': 2, 'size': [20.1, 20], 'spawns': [{}, {'team': 1}], 'archetypes': {"   \
    " 'a.b': {}, 'knight': {'score': 5, 'move': {'speed': 7, 'acceleration': 9}, 'sleep': {}}}}"

static Response patch(Server *server, const char *mask, const char *body) {
    return send_json(server, "PATCH", mask ? format(server, "w?updateMask=%s", mask) : "w", body);
}

static json_t *patch_ok(Server *server, const char *mask, const char *body) {
    Response response = patch(server, mask, body);
    if (response.status != 200) fail_msg("%s gave %s", body, response.body.bytes);
    return response.json;
}

static double number_at(const json_t *json, const char *path) {
    assert_true(json_is_number(at(json, path)));
    return json_number_value(at(json, path));
}

static json_t *knight_of(Server *server) {
    return at(get(server, "w/scenario"), "archetypes.knight");
}

static void world_id_names_a_new_world(void **state) {
    Server *server = *state;
    assert_string_equal(text_at(post(server, "/v1/worlds?worldId=one", ""), "id"), "one");
    assert_null(at(post(server, "/v1/worlds?world_id=two", "{'id': 'two'}"), "warnings"));
    assert_string_equal(text_at(post(server, "/v1/worlds?worldId=", "{'id': 'three'}"), "id"), "three");
    json_t *copy = post_bytes(server, "/v1/worlds?worldId=copy&requestId=r", download(server, "one/scenario"));
    assert_string_equal(text_at(copy, "id"), "copy");
    assert_contains(text_at(copy, "warnings.0"), "id: is ignored");
    assert_string_equal(text_at(get(server, "copy/replay"), "scenario.id"), "copy");
    assert_same_json(post_bytes(server, "/v1/worlds?worldId=copy&requestId=r", download(server, "one/scenario")), copy);
    post_bytes(server, "/v1/worlds:import?worldId=imported", download(server, "one/snapshot"));
    get(server, "imported");
    assert_error(send_json(server, "POST", "/v1/worlds?worldId=one", ""), 409, "one");
    assert_error(send_json(server, "POST", "/v1/worlds?worldId=No", ""), 400, "worldId: is not a valid id");
}

static void what_get_gave_can_be_sent_back(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", WORLD);
    step(server, "w", 3);
    post(server, "/v1/worlds:follow", format(server, "{'id': 'mirror', 'url': '%s'}", url_of(server, "w")));
    assert_int_equal(send_bytes(server, "PATCH", "mirror", download(server, "mirror")).status, 200);
    ApiBuffer old = download(server, "w");
    const char *hash = hash_of(server, "w");
    assert_same_json(patch_ok(server, NULL, old.bytes), get(server, "w"));
    assert_same_json(patch_ok(server, "*", old.bytes), get(server, "w"));
    assert_string_equal(download(server, "w").bytes, old.bytes);
    assert_string_equal(hash_of(server, "w"), hash);

    json_t *edited = get(server, "w");
    json_object_set_new(edited, "description", json_string("new"));
    post(server, "w:reset", "{'seed': 9}");
    json_t *world = patch_ok(server, NULL, keep(server, json_dumps(edited, 0)));
    assert_string_equal(text_at(world, "description"), "new");
    assert_int_equal(integer_at(world, "tick"), 0);
    assert_int_equal(integer_at(world, "seed"), 9);
    assert_string_equal(text_at(world, "warnings.0"), "seed: is ignored here; change it with :reset or :fork");
}

static void a_setting_that_cannot_change_is_not_ignored_in_silence(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", WORLD);
    json_t *world = patch_ok(server, NULL, "{'running': true, 'tick_rate': '20', 'size': '20.1,20'}");
    assert_true(json_is_false(at(world, "running")));
    assert_int_equal(size_at(world, "warnings"), 1);
    assert_contains(text_at(world, "warnings.0"), ":run");
    assert_error(patch(server, NULL, "{'speed': 9, 'tickRate': 10}"), 400, "tickRate: cannot be changed");
    assert_error(patch(server, "id,speed", "{'speed': 9, 'id': 'other'}"), 400, "id: cannot be changed");
    assert_error(patch(server, NULL, "{'speed': 9, 'gravity': 1}"), 400, "gravity: is an unknown key");
    assert_error(patch(server, NULL, "[]"), 400, "must be an object");
    assert_true(number_at(get(server, "w"), "speed") == 2);
}

static void a_mask_changes_just_what_it_names(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", WORLD);
    json_t *knight = knight_of(server);
    json_t *world =
        patch_ok(server, "description,tick,skipped.agents",
                 "{'description': 'new', 'speed': 0, 'tickRate': 0, 'archetypes': {'knight': {'score': 1}}}");
    assert_string_equal(text_at(world, "description"), "new");
    assert_true(number_at(world, "speed") == 2);
    assert_same_json(knight_of(server), knight);
    assert_true(number_at(patch_ok(server, "speed", "{'description': 'lost'}"), "speed") == 1);
    world = patch_ok(server, "*", "{'speed': 3}");
    assert_string_equal(text_at(world, "description"), "");
    assert_same_json(knight_of(server), knight);
    assert_true(number_at(patch_ok(server, "", "{'speed': 4}"), "speed") == 4);
}

static void a_mask_reaches_into_archetypes(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", WORLD);
    json_t *expected = knight_of(server), *plain = at(get(server, "w/scenario"), "archetypes.default");
    patch_ok(
        server,
        "archetypes.knight.move.speed,archetypes.knight.score,archetypes.knight.patrol.wait,archetypes.knight.sleep."
        "wake_on_hit",
        "{'archetypes': {'other': {}, 'knight': {'Move': {'speed': 3, 'acceleration': 1}, 'patrol': {'wait': 8}}}}");
    json_object_set_new(at(expected, "move"), "speed", json_integer(3));
    json_object_set_new(at(expected, "patrol"), "wait", json_integer(8));
    json_object_set(expected, "score", at(plain, "score"));
    assert_same_json(knight_of(server), expected);
    assert_null(at(get(server, "w/scenario"), "archetypes.other"));

    patch_ok(server, "archetypes.knight.sleep.enable", "{}");
    assert_true(json_is_false(at(knight_of(server), "sleep.enable")));
    patch_ok(server, "archetypes.knight.score,archetypes.knight,archetypes.knight.move.speed", "{}");
    assert_same_json(knight_of(server), plain);
    patch_ok(server, "archetypes.%60a.b%60.score,archetypes.added",
             "{'archetypes': {'a.b': {'score': 6}, 'added': {}}}");
    json_t *archetypes = at(get(server, "w/scenario"), "archetypes");
    assert_true(number_at(json_object_get(archetypes, "a.b"), "score") == 6);
    assert_same_json(at(archetypes, "added"), plain);
}

static void a_bad_mask_is_named_and_changes_nothing(void **state) {
    static const char *const cases[][2] = {
        {"speed,descripton", "updateMask[1]: has the unknown field \"descripton\"; try \"description\""},
        {"speed,archetypes.knight.mov", "try \"move\""},
        {"speed,archetypes.knight.name", "unknown field"},
        {"speed,archetypes.knigt.score", "archetypes.knigt: is in the updateMask"},
        {"speed,archetypes.knight.hit.fx.0", "replaced whole"},
        {"speed,archetypes.knight.move.speed", "archetypes.knight.move: must be an object"},
        {"speed,archetypes.*.score", "is not a path"},
        {"speed,archetypes.%60knight", "is not a path"},
        {"speed,archetypes.", "is not a path"},
        {"speed.x", "replaced whole"},
    };
    Server *server = *state;
    post(server, "/v1/worlds", WORLD);
    json_t *before = get(server, "w/scenario");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_error(patch(server, cases[i][0], "{'speed': 9, 'archetypes': {'knight': {'move': 1}}}"), 400,
                     cases[i][1]);
    assert_same_json(get(server, "w/scenario"), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(world_id_names_a_new_world, ""),
        SERVER_TEST(what_get_gave_can_be_sent_back, ""),
        SERVER_TEST(a_setting_that_cannot_change_is_not_ignored_in_silence, ""),
        SERVER_TEST(a_mask_changes_just_what_it_names, ""),
        SERVER_TEST(a_mask_reaches_into_archetypes, ""),
        SERVER_TEST(a_bad_mask_is_named_and_changes_nothing, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
