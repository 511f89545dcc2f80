#include "sink.h"

#include <microhttpd.h>
#include <netinet/in.h>
#include <stdlib.h>

struct Sink {
    Server *server;
    struct MHD_Daemon *daemon;
    const char *url;
    json_t *posts; /* Each an id and a body. The daemon's thread has them until it is stopped. */
};

static enum MHD_Result take(void *context, struct MHD_Connection *connection, const char *path, const char *method,
                            const char *version, const char *upload, size_t *upload_size, void **request) {
    (void)path, (void)method, (void)version;
    ApiBuffer *body = *request;
    if (!body) return (*request = calloc(1, sizeof *body)) ? MHD_YES : MHD_NO;
    if (*upload_size > 0) {
        api_buffer_append(body, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    const char *id = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "webhook-id");
    json_array_append_new(((Sink *)context)->posts,
                          json_pack("[so]", id, json_loadb(body->bytes, body->size, 0, NULL)));
    struct MHD_Response *response = MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    enum MHD_Result result = MHD_queue_response(connection, MHD_HTTP_NO_CONTENT, response);
    MHD_destroy_response(response);
    return result;
}

static void forget(void *context, struct MHD_Connection *connection, void **request,
                   enum MHD_RequestTerminationCode code) {
    (void)context, (void)connection, (void)code;
    if (*request) api_buffer_free(*request);
    free(*request);
}

Sink *sink_open(Server *server) {
    Sink *sink = keep(server, malloc(sizeof *sink));
    *sink = (Sink){server, .posts = keep_json(server, json_array())};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    sink->daemon = MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, take, sink, MHD_OPTION_SOCK_ADDR,
                                    &address, MHD_OPTION_NOTIFY_COMPLETED, forget, NULL, MHD_OPTION_END);
    assert_non_null(sink->daemon);
    sink->url =
        format(server, "http://127.0.0.1:%d/", MHD_get_daemon_info(sink->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    return sink;
}

const char *sink_url(const Sink *sink) {
    return sink->url;
}

json_t *sink_close(Sink *sink) {
    MHD_stop_daemon(sink->daemon);
    json_t *events = keep_json(sink->server, json_array()), *by_id = keep_json(sink->server, json_object()), *post;
    size_t index;
    json_array_foreach (sink->posts, index, post) {
        const json_t *earlier = json_object_get(by_id, text_at(post, "0"));
        if (earlier) assert_same_json(earlier, at(post, "1"));
        if (!earlier) json_array_extend(events, at(post, "1.events"));
        json_object_set(by_id, text_at(post, "0"), at(post, "1"));
    }
    return events;
}
