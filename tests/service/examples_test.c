/* The OpenAPI document as a user meets it: each example is sent as it stands, and each number has a format. */
#include "service/dashboard/files.h"
#include "tests/api/schema_check.h"
#include "tests/service/harness/harness.h"

#include <ctype.h>
#include <string.h>

#define JSON_TYPE "application/json"
#define USUAL_ORIGIN "http://127.0.0.1:8080"

typedef struct {
    const char *method, *path;
    json_t *json;
} Operation;

typedef struct {
    Server *server;
    json_t *schemas;
    Operation operations[128];
    size_t count;
} Document;

static Document read_document(Server *server) {
    json_t *whole = get(server, "/openapi.json"), *item, *operation;
    Document document = {server, .schemas = at(whole, "components.schemas")};
    const char *path, *method;
    json_object_foreach (at(whole, "paths"), path, item) {
        json_object_foreach (item, method, operation) {
            char *verb = format(server, "%s", method);
            for (char *letter = verb; *letter; letter++) *letter = (char)toupper(*letter);
            document.operations[document.count++] = (Operation){verb, path, operation};
        }
    }
    return document;
}

static const char *replace(Server *server, const char *text, const char *old, const char *new) {
    const char *found = strstr(text, old);
    return found ? format(server, "%.*s%s%s", (int)(found - text), text, new, found + strlen(old)) : text;
}

static const char *as_text(Server *server, const json_t *value) {
    if (json_is_string(value)) return json_string_value(value);
    if (!json_is_array(value)) return keep(server, json_dumps(value, JSON_ENCODE_ANY));
    const char *text = "";
    for (size_t i = 0; i < json_array_size(value); i++)
        text = format(server, "%s%s%s", text, i > 0 ? "," : "", as_text(server, json_array_get(value, i)));
    return text;
}

static Response send_example(const Document *document, const Operation *operation, const char *media_type);

static const char *evaluate(Server *server, const char *expression, Response source) {
    const char *pointer = replace(server, expression, "$response.body#/", "");
    if (pointer != expression) return as_text(server, at(source.json, replace(server, pointer, "/", ".")));
    const char *name = format(server, "%s: ", replace(server, expression, "$response.header.", ""));
    assert_contains(source.headers, name);
    const char *value = strstr(source.headers, name) + strlen(name);
    return format(server, "%.*s", (int)strcspn(value, "\r"), value);
}

/* Sends the request that links to this part of the operation, and returns the link's expression, or NULL if none does.
 */
static const char *follow_link(const Document *document, const Operation *operation, const char *part,
                               Response *reply) {
    const char *link =
        format(document->server, "responses.200.links.%s.%s", text_at(operation->json, "operationId"), part);
    for (const Operation *source = document->operations; source < document->operations + document->count; source++) {
        if (!at(source->json, link)) continue;
        *reply = send_example(document, source, JSON_TYPE);
        return text_at(source->json, link);
    }
    return NULL;
}

/* Returns a parameter's example, or else what a link gives it, or else NULL. */
static const char *value_of(const Document *document, const Operation *operation, const json_t *parameter) {
    Server *server = document->server;
    const json_t *example = at(parameter, "example");
    if (example) {
        assert_true(matches_schema(document->schemas, at(parameter, "schema"), example));
        return as_text(server, example);
    }
    Response source;
    const char *expression =
        follow_link(document, operation, format(server, "parameters.%s", text_at(parameter, "name")), &source);
    return expression ? evaluate(server, expression, source) : NULL;
}

static const char *target_of(const Document *document, const Operation *operation) {
    Server *server = document->server;
    const char *path = operation->path, *query = "";
    size_t index;
    json_t *parameter;
    json_array_foreach (at(operation->json, "parameters"), index, parameter) {
        const char *name = text_at(parameter, "name"), *value = value_of(document, operation, parameter);
        if (!value && json_is_true(at(parameter, "required"))) fail_msg("%s has no example of %s", path, name);
        if (!value) continue;
        if (strcmp(text_at(parameter, "in"), "path") == 0) {
            path = replace(server, path, format(server, "{%s}", name), value);
        } else {
            query = format(server, "%s%c%s=%s", query, query[0] ? '&' : '?', name, value);
        }
    }
    return format(server, "%s%s", path, query);
}

static ApiBuffer as_int32(Server *server, const json_t *numbers) {
    size_t count = json_array_size(numbers);
    int32_t *cells = (int32_t *)keep(server, calloc(count, sizeof *cells));
    for (size_t i = 0; i < count; i++) cells[i] = (int32_t)json_integer_value(json_array_get(numbers, i));
    return (ApiBuffer){.bytes = (char *)cells, .size = count * sizeof *cells};
}

/* The one change to an example is the port in this server's own address, which a test cannot choose. */
static ApiBuffer body_of(const Document *document, const Operation *operation, const char *media_type) {
    Server *server = document->server;
    const json_t *content = json_object_get(at(operation->json, "requestBody.content"), media_type);
    if (!content) return (ApiBuffer){0};
    if (strcmp(media_type, JSON_TYPE) != 0) {
        Response source = {0};
        const json_t *actions = at(operation->json, "requestBody.content." JSON_TYPE ".example.actions");
        if (actions) return as_int32(server, actions);
        if (!follow_link(document, operation, "requestBody", &source))
            fail_msg("%s has no example of %s", operation->path, media_type);
        return source.body;
    }
    assert_true(matches_schema(document->schemas, at(content, "schema"), at(content, "example")));
    const char *text = replace(server, as_text(server, at(content, "example")), USUAL_ORIGIN "/", url_of(server, "/"));
    assert_null(strstr(text, "requestId"));
    return (ApiBuffer){.bytes = (char *)text, .size = strlen(text)};
}

static Response send_example(const Document *document, const Operation *operation, const char *media_type) {
    const char *target = target_of(document, operation);
    assert_null(strstr(target, "requestId"));
    ApiBuffer body = body_of(document, operation, media_type);
    return send_bytes(document->server, operation->method, target, body);
}

static const Operation *find_operation(const Document *document, const char *id) {
    const Operation *operation = document->operations;
    while (strcmp(text_at(operation->json, "operationId"), id) != 0) operation++;
    return operation;
}

static void assert_works(const Document *document, const Operation *operation, const char *media_type) {
    const Operation *create = find_operation(document, "createWorld");
    send_json(document->server, "DELETE", "example", NULL);
    if (operation != create) assert_int_equal(send_example(document, create, JSON_TYPE).status, 200);
    Response reply = send_example(document, operation, media_type);
    /* A program that was built without the dashboard has none of its files. */
    bool is_absent = operation == find_operation(document, "getDashboardFile") && !dashboard_files[0].name;
    if (reply.status != (is_absent ? 404 : 200))
        fail_msg("%s %s gave %s", operation->method, operation->path, reply.body.bytes);
    const json_t *schema = at(operation->json, "responses.200.content." JSON_TYPE ".schema");
    if (at(schema, "$ref") && !matches_schema(document->schemas, schema, reply.json))
        fail_msg("%s %s gave other than it says: %s", operation->method, operation->path, reply.body.bytes);
    assert_int_equal(json_array_size(at(reply.json, "warnings")), 0);
    assert_null(at(reply.json, "steps.0.error"));
}

static void every_example_works_as_it_stands(void **state) {
    Document document = read_document(*state);
    assert_true(document.count > 40);
    for (const Operation *operation = document.operations; operation < document.operations + document.count;
         operation++) {
        json_t *bodies = at(operation->json, "requestBody.content"), *content;
        const char *media_type;
        if (!bodies) assert_works(&document, operation, JSON_TYPE);
        json_object_foreach (bodies, media_type, content) assert_works(&document, operation, media_type);
    }
}

/* Returns how many schemas of numbers there are within `json`. */
static int assert_formats(json_t *json) {
    const char *type = json_string_value(json_object_get(json, "type")), *key;
    bool is_integer = type && strcmp(type, "integer") == 0, is_number = type && strcmp(type, "number") == 0;
    if (is_integer) assert_contains("int32 int64", text_at(json, "format"));
    if (is_number) assert_string_equal(text_at(json, "format"), "double");
    int count = is_integer || is_number;
    json_t *member;
    json_object_foreach (json, key, member) count += assert_formats(member);
    for (size_t i = 0; i < json_array_size(json); i++) count += assert_formats(json_array_get(json, i));
    return count;
}

static void every_number_has_a_format(void **state) {
    json_t *document = get(*state, "/openapi.json");
    assert_true(assert_formats(document) > 300);
    assert_string_equal(text_at(document, "components.schemas.ServedWorld.properties.seed.format"), "int64");
}

static void the_npy_reply_is_described(void **state) {
    Server *server = *state;
    Document document = read_document(server);
    post(server, "/v1/worlds", "{'id': 'w'}");
    assert_contains(send_json(server, "GET", "w/observation?format=NPY", NULL).headers, "application/octet-stream");
    assert_non_null(
        at(find_operation(&document, "getObservation")->json, "responses.200.content.application/octet-stream"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(every_example_works_as_it_stands, ""),
        SERVER_TEST(every_number_has_a_format, ""),
        SERVER_TEST(the_npy_reply_is_described, ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
