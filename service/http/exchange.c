/* Carries a request through libmicrohttpd's callbacks. The headers go to the handler's `begin`, the body is collected,
 * and the whole request goes to `handle`. The connection is then suspended until some thread calls exchange_reply,
 * which resumes it so that the HTTP thread sends the response. */
#include "service/http/internal.h"
#include "service/platform/clock.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

/* A client that is still sending may never read an early response, so a refused body is read and discarded, up to this
 * size. */
#define MAX_DISCARDED_BYTES ((size_t)256 << 20)

const char *exchange_target(const Exchange *exchange) {
    return exchange->target;
}

const char *exchange_header(const Exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const ApiBuffer *exchange_body(const Exchange *exchange) {
    return &exchange->body;
}

bool exchange_is_abandoned(const Exchange *exchange) {
    return poll(&(struct pollfd){.fd = exchange->socket, .events = POLLRDHUP}, 1, 0) > 0;
}

void exchange_share_with(Exchange *exchange, const char *origin) {
    exchange->varies_by_origin = true;
    exchange->allowed_origin = origin;
}

/* A key with no `=` is read as true, and a key with an empty value is left out. */
static enum MHD_Result add_parameter(void *context, enum MHD_ValueKind kind, const char *key, const char *value) {
    (void)kind;
    json_t **query = context;
    if (!key[0] || (value && !value[0])) return MHD_YES;
    if (!value) value = "true";
    const char *earlier = json_string_value(json_object_get(*query, key));
    *query = api_json_set(*query, key, earlier ? json_sprintf("%s,%s", earlier, value) : json_string(value));
    return *query ? MHD_YES : MHD_NO;
}

json_t *exchange_query(const Exchange *exchange, MusterError *error) {
    json_t *query = json_object();
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, add_parameter, &query);
    if (!query)
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "the query is not UTF-8; percent-encode its text as UTF-8");
    return query;
}

/* The caller holds the lock. Resuming a connection that is not suspended is undefined in libmicrohttpd. */
static void resume(Exchange *exchange) {
    exchange->is_woken = !exchange->is_suspended;
    if (!exchange->is_suspended) return;
    MHD_resume_connection(exchange->connection);
    http_loop_wake(exchange->loop);
    exchange->is_suspended = false;
}

void exchange_wake(Exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    resume(exchange);
    pthread_mutex_unlock(&exchange->lock);
}

void exchange_reply(Exchange *exchange, Reply *reply) {
    api_buffer_settle(&reply->body);
    if (reply->body.failed) reply_no_memory(reply);
    pthread_mutex_lock(&exchange->lock);
    exchange->reply = *reply;
    *reply = (Reply){0};
    exchange->is_answered = true;
    resume(exchange);
    pthread_mutex_unlock(&exchange->lock);
}

void exchange_stream(Exchange *exchange, Stream *stream) {
    exchange->stream = stream;
    stream_monitor_add(&exchange->server->stream_monitor, exchange);
    exchange_reply(exchange, &(Reply){.media_type = "text/event-stream"});
}

static void refuse_body(Exchange *exchange, bool is_too_large) {
    Reply reply = {0};
    if (is_too_large) {
        reply_fail(&reply, STATUS_TOO_LARGE, "", "the body is larger than %zu MiB; send less, or raise %s",
                   exchange->max_body_bytes >> 20, "--max-body-mib (for imports, --max-import-mib)");
    } else {
        reply_no_memory(&reply);
    }
    api_buffer_free(&exchange->body);
    exchange_reply(exchange, &reply);
}

/* A body is charged for as it arrives, so that a client cannot hold memory merely by announcing one. */
static bool would_fit(size_t bytes) {
    ApiCharge trial = {0};
    bool fits = api_charge_set(&trial, bytes);
    api_charge_release(&trial);
    return fits;
}

static enum MHD_Result on_headers(Exchange *exchange, const char *path) {
    if (!client_timeout_await_body(exchange->timeout)) return MHD_NO;
    const HttpHandler *handler = &exchange->server->options.handler;
    exchange->call = handler->begin(handler->context, exchange, exchange->method, path, &exchange->max_body_bytes);
    const char *length = exchange_header(exchange, "Content-Length");
    size_t declared_bytes = length ? strtoull(length, NULL, 10) : 0;
    bool is_too_large = declared_bytes > exchange->max_body_bytes;
    if (exchange->call && (is_too_large || !would_fit(declared_bytes))) refuse_body(exchange, is_too_large);
    bool skips_body = declared_bytes > MAX_DISCARDED_BYTES || exchange_header(exchange, "Expect");
    return exchange->is_answered && skips_body ? exchange_send_answer(exchange) : MHD_YES;
}

static enum MHD_Result on_body(Exchange *exchange, const char *bytes, size_t size) {
    exchange->received_bytes += size;
    client_timeout_credit_body(exchange->timeout, size);
    if (exchange->is_answered) {
        return exchange->received_bytes <= exchange->max_body_bytes + MAX_DISCARDED_BYTES ? MHD_YES : MHD_NO;
    }
    bool is_too_large = exchange->received_bytes > exchange->max_body_bytes;
    if (!is_too_large) api_buffer_append(&exchange->body, bytes, size);
    if (is_too_large || exchange->body.failed) refuse_body(exchange, is_too_large);
    return MHD_YES;
}

static void handle(Exchange *exchange) {
    HttpServer *server = exchange->server;
    exchange->is_handled = true;
    atomic_fetch_add(&server->unanswered_count, 1);
    if (exchange->is_answered) return;
    if (!atomic_load(&server->is_draining)) {
        api_buffer_settle(&exchange->body);
        server->options.handler.handle(exchange->call);
        return;
    }
    Reply reply = {0};
    reply_shutting_down(&reply);
    exchange_reply(exchange, &reply);
}

static void stop_counting(Exchange *exchange) {
    if (exchange->is_handled) atomic_fetch_sub(&exchange->server->unanswered_count, 1);
    exchange->is_handled = false;
}

/* libmicrohttpd calls this when the request is whole, and again when the connection is resumed. */
static enum MHD_Result on_whole_request(Exchange *exchange) {
    if (!client_timeout_suspend(exchange->timeout)) return MHD_NO;
    if (!exchange->is_handled) handle(exchange);
    pthread_mutex_lock(&exchange->lock);
    bool is_answered = exchange->is_answered;
    exchange->is_suspended = !is_answered;
    if (!is_answered) MHD_suspend_connection(exchange->connection);
    pthread_mutex_unlock(&exchange->lock);
    if (!is_answered) return MHD_YES;
    api_buffer_free(&exchange->body);
    enum MHD_Result result = exchange_send_answer(exchange);
    stop_counting(exchange);
    return result;
}

/* The exchange is created in this callback, the only one that sees the target before libmicrohttpd splits and unescapes
 * it. */
void *exchange_on_target(void *loop, const char *target, struct MHD_Connection *connection) {
    if (!target) target = "";
    size_t target_size = strlen(target) + 1;
    ClientTimeout *timeout = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    Exchange *exchange = timeout ? malloc(sizeof *exchange + target_size) : NULL;
    if (!exchange) return NULL;
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    *exchange = (Exchange){((HttpLoop *)loop)->server,
                           connection,
                           socket,
                           timeout,
                           loop,
                           .began_nanoseconds = clock_now_nanoseconds(),
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    client_timeout_await_headers(timeout);
    memcpy(exchange->target, target, target_size);
    atomic_fetch_add(&exchange->server->open_count, 1);
    return exchange;
}

enum MHD_Result exchange_on_request(void *server, struct MHD_Connection *connection, const char *path,
                                    const char *method, const char *version, const char *upload, size_t *upload_size,
                                    void **context) {
    (void)server, (void)connection;
    Exchange *exchange = *context;
    if (!exchange) return MHD_NO;
    if (!exchange->method) {
        exchange->method = method;
        exchange->takes_chunks = strcmp(version, MHD_HTTP_VERSION_1_0) != 0;
        return on_headers(exchange, path);
    }
    size_t size = *upload_size;
    *upload_size = 0;
    return size > 0 ? on_body(exchange, upload, size) : on_whole_request(exchange);
}

void exchange_on_completed(void *context, struct MHD_Connection *connection, void **request,
                           enum MHD_RequestTerminationCode code) {
    (void)connection;
    (void)code;
    HttpServer *server = context;
    Exchange *exchange = *request;
    if (!exchange) return;
    *request = NULL;
    client_timeout_await_request(exchange->timeout);
    if (exchange->stream) {
        stream_monitor_remove(&server->stream_monitor, exchange);
        exchange->stream->close(exchange->stream);
        if (exchange->is_compressed) segment_cache_leave(&server->segments);
    }
    /* The thread that answered may not have released the lock yet. */
    pthread_mutex_lock(&exchange->lock);
    pthread_mutex_unlock(&exchange->lock);
    if (exchange->call) server->options.handler.end(exchange->call);
    stop_counting(exchange);
    api_buffer_free(&exchange->body);
    reply_free(&exchange->reply);
    api_buffer_free(&exchange->unsent);
    api_buffer_free(&exchange->text);
    pthread_mutex_destroy(&exchange->lock);
    free(exchange);
    atomic_fetch_sub(&server->open_count, 1);
}
