/* Requests, and looking into their replies. */
#include "transfer.h"

#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 120 };

const char *url_of(Server *server, const char *path) {
    return format(server, "http://127.0.0.1:%d%s%s", server->port, path[0] == '/' ? "" : "/v1/worlds/", path);
}

static size_t collect(char *bytes, size_t size, size_t count, void *buffer) {
    api_buffer_append(buffer, bytes, size * count);
    return size * count;
}

void transfer_prepare(Transfer *transfer, const char *method, const char *path, ApiBuffer body, const char *header) {
    CURL *handle = transfer->handle;
    curl_easy_reset(handle);
    if (header) transfer->sent_headers = curl_slist_append(NULL, header);
    if (transfer->server->header)
        transfer->sent_headers = curl_slist_append(transfer->sent_headers, transfer->server->header);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, transfer->sent_headers);
    curl_easy_setopt(handle, CURLOPT_URL, url_of(transfer->server, path));
    curl_easy_setopt(handle, CURLOPT_PROXY, "");
    curl_easy_setopt(handle, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, method);
    if (body.bytes) curl_easy_setopt(handle, CURLOPT_POSTFIELDS, body.bytes);
    if (body.bytes) curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer->body);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, &transfer->headers);
}

Response transfer_finish(Transfer *transfer, bool is_whole) {
    Server *server = transfer->server;
    Response response = {.body.size = transfer->body.size};
    if (is_whole) curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &response.status);
    response.body.bytes = keep(server, api_buffer_take_text(&transfer->body));
    response.headers = keep(server, api_buffer_take_text(&transfer->headers));
    response.json =
        keep_json(server, json_loadb(response.body.bytes, response.body.size, JSON_REJECT_DUPLICATES, NULL));
    curl_slist_free_all(transfer->sent_headers);
    return response;
}

Response send_bytes(Server *server, const char *method, const char *path, ApiBuffer body) {
    Transfer transfer = {.server = server, .handle = server->connection};
    transfer_prepare(&transfer, method, path, body, NULL);
    return transfer_finish(&transfer, curl_easy_perform(transfer.handle) == CURLE_OK);
}

ApiBuffer requote(Server *server, const char *body) {
    if (!body) return (ApiBuffer){0};
    char *text = format(server, "%s", body);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    return (ApiBuffer){.bytes = text, .size = strlen(text)};
}

Response send_json(Server *server, const char *method, const char *path, const char *body) {
    return send_bytes(server, method, path, requote(server, body));
}

static Response succeed(Response response, const char *path) {
    if (response.status != 200) fail_msg("%s gave %ld: %.600s", path, response.status, response.body.bytes);
    return response;
}

json_t *get(Server *server, const char *path) {
    return succeed(send_json(server, "GET", path, NULL), path).json;
}

ApiBuffer download(Server *server, const char *path) {
    return succeed(send_json(server, "GET", path, NULL), path).body;
}

json_t *post(Server *server, const char *path, const char *body) {
    return succeed(send_json(server, "POST", path, body), path).json;
}

json_t *post_bytes(Server *server, const char *path, ApiBuffer body) {
    return succeed(send_bytes(server, "POST", path, body), path).json;
}

json_t *create_from(Server *server, const char *id, const char *path, const char *changes) {
    json_t *scenario = keep_json(server, json_load_file(path, 0, NULL));
    assert_int_equal(json_object_update_new(scenario, json_loads(requote(server, changes).bytes, 0, NULL)), 0);
    json_object_set_new(scenario, "id", json_string(id));
    char *text = keep(server, json_dumps(scenario, 0));
    return post_bytes(server, "/v1/worlds", (ApiBuffer){.bytes = text, .size = strlen(text)});
}

json_t *step(Server *server, const char *id, int ticks) {
    return at(post(server, format(server, "%s:step", id), format(server, "{'ticks': %d}", ticks)), "world");
}

const char *hash_of(Server *server, const char *id) {
    return text_at(get(server, format(server, "%s/hash", id)), "hash");
}

int tick_of(Server *server, const char *id) {
    return (int)integer_at(get(server, id), "tick");
}

void assert_contains(const char *text, const char *words) {
    if (!strstr(text, words)) fail_msg("\"%s\" is not in: %.800s", words, text);
}

void assert_error(Response response, long status, const char *words) {
    if (response.status != status)
        fail_msg("wanted %ld (%s), got %ld: %.600s", status, words, response.status, response.body.bytes);
    assert_int_equal(integer_at(response.json, "error.code"), status);
    assert_true(json_is_array(at(response.json, "error.details")));
    assert_true(text_at(response.json, "error.status")[0]);
    assert_contains(text_at(response.json, "error.message"), words);
}

void assert_same_json(const json_t *left, const json_t *right) {
    if (json_equal(left, right)) return;
    for (size_t i = 0; i < json_array_size(left) && i < json_array_size(right); i++) {
        assert_same_json(json_array_get(left, i), json_array_get(right, i));
    }
    if (json_is_array(left)) assert_int_equal(json_array_size(left), json_array_size(right));
    fail_msg("%.480s\nis not\n%.480s", json_dumps(left, JSON_ENCODE_ANY), json_dumps(right, JSON_ENCODE_ANY));
}

json_t *at(const json_t *json, const char *path) {
    size_t length = strcspn(path, ".");
    json_t *part =
        json_is_array(json) ? json_array_get(json, strtoul(path, NULL, 10)) : json_object_getn(json, path, length);
    return path[length] ? at(part, path + length + 1) : part;
}

static json_t *typed_at(const json_t *json, const char *path, json_type type) {
    json_t *value = at(json, path);
    if (!value || json_typeof(value) != type)
        fail_msg("no fitting %s in %.600s", path, json_dumps(json, JSON_ENCODE_ANY));
    return value;
}

long long integer_at(const json_t *json, const char *path) {
    return json_integer_value(typed_at(json, path, JSON_INTEGER));
}

const char *text_at(const json_t *json, const char *path) {
    return json_string_value(typed_at(json, path, JSON_STRING));
}

size_t size_at(const json_t *json, const char *path) {
    return json_array_size(typed_at(json, path, JSON_ARRAY));
}
