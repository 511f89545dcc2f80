/* History's readers share the memory that there is, and are told when there is none. */
#include "metric.h"

/* Most of its agents only take up memory. A few fight, so that every tick has events. */
static void create_large_world(Server *server) {
    post(server, "/v1/worlds",
         "{'id': 'w', 'size': [999, 999], 'archetypes': {'default': {'health': {'max': 9999}}}, 'spawns': [{'count': "
         "30000,"
         " 'at': [600, 600]}, {'count': 600, 'area': [0, 0, 40, 40]}, {'count': 600, 'area': [0, 0, 40, 40], 'team': "
         "1}]}");
    step(server, "w", 90);
}

static void readers_who_take_turns_all_get_their_events(void **state) {
    Server *server = *state;
    create_large_world(server);
    const char *setup =
        format(server, "cd $FOLDER && fetch() { curl -sf --noproxy '*' \"%s?toTick=90&fromTick=$1\" -o $2$1; }",
               url_of(server, "w/events"));
    shell_ok(server, format(server, "%s && for tick in $(seq 10 8 66); do fetch $tick together & done; wait", setup));
    shell_ok(
        server,
        format(server,
               "%s && for tick in $(seq 10 8 66); do fetch $tick alone && grep -q TO_TICK alone$tick &&"
               " test $(wc -c <alone$tick) -gt 600000 &&"
               " grep -v -e ^: -e ^$ together$tick >got && grep -v -e ^: -e ^$ alone$tick | cmp - got || exit 1; done",
               setup));
}

static void a_stream_that_lacks_memory_says_so_and_can_be_resumed(void **state) {
    Server *server = *state;
    create_large_world(server);
    double world_bytes = metric(server, "muster_memory_used_bytes");
    int count = 0;
    while (metric(server, "muster_memory_budget_bytes") - metric(server, "muster_memory_used_bytes") > world_bytes / 2)
        post(server, "/v1/worlds",
             format(server, "{'id': 'f%d', 'size': [300, 300], 'spawns': [{'count': 8000}]}", count++));

    const char *path = "w/events?types=hit&fromTick=30&toTick=31&frames=29";
    json_t *messages = drain_messages(open_stream(server, path, NULL));
    assert_int_equal(json_array_size(messages), 2);
    assert_string_equal(text_at(messages, "1.event"), "interrupted");
    assert_string_equal(text_at(messages, "1.data.reason"), "OUT_OF_MEMORY");
    assert_int_equal(integer_at(messages, "1.data.tick"), 29);
    assert_contains(text_at(messages, "1.data.message"), "--max-memory-mib");

    while (count > 0) assert_int_equal(send_json(server, "DELETE", format(server, "f%d", --count), NULL).status, 200);
    json_t *resumed = events_among(server, drain_messages(open_stream(server, path, text_at(messages, "1.id"))));
    assert_true(json_array_size(resumed) > 0);
    assert_same_json(resumed, events_of(server, path));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(readers_who_take_turns_all_get_their_events, "--max-memory-mib 48"),
        SERVER_TEST(a_stream_that_lacks_memory_says_so_and_can_be_resumed, "--max-memory-mib 48"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
