/* The C client's requests, receivers and stream, against the real server. test_scenes.py checks its scene. */
#include "harness/harness.h"

#include <muster/client.h>
#include <string.h>

typedef struct {
    Server *server;
    MusterClient *client;
    MusterStream *stream;
    json_t *event; /* The message whose callback is due. */
    int counts[3], count, binding, last_tick;
} Listener;

static Listener listen_to(void **state, const char *world, const char *query) {
    Server *server = *state;
    MusterClient *client = muster_client_create(url_of(server, "/"), NULL);
    return (Listener){server, client,
                      .stream = muster_stream_open(client, world, &(MusterStreamOptions){.query = query})};
}

static MusterClientError finish(Listener *listener) {
    MusterClientError error;
    while (muster_stream_drain(listener->stream, &error)) muster_stream_wait(listener->stream, 1000);
    muster_stream_close(listener->stream);
    muster_client_destroy(listener->client);
    return error;
}

static void keep_message(void *user, const char *type, const char *json) {
    Listener *listener = user;
    listener->event = keep_json(listener->server, json_loads(json, 0, NULL));
    assert_string_equal(text_at(listener->event, "type"), type);
}

static void assert_number(const json_t *json, const char *path, double value) {
    assert_float_equal(json_number_value(at(json, path)), value, 1e-3);
}

static const json_t *check_self(void *user, const MusterSelf *self) {
    Listener *listener = user;
    listener->count++;
    assert_number(listener->event, "tick", self->tick);
    assert_number(listener->event, "uniqueId", self->unique_id);
    assert_number(listener->event, "selfEntity.team", self->team);
    assert_number(listener->event, "selfEntity.position.1", self->position[1]);
    assert_string_equal(text_at(listener->event, "selfEntity.archetype"), self->archetype);
    return listener->event;
}

static void check_damage(const json_t *json, const MusterDamage *damage) {
    assert_number(json, "dmgDealt", damage->damage_dealt);
    assert_number(json, "shieldDealt", damage->shield_dealt);
    assert_number(json, "hitLocation.0", damage->location[0]);
    assert_number(json, "debuffInfo.launch.upSpeed", damage->launch_up_speed);
    assert_number(json, "debuffInfo.damageOverTime.segments", damage->over_time_segments);
    assert_int_equal(strcmp(text_at(json, "causerKind"), "PROJECTILE") == 0,
                     damage->causer_kind == MUSTER_BY_PROJECTILE);
}

static void check_hit(void *user, const MusterHitData *hit) {
    check_damage(check_self(user, &hit->self), &hit->damage);
}

static void check_attack(void *user, const MusterAttackData *attack) {
    const json_t *event = check_self(user, &attack->self);
    assert_number(event, "attackTargetId", attack->target_id);
    assert_int_equal(strcmp(text_at(event, "state"), "COOLING") == 0, attack->state == MUSTER_ATTACK_COOLING);
    assert_int_equal(size_at(event, "dmgResults"), attack->result_count);
    for (int32_t i = 0; i < attack->result_count; i++)
        check_damage(json_array_get(at(event, "dmgResults"), (size_t)i), &attack->results[i]);
}

static void check_animation(void *user, const MusterAnimStateChangeData *change) {
    const json_t *event = check_self(user, &change->self);
    assert_int_equal(strcmp(text_at(event, "newState"), "DYING") == 0, change->new_state == MUSTER_ANIMATION_DYING);
    assert_number(event, "currentAnimInfo.playRate", change->play_rate);
}

static void check_status(void *user, const MusterStatusData *status) {
    assert_string_equal(text_at(check_self(user, &status->self), "name"), status->name);
}

static void check_fx(void *user, const MusterFxData *fx) {
    Listener *listener = user;
    listener->count++;
    assert_number(listener->event, "hostId", (double)fx->host_id);
    assert_number(listener->event, "spawnTransform.translation.2", fx->translation[2]);
}

static void payloads_say_what_the_json_does(void **state) {
    create_from(*state, "w", "tests/clients/pageant.json", "{}");
    step(*state, "w", 150);
    Listener listener = listen_to(state, "w", "fromTick=0&toTick=150");
    MusterReceiver receiver = {.on_message = keep_message,
                               .on_hit = check_hit,
                               .on_attack = check_attack,
                               .on_anim_state_change = check_animation,
                               .on_status = check_status,
                               .on_fx = check_fx};
    muster_stream_bind(listener.stream, &receiver, &listener, NULL, 0);
    assert_string_equal(finish(&listener).status, "TO_TICK");
    assert_int_equal(listener.count,
                     json_array_size(events_of(
                         *state, "w/events?fromTick=0&toTick=150&types=hit,attack,animStateChange,status,fx")));
}

static void count_hit(void *user, const MusterHitData *hit) {
    Listener *listener = user;
    assert_true(hit->self.tick >= listener->last_tick);
    listener->last_tick = hit->self.tick;
    listener->counts[hit->self.unique_id]++;
}

static void count_outcome(void *user, const MusterOutcomeData *outcome) {
    ((Listener *)user)->count += outcome->winner == -1;
}

static void hand_over(void *user, const MusterHitData *hit) {
    Listener *listener = user;
    muster_stream_unbind(listener->stream, listener->binding);
    muster_stream_bind(listener->stream, &(MusterReceiver){.on_hit = count_hit, .on_outcome = count_outcome}, user,
                       &hit->self.unique_id, 1);
}

static void a_binding_keeps_to_its_agents_across_a_crash(void **state) {
    Server *server = *state;
    create_from(server, "w", DUEL, "{'durable': true}");
    Listener listener = listen_to(state, "w", "toTick=200");
    listener.binding =
        muster_stream_bind(listener.stream, &(MusterReceiver){.on_hit = hand_over}, &listener, (int32_t[]){9, 2}, 2);
    assert_true(muster_stream_start(listener.stream, NULL));
    step(server, "w", 90);
    AWAIT(muster_stream_drain(listener.stream, NULL) && listener.counts[2] > 1);
    server_kill(server);
    AWAIT(!muster_stream_is_connected(listener.stream));
    server_start(server);
    step(server, "w", 110);
    assert_int_equal(finish(&listener).code, 200);
    assert_int_equal(listener.counts[1], 0);
    assert_int_equal(listener.counts[2] + listener.count,
                     json_array_size(events_of(server, "w/events?fromTick=0&toTick=200&types=hit&agents=2")));
}

static void a_type_that_is_bound_later_comes_too(void **state) {
    create_from(*state, "w", DUEL, "{}");
    Listener listener = listen_to(state, "w", "toTick=100");
    assert_true(muster_stream_start(listener.stream, NULL));
    muster_stream_bind(listener.stream, &(MusterReceiver){.on_hit = count_hit, .on_message = keep_message}, &listener,
                       NULL, 0);
    step(*state, "w", 100);
    finish(&listener);
    assert_int_equal(listener.counts[1],
                     json_array_size(events_of(*state, "w/events?fromTick=0&toTick=100&types=hit&agents=1")));
}

static void commands_are_carried_out(void **state) {
    Listener listener = listen_to(state, "w", NULL);
    MusterClient *client = listener.client;
    char id[MUSTER_WORLD_ID_SIZE];
    int32_t ids[] = {0, 0, 77};
    assert_true(muster_client_create_world(client, "{\"id\": \"w\"}", id, NULL));
    assert_true(muster_client_spawn(client, id, &(MusterSpawnRequest){.count = 1, .at = {5, 5}}, &ids[0], NULL));
    assert_true(muster_client_spawn(client, id, &(MusterSpawnRequest){"default", 1, 1, {50, 5}, 90}, &ids[1], NULL));
    for (MusterOrderKind kind = MUSTER_DO_STOP; kind <= MUSTER_DO_PLAY_ANIMATION; kind++) {
        MusterOrderRequest order = {kind, {1, 0}, .target_id = ids[1]};
        assert_int_equal(muster_client_order(client, id, ids, 1, &order, NULL), kind == MUSTER_DO_CAST ? -1 : 1);
    }
    assert_int_equal(muster_client_order(client, id, ids, 3, &(MusterOrderRequest){.kind = MUSTER_DO_HOLD}, NULL), 2);
    assert_true(muster_client_despawn(client, id, ids, 1, NULL) && muster_client_step(client, id, 2, NULL));
    assert_true(muster_client_run(client, id, NULL) && muster_client_pause(client, id, NULL));
    assert_string_equal(text_at(get(*state, "w/agents"), "agents.0.order.type"), "HOLD");
    assert_true(muster_stream_start(listener.stream, NULL));
    assert_non_null(muster_client_call(client, "DELETE", "/v1/worlds/w", NULL, NULL));
    assert_string_equal(finish(&listener).status, "DELETED");
}

static void errors_say_what_is_wrong(void **state) {
    Listener listener = listen_to(state, "no such", NULL);
    MusterClientError error;
    assert_false(muster_client_create_world(listener.client, "{\"tickRate\": 0}", NULL, &error));
    assert_string_equal(error.field, "tickRate");
    assert_string_equal(error.status, "INVALID_ARGUMENT");
    assert_false(muster_stream_start(listener.stream, &error));
    assert_int_equal(error.code, 404);
    server_stop(*state);
    muster_client_set_retry_seconds(listener.client, 0.05);
    assert_false(muster_client_run(listener.client, "w", &error));
    assert_contains(error.message, "no answer");
    server_start(*state);
    assert_int_equal(finish(&listener).code, 404);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(payloads_say_what_the_json_does, ""),
        SERVER_TEST(a_binding_keeps_to_its_agents_across_a_crash, ""),
        SERVER_TEST(a_type_that_is_bound_later_comes_too, ""),
        SERVER_TEST(commands_are_carried_out, ""),
        SERVER_TEST(errors_say_what_is_wrong, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
