#include "seats.h"

const char *take_seat(Server *server, const char *world, const char *seat) {
    json_t *token =
        post(server, format(server, "%s/tokens", world), format(server, "{'role': 'SEAT', 'seat': '%s'}", seat));
    return format(server, "Authorization: Bearer %s", text_at(token, "token"));
}

Response send_as(Server *server, const char *header, const char *method, const char *path, const char *body) {
    const char *usual = server->header;
    server->header = header;
    Response result = send_json(server, method, path, body);
    server->header = usual;
    return result;
}

OpenRequest *open_stream_as(Server *server, const char *header, const char *path, const char *last_id) {
    const char *usual = server->header;
    server->header = header;
    OpenRequest *result = open_stream(server, path, last_id);
    server->header = usual;
    return result;
}

OpenRequest *begin_post_as(Server *server, const char *header, const char *path, const char *body) {
    const char *usual = server->header;
    server->header = header;
    OpenRequest *result = begin_post(server, path, body);
    server->header = usual;
    return result;
}

json_t *json_of(Response response) {
    if (response.status != 200) fail_msg("got %ld: %.600s", response.status, response.body.bytes);
    return response.json;
}
