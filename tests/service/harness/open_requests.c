/* Requests that stay open while a test does other things, and a strict reader of Server-Sent Events. */
#include "transfer.h"

#include <stdlib.h>
#include <string.h>

struct OpenRequest {
    Transfer transfer;
    CURLM *multi;
    bool is_over, is_whole;
    size_t read_bytes;
};

static void drive(OpenRequest *pending) {
    int running = 0;
    size_t size = pending->transfer.body.size;
    curl_multi_perform(pending->multi, &running);
    if (running && size == pending->transfer.body.size) curl_multi_poll(pending->multi, NULL, 0, 20, NULL);
    if (running) return;
    CURLcode code = curl_multi_info_read(pending->multi, &(int){0})->data.result;
    assert_int_not_equal(code, CURLE_OPERATION_TIMEDOUT);
    pending->is_over = true;
    pending->is_whole = code == CURLE_OK;
}

static OpenRequest *begin(Server *server, const char *method, const char *path, ApiBuffer body, const char *header) {
    OpenRequest *pending = malloc(sizeof *pending);
    assert_non_null(pending);
    *pending = (OpenRequest){.transfer = {.server = server, .handle = curl_easy_init()}, .multi = curl_multi_init()};
    transfer_prepare(&pending->transfer, method, path, body, header);
    curl_multi_add_handle(pending->multi, pending->transfer.handle);
    return pending;
}

OpenRequest *open_stream(Server *server, const char *path, const char *last_id) {
    OpenRequest *pending =
        begin(server, "GET", path, (ApiBuffer){0}, last_id ? format(server, "Last-Event-ID: %s", last_id) : NULL);
    while (!pending->is_over && pending->transfer.headers.size == 0) drive(pending);
    return pending;
}

OpenRequest *begin_post(Server *server, const char *path, const char *body) {
    OpenRequest *pending = begin(server, "POST", path, requote(server, body), NULL);
    for (long sent = 0; !pending->is_over && sent == 0;
         curl_easy_getinfo(pending->transfer.handle, CURLINFO_REQUEST_SIZE, &sent))
        drive(pending);
    return pending;
}

static char *take_line(char **text, const char *name) {
    char *line = strsep(text, "\n");
    if (!line || strncmp(line, name, strlen(name)) != 0) fail_msg("a message lacks its %s", name);
    return line + strlen(name);
}

static json_t *parse_message(Server *server, char *text) {
    const char *event = take_line(&text, "event: "), *id = take_line(&text, "id: "), *data = take_line(&text, "data: ");
    assert_null(text);
    json_t *message =
        json_pack("{ss ss so}", "event", event, "id", id, "data", json_loads(data, JSON_REJECT_DUPLICATES, NULL));
    if (!message) fail_msg("this is not JSON: %.400s", data);
    assert_string_equal(text_at(message, "data.type"), event);
    return keep_json(server, message);
}

json_t *next_message(OpenRequest *pending) {
    const ApiBuffer *body = &pending->transfer.body;
    for (size_t searched = pending->read_bytes;;) {
        /* A line at a time, since a sanitizer's memmem looks at all that it is given. */
        char *end = searched + 1 < body->size ? memchr(body->bytes + searched, '\n', body->size - searched - 1) : NULL;
        if (!end && pending->is_over) return NULL;
        if (!end) drive(pending);
        if (end) searched = (size_t)(end + 1 - body->bytes);
        if (!end || end[1] != '\n') continue;
        char *text = body->bytes + pending->read_bytes;
        *end = '\0';
        pending->read_bytes = ++searched;
        if (text[0] != ':') return parse_message(pending->transfer.server, text);
    }
}

json_t *await_message(OpenRequest *pending, const char *event) {
    for (json_t *message; (message = next_message(pending));) {
        if (strcmp(text_at(message, "event"), event) == 0) return message;
    }
    fail_msg("the stream closed before any %s: %.*s", event, (int)(pending->transfer.body.size - pending->read_bytes),
             pending->transfer.body.bytes + pending->read_bytes);
    return NULL;
}

void await_comment(OpenRequest *pending) {
    const ApiBuffer *body = &pending->transfer.body;
    while (body->size < 3 || !memmem(body->bytes, body->size, "\n\n:", 3)) {
        assert_false(pending->is_over);
        drive(pending);
    }
}

static Response end(OpenRequest *pending) {
    Response response = transfer_finish(&pending->transfer, pending->is_whole);
    curl_multi_remove_handle(pending->multi, pending->transfer.handle);
    curl_easy_cleanup(pending->transfer.handle);
    curl_multi_cleanup(pending->multi);
    free(pending);
    return response;
}

void close_request(OpenRequest *pending) {
    end(pending);
}

Response finish_request(OpenRequest *pending) {
    while (!pending->is_over) drive(pending);
    return end(pending);
}

json_t *drain_messages(OpenRequest *pending) {
    json_t *messages = keep_json(pending->transfer.server, json_array());
    for (json_t *message; (message = next_message(pending));) json_array_append(messages, message);
    close_request(pending);
    return messages;
}

json_t *events_among(Server *server, const json_t *messages) {
    json_t *events = keep_json(server, json_array()), *message;
    size_t index;
    json_array_foreach (messages, index, message) {
        const char *type = text_at(message, "event");
        assert_string_not_equal(type, "gap");
        if (strcmp(type, "hello") != 0 && strcmp(type, "end") != 0) json_array_append(events, message);
    }
    return events;
}

json_t *events_of(Server *server, const char *path) {
    json_t *messages = drain_messages(open_stream(server, path, NULL));
    assert_string_equal(text_at(messages, "0.event"), "hello");
    assert_string_equal(text_at(json_array_get(messages, json_array_size(messages) - 1), "event"), "end");
    return events_among(server, messages);
}
