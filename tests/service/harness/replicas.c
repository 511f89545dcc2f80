#include "replicas.h"

#include "service/cluster/peers.h"
#include "transfer.h"

#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* nginx cannot pick a port. It may listen on one that this socket keeps from all others. */
static int reserve_port(int *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)), 0);
    assert_int_equal(bind(holder, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(getsockname(holder, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    *port = ntohs(address.sin_port);
    return holder;
}

/* Of the configuration, only the ports and the temporary folder are changed. The sample's lines for its first replica
 * are repeated for each of these. */
static Server *open_gateway(const Replicas *cluster) {
    Server *gateway = server_prepare("");
    const char *lines = "";
    for (int i = 0; i < cluster->count; i++)
        lines = format(gateway, "%s g; s|:8081 |:%d |p;", lines, cluster->replicas[i]->port);
    int holder = reserve_port(&gateway->port);
    shell_ok(gateway, format(gateway,
                             "sed \"s|/tmp/|$FOLDER/|; s|listen 8080|listen 127.0.0.1:%d|\" deploy/gateway/nginx.conf"
                             " >$FOLDER/nginx.conf &&"
                             "sed '/:8082 /d; /:8081 /{h; %s d}' deploy/gateway/upstream.conf >$FOLDER/upstream.conf &&"
                             "touch $FOLDER/log && /usr/sbin/nginx -v",
                             gateway->port, lines));
    if (geteuid() == 0) shell_ok(gateway, "chown -R nobody $FOLDER");
    server_launch(gateway, format(gateway, "exec %s /usr/sbin/nginx -c $FOLDER/nginx.conf -g 'daemon off;'",
                                  unprivileged(gateway, "nobody", "TERM")));
    AWAIT(send_json(gateway, "GET", "/healthz", NULL).status == 200);
    close(holder);
    gateway->header = ADMIN;
    return gateway;
}

static int open_cluster(void **state, int count) {
    const char *flags = *state;
    Replicas *cluster = *state = malloc(sizeof *cluster);
    assert_non_null(cluster);
    *cluster = (Replicas){database_create(), .count = count};
    for (int i = 0; i < count; i++) {
        Server *replica = cluster->replicas[i] = server_prepare("");
        snprintf(replica->flags, sizeof replica->flags, "--token sesame %s", flags);
        replica->header = ADMIN;
        server_use_database(replica, cluster->url);
        server_start(replica);
    }
    cluster->gateway = open_gateway(cluster);
    return 0;
}

int with_replicas(void **state) {
    return open_cluster(state, 2);
}

int with_three_replicas(void **state) {
    return open_cluster(state, 3);
}

int without_replicas(void **state) {
    Replicas *cluster = *state;
    server_close(cluster->gateway);
    for (int i = 0; i < cluster->count; i++) {
        if (cluster->replicas[i]->pid) kill(cluster->replicas[i]->pid, SIGCONT);
        server_close(cluster->replicas[i]);
    }
    free(cluster);
    return 0;
}

static Server *find_owner(const Replicas *cluster, const char *id) {
    for (int i = 0; i < cluster->count; i++) {
        Server *replica = cluster->replicas[i];
        if (replica->pid && send_json(replica, "GET", id, NULL).status == 200) return replica;
    }
    return NULL;
}

Server *owner_of(const Replicas *cluster, const char *id) {
    Server *owner;
    AWAIT((owner = find_owner(cluster, id)));
    return owner;
}

Server *other_than(const Replicas *cluster, const Server *replica) {
    return cluster->replicas[replica == cluster->replicas[0]];
}

void create_on(Server *replica, const char *id, const char *path, const char *changes) {
    json_t *scenario = keep_json(replica, json_load_file(path, 0, NULL));
    json_object_set_new(scenario, "id", json_string(id));
    assert_int_equal(json_object_update_new(scenario, json_loads(requote(replica, changes).bytes, 0, NULL)), 0);
    char *text = keep(replica, json_dumps(scenario, 0));
    Transfer transfer = {.server = replica, .handle = replica->connection};
    transfer_prepare(&transfer, "POST", "/v1/worlds", (ApiBuffer){.bytes = text, .size = strlen(text)},
                     FORWARDED_HEADER ": 1");
    assert_int_equal(transfer_finish(&transfer, curl_easy_perform(transfer.handle) == CURLE_OK).status, 200);
}

json_t *post_until_answered(Server *server, const char *path, const char *body) {
    Response response;
    AWAIT((response = send_json(server, "POST", path, body)).status != 503 && response.status != 0);
    if (response.status != 200) fail_msg("%s gave %ld: %.600s", path, response.status, response.body.bytes);
    return response.json;
}

Spectator spectator_open(Server *server, const char *path) {
    return (Spectator){server, path, open_stream(server, path, NULL), keep_json(server, json_array())};
}

static const char *last_id(const Spectator *spectator) {
    size_t count = json_array_size(spectator->messages);
    return count > 0 ? text_at(json_array_get(spectator->messages, count - 1), "id") : NULL;
}

static json_t *read_message(Spectator *spectator) {
    json_t *message;
    for (int tries = 0; !(message = next_message(spectator->pending)); tries++) {
        Response closed = finish_request(spectator->pending);
        assert_contains(closed.headers, "HTTP/1.1 200");
        assert_contains(closed.headers, "Content-Type: text/event-stream");
        pause_or_fail(tries, "the stream to go on");
        spectator->pending = open_stream(spectator->server, spectator->path, last_id(spectator));
    }
    assert_string_not_equal(text_at(message, "event"), "end");
    json_array_append(spectator->messages, message);
    return message;
}

void spectator_read_to(Spectator *spectator, int tick) {
    for (;;) {
        const json_t *message = read_message(spectator);
        if (strcmp(text_at(message, "event"), "hello") != 0 && integer_at(message, "data.tick") >= tick) return;
    }
}

void spectator_assert_whole(Spectator *spectator, const char *id) {
    Server *server = spectator->server;
    close_request(spectator->pending);
    json_t *world = post_until_answered(server, format(server, "%s:pause", id), "");
    assert_int_equal(integer_at(world, "epoch"), 1);
    const char *rest = format(server, "%s/events?toTick=%lld", id, integer_at(world, "tick"));
    json_array_extend(spectator->messages, drain_messages(open_stream(server, rest, last_id(spectator))));

    write_file(format(server, "%s/replay", server->folder), download(server, format(server, "%s/replay", id)));
    shell_ok(server, "$MUSTER replay $FOLDER/replay --events $FOLDER/events");
    char *lines = read_file(server, format(server, "%s/events", server->folder)).bytes;
    json_t *events = events_among(server, spectator->messages), *message;
    size_t index;
    json_array_foreach (events, index, message) {
        assert_same_json(at(message, "data"), keep_json(server, json_loads(strsep(&lines, "\n"), 0, NULL)));
    }
    assert_true(index > 0);
    assert_string_equal(lines, "");
}
