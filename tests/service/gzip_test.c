/* Compression of replies and streams, as curl and gzip read it. */
#include "harness/harness.h"
#include "service/http/gzip.h"

#include <string.h>

static void the_header_is_read_as_the_standard_says(void **state) {
    (void)state;
    const char *const accepting[] = {"gzip", "br, GZIP;q=0.5", "deflate;q=0,gzip", "*", "identity , * ; q=0.1"};
    const char *const refusing[] = {NULL, "", "br", "gzip;q=0", "gzip; q=0.000, *", "*;q=0", "gzipped", ",;="};
    for (size_t i = 0; i < sizeof accepting / sizeof *accepting; i++) assert_true(gzip_is_accepted(accepting[i]));
    for (size_t i = 0; i < sizeof refusing / sizeof *refusing; i++) assert_false(gzip_is_accepted(refusing[i]));
}

/* gzip checks the trailer's CRC and length. Three read at once, so that they share segments. */
static void assert_same_text(Server *server, const char *path) {
    shell_ok(server, format(server,
                            "cd $FOLDER && curl -sf '%1$s' >plain && for i in 1 2 3; do "
                            "curl -sf -H 'Accept-Encoding: gzip' '%1$s' >$i.gz & done; wait; "
                            "for i in 1 2 3; do gzip -t $i.gz && zcat $i.gz | cmp - plain || exit 1; done; "
                            "test $(wc -c <1.gz) -lt $(wc -c <plain)",
                            url_of(server, path)));
}

static void large_replies_and_streams_are_compressed(void **state) {
    Server *server = *state;
    post(server, "/v1/worlds", "{'id': 'w', 'spawns': [{'count': 1500}, {'team': 1, 'count': 1500}]}");
    step(server, "w", 12);
    assert_same_text(server, "w/agents?pageSize=3000");
    assert_same_text(server, "w/snapshot");
    assert_same_text(server, "w/events?fromTick=0&toTick=12&frames=3");
    server->header = "Accept-Encoding: gzip";
    assert_contains(send_json(server, "GET", "w/agents", NULL).headers, "Vary: Accept-Encoding");
    assert_null(strstr(send_json(server, "GET", "w", NULL).headers, "Content-Encoding"));
    assert_contains(shell_ok(server, format(server, "curl -sfI --compressed %1$s %1$s", url_of(server, "w/agents"))),
                    "Content-Length");
}

static void each_tick_is_flushed_and_a_shutdown_ends_the_member(void **state) {
    Server *server = *state;
    const char *url = url_of(server, "duel/events?frames=1&frameVersion=2");
    shell_ok(server, format(server,
                            "cd $FOLDER; touch live raw; (curl -sN --compressed '%1$s' >live 2>&1 &); "
                            "( (curl -sN -H 'Accept-Encoding: gzip' '%1$s' >raw; touch over) >/dev/null 2>&1 &)",
                            url));
    AWAIT(shell(server, "cd $FOLDER; grep -q frame live && test -s raw").status == 0);
    for (int tick = 1; tick <= 3; tick++) {
        step(server, "duel", 1);
        AWAIT(shell(server, format(server, "grep -q 'frame\",\"tick\":%d,' $FOLDER/live", tick)).status == 0);
    }
    server_stop(server);
    AWAIT(shell(server, "test -e $FOLDER/over").status == 0);
    shell_ok(server, "gzip -t <$FOLDER/raw");
    server_start(server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_header_is_read_as_the_standard_says),
        SERVER_TEST(large_replies_and_streams_are_compressed, ""),
        SERVER_TEST(each_tick_is_flushed_and_a_shutdown_ends_the_member, DUEL),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
