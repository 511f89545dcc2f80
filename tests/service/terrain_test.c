/* Maps and their edits over HTTP: reading them, their event, and that every copy of a world has them. */
#include "harness/seats.h"

#include <string.h>

#define VALLEY                                                                                                         \
    "'map': {'cellSize': 5, 'legend': {'~': {'speed': 0.5}}, 'rows': ['..#...', '..#.~.', '......'],"                  \
    " 'heights': [[0, 0, 0, 1, 2, 2], [0, 0, 0, 1, 2, 2], [0, 0, 0, 1, 2, 2]]},"                                       \
    " 'obstacles': [{'name': 'well', 'circle': [22, 3, 1]}], 'seats': {'red': {'teams': [0]}}, 'fog': true,"           \
    " 'spawns': [{'count': 4, 'at': [4, 11], 'order': {'type': 'MOVE_TO', 'to': [27, 12]}},"                           \
    "            {'team': 1, 'archetype': 'tower', 'at': [17, 7]}], 'archetypes': {'tower': {'move': {'speed': 0}}}"

/* The pass at the bottom closes, and one opens at the top. */
static const char move_the_pass[] =
    "{'cells': [{'column': 2, 'row': 0, 'rows': ['.', '#', '#']}], 'remove': {'obstacles': [{'name': 'well'}]},"
    " 'add': {'pits': [{'rect': [1, 1, 3, 3]}]}}";

static void create_edited_valley(Server *server) {
    post(server, "/v1/worlds", "{'id': 'w', " VALLEY "}");
    step(server, "w", 10);
    assert_int_equal(integer_at(post(server, "w/terrain:edit", move_the_pass), "revision"), 1);
}

static void an_edit_shows_in_the_terrain_and_not_in_the_scenario(void **state) {
    Server *server = *state;
    create_edited_valley(server);
    json_t *terrain = get(server, "w/terrain");
    assert_string_equal(text_at(terrain, "map.rows.0"), "......");
    assert_string_equal(text_at(terrain, "map.rows.2"), "..#...");
    assert_int_equal(size_at(terrain, "obstacles"), 0);
    assert_int_equal(size_at(terrain, "pits"), 1);
    assert_int_equal(integer_at(get(server, "w"), "terrainRevision"), 1);
    json_t *before = get(server, "w/terrain?tick=10"), *scenario = get(server, "w/scenario");
    assert_string_equal(text_at(before, "map.rows.0"), "..#...");
    assert_same_json(at(before, "map"), at(scenario, "map"));
    assert_same_json(at(before, "obstacles"), at(scenario, "obstacles"));
    step(server, "w", 1);
    assert_int_equal(integer_at(post(server, "w:reset", ""), "terrainRevision"), 0);
    assert_same_json(get(server, "w/terrain"), before);
    assert_same_json(get(server, "w/terrain?epoch=1"), terrain);
}

static void a_seat_hears_of_edits_and_reads_the_terrain_but_makes_none(void **state) {
    Server *server = *state;
    create_edited_valley(server);
    step(server, "w", 2);
    const char *red = take_seat(server, "w", "red");
    assert_same_json(json_of(send_as(server, red, "GET", "w/terrain", NULL)), get(server, "w/terrain"));
    assert_int_equal(send_as(server, red, "POST", "w/terrain:edit", move_the_pass).status, 403);
    OpenRequest *stream = open_stream_as(server, red, "w/events?types=terrain&fromTick=0&toTick=12", NULL);
    json_t *events = events_among(server, drain_messages(stream));
    assert_int_equal(json_array_size(events), 1);
    assert_int_equal(integer_at(events, "0.data.tick"), 11);
    assert_int_equal(integer_at(events, "0.data.revision"), 1);
    assert_int_equal(json_array_size(events_of(server, "w/events?types=terrain&area=25,0,30,5&fromTick=0&toTick=12")),
                     0);
}

static void every_copy_has_the_edits_and_the_same_future(void **state) {
    Server *server = *state;
    create_edited_valley(server);
    post(server, "w:fork", "{'id': 'early'}");
    step(server, "w", 20);
    post_bytes(server, "/v1/worlds:import?id=snapshot", download(server, "w/snapshot"));
    post_bytes(server, "/v1/worlds:import?id=replay", download(server, "w/replay"));
    post(server, "w:fork", "{'id': 'past', 'tick': 15}");
    step(server, "w", 70);
    const char *hash = hash_of(server, "w");
    json_t *terrain = get(server, "w/terrain");
    server_kill(server);
    server_start(server);
    for (const char **copy = (const char *[]){"w", "early", "snapshot", "replay", "past", NULL}; *copy; copy++) {
        if (tick_of(server, *copy) < 100) step(server, *copy, 100 - tick_of(server, *copy));
        assert_string_equal(hash_of(server, *copy), hash);
        assert_same_json(get(server, format(server, "%s/terrain", *copy)), terrain);
    }
}

static void a_bad_edit_is_named_and_changes_nothing(void **state) {
    Server *server = *state;
    create_edited_valley(server);
    const char *hash = hash_of(server, "w");
    static const char *const edits[][2] = {
        {"{}", "add, remove and cells"},
        {"{'add': {'obstacles': [{'rect': [0, 0, 1, 1]}]}, 'cells': [{'column': 0, 'row': 0, 'rows': ['.?']}]}",
         "row 0, column 1"},
        {"{'cells': [{'column': 5, 'row': 0, 'rows': ['##']}]}", "cells[0]"},
        {"{'remove': {'obstacles': [{'name': 'well'}]}}", "remove.obstacles[0]"},
    };
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        assert_error(send_json(server, "POST", "w/terrain:edit", edits[i][0]), 400, edits[i][1]);
    }
    assert_string_equal(hash_of(server, "w"), hash);
    post(server, "/v1/worlds", "{'id': 'old', 'rules': 1}");
    assert_error(send_json(server, "POST", "old/terrain:edit", "{'add': {'pits': [{'rect': [1, 1, 3, 3]}]}}"), 400,
                 "rules 2");
}

static void append_grid(ApiBuffer *text, int side, const char *opening, const char *cell, const char *closing) {
    for (int row = 0; row < side; row++) {
        api_buffer_append_text(text, row == 0 ? "[" : ",");
        api_buffer_append_text(text, opening);
        for (int column = 1; column < side; column++) api_buffer_append_text(text, cell);
        api_buffer_append_text(text, closing);
    }
    api_buffer_append_text(text, "]");
}

static void a_map_of_2048_cells_a_side_comes_back_whole(void **state) {
    enum { SIDE = 2048 };
    Server *server = *state;
    ApiBuffer text = {0};
    api_buffer_append_text(&text, "{\"id\": \"w\", \"map\": {\"rows\": ");
    append_grid(&text, SIDE, "\"", ".", "#\"");
    api_buffer_append_text(&text, ", \"heights\": ");
    append_grid(&text, SIDE, "[", "1.5,", "2]");
    api_buffer_append_text(&text, "}}");
    post_bytes(server, "/v1/worlds", text);
    api_buffer_free(&text);
    json_t *scenario = get(server, "w/scenario");
    assert_null(at(scenario, "warnings"));
    assert_int_equal(strlen(text_at(scenario, "map.rows.2047")), SIDE);
    assert_int_equal(size_at(scenario, "map.heights.2047"), SIDE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(an_edit_shows_in_the_terrain_and_not_in_the_scenario, ""),
        SERVER_TEST(a_seat_hears_of_edits_and_reads_the_terrain_but_makes_none, ""),
        SERVER_TEST(every_copy_has_the_edits_and_the_same_future, ""),
        SERVER_TEST(a_bad_edit_is_named_and_changes_nothing, ""),
        SERVER_TEST(a_map_of_2048_cells_a_side_comes_back_whole, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
