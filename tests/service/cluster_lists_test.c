/* The list of matchups in a cluster, where each replica has only its own. */
#include "tests/service/harness/replicas.h"

#include <string.h>

#define MATCHUPS "/v1/matchups"

/* Returns the ids of all pages, and asserts that they rise. */
static json_t *listed_ids(Server *server, int page_size) {
    json_t *ids = keep_json(server, json_array()), *matchup;
    const char *previous_id = "";
    for (const char *query = ""; query;) {
        json_t *page = get(server, format(server, MATCHUPS "?pageSize=%d%s", page_size, query));
        size_t index;
        json_array_foreach (at(page, "matchups"), index, matchup) {
            assert_true(strcmp(previous_id, text_at(matchup, "id")) < 0);
            previous_id = text_at(matchup, "id");
            json_array_append(ids, at(matchup, "id"));
        }
        assert_null(at(page, "unreachable"));
        query = at(page, "nextPageToken") ? format(server, "&pageToken=%s", text_at(page, "nextPageToken")) : NULL;
        if (query) assert_int_equal(size_at(page, "matchups"), page_size);
    }
    return ids;
}

static void start_matchups(Server *replica, int count) {
    for (int i = 0; i < count; i++) post(replica, MATCHUPS, "{'scenario':{},'runs':1,'maxTicks':1}");
}

static void assert_all_list(const Replicas *cluster, size_t count) {
    json_t *ids = listed_ids(cluster->gateway, 100);
    assert_int_equal(json_array_size(ids), count);
    for (int page_size = 1; page_size <= 3; page_size++) {
        assert_same_json(listed_ids(cluster->replicas[0], page_size), ids);
        assert_same_json(listed_ids(cluster->replicas[1], page_size), ids);
    }
}

static void any_replica_lists_the_matchups_of_all(void **state) {
    const Replicas *cluster = *state;
    start_matchups(cluster->replicas[0], 4);
    assert_all_list(cluster, 4);
    start_matchups(cluster->replicas[1], 3);
    assert_all_list(cluster, 7);

    server_kill(cluster->replicas[0]);
    json_t *page = get(cluster->replicas[1], MATCHUPS);
    assert_int_equal(size_at(page, "matchups"), 3);
    assert_int_equal(size_at(page, "unreachable"), 1);
    assert_contains(text_at(page, "unreachable.0"), format(cluster->gateway, ":%d", cluster->replicas[0]->port));
}

int main(void) {
    const struct CMUnitTest tests[] = {CLUSTER_TEST(any_replica_lists_the_matchups_of_all, "--lease-seconds 60")};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
