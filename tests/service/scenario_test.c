/* What GET scenario gives is always a scenario that POST accepts. */
#include "api/codec/decode.h"
#include "api/codec/defaults.h"
#include "api/codec/encode.h"
#include "api/events/receiver.h"
#include "muster/command.h"
#include "tests/service/harness/harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Makes the world `copy` from the scenario of `id`, and returns that scenario. */
static json_t *copy_of(Server *server, const char *id) {
    send_json(server, "DELETE", "copy", NULL);
    Response scenario = send_json(server, "GET", format(server, "%s/scenario", id), NULL);
    assert_int_equal(scenario.status, 200);
    post_bytes(server, "/v1/worlds?worldId=copy", scenario.body);
    return scenario.json;
}

static void patch(Server *server, const char *body) {
    assert_int_equal(send_json(server, "PATCH", "w", body).status, 200);
}

static void restart_with(Server *server, const char *flags) {
    server_stop(server);
    snprintf(server->flags, sizeof server->flags, "%s", flags);
    server_start(server);
}

/* Returns `count` times the item, with commas between. */
static const char *repeated(Server *server, const char *item, int count) {
    ApiBuffer text = {0};
    for (int i = 0; i < count; i++) api_buffer_printf(&text, "%s%s", i > 0 ? "," : "", item);
    return keep(server, api_buffer_take_text(&text));
}

static void spawns_are_cut_down_when_their_archetypes_outgrow_them(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'size': [500, 500], 'archetypes': {'a': {}}, 'spawns': [{'count': 3},"
         " {'archetype': 'a', 'count': 110000, 'atTick': 9}, {'team': 1, 'count': 110000, 'atTick': 9}]}");
    assert_null(at(copy_of(server, "w"), "warnings"));

    patch(server, "{'archetypes': {'a': {'collider': {'radius': 100}}}}");
    json_t *scenario = copy_of(server, "w");
    assert_contains(text_at(scenario, "warnings.0"), "spawns[1]: is cut down");
    assert_int_equal(integer_at(scenario, "spawns.0.count"), 3);
    assert_in_range(integer_at(scenario, "spawns.1.count"), 20000, 60000);

    patch(server, "{'archetypes': {'a': {'collider': null, 'damage': {'radius': 30000}}}}");
    assert_contains(text_at(copy_of(server, "w"), "warnings.0"), "spawns: are halved");
    patch(server, "{'archetypes': {'a': null}}");
    assert_int_equal(integer_at(copy_of(server, "w"), "spawns.1.count"), 110000);
}

static void limits_are_those_of_the_server_today(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'spawns': [{'count': 40}, {'positions': [[1, 1], [2, 2], [3, 3], [4, 4]]}]}");
    restart_with(server, "--max-agents 50 --max-fx-hosts 7 --max-projectiles 8");
    json_t *scenario = copy_of(server, "w");
    assert_int_equal(size_at(scenario, "warnings"), 3);
    assert_int_equal(integer_at(scenario, "maxFxHosts"), 7);
    assert_int_equal(integer_at(get(server, "copy"), "agentCount"), 44);
    restart_with(server, "--max-agents 21");
    copy_of(server, "w");
    assert_int_equal(integer_at(get(server, "copy"), "agentCount"), 12);
}

static void a_receiver_whose_seat_is_gone_is_left_out(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'seats': {'red': {'teams': [0]}}, 'receivers': {'bot': {'seat': 'red'}, 'log': {}}}");
    post(server, "/v1/worlds", "{'id': 'seatless'}");
    assert_string_equal(text_at(copy_of(server, "w"), "receivers.bot.seat"), "red");
    post_bytes(server, "w:resync", download(server, "seatless/snapshot"));
    json_t *scenario = copy_of(server, "w");
    assert_null(at(scenario, "receivers.bot"));
    assert_non_null(at(scenario, "receivers.log"));
    assert_contains(text_at(scenario, "warnings.0"), "receivers.bot");
}

static void defaults_are_left_out_when_they_would_not_fit(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         format(server, "{'id': 'w', 'rules': 1, 'spawns': [%s, {'count': 2, 'area': [1, 1, 9, 9]}]}",
                repeated(server, "{}", 15000)));
    assert_contains(text_at(copy_of(server, "w"), "warnings.0"), "defaults are left out");
    assert_string_equal(hash_of(server, "copy"), hash_of(server, "w"));
    assert_int_equal(integer_at(get(server, "copy"), "rules"), 1);
}

static void parts_are_left_out_when_nothing_else_helps(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'w', 'receivers': {'a': {}}, 'spawns': [{'receiver': 'a'}]}");
    const char *receiver = format(server, "{'filter': {'agents': [%s]}}", repeated(server, "1", 600));
    assert_int_equal(send_json(server, "PUT", "w/receivers/a", receiver).status, 200);
    assert_int_equal(send_json(server, "PUT", "w/receivers/b", receiver).status, 200);
    assert_contains(text_at(copy_of(server, "w"), "warnings.1"), "receivers: are left out");
    assert_string_equal(hash_of(server, "copy"), hash_of(server, "w"));
    for (int i = 0; i < 5; i++)
        patch(server, format(server, "{'archetypes': {'a%d': {'animations': {'idle': [%s]}}}}", i,
                             repeated(server, "{}", 250)));
    assert_contains(text_at(copy_of(server, "w"), "warnings.3"), "archetypes: are left out");
}

/* The random values below come from the schemas, so a new field is tried without a change here. */

static int roll(unsigned *seed, int count) {
    return rand_r(seed) % count;
}

/* The bounds, the numbers next to them and those that need all 17 digits are the likeliest not to come back. */
static double random_number(unsigned *seed, const MusterField *field) {
    double small = fmax(field->min, 0) + rand_r(seed) / (double)RAND_MAX * fmin(field->max - fmax(field->min, 0), 9);
    const double choices[] = {field->min, field->max, nextafter(field->min, field->max),
                              nextafter(field->max, field->min)};
    return roll(seed, 4) == 0 ? choices[roll(seed, 4)] : small;
}

static const char *random_text(unsigned *seed) {
    static const char *const texts[] = {"a",    "b",     "default", "A",
                                        "None", "(X=1)", "a,b",     "\"\\\n\t\x7f é \xf0\x9f\x97\xa1"};
    return texts[roll(seed, roll(seed, 3) ? 2 : MUSTER_COUNT_OF(texts))];
}

static json_t *random_object(unsigned *seed, const MusterSchema *schema, int32_t first_field);

static json_t *random_value(unsigned *seed, const MusterField *field) {
    if (field->flags & MUSTER_FIELD_BOXED) field = field->item;
    json_t *parts = field->kind == MUSTER_FIELD_MAP ? json_object() : json_array(), *value = NULL;
    int count = field->kind == MUSTER_FIELD_VECTOR ? field->length : roll(seed, 3);
    switch (field->kind) {
    case MUSTER_FIELD_BOOL: value = json_boolean(roll(seed, 2)); break;
    case MUSTER_FIELD_INT:
    case MUSTER_FIELD_LONG: value = json_integer((json_int_t)random_number(seed, field)); break;
    case MUSTER_FIELD_NUMBER: value = json_real(random_number(seed, field)); break;
    case MUSTER_FIELD_ENUM: value = json_pack("s?", field->names->names[roll(seed, field->names->count)]); break;
    case MUSTER_FIELD_TEXT: value = json_string(random_text(seed)); break;
    case MUSTER_FIELD_STRUCT: value = random_object(seed, field->schema, 0); break;
    case MUSTER_FIELD_FLAGS:
        while (count-- > 0)
            json_array_append_new(parts, json_string(field->names->names[roll(seed, field->names->count)]));
        break;
    case MUSTER_FIELD_VECTOR:
        while (count-- > 0) json_array_append_new(parts, json_real(random_number(seed, field)));
        break;
    case MUSTER_FIELD_LIST:
        while (count-- > 0) json_array_append_new(parts, random_value(seed, field->item));
        break;
    case MUSTER_FIELD_MAP:
        while (count-- > 0) {
            const char *key = random_text(seed);
            json_object_set_new(parts, key,
                                field->flags & MUSTER_FIELD_BARE_VALUES
                                    ? random_value(seed, field->item->schema->fields + 1)
                                    : random_object(seed, field->item->schema, 1));
        }
        break;
    }
    if (value) json_decref(parts);
    return value ? value : parts;
}

/* These would have the world run by itself, take another name, or call out. */
static bool is_left_alone(const char *name) {
    return strcmp(name, "running") == 0 || strcmp(name, "id") == 0 || strcmp(name, "webhook") == 0;
}

static json_t *random_object(unsigned *seed, const MusterSchema *schema, int32_t first_field) {
    enum { DEEPEST = 8 }; /* A condition holds conditions. */
    static int depth;
    json_t *object = json_object();
    depth++;
    for (const MusterField *field = schema->fields + first_field;
         depth <= DEEPEST && field < schema->fields + schema->field_count; field++) {
        if (!*field->name) {
            json_object_update_new(object, random_value(seed, field));
        } else if (!is_left_alone(field->name) && roll(seed, field->kind >= MUSTER_FIELD_STRUCT ? 2 : 4) == 0) {
            json_object_set_new(object, field->name, random_value(seed, field));
        }
    }
    depth--;
    return object;
}

/* Removes the deepest member on a path such as `spawns[0].count`. */
static bool remove_member(json_t *json, const char *path) {
    size_t length = strcspn(path, ".[]");
    json_t *part =
        json_is_array(json) ? json_array_get(json, strtoul(path, NULL, 10)) : json_object_getn(json, path, length);
    const char *rest = path + length + strspn(path + length, ".[]");
    return part && ((*rest && remove_member(part, rest)) || json_object_deln(json, path, length) == 0);
}

/* Sends a random body, and takes out of it what the server finds fault with. Returns whether it was then accepted. */
static bool send_mended(Server *server, const char *method, const char *path, json_t *body) {
    keep_json(server, body);
    for (;;) {
        char *text = keep(server, json_dumps(body, 0));
        Response response = send_bytes(server, method, path, (ApiBuffer){.bytes = text, .size = strlen(text)});
        assert_in_range(response.status, 200, 499);
        const char *field = json_string_value(at(response.json, "error.details.0.field"));
        if (!field || !remove_member(body, field)) return response.status == 200;
    }
}

static void create_random(Server *server, const char *id, unsigned *seed) {
    send_json(server, "DELETE", id, NULL);
    const char *path = format(server, "/v1/worlds?worldId=%s", id);
    while (!send_mended(server, "POST", path, random_object(seed, &api_scenario_schema, 0))) continue;
}

static void replace_with(Server *server, const char *id) {
    assert_int_equal(send_json(server, "DELETE", "w", NULL).status, 200);
    post(server, format(server, "%s:fork", id), "{'id': 'w'}");
    send_json(server, "DELETE", id, NULL);
}

static void send_random_command(Server *server, const char *method, const char *path, MusterCommandType type,
                                unsigned *seed) {
    send_mended(server, method, path, random_object(seed, muster_command_schema(type), 0));
}

static void change_at_random(Server *server, unsigned *seed) {
    int rules = 1 + roll(seed, MUSTER_RULES_VERSION);
    const char *receiver = format(server, "w/receivers/%c", 'a' + roll(seed, 2));
    const char *changes = format(server, "{'seed': %d, 'rules': %d}", roll(seed, 100) - 50, rules);
    switch (roll(seed, 11)) {
    case 0: send_random_command(server, "POST", "w/agents:spawn", MUSTER_COMMAND_SPAWN, seed); break;
    case 1: send_json(server, "POST", "w:step", "{'ticks': 10}"); break;
    case 2: send_json(server, "POST", "w:reset", changes); break;
    case 3: send_mended(server, "PUT", receiver, random_object(seed, &api_receiver_schema, 1)); break;
    case 4: send_json(server, "DELETE", receiver, NULL); break;
    case 5:
        create_random(server, "other", seed);
        post_bytes(server, "w:resync", download(server, "other/snapshot"));
        break;
    case 6:
        post_bytes(server, "/v1/worlds:import?id=next", download(server, roll(seed, 2) ? "w/snapshot" : "w/replay"));
        replace_with(server, "next");
        break;
    case 7: {
        Response fork = send_json(server, "POST", "w:fork", changes);
        if (fork.status == 200) replace_with(server, text_at(fork.json, "id"));
        break;
    }
    default: send_random_command(server, "PATCH", "w", MUSTER_COMMAND_SET_ARCHETYPES, seed);
    }
}

/* Asserts that the scenario without its defaults says the same as the whole one. */
static void assert_brief_form_is_equal(Server *server, const json_t *whole) {
    ApiScenario first, second;
    MusterError error;
    assert_true(api_decode(&api_scenario_schema, whole, &first, NULL, &error));
    json_t *brief =
        keep_json(server, api_without_defaults(&api_scenario_schema, api_encode(&api_scenario_schema, &first)));
    assert_true(api_decode(&api_scenario_schema, brief, &second, NULL, &error));
    assert_same_json(keep_json(server, api_encode(&api_scenario_schema, &second)),
                     keep_json(server, api_encode(&api_scenario_schema, &first)));
    muster_value_free(&api_scenario_schema, &first);
    muster_value_free(&api_scenario_schema, &second);
}

static void assert_copies_exactly(Server *server) {
    json_t *original = copy_of(server, "w"), *copied = get(server, "copy/scenario");
    assert_brief_form_is_equal(server, original);
    json_object_set_new(original, "id", json_string("copy"));
    json_object_del(original, "warnings");
    assert_same_json(copied, original);
}

static void any_world_gives_a_scenario_that_copies_exactly(void **state) {
    Server *server = *state;
    const char *wanted = getenv("SCENARIO_SEEDS");
    for (unsigned world = 0; world < (wanted ? strtoul(wanted, NULL, 10) : 60); world++) {
        unsigned seed = world;
        create_random(server, "w", &seed);
        for (int change = 0; change < 6; change++) {
            assert_copies_exactly(server);
            change_at_random(server, &seed);
        }
        assert_copies_exactly(server);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(spawns_are_cut_down_when_their_archetypes_outgrow_them, ""),
        SERVER_TEST(limits_are_those_of_the_server_today, ""),
        SERVER_TEST(a_receiver_whose_seat_is_gone_is_left_out, ""),
        SERVER_TEST(defaults_are_left_out_when_they_would_not_fit, "--max-body-mib 1"),
        SERVER_TEST(defaults_are_left_out_when_they_would_not_fit, "--max-json-values 16000"),
        SERVER_TEST(parts_are_left_out_when_nothing_else_helps, "--max-json-values 1000"),
        SERVER_TEST(any_world_gives_a_scenario_that_copies_exactly,
                    "--data :memory: --max-agents 200 --max-fx-hosts 200"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
