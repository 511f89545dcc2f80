/* Hands an exchange's reply to libmicrohttpd with its headers, and records it in the meters and the log. */
#include "service/http/internal.h"
#include "service/platform/clock.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"

#include <stdlib.h>
#include <string.h>

/* This much of a connection's memory is left for a response's other headers, and for libmicrohttpd's record of each
 * request header. */
enum { SPARE_HEADER_BYTES = 3 << 10 };

/* A smaller reply fits a few packets, and is not worth compressing. */
enum { LEAST_COMPRESSED_BYTES = 4 << 10 };

static bool is_worth_compressing(const Exchange *exchange) {
    return exchange->stream || exchange->text.size + exchange->reply.body.size >= LEAST_COMPRESSED_BYTES;
}

/* A compressed reply has no length, and without chunks its end would have to close the connection. */
static bool may_compress(const Exchange *exchange) {
    return (exchange->stream || exchange->takes_chunks) && strcmp(exchange->method, MHD_HTTP_METHOD_HEAD) != 0 &&
           gzip_is_accepted(exchange_header(exchange, MHD_HTTP_HEADER_ACCEPT_ENCODING));
}

static struct MHD_Response *create_response(Exchange *exchange) {
    Reply *reply = &exchange->reply;
    if (!reply->media_type && reply->body.size > 0) api_buffer_append(&reply->body, "\n", 1);
    if (reply->body.failed) reply_no_memory(reply);
    exchange->is_compressed = is_worth_compressing(exchange) && may_compress(exchange);
    if (exchange->stream) return stream_response(exchange);
    if (exchange->is_compressed) return compressed_response(exchange);
    /* The exchange keeps the body, and so its charge, until the client has read it or has gone. */
    return MHD_create_response_from_buffer(reply->body.size, reply->body.bytes, MHD_RESPMEM_PERSISTENT);
}

static void add_headers(const Exchange *exchange, struct MHD_Response *response) {
    const Reply *reply = &exchange->reply;
    if (reply->header_name) MHD_add_response_header(response, reply->header_name, reply->header_value);
    if (reply->location) MHD_add_response_header(response, "Location", reply->location);
    for (const char *const *header = reply->headers; header && *header; header += 2) {
        MHD_add_response_header(response, header[0], header[1]);
    }
    if (exchange->varies_by_origin) MHD_add_response_header(response, "Vary", "Origin");
    if (is_worth_compressing(exchange)) MHD_add_response_header(response, "Vary", "Accept-Encoding");
    if (exchange->is_compressed) MHD_add_response_header(response, "Content-Encoding", "gzip");
    if (exchange->allowed_origin) {
        MHD_add_response_header(response, "Access-Control-Allow-Origin", exchange->allowed_origin);
        MHD_add_response_header(response, "Access-Control-Expose-Headers", "*");
    }
    const char *const defaults[][2] = {
        {"Content-Type", reply->media_type ? reply->media_type : "application/json"},
        {"Cache-Control", exchange->stream ? "no-cache" : "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"Retry-After", reply->status == STATUS_UNAVAILABLE ? "1" : NULL},
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(defaults); i++) {
        if (defaults[i][1] && !MHD_get_response_header(response, defaults[i][0]))
            MHD_add_response_header(response, defaults[i][0], defaults[i][1]);
    }
}

/* When the Location header does not fit in its memory, libmicrohttpd closes the connection silently, so this sends a
 * 413 instead. */
static void refuse_overlong_redirect(Exchange *exchange) {
    size_t request_bytes =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size;
    const char *location = exchange->reply.location;
    if (request_bytes + strlen(location) + SPARE_HEADER_BYTES <= CONNECTION_MEMORY_BYTES) return;
    reply_fail(&exchange->reply, STATUS_TOO_LARGE, "", "the URL is too long to redirect; shorten it, or ask %.100s...",
               location);
}

/* The log line leaves out the query, since that may hold a token. */
static void record_response(const Exchange *exchange) {
    int64_t nanoseconds = clock_now_nanoseconds() - exchange->began_nanoseconds;
    meter_count_answer(exchange->reply.status);
    timing_record(TIMING_REQUEST, nanoseconds);
    if (!log_wants(LOG_DEBUG)) return;
    log_line(LOG_DEBUG, "%s %.*s: %u in %.1f ms", exchange->method, (int)strcspn(exchange->target, "?"),
             exchange->target, status_http_code(exchange->reply.status), (double)nanoseconds / MILLISECOND);
}

enum MHD_Result exchange_send_answer(Exchange *exchange) {
    Reply *reply = &exchange->reply;
    if (reply->location) refuse_overlong_redirect(exchange);
    if (reply->status == STATUS_UNAVAILABLE && exchange->asks_for_stream) stream_put_off(exchange);
    if (!exchange->stream) client_timeout_await_reader(exchange->timeout, reply->body.size);
    struct MHD_Response *response = create_response(exchange);
    if (!response) return MHD_NO;
    add_headers(exchange, response);
    record_response(exchange);
    enum MHD_Result result = MHD_queue_response(exchange->connection, status_http_code(reply->status), response);
    MHD_destroy_response(response);
    return result;
}
