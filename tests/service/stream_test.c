/* The event stream: live, from history, resumed, filtered and lagging. */
#include "harness/harness.h"
#include "muster/base.h"

#include <string.h>

static json_t *data_of(Server *server, const json_t *messages) {
    json_t *all = keep_json(server, json_array()), *message;
    size_t index;
    json_array_foreach (messages, index, message) {
        json_t *batch = at(message, "data.events");
        assert_int_equal(batch ? json_array_extend(all, batch) : json_array_append(all, at(message, "data")), 0);
    }
    return all;
}

static json_t *slice(Server *server, const json_t *list, size_t first) {
    json_t *rest = keep_json(server, json_array());
    for (size_t i = first; i < json_array_size(list); i++) json_array_append(rest, json_array_get(list, i));
    return rest;
}

static void the_stream_gives_what_run_gives(void **state) {
    Server *server = *state;
    create_from(server, "w", DUEL, "{}");
    OpenRequest *pending = open_stream(server, "w/events?toTick=188", NULL);
    assert_string_equal(text_at(await_message(pending, "hello"), "data.world"), "w");
    json_t *stepped = at(post(server, "w:step", "{'ticks': 188, 'events': true}"), "events");
    json_t *streamed = data_of(server, events_among(server, drain_messages(pending)));
    const char *lines =
        shell_ok(server, "$MUSTER run " DUEL " --events $FOLDER/events >/dev/null && jq -s . $FOLDER/events");
    assert_same_json(streamed, keep_json(server, json_loads(lines, 0, NULL)));
    assert_same_json(streamed, stepped);
    assert_contains(send_json(server, "GET", "w/events?toTick=1", NULL).headers, "Content-Type: text/event-stream");
}

static void history_is_what_was_sent_live(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 3, ""));
    OpenRequest *first = open_stream(server, "w/events?toTick=90", NULL),
                *second = open_stream(server, "w/events?toTick=90", NULL);
    OpenRequest *batched = open_stream(server, "w/events?toTick=90&batch=true", NULL),
                *later = open_stream(server, "w/events?fromTick=47&toTick=90", NULL);
    play(server, "w", 3, 100);
    json_t *live = events_among(server, drain_messages(first));
    assert_true(json_array_size(live) > 500);
    assert_same_json(events_among(server, drain_messages(second)), live);
    assert_same_json(events_of(server, "w/events?fromTick=0&toTick=90"), live);
    assert_same_json(events_of(server, "w/events?fromTick=47&toTick=90"), events_among(server, drain_messages(later)));
    json_t *batches = events_among(server, drain_messages(batched));
    assert_same_json(data_of(server, batches), data_of(server, live));
    assert_same_json(events_of(server, "w/events?fromTick=1&toTick=90&batch=true"), batches);

    for (size_t i = 0; i < json_array_size(live); i += 197) {
        OpenRequest *resumed =
            open_stream(server, "w/events?fromTick=0&toTick=90", text_at(json_array_get(live, i), "id"));
        assert_same_json(events_among(server, drain_messages(resumed)), slice(server, live, i + 1));
    }
    OpenRequest *ending = open_stream(server, "w/events?fromTick=90&toTick=90", NULL);
    const char *end_id = text_at(await_message(ending, "end"), "id");
    close_request(ending);
    assert_int_equal(finish_request(open_stream(server, "w/events?fromTick=0&toTick=90", end_id)).status, 204);
    assert_int_equal(finish_request(open_stream(server, "w/events", end_id)).status, 204);
    assert_same_json(events_among(server, drain_messages(open_stream(server, "w/events?toTick=100", end_id))),
                     events_of(server, "w/events?fromTick=91&toTick=100"));
}

static void filters_combine(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 4, ""));
    const char *path = "w/events?fromTick=0&toTick=80&types=hit,attack&teams=1&archetypes=archer&area=0,0,60,30";
    OpenRequest *pending = open_stream(server, path, NULL);
    step(server, "w", 80);
    json_t *wanted = keep_json(server, json_array()), *message;
    size_t index;
    json_t *all = events_of(server, "w/events?fromTick=0&toTick=80");
    json_array_foreach (all, index, message) {
        const char *type = text_at(message, "event");
        if (strcmp(type, "hit") != 0 && strcmp(type, "attack") != 0) continue;
        json_t *self = at(message, "data.selfEntity");
        if (strcmp(text_at(self, "archetype"), "archer") == 0 && json_number_value(at(self, "position.1")) <= 30)
            json_array_append(wanted, message);
    }
    assert_true(json_array_size(wanted) > 0);
    assert_same_json(events_among(server, drain_messages(pending)), wanted);
    assert_same_json(events_of(server, path), wanted);
}

static void resets_and_deletion_are_told(void **state) {
    Server *server = *state;
    create_from(server, "w", DUEL, "{}");
    OpenRequest *pending = open_stream(server, "w/events?types=hit&agents=1", NULL);
    step(server, "w", 30);
    post(server, "w:reset", "");
    step(server, "w", 10);
    const char *first_id = text_at(await_message(pending, "hit"), "id");
    OpenRequest *resumed = open_stream(server, "w/events?types=hit&agents=1", first_id);
    await_message(resumed, "hello");
    for (OpenRequest **reader = (OpenRequest *[]){pending, resumed, NULL}; *reader; reader++) {
        assert_int_equal(integer_at(next_message(*reader), "data.tick"), 28);
        assert_int_equal(integer_at(next_message(*reader), "data.epoch"), 2);
        assert_int_equal(integer_at(next_message(*reader), "data.tick"), 8);
    }
    assert_int_equal(json_array_size(events_of(server, "w/events?epoch=1&fromTick=0&toTick=30&types=hit")), 4);
    close_request(resumed);

    post(server, "w:reset", "");
    json_t *lost = drain_messages(open_stream(server, "w/events?toTick=5", first_id));
    assert_string_equal(text_at(lost, "1.event"), "end");
    resumed = open_stream(server, "w/events", first_id);
    assert_int_equal(integer_at(await_message(resumed, "gap"), "data.fromTick"), 8);
    assert_int_equal(integer_at(next_message(resumed), "data.epoch"), 2);
    close_request(resumed);

    send_json(server, "DELETE", "w", NULL);
    assert_string_equal(text_at(drain_messages(pending), "1.data.reason"), "DELETED");
    create_from(server, "w", DUEL, "{}");
    resumed = open_stream(server, "w/events", first_id);
    assert_int_equal(integer_at(await_message(resumed, "resync"), "data.tick"), 0);
    server_stop(server);
    assert_int_equal(json_array_size(drain_messages(resumed)), 0);
}

static void assert_renderer_holds(Server *server, const json_t *messages, const char *id) {
    json_t *held = keep_json(server, json_object()), *item;
    size_t index, active_count = 0;
    json_array_foreach (messages, index, item) {
        const char *host = format(server, "%lld", integer_at(item, "data.hostId"));
        bool ends = strcmp(text_at(item, "data.operation"), "DESTROY") == 0;
        assert_int_equal(json_object_get(held, host) != NULL, ends);
        assert_int_equal(ends ? json_object_del(held, host) : json_object_set(held, host, item), 0);
    }
    json_t *hosts = at(get(server, format(server, "%s/fxHosts", id)), "fxHosts");
    json_array_foreach (hosts, index, item) {
        if (strcmp(text_at(item, "state"), "ACTIVE") != 0) continue;
        assert_non_null(json_object_get(held, format(server, "%lld", integer_at(item, "id"))));
        active_count++;
    }
    assert_true(active_count > 0);
    assert_int_equal(json_object_size(held), active_count);
}

static void a_renderer_may_join_late(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 5, ""));
    OpenRequest *early = open_stream(server, "w/events?types=fx&initialState=true&fromTick=41&toTick=70", NULL);
    play(server, "w", 5, 40);
    post(server, "w/fxHosts:despawn", "{'hosts': [1, 2]}");
    OpenRequest *pending = open_stream(server, "w/events?types=fx&initialState=true&toTick=70", NULL);
    play(server, "w", 6, 70);
    json_t *messages = events_among(server, drain_messages(pending));
    assert_string_equal(text_at(messages, "1.data.operation"), "REFRESH");
    assert_renderer_holds(server, messages, "w");
    assert_same_json(events_among(server, drain_messages(early)), messages);
    OpenRequest *resumed =
        open_stream(server, "w/events?types=fx&initialState=true&toTick=70", text_at(messages, "0.id"));
    assert_same_json(events_among(server, drain_messages(resumed)), slice(server, messages, 1));
}

/* Without the comments, which come by the clock. */
static const char *after_hello(Server *server, ApiBuffer stream) {
    ApiBuffer kept = {0};
    for (const char *message = stream.bytes; *message;) {
        const char *end = message;
        while (end[0] != '\n' || end[1] != '\n') end = rawmemchr(end + 1, '\n');
        if (message != stream.bytes && message[0] != ':')
            api_buffer_append(&kept, message, (size_t)(end + 2 - message));
        message = end + 2;
    }
    return keep(server, api_buffer_take_text(&kept));
}

/* Far more text than the sockets and the world's buffer hold, so the subscriber must fall into history. */
static void a_subscriber_who_does_not_read_loses_nothing(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'archetypes': {'default': {'death': {'lifeSpan': 0.05, 'despawnDelay': 0}}},"
         " 'spawns': [{'count': 1000, 'atTick': 1, 'everyTicks': 1}]}");
    OpenRequest *pending = open_stream(server, "w/events?toTick=25", NULL);
    json_t *reply = post(server, "w:step", "{'ticks': 25, 'events': true}");
    assert_int_equal(size_at(reply, "events"), 100000);
    const char *lagged = after_hello(server, finish_request(pending).body);
    const char *again = after_hello(server, download(server, "w/events?fromTick=0&toTick=25"));
    assert_true(strcmp(lagged, again) == 0);

    pending = open_stream(server, "w/events?toTick=25", text_at(reply, "nextEventId"));
    await_message(pending, "hello");
    const char *next = strstr(strstr(again, format(server, "id: %s\n", text_at(reply, "nextEventId"))), "\n\n");
    assert_contains(format(server, "%.80s", next), format(server, "id: %s\n", text_at(next_message(pending), "id")));
    close_request(pending);
}

static void a_hang_up_is_noticed_on_a_silent_world(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'w'}");
    const char *count_files = format(server, "ls /proc/%d/fd | wc -l", server->pid),
               *before = shell_ok(server, count_files);
    OpenRequest *streams[20];
    for (size_t i = 0; i < MUSTER_COUNT_OF(streams); i++) streams[i] = open_stream(server, "w/events", NULL);
    assert_string_not_equal(shell_ok(server, count_files), before);
    for (size_t i = 0; i < MUSTER_COUNT_OF(streams); i++) close_request(streams[i]);
    AWAIT(strcmp(shell_ok(server, count_files), before) == 0);
    OpenRequest *pending = open_stream(server, "w/events", NULL);
    await_comment(pending);
    close_request(pending);
}

static void only_what_retention_dropped_is_a_gap(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'spawns': [{'count': 3000, 'formation': 'SCATTER', 'area': [0, 0, 200, 200]},"
         " {'count': 1, 'team': 1, 'at': [9, 9], 'atTick': 1, 'everyTicks': 1}]}");
    OpenRequest *pending = open_stream(server, "w/events?types=appear&teams=1&toTick=1000000", NULL);
    AWAIT((step(server, "w", 2), send_json(server, "GET", "w/snapshot?tick=0", NULL).status != 200));
    assert_error(send_json(server, "POST", "w:fork", "{'tick': 0}"), 400, "retained");
    int tick = tick_of(server, "w");
    json_t *messages = drain_messages(
        open_stream(server, format(server, "w/events?types=appear&teams=1&fromTick=0&toTick=%d", tick), NULL));
    assert_int_equal(integer_at(messages, "1.data.fromTick"), 1);
    long long covered = 0;
    for (size_t i = 1; i + 1 < json_array_size(messages); i++) {
        json_t *data = at(json_array_get(messages, i), "data");
        assert_int_equal(integer_at(data, at(data, "toTick") ? "fromTick" : "tick"), covered + 1);
        covered = integer_at(data, at(data, "toTick") ? "toTick" : "tick");
    }
    assert_int_equal(covered, tick);
    assert_string_equal(text_at(json_array_get(messages, json_array_size(messages) - 2), "event"), "appear");
    for (int live_tick = 1; live_tick <= tick; live_tick++)
        assert_int_equal(integer_at(await_message(pending, "appear"), "data.tick"), live_tick);
    close_request(pending);

    write_file(format(server, "%s/replay", server->folder), download(server, "w/replay"));
    assert_contains(shell_ok(server, "$MUSTER replay --json $FOLDER/replay"), hash_of(server, "w"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(the_stream_gives_what_run_gives, ""),
        SERVER_TEST(history_is_what_was_sent_live, "--checkpoint-ticks 23"),
        SERVER_TEST(history_is_what_was_sent_live, "--checkpoint-ticks 23 --data :memory:"),
        SERVER_TEST(filters_combine, ""),
        SERVER_TEST(resets_and_deletion_are_told, "--retain-epochs 2"),
        SERVER_TEST(a_renderer_may_join_late, ""),
        SERVER_TEST(a_subscriber_who_does_not_read_loses_nothing, "--event-buffer-mib 1"),
        SERVER_TEST(a_hang_up_is_noticed_on_a_silent_world, "--data :memory:"),
        SERVER_TEST(only_what_retention_dropped_is_a_gap, "--checkpoint-ticks 2 --retain-mib 1"),
        SERVER_TEST(only_what_retention_dropped_is_a_gap, "--checkpoint-ticks 2 --retain-memory-mib 1 --data :memory:"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
