/* Stands in for the HTTP server. A request goes straight to the routes, and a stream is read in pieces of any size. */
#include "simulator.h"

#include "service/collections/container_of.h"
#include "service/http/hang_up.h"

#include <stdlib.h>
#include <string.h>

struct HttpServer {
    HttpHandler handler;
    bool is_serving, is_draining;
    int open_count;
    Ring streams;
};

struct Exchange {
    Connection *client; /* NULL once the client has hung up. */
    Connection request; /* A copy, which lasts as long as the exchange. */
    ApiBuffer body;
    void *call;
    Stream *stream;
    Ring link;
    ApiBuffer unsent;
    Task task;
};

static HttpServer server;

HttpServer *http_start(Listener *listener, const HttpOptions *options, MusterError *error) {
    (void)listener, (void)error;
    server = (HttpServer){options->handler, .is_serving = true};
    ring_init(&server.streams);
    return &server;
}

void http_drain(HttpServer *draining) {
    draining->is_draining = true;
    for (Ring *link = server.streams.next; link != &server.streams; link = link->next)
        exchange_wake(CONTAINER_OF(link, Exchange, link));
}

void http_stop(HttpServer *stopping) {
    stopping->is_serving = false;
    RUN_UNTIL(stopping->open_count == 0, "a request is never answered");
}

const char *exchange_target(const Exchange *exchange) {
    return exchange->request.target;
}

const char *exchange_header(const Exchange *exchange, const char *name) {
    const char *value = strcmp(name, "Authorization") == 0   ? exchange->request.authorization
                        : strcmp(name, "Last-Event-ID") == 0 ? exchange->request.last_event_id
                                                             : "";
    return value[0] ? value : NULL;
}

json_t *exchange_query(const Exchange *exchange, MusterError *error) {
    json_t *query = json_object();
    for (const char *key = strchr(exchange->request.target, '?'); key && query; key = strchr(key + 1, '&')) {
        const char *value = strchr(key, '=') + 1;
        json_t *text = json_stringn(value, strcspn(value, "&"));
        if (json_object_setn_new(query, key + 1, (size_t)(value - key - 2), text) == 0) continue;
        json_decref(query);
        query = NULL;
    }
    if (!query) muster_fail_memory(error);
    return query;
}

const ApiBuffer *exchange_body(const Exchange *exchange) {
    return &exchange->body;
}

bool exchange_is_abandoned(const Exchange *exchange) {
    return !exchange->client;
}

void exchange_share_with(Exchange *exchange, const char *origin) {
    (void)exchange, (void)origin;
}

void exchange_expect_stream(Exchange *exchange) {
    (void)exchange;
}

void exchange_hang_up(Exchange *exchange) {
    fail_simulation("the server hung up on %s, which only a replica may do", exchange->request.target);
}

static void tell_client(Exchange *exchange, unsigned status, const char *body) {
    Connection *client = exchange->client;
    if (!client) return;
    exchange->client = NULL;
    client->exchange = NULL;
    client->on_reply(client, status, body);
}

static void end(Task *task) {
    Exchange *exchange = CONTAINER_OF(task, Exchange, task);
    set_in_server(true);
    if (exchange->call) server.handler.end(exchange->call);
    set_in_server(false);
    server.open_count--;
    api_buffer_free(&exchange->unsent);
    free(exchange);
}

/* As in the real server, a body that could not be written whole makes a 429. */
void exchange_reply(Exchange *exchange, Reply *reply) {
    maybe_crash();
    bool was_in_server = set_in_server(false);
    char *body = strndup(reply->body.size > 0 ? reply->body.bytes : "", reply->body.size);
    tell_client(exchange, status_http_code(reply->body.failed ? STATUS_EXHAUSTED : reply->status), body);
    free(body);
    reply_free(reply);
    exchange->task.run = end;
    run_after(&exchange->task, roll(0, MILLISECOND));
    set_in_server(was_in_server);
}

static void deliver_messages(Exchange *exchange) {
    ApiBuffer *unsent = &exchange->unsent;
    for (char *stop; unsent->size > 0 && (stop = memmem(unsent->bytes, unsent->size, "\n\n", 2));) {
        *stop = '\0';
        exchange->client->on_message(exchange->client, unsent->bytes);
        unsent->size -= (size_t)(stop + 2 - unsent->bytes);
        memmove(unsent->bytes, stop + 2, unsent->size);
    }
}

static void read_stream(Task *task) {
    Exchange *exchange = CONTAINER_OF(task, Exchange, task);
    StreamState state = STREAM_ENDS;
    if (exchange->client && !server.is_draining) {
        set_in_server(true);
        state = exchange->stream->produce(exchange->stream, &exchange->unsent,
                                          exchange->unsent.size + (size_t)roll(64, 64 << 10));
        set_in_server(false);
        if (exchange->unsent.failed) state = STREAM_ENDS;
        if (!exchange->unsent.failed) deliver_messages(exchange);
    }
    if (state == STREAM_HAS_MORE) exchange_wake(exchange);
    if (state != STREAM_ENDS) return;
    ring_remove(&exchange->link);
    exchange->stream->close(exchange->stream);
    tell_client(exchange, 0, "");
    exchange->task.run = end;
    run_after(&exchange->task, 0);
}

void exchange_stream(Exchange *exchange, Stream *stream) {
    exchange->stream = stream;
    exchange->task.run = read_stream;
    ring_append(&server.streams, &exchange->link);
    exchange_wake(exchange);
}

void exchange_wake(Exchange *exchange) {
    run_after(&exchange->task, roll(0, 2 * MILLISECOND));
}

void connection_send(Connection *connection) {
    connection->exchange = NULL;
    if (!server.is_serving || server.is_draining) {
        connection->on_reply(connection, 0, "");
        return;
    }
    Exchange *exchange = connection->exchange = malloc(sizeof *exchange);
    *exchange = (Exchange){connection, .request = *connection};
    exchange->body = (ApiBuffer){.bytes = exchange->request.body, .size = strlen(connection->body)};
    server.open_count++;
    char *path = strndup(connection->target, strcspn(connection->target, "?"));
    set_in_server(true);
    exchange->call =
        server.handler.begin(server.handler.context, exchange, exchange->request.method, path, &(size_t){0});
    if (exchange->call) server.handler.handle(exchange->call);
    set_in_server(false);
    free(path);
}

void connection_hang_up(Connection *connection) {
    Exchange *exchange = connection->exchange;
    if (!exchange) return;
    connection->exchange = NULL;
    exchange->client = NULL;
    if (exchange->stream) exchange_wake(exchange);
}
