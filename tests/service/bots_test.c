/* Observations, order columns and batches of steps. */
#include "tests/service/harness/harness.h"

#include <sodium.h>
#include <string.h>

#define BATCH "/v1/worlds:batchStep"

/* Agent 1 sees 3 and not 4. Agent 2 is its ally. */
static void create_lookout(Server *server, const char *id) {
    post(server, "/v1/worlds",
         format(server,
                "{'id':'%s','size':[60,60],'spawns':[{'team':0,'positions':[[5,5],[5,8]]},"
                "{'team':1,'positions':[[13,5],[50,50]]}]}",
                id));
}

static void assert_json(Server *server, const json_t *json, const char *expected) {
    assert_string_equal(keep(server, json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY)), expected);
}

static void observes_all_or_what_a_team_sees(void **state) {
    Server *server = *state;
    create_lookout(server, "w");
    assert_json(server, get(server, "w/observation?fields=team,x"),
                "{\"tick\":0,\"uniqueId\":[1,2,3,4],\"team\":[0,0,1,1],\"x\":[5,5,13,50]}");
    assert_json(server, at(get(server, "w/observation?viewTeam=0"), "uniqueId"), "[1,2,3]");
    assert_json(server, at(get(server, "w/observation?viewTeam=7"), "uniqueId"), "[]");
    assert_error(send_json(server, "GET", "w/observation?viewTeam=16", NULL), 400, "viewTeam");
    assert_error(send_json(server, "GET", "w/observation?fields=helth", NULL), 400, "health");
}

static void a_step_observes_what_a_read_does(void **state) {
    Server *server = *state;
    create_lookout(server, "w");
    json_t *reply = post(server, "w:step", "{'ticks':3,'observe':true}");
    assert_same_json(at(reply, "observation"), get(server, "w/observation"));

    const char *text = text_at(post(server, "w:step", "{'observe':{'format':'npy','viewTeam':0}}"), "observation.npy");
    ApiBuffer file = download(server, "w/observation?format=NPY&viewTeam=0");
    char encoded[1024];
    sodium_bin2base64(encoded, sizeof encoded, (const uint8_t *)file.bytes, file.size, sodium_base64_VARIANT_ORIGINAL);
    assert_string_equal(text, encoded);
    assert_non_null(memmem(file.bytes, file.size, "'shape':(3,)", 12));

    assert_null(at(post(server, "w:step", "{'observe':false}"), "observation"));
    assert_error(send_json(server, "POST", "w:step", "{'observe':[1]}"), 400, "observe: must be true");
    assert_error(send_json(server, "POST", "w:step", "{'observe':{'format':'CSV'}}"), 400, "observe.format");
}

static void columns_do_what_listed_orders_do(void **state) {
    Server *server = *state;
    create_lookout(server, "listed");
    create_lookout(server, "columns");
    post(server, "listed:step",
         "{'ticks':30,'orders':[{'team':1,'type':'HOLD'},{'agents':[1],'type':'ATTACK','targetId':4},"
         "{'agents':[2],'type':'MOVE_TO','to':[9,30]}]}");
    json_t *reply = post(server, "columns:step",
                         "{'ticks':30,'orders':[{'team':1,'type':'HOLD'}],"
                         "'orderColumns':{'uniqueId':[1,2,99,3],'x':9,'y':30,'targetId':[4,-1,-1,4]}}");
    assert_json(server, at(reply, "results"),
                "[{\"applied\":2,\"rejected\":[]},{\"applied\":2,\"rejected\":[{\"uniqueId\":99,\"reason\":"
                "\"NOT_FOUND\"},{\"uniqueId\":3,\"reason\":\"FRIENDLY_TARGET\"}]}]");
    assert_string_equal(hash_of(server, "columns"), hash_of(server, "listed"));

    reply = post(server, "columns:step", "{'orderColumns':{'uniqueId':[]}}");
    assert_json(server, at(reply, "results"), "[{\"applied\":0,\"rejected\":[]}]");
    const char *hash = hash_of(server, "columns");
    server_kill(server);
    server_start(server);
    assert_string_equal(hash_of(server, "columns"), hash);
}

static void columns_steer_face_and_queue(void **state) {
    Server *server = *state;
    create_lookout(server, "listed");
    create_lookout(server, "columns");
    post(server, "listed:step",
         "{'ticks':30,'orders':[{'agents':[1],'type':'STEER','direction':[0,0.5]},{'agents':[3],'type':'FOLLOW',"
         "'targetId':4},{'agents':[2],'type':'MOVE_TO','to':[9,30],'facing':90},"
         "{'agents':[2],'type':'ATTACK_GROUND','to':[9,40],'queue':true}]}");
    post(server, "columns:step",
         "{'ticks':30,'orderColumns':{'uniqueId':[1,3,2,2],'type':[null,'FOLLOW',null,'ATTACK_GROUND'],"
         "'x':[null,9,9,9],'y':[null,9,30,40],'targetId':[-1,4,-1,-1],'directionX':0,'directionY':0.5,'facing':90,"
         "'queue':[0,0,false,1]}}");
    assert_string_equal(hash_of(server, "columns"), hash_of(server, "listed"));
    assert_int_equal(integer_at(get(server, "columns/agents/2"), "queuedOrders"), 1);
    assert_error(send_json(server, "POST", "columns:step", "{'orderColumns':{'uniqueId':[1],'directionX':1}}"), 400,
                 "orderColumns.directionY");
}

static void bad_columns_change_nothing(void **state) {
    Server *server = *state;
    create_lookout(server, "w");
    const char *hash = hash_of(server, "w");
    assert_error(send_json(server, "POST", "w:step", "{'orderColumns':{'uniqueId':[1,2],'x':[1]}}"), 400,
                 "orderColumns.x");
    assert_error(send_json(server, "POST", "w:step",
                           "{'orders':[{'team':1,'type':'HOLD'}],'orderColumns':{'uniqueId':[1,2],'x':[1,61],'y':1}}"),
                 400, "orderColumns[1]: [61, 1] is off the field");
    assert_string_equal(hash_of(server, "w"), hash);
}

static void a_batch_equals_its_steps_one_by_one(void **state) {
    enum { WORLDS = 12 };
    Server *server = *state;
    const char *steps = "", *step_keys = "'ticks':40,'observe':true,'events':{'types':['hit']},"
                                         "'orderColumns':{'uniqueId':[1,2],'targetId':70}";
    for (int i = 0; i < WORLDS; i++) {
        const char *changes = format(server, "{'seed':%d,'durable':%s}", i, i % 3 ? "false" : "true");
        create_from(server, format(server, "w%d", i), SKIRMISH, changes);
        create_from(server, format(server, "alone%d", i), SKIRMISH, changes);
        steps = format(server, "%s%s{'id':'w%d',%s}", steps, i ? "," : "", i, step_keys);
    }
    json_t *replies = at(post(server, BATCH, format(server, "{'steps':[%s]}", steps)), "steps");
    assert_int_equal(json_array_size(replies), WORLDS);
    for (int i = 0; i < WORLDS; i++) {
        json_t *alone = post(server, format(server, "alone%d:step", i), format(server, "{%s}", step_keys));
        json_object_set_new(at(alone, "world"), "id", json_sprintf("w%d", i));
        assert_same_json(json_array_get(replies, (size_t)i), alone);
    }
}

static void each_step_of_a_batch_fails_alone(void **state) {
    Server *server = *state;
    create_lookout(server, "a");
    create_lookout(server, "b");
    create_lookout(server, "c");
    json_t *reply =
        post(server, BATCH, "{'steps':[{'id':'No such'},{'id':'a','expectedTick':5},{'id':'b','tiks':1},{'id':'c'}]}");
    assert_int_equal(integer_at(reply, "steps.0.error.code"), 404);
    assert_int_equal(integer_at(reply, "steps.1.error.code"), 409);
    assert_contains(text_at(reply, "steps.2.error.message"), "ticks");
    assert_int_equal(integer_at(reply, "steps.3.world.tick"), 1);

    assert_int_equal(size_at(post(server, BATCH, "{'steps':[]}"), "steps"), 0);
    assert_error(send_json(server, "POST", BATCH, "{}"), 400, "steps");
    assert_error(send_json(server, "POST", BATCH, "{'steps':[{'id':'a'},{}]}"), 400, "steps[1].id");
    assert_error(send_json(server, "POST", BATCH, "{'steps':[{'id':'a'},{'id':'a'}]}"), 400, "again");
    assert_int_equal(tick_of(server, "a"), 0);
}

static void resets_decided_worlds_once(void **state) {
    Server *server = *state;
    create_from(server, "next", DUEL, "{'seed':4}");
    create_from(server, "given", DUEL, "{'durable':false}");
    create_from(server, "open", DUEL, "{}");
    const char *body = "{'autoReset':true,'requestId':'once','steps':[{'id':'next','untilOutcome':true,'observe':true},"
                       "{'id':'given','untilOutcome':true,'resetSeed':77},{'id':'open'}]}";
    json_t *reply = post(server, BATCH, body);
    assert_true(integer_at(reply, "steps.0.world.outcome.tick") > 0);
    assert_same_json(at(reply, "steps.0.reset.world"), get(server, "next"));
    assert_same_json(at(reply, "steps.0.reset.observation"), get(server, "next/observation"));
    assert_int_equal(integer_at(reply, "steps.0.reset.world.seed"), 5);
    assert_int_equal(integer_at(reply, "steps.1.reset.world.seed"), 77);
    assert_null(at(reply, "steps.2.reset"));

    assert_same_json(post(server, BATCH, body), reply);
    assert_int_equal(integer_at(get(server, "next"), "epoch"), 2);
    assert_int_equal(tick_of(server, "open"), 1);
    assert_null(at(post(server, BATCH, "{'steps':[{'id':'next','untilOutcome':true}]}"), "steps.0.reset"));
}

static void a_shutdown_ends_a_long_batch(void **state) {
    Server *server = *state;
    create_lookout(server, "w");
    OpenRequest *pending = begin_post(server, BATCH, "{'steps':[{'id':'w','ticks':1000000000}]}");
    AWAIT(tick_of(server, "w") > 0);
    server_stop(server);
    finish_request(pending);
    server_start(server);
    assert_true(tick_of(server, "w") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(observes_all_or_what_a_team_sees, ""),
        SERVER_TEST(a_step_observes_what_a_read_does, ""),
        SERVER_TEST(columns_do_what_listed_orders_do, ""),
        SERVER_TEST(columns_steer_face_and_queue, ""),
        SERVER_TEST(bad_columns_change_nothing, ""),
        SERVER_TEST(a_batch_equals_its_steps_one_by_one, "--threads 3"),
        SERVER_TEST(each_step_of_a_batch_fails_alone, ""),
        SERVER_TEST(resets_decided_worlds_once, ""),
        SERVER_TEST(a_shutdown_ends_a_long_batch, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
