/* Frames on the event stream. */
#include "harness/harness.h"

#include <string.h>

/* All but `hello`, and the frame of the tick that the stream began after. */
static json_t *messages_of(Server *server, OpenRequest *pending) {
    json_t *all = keep_json(server, json_array()), *message, *messages = drain_messages(pending);
    size_t index;
    json_array_foreach (messages, index, message) {
        if (index > 0 && integer_at(message, "data.tick") > 0) json_array_append(all, message);
    }
    return all;
}

static void history_has_the_frames_that_were_sent_live(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", rich_scenario(server, "w", 3, ""));
    const char *path = "w/events?fromTick=0&toTick=60&frames=7&batch=true&types=death";
    OpenRequest *first = open_stream(server, path, NULL), *second = open_stream(server, path, NULL);
    play(server, "w", 3, 70);
    json_t *live = messages_of(server, first), *message;
    assert_same_json(messages_of(server, second), live);
    assert_same_json(messages_of(server, open_stream(server, path, NULL)), live);
    int frame_count = 0;
    size_t index;
    json_array_foreach (live, index, message) {
        if (strcmp(text_at(message, "event"), "frame") == 0)
            assert_int_equal(integer_at(message, "data.tick"), 7 * ++frame_count);
        if (index + 1 == json_array_size(live)) break;
        json_t *rest = messages_of(server, open_stream(server, path, text_at(message, "id")));
        assert_same_json(json_array_get(rest, 0), json_array_get(live, index + 1));
    }
    assert_int_equal(frame_count, 8);
}

/* These frames are more than the buffer and the socket hold, so the world stops making them. */
static void one_who_stops_reading_loses_no_frame(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'w', 'size': [200, 200], 'spawns': [{'count': 3000}]}");
    OpenRequest *pending = open_stream(server, "w/events?toTick=200&frames=2&types=death", NULL);
    await_message(pending, "frame");
    step(server, "w", 200);
    json_t *messages = drain_messages(pending);
    assert_int_equal(json_array_size(messages), 101);
    for (size_t i = 0; i < 100; i++)
        assert_int_equal(integer_at(json_array_get(messages, i), "data.tick"), 2 * (i + 1));
}

/* Live deltas, and those of history when the buffer has let go, make one chain. */
static void each_delta_follows_the_frame_before(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds",
         "{'id': 'w', 'spawns': [{'count': 2000}, {'team': 1, 'count': 2000}],"
         " 'archetypes': {'default': {'hit': {'fx': [{'subTypeIndex': 4, 'lifeSpan': 0.1}]}}}}");
    const char *path = "w/events?fromTick=0&toTick=200&frames=2&frameVersion=2&types=outcome";
    OpenRequest *pending = open_stream(server, path, NULL);
    step(server, "w", 200);
    json_t *live = drain_messages(pending), *history = drain_messages(open_stream(server, path, NULL));
    int key_count = 0;
    for (size_t i = 1; i <= 101; i++) {
        json_t *frame = at(json_array_get(live, i), "data"), *again = at(json_array_get(history, i), "data");
        bool is_key = json_is_null(json_object_get(frame, "since"));
        key_count += is_key;
        assert_int_equal(size_at(frame, "newConfigs"), is_key);
        assert_int_equal(integer_at(frame, "tick"), 2 * (i - 1));
        if (!is_key) assert_same_json(frame, again);
    }
    assert_in_range(key_count, 1, 10);
    assert_error(send_json(server, "GET", "w/events?frameVersion=2", NULL), 400, "frames");
}

static void a_paused_world_shows_its_present(void **state) {
    Server *server = *state;
    step(server, "duel", 3);
    post(server, "duel/agents:spawn", "{'spawns': [{'count': 3}]}");
    OpenRequest *pending = open_stream(server, "duel/events?frames=10&maxFrameAgents=4", NULL);
    json_t *frame = at(await_message(pending, "frame"), "data");
    assert_int_equal(integer_at(frame, "tick"), 3);
    assert_int_equal(integer_at(frame, "agentCount"), 5);
    assert_non_null(at(frame, "density"));
    post(server, "duel:reset", "");
    frame = at(await_message(pending, "frame"), "data");
    assert_int_equal(integer_at(frame, "tick"), 0);
    assert_non_null(at(frame, "agents"));
    close_request(pending);

    pending = open_stream(server, "duel/events?frames=1&area=0,0,1,1", NULL);
    assert_int_equal(integer_at(await_message(pending, "frame"), "data.agentCount"), 0);
    step(server, "duel", 1);
    assert_int_equal(integer_at(await_message(pending, "frame"), "data.tick"), 1);
    close_request(pending);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(history_has_the_frames_that_were_sent_live, ""),
        SERVER_TEST(one_who_stops_reading_loses_no_frame, "--event-buffer-mib 1"),
        SERVER_TEST(each_delta_follows_the_frame_before, "--event-buffer-mib 1"),
        SERVER_TEST(a_paused_world_shows_its_present, DUEL),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
