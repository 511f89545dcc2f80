/* Requests that stay open while a test does other things, and a strict reader of Server-Sent Events. */
#include "transfer.h"

#include <stdlib.h>
#include <string.h>

struct Tap {
    Transfer transfer;
    CURLM *multi;
    bool is_over, is_whole;
    size_t read_bytes;
};

static void drive(Tap *tap) {
    int running = 0;
    size_t size = tap->transfer.body.size;
    curl_multi_perform(tap->multi, &running);
    if (running && size == tap->transfer.body.size) curl_multi_poll(tap->multi, NULL, 0, 20, NULL);
    if (running) return;
    CURLcode code = curl_multi_info_read(tap->multi, &(int){0})->data.result;
    assert_int_not_equal(code, CURLE_OPERATION_TIMEDOUT);
    tap->is_over = true;
    tap->is_whole = code == CURLE_OK;
}

static Tap *begin(Server *server, const char *method, const char *path, ApiBuffer body, const char *header) {
    Tap *tap = malloc(sizeof *tap);
    assert_non_null(tap);
    *tap = (Tap){.transfer = {.server = server, .handle = curl_easy_init()}, .multi = curl_multi_init()};
    transfer_prepare(&tap->transfer, method, path, body, header);
    curl_multi_add_handle(tap->multi, tap->transfer.handle);
    return tap;
}

Tap *tap_open(Server *server, const char *path, const char *last_id) {
    Tap *tap =
        begin(server, "GET", path, (ApiBuffer){0}, last_id ? format(server, "Last-Event-ID: %s", last_id) : NULL);
    while (!tap->is_over && tap->transfer.headers.size == 0) drive(tap);
    return tap;
}

Tap *tap_post(Server *server, const char *path, const char *body) {
    Tap *tap = begin(server, "POST", path, requote(server, body), NULL);
    for (long sent = 0; !tap->is_over && sent == 0;
         curl_easy_getinfo(tap->transfer.handle, CURLINFO_REQUEST_SIZE, &sent))
        drive(tap);
    return tap;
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

json_t *tap_next(Tap *tap) {
    const ApiBuffer *body = &tap->transfer.body;
    for (size_t searched = tap->read_bytes;;) {
        /* A line at a time, since a sanitizer's memmem looks at all that it is given. */
        char *end = searched + 1 < body->size ? memchr(body->bytes + searched, '\n', body->size - searched - 1) : NULL;
        if (!end && tap->is_over) return NULL;
        if (!end) drive(tap);
        if (end) searched = (size_t)(end + 1 - body->bytes);
        if (!end || end[1] != '\n') continue;
        char *text = body->bytes + tap->read_bytes;
        *end = '\0';
        tap->read_bytes = ++searched;
        if (text[0] != ':') return parse_message(tap->transfer.server, text);
    }
}

json_t *tap_await(Tap *tap, const char *event) {
    for (json_t *message; (message = tap_next(tap));) {
        if (strcmp(text_at(message, "event"), event) == 0) return message;
    }
    fail_msg("the stream closed before any %s: %.*s", event, (int)(tap->transfer.body.size - tap->read_bytes),
             tap->transfer.body.bytes + tap->read_bytes);
    return NULL;
}

void tap_await_comment(Tap *tap) {
    const ApiBuffer *body = &tap->transfer.body;
    while (body->size < 3 || !memmem(body->bytes, body->size, "\n\n:", 3)) {
        assert_false(tap->is_over);
        drive(tap);
    }
}

static Response end(Tap *tap) {
    Response response = transfer_finish(&tap->transfer, tap->is_whole);
    curl_multi_remove_handle(tap->multi, tap->transfer.handle);
    curl_easy_cleanup(tap->transfer.handle);
    curl_multi_cleanup(tap->multi);
    free(tap);
    return response;
}

void tap_close(Tap *tap) {
    end(tap);
}

Response tap_finish(Tap *tap) {
    while (!tap->is_over) drive(tap);
    return end(tap);
}

json_t *tap_drain(Tap *tap) {
    json_t *messages = keep_json(tap->transfer.server, json_array());
    for (json_t *message; (message = tap_next(tap));) json_array_append(messages, message);
    tap_close(tap);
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
    json_t *messages = tap_drain(tap_open(server, path, NULL));
    assert_string_equal(text_at(messages, "0.event"), "hello");
    assert_string_equal(text_at(json_array_get(messages, json_array_size(messages) - 1), "event"), "end");
    return events_among(server, messages);
}
