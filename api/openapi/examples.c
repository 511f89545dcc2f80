/* This file writes examples as OpenAPI has them. A value that only the server can give is written as a link. */
#include "api/openapi/examples.h"

#include <assert.h>
#include <string.h>

#include "api/json/json.h"

static json_t *parse_example(const char *text) {
    json_error_t failure;
    json_t *json = json_loads(text, JSON_REJECT_DUPLICATES, &failure);
    bool is_malformed = !json && failure.text[0] && json_error_code(&failure) != json_error_out_of_memory;
    assert(!is_malformed);
    return json;
}

static json_t *find_parameter(const json_t *operation, const char *name) {
    size_t index;
    json_t *parameter;
    json_array_foreach (json_object_get(operation, "parameters"), index, parameter) {
        if (strcmp(json_string_value(json_object_get(parameter, "name")), name) == 0) return parameter;
    }
    assert(!"an example names a parameter that its route lacks");
    return NULL;
}

static bool add_parameter_examples(json_t *operation, const char *text) {
    json_t *values = parse_example(text), *value;
    bool ok = values;
    const char *name;
    json_object_foreach (values, name, value) {
        ok = ok && json_object_set(find_parameter(operation, name), "example", value) == 0;
    }
    json_decref(values);
    return ok;
}

static bool describe_link(json_t *operation, const ApiLink *link) {
    json_t *target =
        link->parameter ? find_parameter(operation, link->parameter) : json_object_get(operation, "requestBody");
    const char *words = link->parameter ? "From the reply of" : "A binary body is the reply of";
    return json_object_get(target, "description") ||
           json_object_set_new(target, "description", json_sprintf("%s %s.", words, link->source)) == 0;
}

static bool add_body_example(json_t *operation, const char *text) {
    json_t *contents = json_object_get(json_object_get(operation, "requestBody"), "content");
    json_t *content = json_object_get(contents, "application/json");
    assert(!content == !text && "an example has a body just when its route takes JSON");
    return !content || json_object_set_new(content, "example", parse_example(text)) == 0;
}

static json_t *link_to(const ApiRoute *route, const ApiLink *link) {
    json_t *json = json_pack("{s:s}", "operationId", route->operation_id);
    return link->parameter ? api_json_set(json, "parameters", json_pack("{s:s}", link->parameter, link->expression))
                           : api_json_set(json, "requestBody", json_string(link->expression));
}

static json_t *unless_failed(json_t *operation, bool ok) {
    if (!ok) json_decref(operation);
    return ok ? operation : NULL;
}

json_t *api_add_examples(json_t *operation, const ApiExample *example) {
    bool ok = operation && (!example->parameters || add_parameter_examples(operation, example->parameters)) &&
              (!example->link.source || describe_link(operation, &example->link)) &&
              add_body_example(operation, example->body);
    return unless_failed(operation, ok);
}

json_t *api_add_links(json_t *operation, const ApiRoute *routes, int32_t route_count) {
    if (!operation) return NULL;
    const char *source = json_string_value(json_object_get(operation, "operationId"));
    json_t *links = json_object();
    for (const ApiRoute *route = routes; route < routes + route_count; route++) {
        const ApiLink *link = route->example ? &route->example->link : NULL;
        if (!link || !link->source || strcmp(link->source, source) != 0) continue;
        links = api_json_set(links, route->operation_id, link_to(route, link));
    }
    json_t *success = json_object_get(json_object_get(operation, "responses"), "200");
    bool ok = links && (json_object_size(links) == 0 || json_object_set(success, "links", links) == 0);
    json_decref(links);
    return unless_failed(operation, ok);
}
