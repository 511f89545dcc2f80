/* Produces the body of a stream or of a compressed reply. libmicrohttpd asks for more whenever the client can take it,
 * and the connection is suspended while the stream has nothing to send. */
#include "service/http/internal.h"
#include "service/platform/clock.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

/* libmicrohttpd allocates a block for each response, but uses it only for a client that does not accept chunked
 * encoding: one that speaks HTTP/1.0, as nginx does by default. */
enum { UNUSED_BLOCK_BYTES = 256, UNCHUNKED_BLOCK_BYTES = 8192 };

/* Without this limit the kernel buffers megabytes for a client that reads nothing, and all of them would have to be
 * encoded. */
enum { MAX_UNSENT_BYTES = 64 << 10 };

enum { RETRY_MILLISECONDS = 1000 };

/* Returns whether there is text to compress. The stream is asked only once its last text has gone. */
static bool find_text(Exchange *exchange) {
    ApiBuffer *text = &exchange->text;
    if (exchange->compressed_bytes == text->size && exchange->stream_state != STREAM_ENDS) {
        text->size = exchange->compressed_bytes = 0;
        exchange->stream_state = exchange->stream->produce(exchange->stream, text, GZIP_SEGMENT_BYTES);
    }
    if (text->failed) exchange->unsent.failed = true;
    return exchange->compressed_bytes < text->size;
}

/* `unsent` never holds much more than one segment here, and a body that is cut short could not say why. */
static void produce_compressed(Exchange *exchange, size_t room) {
    ApiBuffer *unsent = &exchange->unsent, *text = &exchange->text;
    SegmentCache *cache = &exchange->server->segments;
    if (!exchange->stream || atomic_load(&cache->user_count) < 2) cache = NULL;
    unsent->charge.priority = API_PRIORITY_ESSENTIAL;
    while (unsent->size < room && !unsent->failed && find_text(exchange)) {
        size_t size = (size_t)min_int64((int64_t)(text->size - exchange->compressed_bytes), GZIP_SEGMENT_BYTES);
        gzip_append(&exchange->gzip, text->bytes + exchange->compressed_bytes, size, cache, unsent);
        exchange->compressed_bytes += size;
        if (exchange->compressed_bytes == text->size && exchange->stream_state == STREAM_WAITS) break;
    }
    if (exchange->compressed_bytes == text->size && exchange->stream_state == STREAM_ENDS)
        gzip_end(&exchange->gzip, unsent);
}

static void produce(Exchange *exchange, size_t room) {
    ApiBuffer *unsent = &exchange->unsent;
    if (exchange->sent_bytes > 0) {
        unsent->size -= exchange->sent_bytes;
        memmove(unsent->bytes, unsent->bytes + exchange->sent_bytes, unsent->size);
        exchange->sent_bytes = 0;
    }
    if (exchange->is_compressed) {
        produce_compressed(exchange, room);
    } else if (exchange->stream_state != STREAM_ENDS) {
        exchange->stream_state = exchange->stream->produce(exchange->stream, unsent, room);
    }
}

/* If the stream was woken after it said that it waits, the connection stays active, and libmicrohttpd asks again. */
static void suspend_unless_woken(Exchange *exchange) {
    pthread_mutex_lock(&exchange->lock);
    exchange->is_suspended = !exchange->is_woken;
    if (exchange->is_suspended) MHD_suspend_connection(exchange->connection);
    exchange->is_woken = false;
    pthread_mutex_unlock(&exchange->lock);
}

static ssize_t read_stream(void *context, uint64_t position, char *buffer, size_t room) {
    (void)position;
    Exchange *exchange = context;
    ApiBuffer *unsent = &exchange->unsent;
    /* This never returns END_WITH_ERROR, after which libmicrohttpd 0.9.75 may keep the socket open until it times
     * out. */
    if (atomic_load(&exchange->has_hung_up)) return MHD_CONTENT_READER_END_OF_STREAM;
    if (atomic_load(&exchange->server->is_draining)) exchange->stream_state = STREAM_ENDS;
    if (unsent->size - exchange->sent_bytes < room) produce(exchange, room);
    if (unsent->failed) return MHD_CONTENT_READER_END_OF_STREAM;

    size_t size = unsent->size - exchange->sent_bytes < room ? unsent->size - exchange->sent_bytes : room;
    if (size > 0) {
        memcpy(buffer, unsent->bytes + exchange->sent_bytes, size);
        exchange->sent_bytes += size;
        return (ssize_t)size;
    }
    if (exchange->stream_state == STREAM_ENDS) return MHD_CONTENT_READER_END_OF_STREAM;
    if (exchange->stream_state == STREAM_WAITS) {
        api_buffer_free(unsent);
        api_buffer_free(&exchange->text);
        exchange->compressed_bytes = 0;
        suspend_unless_woken(exchange);
    }
    return 0;
}

static struct MHD_Response *body_response(Exchange *exchange) {
    setsockopt(exchange->socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){MAX_UNSENT_BYTES}, sizeof(int));
    exchange->stream->is_compressed = exchange->is_compressed;
    if (exchange->is_compressed) segment_cache_join(&exchange->server->segments);
    size_t block_bytes = exchange->takes_chunks ? UNUSED_BLOCK_BYTES : UNCHUNKED_BLOCK_BYTES;
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, block_bytes, read_stream, exchange, NULL);
}

struct MHD_Response *compressed_response(Exchange *exchange) {
    exchange->text = exchange->reply.body;
    exchange->reply.body = (ApiBuffer){0};
    exchange->stream_state = STREAM_ENDS;
    return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, UNUSED_BLOCK_BYTES, read_stream, exchange, NULL);
}

/* A HEAD gets an empty response, because libmicrohttpd 0.9.75 would follow the headers of a chunked one with a last
 * chunk, which the client takes for the start of its next response. */
struct MHD_Response *stream_response(Exchange *exchange) {
    bool is_head = strcmp(exchange->method, MHD_HTTP_METHOD_HEAD) == 0;
    struct MHD_Response *response =
        is_head ? MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT) : body_response(exchange);
    /* Without this header, nginx holds events back until its buffer is full. */
    if (response) MHD_add_response_header(response, "X-Accel-Buffering", "no");
    return response;
}

void exchange_expect_stream(Exchange *exchange) {
    exchange->asks_for_stream = true;
}

/* An EventSource gives up for good after any status but 200, and comes back after a stream that ends. It is known by
 * its Accept header. Other clients keep their 503, except in a shutdown, which ends all streams in this way. */
void stream_put_off(Exchange *exchange) {
    const char *accepted = exchange_header(exchange, "Accept");
    bool is_event_source = accepted && strcasestr(accepted, "text/event-stream");
    if (!is_event_source && !atomic_load(&exchange->server->is_draining)) return;
    MusterError cause;
    reply_to_error(&exchange->reply.body, &cause);
    reply_free(&exchange->reply);
    exchange->reply = (Reply){.media_type = "text/event-stream"};
    api_buffer_printf(&exchange->reply.body, ": %.*s\nretry: %d\n\n", (int)strcspn(cause.message, "\r\n"),
                      cause.message, RETRY_MILLISECONDS);
}
