/* Two worlds differ only in what a seat cannot see, and so every byte that it gets from them must be the same. */
#include "harness/endpoint.h"
#include "harness/seats.h"
#include "muster/base.h"

#include <string.h>
#include <unistd.h>

enum { TURNS = 20, TICKS_PER_TURN = 6, LAST_TICK = TURNS * TICKS_PER_TURN };

#define BODY                                                                                                           \
    "'health': {'max': 60}, 'death': {'despawnDelay': 0.3, 'fx': [{'cascadeAsset': 'smoke', 'lifeSpan': 1}]},"         \
    "'appear': {'fx': [{'attached': true, 'lifeSpan': -1, 'subTypeIndex': 1}]},"                                       \
    "'hit': {'fx': [{'niagaraAsset': 'spark', 'lifeSpan': 0.5, 'quantity': 2}, {'lockstepNetworked': false, "          \
    "'lifeSpan': 0.2, 'quantity': 2, 'spawnProbability': [0, 0.5, 1, 0.5]}]},"                                         \
    "'shield': {'max': 5}, 'abilities': {'mend': {'autocast': true, 'range': 5, 'castTime': 0.1, 'cooldown': 2,"       \
    "'select': {'relation': 'ALLY', 'healthBelow': 1, 'sortMode': 'RANDOM'}, 'effects': [{'heal': {'amount': 2}}, "    \
    "{'status': 'glad'}]}}"

/* Agents 1 to 40 are hidden, and fight each other. 41 to 46 are the seat's, 47 to 54 fight those, and 55 is the seat's
 * post, at which 56 strikes unseen. Then comes a wave, which takes the slots that the dead have left. */
static const char *scenario(Server *server, const char *id, int variant, const char *url) {
    return format(
        server,
        "{'id': '%s', 'size': [300, 100], 'fog': true, 'seats': {'red': {'teams': [0]}},"
        " 'receivers': {'bot': {'seat': 'red', 'webhook': {'url': '%s'}}},"
        " 'statuses': {'glad': {'duration': 1, 'fx': [{'attached': true}]}, 'sore': {'effects': [{'damage': {'amount': "
        "1}}]}},"
        " 'counters': {'gold': 5, 'losses': 0}, 'triggers': ["
        "  {'name': 'pay', 'public': true, 'repeat': 1, 'when': {'count': {'teams': [0]}}, 'do': [{'add': {'counter': "
        "'gold'}}]},"
        "  {'name': 'secret ambush', 'when': {'tick': 5}},"
        "  {'name': 'secret', 'repeat': 0.5, 'when': {'count': {'teams': [2]}, 'atMost': 19},"
        "   'do': [{'add': {'counter': 'losses', 'team': 2}}]}],"
        " 'powers': {'flare': {'cost': {'gold': 1}, 'clearance': 2, 'select': {'radius': 30},"
        "  'effects': [{'launch': {'speed': 1}}]}},"
        " 'archetypes': {"
        "  'knight': {" BODY ", 'damage': {'amount': 25, 'critProbability': 0.3}},"
        "  'archer': {" BODY ", 'debuffs': {'damageOverTime': {'total': 12}}, "
        "   'projectile': {'speed': 10, 'fx': [{'subTypeIndex': 2}], 'impactFx': [{'lifeSpan': 0.5}]},"
        "   'damage': {'critProbability': 0.3},"
        "   'attack': {'mode': 'PROJECTILE', 'range': 8, 'fx': [{'spawnOrigin': 'AT_TARGET', 'lifeSpan': 1.5}]}},"
        "  'post': {'health': {'max': 1000}, 'move': {'speed': 0}, 'trace': {'radius': 3}},"
        "  'ruin': {'health': {'max': 1000}, 'move': {'speed': 0}, 'trace': {'radius': 3}},"
        "  'sniper': {'move': {'speed': 0}, 'trace': {'radius': 20}, 'attack': {'range': 20, 'effects': [{'status': "
        "'sore'},"
        "   {'transform': 'ruin'}]}}}, 'spawns': ["
        "  {'archetype': 'archer', 'team': 1, 'count': 20, 'at': [%d, %d]},"
        "  {'archetype': 'knight', 'team': 2, 'count': 20, 'at': [%d, %d]},"
        "  {'archetype': 'knight', 'count': 3, 'at': [20, 50]}, {'archetype': 'archer', 'count': 3, 'at': [16, 50]},"
        "  {'archetype': 'knight', 'team': 1, 'count': 4, 'at': [33, 50], 'order': {'type': 'ATTACK_MOVE', 'to': [18, "
        "50]}},"
        "  {'archetype': 'archer', 'team': 1, 'count': 4, 'at': [38, 50], 'order': {'type': 'ATTACK_MOVE', 'to': [18, "
        "50]}},"
        "  {'archetype': 'post', 'positions': [[90, 50]]},"
        "  {'archetype': 'sniper', 'team': 1, 'positions': [[90, %d]], 'facing': %d},"
        "  {'archetype': 'archer', 'count': 4, 'at': [14, 46], 'atTick': 90}]}",
        id, url, variant ? 200 : 250, variant ? 20 : 70, variant ? 207 : 280, variant ? 20 : 70, variant ? 35 : 65,
        variant ? 90 : 270);
}

typedef struct {
    Server *server;
    const char *id, *header;
    Endpoint endpoint;
    ApiBuffer heard; /* All that the seat has received. */
} Witness;

static void hear(Witness *witness, const char *text, size_t size) {
    for (const char *id; (id = memmem(text, size, witness->id, strlen(witness->id)));) {
        api_buffer_append(&witness->heard, text, (size_t)(id - text));
        size -= (size_t)(id - text) + strlen(witness->id);
        text = id + strlen(witness->id);
    }
    api_buffer_append(&witness->heard, text, size);
    api_buffer_append_text(&witness->heard, "\n");
}

static Response ask(Witness *witness, const char *method, const char *path, const char *body) {
    Server *server = witness->server;
    Response response = send_as(server, witness->header, method, format(server, "%s%s", witness->id, path), body);
    api_buffer_printf(&witness->heard, "%s %s %ld ", method, path, response.status);
    hear(witness, response.body.bytes, response.body.size);
    return response;
}

static void read_pages(Witness *witness, const char *list) {
    for (const char *token = ""; token;) {
        json_t *page =
            json_of(ask(witness, "GET", format(witness->server, "%s?pageSize=7&pageToken=%s", list, token), NULL));
        token = json_string_value(at(page, "nextPageToken"));
        if (!at(page, "fxHosts.0")) continue;
        const char *path = format(witness->server, "/fxHosts/%lld", integer_at(page, "fxHosts.0.id"));
        assert_same_json(json_of(ask(witness, "GET", path, NULL)), at(page, "fxHosts.0"));
    }
}

static void read_all(Witness *witness) {
    static const char *const paths[] = {"",
                                        "/scenario",
                                        "/pools",
                                        "/report",
                                        "/report?format=CSV&table=kills",
                                        "/report?tick=3",
                                        "/agents?tick=3",
                                        "/observation?tick=3",
                                        "/observation",
                                        "/observation?format=NPY&viewTeam=0",
                                        "/observation?viewTeam=1",
                                        "/observation?fields=shield,energy,statuses,cooldowns",
                                        "/agents?team=2",
                                        "/agents?area=100,0,300,100",
                                        "/agents/1",
                                        "/agents/41",
                                        "/agents/47",
                                        "/agents/55",
                                        "/agents/56",
                                        "/fxHosts/1",
                                        "/fxHosts/90",
                                        "/hash"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(paths); i++) ask(witness, "GET", paths[i], NULL);
    static const char *const queries[] = {
        "{'select': {}}",
        "{'select': {'relation': 'ENEMY', 'limit': 3, 'sortMode': 'RANDOM'}}",
        "{'select': {'circle': [250, 50, 90]}}",
        "{'select': {'agents': [1, 2, 41, 56], 'healthBelow': 1}}",
        "{'select': {'radius': 200, 'limit': 1, 'relation': 'ENEMY'}, 'sourceId': 55}",
        "{'select': {'radius': 200}, 'sourceId': 2}"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(queries); i++) ask(witness, "POST", "/agents:query", queries[i]);
    ask(witness, "POST", "/powers/flare:use", "{'at': [250, 70]}");
    ask(witness, "POST", "/powers/flare:use", "{'at': [90, 65]}");
    read_pages(witness, "/agents");
    read_pages(witness, "/projectiles");
    read_pages(witness, "/fxHosts");
}

/* Batches end where timing has them end, so only their events can be compared. */
static void hear_webhook(Witness *witness, const json_t *expected) {
    for (size_t count = 0; count < json_array_size(expected);) {
        Post post = endpoint_receive(witness->server, witness->endpoint);
        for (size_t i = 0; i < size_at(post.json, "events"); i++)
            assert_same_json(json_array_get(at(post.json, "events"), i), json_array_get(expected, count++));
        endpoint_answer(witness->server, post, 204, "");
    }
}

static json_t *hear_stream(Witness *witness, OpenRequest *pending) {
    json_t *messages = drain_messages(pending);
    const char *text = keep(witness->server, json_dumps(messages, JSON_COMPACT));
    hear(witness, text, strlen(text));
    return events_among(witness->server, messages);
}

static OpenRequest *open_witness_stream(Witness *witness, const char *query, const char *last_id) {
    const char *path = format(witness->server, "%s/events?toTick=%d&%s", witness->id, LAST_TICK, query);
    return open_stream_as(witness->server, witness->header, path, last_id);
}

static void read_history(Witness *witness, const json_t *live) {
    static const char *const queries[] = {"fromTick=0&batch=true&frames=5", "fromTick=0&frames=7&maxFrameAgents=2",
                                          "fromTick=70&initialState=true",  "fromTick=0&teams=1,2",
                                          "fromTick=0&agents=1,21,56",      "fromTick=0&archetypes=sniper",
                                          "fromTick=0&receiver=bot",        "fromTick=0&frames=3&frameVersion=2"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(queries); i++)
        hear_stream(witness, open_witness_stream(witness, queries[i], NULL));
    assert_same_json(hear_stream(witness, open_witness_stream(witness, "fromTick=0", NULL)), live);
    json_t *rest = hear_stream(witness, open_witness_stream(witness, "", text_at(live, "199.id")));
    assert_int_equal(json_array_size(rest), json_array_size(live) - 200);
    assert_same_json(at(rest, "0"), at(live, "200"));
}

/* Each DESTROY must name a host that the seat has seen spawn, and no two hosts at a time may share an id. */
static void check_own_hosts(Server *server, const json_t *events) {
    json_t *active = keep_json(server, json_object()), *event;
    size_t index, destroyed = 0;
    json_array_foreach (events, index, event) {
        if (!at(event, "hostId") || integer_at(event, "ownerUniqueId") < 41 || integer_at(event, "ownerUniqueId") > 46)
            continue;
        const char *id = format(server, "%lld", integer_at(event, "hostId"));
        bool is_spawn = strcmp(text_at(event, "operation"), "SPAWN") == 0;
        assert_int_equal(json_object_get(active, id) == NULL, is_spawn);
        destroyed += !is_spawn;
        assert_int_equal(is_spawn ? json_object_set(active, id, event) : json_object_del(active, id), 0);
    }
    assert_true(destroyed > 20);
}

static ApiBuffer play_as_red(Server *server, const char *id, int variant) {
    Witness witness = {server, id, .endpoint = endpoint_open(server)};
    post(server, "/v1/worlds", scenario(server, id, variant, witness.endpoint.url));
    witness.header = take_seat(server, id, "red");
    OpenRequest *live = open_witness_stream(&witness, "", NULL),
                *frames = open_witness_stream(&witness, "frames=2&types=death", NULL);
    await_message(frames, "frame");
    json_t *events = keep_json(server, json_array());
    for (int turn = 0; turn < TURNS; turn++) {
        if (variant && turn == 3) post(server, format(server, "%s/agents:despawn", id), "{'agents': [2, 22]}");
        if (!variant)
            post(server, format(server, "%s/agents:command", id), "{'orders': [{'agents': [1], 'type': 'PATROL'}]}");
        json_t *reply = json_of(ask(
            &witness, "POST", ":step",
            format(server,
                   "{'ticks': %d, 'observe': true, 'events': true, 'orders': [{'agents': [2, 22, 999], 'type': 'STOP'},"
                   " {'select': {'area': [100, 0, 300, 100]}, 'type': 'STOP'}, {'agents': [42], 'type': 'CAST', "
                   "'ability': 'mend', 'targetId': 2},"
                   " {'agents': [41], 'type': 'ATTACK', 'targetId': %d}]}",
                   TICKS_PER_TURN, turn + 21)));
        json_array_extend(events, at(reply, "events"));
        read_all(&witness);
    }
    hear_webhook(&witness, events);
    check_own_hosts(server, events);
    hear_stream(&witness, frames);
    json_t *streamed = hear_stream(&witness, live);
    assert_int_equal(json_array_size(streamed), json_array_size(events));
    read_history(&witness, streamed);
    close(witness.endpoint.socket);
    return (ApiBuffer){.size = witness.heard.size, .bytes = keep(server, witness.heard.bytes)};
}

static bool holds(ApiBuffer text, const char *words) {
    return memmem(text.bytes, text.size, words, strlen(words));
}

static void a_seat_gets_the_same_bytes_whatever_is_hidden(void **state) {
    Server *server = *state;
    ApiBuffer calm = play_as_red(server, "first-world", 0), wild = play_as_red(server, "other-world", 1);
    size_t same = 0;
    while (same < calm.size && same < wild.size && calm.bytes[same] == wild.bytes[same]) same++;
    if (same < calm.size || same < wild.size)
        fail_msg("they part after byte %zu:\n%.400s\n%.400s", same, calm.bytes + same - 300, wild.bytes + same - 300);

    static const char *const shown[] = {"\"uniqueId\":47",     "\"causerKind\":\"PROJECTILE\"",
                                        "\"instigatorId\":-1", "\"projectiles\":[{",
                                        "\"fxHosts\":[{",      "\"REFRESH\"",
                                        "\"density\"",         "\"nextPageToken\"",
                                        "POOL_RECYCLE",        "INVALID_TARGET",
                                        "\"heal\",\"tick",     "\"status\",\"tick",
                                        "\"ability\",\"tick",  "\"transform\",\"tick",
                                        "\"name\":\"pay\"",    "\"counter\",\"tick",
                                        "\"field\":\"cost\""};
    static const char *const kept_back[] = {"\"slot\"", "\"seed\"", "\"team\":2", "\"uniqueId\":1,\"self",
                                            "Id\":56,", "secret"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(shown); i++)
        if (!holds(calm, shown[i])) fail_msg("the seat never got %s", shown[i]);
    for (size_t i = 0; i < MUSTER_COUNT_OF(kept_back); i++)
        if (holds(calm, kept_back[i])) fail_msg("the seat got %s", kept_back[i]);
    /* The hidden did fight, shoot and make FX in one world, and not so in the other. */
    assert_int_equal(integer_at(get(server, "first-world"), "teams.2.kills"), 0);
    assert_true(integer_at(get(server, "other-world"), "teams.2.kills") > 0);
    assert_true(json_number_value(at(get(server, "other-world"), "teams.2.counters.losses")) > 0);
    assert_int_not_equal(integer_at(get(server, "first-world/agents/57"), "slot"),
                         integer_at(get(server, "other-world/agents/57"), "slot"));
}

/* A splash finds its victims row by row, and agents anywhere on the field have a say in the order of rows. */
static void a_splash_lists_its_victims_by_id(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'fog': true, 'seats': {'red': {'teams': [0]}}, 'archetypes': {'mortar': {'attack': {'range': 9},"
         " 'damage': {'radius': 20}}, 'post': {'move': {'speed': 0}}}, 'spawns': [{'archetype': 'mortar', 'at': [50, "
         "50]},"
         " {'archetype': 'post', 'team': 1, 'count': 12, 'formation': 'CIRCLE', 'at': [50, 50], 'spacing': 3}]}");
    json_t *reply = json_of(send_as(server, take_seat(server, "w", "red"), "POST", "w:step",
                                    "{'ticks': 15, 'events': {'types': ['attack'], 'agents': [1]}}"));
    json_t *hit = at(reply, "events.2");
    assert_int_equal(size_at(hit, "dmgResults"), 12);
    for (int i = 0; i < 12; i++) assert_int_equal(integer_at(hit, format(server, "dmgResults.%d.damagedId", i)), i + 2);
}

/* Team 0 watches a walker run into a wall, while 900 more of its team are out of sight, and maybe in a bomb's reach. */
static json_t *watch_walker(Server *server, const char *id, int bomb_y) {
    post(server, "/v1/worlds",
         format(server,
                "{'id': '%s', 'size': [400, 400], 'fog': true, 'archetypes': {'post': {'move': {'speed': 0}},"
                " 'tower': {'trace': {'enable': false, 'radius': 60}},"
                " 'bomb': {'attack': {'range': 10}, 'damage': {'amount': 1000, 'radius': 90}}}, 'spawns': ["
                " {'archetype': 'tower', 'at': [50, 20]},"
                " {'team': 1, 'at': [30, 50], 'order': {'type': 'MOVE_TO', 'to': [50, 50]}},"
                " {'archetype': 'post', 'team': 1, 'count': 20, 'columns': 1, 'spacing': 1, 'at': [40, 50]},"
                " {'team': 1, 'count': 900, 'at': [300, 50]}, {'archetype': 'bomb', 'team': 2, 'at': [300, %d]}]}",
                id, bomb_y));
    return post(server, format(server, "%s:step", id), "{'ticks': 150, 'events': {'types': ['move'], 'agents': [2]}}");
}

static void hidden_deaths_do_not_show_in_when_a_walker_gives_up(void **state) {
    json_t *spared = watch_walker(*state, "spared", 350), *bombed = watch_walker(*state, "bombed", 80);
    assert_int_equal(integer_at(spared, "world.teams.1.dead"), 0);
    assert_int_equal(integer_at(bombed, "world.teams.1.dead"), 900);
    assert_string_equal(text_at(spared, "events.1.state"), "ARRIVED");
    assert_same_json(at(spared, "events"), at(bombed, "events"));
}

/* Agent 1 is sent after 3, who walks away from the scout that sees it. */
static json_t *hunt(Server *server, const char *id, const char *fog) {
    post(server, "/v1/worlds",
         format(server,
                "{'id': '%s', 'fog': %s, 'archetypes': {'meek': {'trace': {'enable': false}}}, 'spawns': "
                "[{'positions': [[10, 10]]},"
                " {'archetype': 'meek', 'positions': [[100, 10]]}, {'archetype': 'meek', 'team': 1, 'positions': "
                "[[105, 10]]}]}",
                id, fog));
    post(server, format(server, "%s:step", id),
         "{'ticks': 10, 'orders': [{'agents': [1], 'type': 'ATTACK', 'targetId': 3},"
         " {'agents': [3], 'type': 'MOVE_TO', 'to': [190, 10]}]}");
    assert_int_equal(integer_at(get(server, format(server, "%s/agents/1", id)), "targetId"), 3);
    return post(server, format(server, "%s:step", id), "{'ticks': 30, 'events': {'types': ['trace'], 'agents': [1]}}");
}

static void a_target_is_lost_when_it_leaves_the_teams_sight(void **state) {
    Server *server = *state;
    assert_int_equal(size_at(hunt(server, "clear", "false"), "events"), 0);
    json_t *lost = at(hunt(server, "misty", "true"), "events.0");
    assert_string_equal(text_at(lost, "state"), "LOST");
    assert_true(json_is_null(at(get(server, "misty/agents/1"), "order")));
    /* It is lost in the very tick in which it is first unseen, and a fork goes the same way. */
    post(server, "misty:fork", format(server, "{'id': 'fork', 'tick': %lld}", integer_at(lost, "tick") - 1));
    assert_int_equal(size_at(get(server, "fork/observation?viewTeam=0"), "uniqueId"), 3);
    assert_int_equal(size_at(post(server, "fork:step", "{'observe': {'viewTeam': 0}}"), "observation.uniqueId"), 2);
    step(server, "fork", 40 - tick_of(server, "fork"));
    assert_string_equal(hash_of(server, "fork"), hash_of(server, "misty"));
}

static void a_seat_can_follow_only_whom_it_sees(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'fog': true, 'seats': {'red': {'teams': [0]}}, 'archetypes': {'default': {'attack': {'enable': "
         "false}, 'chase': {'enable': false}}}, 'spawns': [{'at': [5, 5]}, {'team': 1, 'positions': [[12, 5], [150, "
         "150]]}]}");
    const char *seat = take_seat(server, "w", "red");
    json_t *reply = json_of(send_as(server, seat, "POST", "w:step",
                                    "{'orders': [{'agents': [1], 'type': 'FOLLOW', 'targetId': 3},"
                                    " {'agents': [1], 'type': 'FOLLOW', 'targetId': 2}]}"));
    assert_string_equal(text_at(reply, "results.0.rejected.0.reason"), "INVALID_TARGET");
    assert_int_equal(integer_at(reply, "results.1.applied"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_seat_gets_the_same_bytes_whatever_is_hidden, ""),
        SERVER_TEST(a_splash_lists_its_victims_by_id, ""),
        SERVER_TEST(hidden_deaths_do_not_show_in_when_a_walker_gives_up, ""),
        SERVER_TEST(a_target_is_lost_when_it_leaves_the_teams_sight, ""),
        SERVER_TEST(a_seat_can_follow_only_whom_it_sees, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
