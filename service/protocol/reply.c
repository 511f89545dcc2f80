/* Builds replies, and gives every error the same JSON body. */
#include "service/protocol/reply.h"

#include "api/json/shapes.h"
#include "api/support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    unsigned code;
    const char *name;
} statuses[] = {
    [STATUS_OK] = {200, "OK"},
    [STATUS_NO_CONTENT] = {204, "OK"},
    [STATUS_REDIRECT] = {307, "UNAVAILABLE"},
    [STATUS_INVALID_ARGUMENT] = {400, "INVALID_ARGUMENT"},
    [STATUS_FAILED_PRECONDITION] = {400, "FAILED_PRECONDITION"},
    [STATUS_UNAUTHENTICATED] = {401, "UNAUTHENTICATED"},
    [STATUS_PERMISSION_DENIED] = {403, "PERMISSION_DENIED"},
    [STATUS_NOT_FOUND] = {404, "NOT_FOUND"},
    [STATUS_WRONG_METHOD] = {405, "UNIMPLEMENTED"},
    [STATUS_TIMED_OUT] = {408, "DEADLINE_EXCEEDED"},
    [STATUS_ALREADY_EXISTS] = {409, "ALREADY_EXISTS"},
    [STATUS_ABORTED] = {409, "ABORTED"},
    [STATUS_TOO_LARGE] = {413, "RESOURCE_EXHAUSTED"},
    [STATUS_EXHAUSTED] = {429, "RESOURCE_EXHAUSTED"},
    [STATUS_UNAVAILABLE] = {503, "UNAVAILABLE"},
};

unsigned status_http_code(Status status) {
    return statuses[status].code;
}

void reply_json(Reply *reply, json_t *json) {
    reply->body.size = 0;
    api_json_write(&reply->body, json, API_JSON_COMPACT);
    if (reply->body.failed) reply_no_memory(reply);
    json_decref(json);
}

void replace_invalid_utf8(char *text) {
    while (*text) {
        int length = api_character_length(text);
        if (length == 0) *text = '?';
        text += length;
    }
}

static void append_quoted(ApiBuffer *body, char *text) {
    replace_invalid_utf8(text);
    api_append_quoted(body, text, strlen(text));
}

bool reply_fail(Reply *reply, Status status, const char *field, const char *format, ...) {
    char name[256], message[1024];
    snprintf(name, sizeof name, "%s", field);
    int prefix = snprintf(message, sizeof message, "%s%s", name, name[0] ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + prefix, sizeof message - (size_t)prefix, format, arguments);
    va_end(arguments);

    reply_free(reply);
    reply->status = status;
    ApiBuffer *body = &reply->body;
    api_buffer_printf(body, "{\"error\":{\"code\":%u,\"status\":\"%s\",\"message\":", statuses[status].code,
                      statuses[status].name);
    append_quoted(body, message);
    api_buffer_append_text(body, ",\"details\":[");
    if (name[0]) {
        api_buffer_append_text(body, "{\"@type\":\"" API_ERROR_DETAIL_TYPE "\",\"field\":");
        append_quoted(body, name);
        api_buffer_append_text(body, ",\"description\":");
        append_quoted(body, message + prefix);
        api_buffer_append_text(body, "}");
    }
    api_buffer_append_text(body, "]}}");
    return false;
}

static bool reply_error(Reply *reply, const MusterError *error, Status past_limit) {
    Status status = STATUS_INVALID_ARGUMENT;
    if (error->status == MUSTER_FAILED_PRECONDITION) status = STATUS_FAILED_PRECONDITION;
    if (error->status == MUSTER_LIMIT_EXCEEDED) status = past_limit;
    if (error->status == MUSTER_OUT_OF_MEMORY || error->status == MUSTER_TIMED_OUT) status = STATUS_EXHAUSTED;
    if (error->status == MUSTER_UNAVAILABLE) status = STATUS_UNAVAILABLE;
    return reply_fail(reply, status, error->field, "%s", error->message);
}

bool reply_bad_input(Reply *reply, const MusterError *error) {
    return reply_error(reply, error, STATUS_TOO_LARGE);
}

bool reply_refusal(Reply *reply, const MusterError *error) {
    return reply_error(reply, error, STATUS_EXHAUSTED);
}

bool reply_no_memory(Reply *reply) {
    return reply_fail(reply, STATUS_EXHAUSTED, "", "the server is out of memory; delete a world, or try again later");
}

bool reply_shutting_down(Reply *reply) {
    return reply_fail(reply, STATUS_UNAVAILABLE, "", "the server is shutting down; try again when it is back");
}

bool reply_request_id_reused(Reply *reply) {
    return reply_fail(reply, STATUS_INVALID_ARGUMENT, "requestId",
                      "was used for a different request; give each request an id of its own");
}

bool reply_redirect(Reply *reply, const char *origin, const char *target) {
    char *location;
    if (asprintf(&location, "%s%s", origin, target) < 0) return reply_no_memory(reply);
    reply_fail(reply, STATUS_REDIRECT, "", "%s answers this; follow the redirect, or call the gateway", origin);
    reply->location = location;
    return false;
}

void reply_to_error(const ApiBuffer *body, MusterError *error) {
    json_t *json =
        body->size > 0 ? api_json_parse(body->bytes, body->size, (ApiJsonLimits){.max_values = 100}, error) : NULL;
    const char *message = json_string_value(json_object_get(json_object_get(json, "error"), "message"));
    muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "%s", message ? message : "no reason was given");
    json_decref(json);
}

void reply_free(Reply *reply) {
    api_buffer_free(&reply->body);
    free(reply->location);
    *reply = (Reply){0};
}
