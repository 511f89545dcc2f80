/* This file builds the document's paths, parameters, bodies and responses. json_schema.c builds the schemas that they
 * refer to, and collects the named ones as components. */
#include "api/openapi/openapi.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "api/json/json.h"
#include "api/openapi/examples.h"
#include "api/openapi/json_schema.h"
#include "api/support/version.h"

#define JSON_MEDIA_TYPE "application/json"

static const char introduction[] =
    "Hosts mass-battle worlds, and streams their events. The schemas show the usual spelling. Keys and enum values "
    "also match in any letter case and with any underscores, a number may be written as a string, and null is the "
    "default. "
    "The examples work on the world that the example of createWorld makes, so send that one first.";

static const MusterField request_id = {
    .name = "requestId",
    .kind = MUSTER_FIELD_TEXT,
    .flags = MUSTER_FIELD_OPTIONAL,
    .max = 128,
    .help = "Makes the request safe to retry: it is applied once, and a retry gets the first reply."};

static json_t *add_path_parameters(json_t *parameters, const char *path) {
    for (const char *name = path; (name = strchr(name, '{'));) {
        size_t length = strcspn(++name, "}");
        bool is_integer = length > 2 && strncmp(name + length - 2, "Id", 2) == 0;
        parameters =
            api_json_append(parameters, json_pack("{s:s%,s:s,s:b,s:{s:s,s:s*}}", "name", name, length, "in", "path",
                                                  "required", true, "schema", "type", is_integer ? "integer" : "string",
                                                  "format", is_integer ? "int64" : NULL));
    }
    return parameters;
}

static json_t *query_parameter(ApiComponents *components, const MusterField *field) {
    json_t *schema = api_field_schema(components, field);
    json_t *parameter = json_pack("{s:s,s:s}", "name", field->name, "in", "query");
    json_t *help = json_object_get(schema, "description");
    if (help) parameter = api_json_set(parameter, "description", json_incref(help));
    json_object_del(schema, "description");
    if (json_object_get(schema, "items")) parameter = api_json_set(parameter, "explode", json_false());
    return api_json_set(parameter, "schema", schema);
}

static json_t *add_query_parameters(ApiComponents *components, json_t *parameters, const MusterSchema *query) {
    for (int32_t i = 0; i < query->field_count; i++) {
        const MusterField *field = &query->fields[i];
        parameters = *field->name ? api_json_append(parameters, query_parameter(components, field))
                                  : add_query_parameters(components, parameters, field->schema);
    }
    return parameters;
}

static json_t *parameters_of(ApiComponents *components, const ApiRoute *route) {
    json_t *parameters = add_path_parameters(json_array(), route->path);
    if (route->query) parameters = add_query_parameters(components, parameters, route->query);
    return route->takes_request_id ? api_json_append(parameters, query_parameter(components, &request_id)) : parameters;
}

/* A body that is made of several parts becomes a component named after its operation. */
static json_t *body_schema(ApiComponents *components, const ApiRoute *route) {
    bool has_one_part = !route->takes_request_id && !(route->body && route->body_shape);
    if (has_one_part)
        return route->body ? api_config_reference(components, route->body)
                           : api_shape_reference(components, route->body_shape);
    char name[96];
    snprintf(name, sizeof name, "%c%sBody", toupper((unsigned char)route->operation_id[0]), route->operation_id + 1);
    const ApiMember id_member = {request_id.name, API_FIELD, API_OPTIONAL, .field = &request_id};
    const ApiShape whole = {name, .members = &id_member, .member_count = route->takes_request_id,
                            .base = route->body_shape, .config = route->body};
    return api_shape_reference(components, &whole);
}

static json_t *add_content(json_t *content, const char *media_type, json_t *schema) {
    return api_json_set(content, media_type, api_json_set(json_object(), "schema", schema));
}

static json_t *opaque_schema(const char *media_type) {
    if (strcmp(media_type, JSON_MEDIA_TYPE) == 0) return json_pack("{s:s}", "type", "object");
    return json_pack("{s:s,s:s}", "type", "string", "contentMediaType", media_type);
}

static json_t *request_body(ApiComponents *components, const ApiRoute *route) {
    json_t *content = json_object();
    const char *media_type = route->body_media_type;
    if (route->body || route->body_shape)
        content = add_content(content, JSON_MEDIA_TYPE, body_schema(components, route));
    if (media_type) content = add_content(content, media_type, opaque_schema(media_type));
    return api_json_set(json_pack("{s:b}", "required", media_type != NULL), "content", content);
}

static json_t *response(const char *description, json_t *content) {
    return api_json_set(json_pack("{s:s}", "description", description), "content", content);
}

static json_t *responses_of(ApiComponents *components, const ApiRoute *route) {
    const char *media_type = route->reply_media_type ? route->reply_media_type : JSON_MEDIA_TYPE;
    json_t *schema = route->reply          ? api_shape_reference(components, route->reply)
                     : route->reply_config ? api_config_reference(components, route->reply_config)
                                           : opaque_schema(media_type);
    const char *description = route->reply && route->reply->help ? route->reply->help : "Success.";
    json_t *content = add_content(json_object(), media_type, schema);
    const char *other_type = route->other_reply_media_type;
    if (other_type) content = add_content(content, other_type, opaque_schema(other_type));
    json_t *responses = api_json_set(json_object(), "200", response(description, content));
    responses = api_json_set(responses, "4XX", json_pack("{s:s}", "$ref", "#/components/responses/Error"));
    return api_json_set(responses, "5XX", json_pack("{s:s}", "$ref", "#/components/responses/Error"));
}

static json_t *operation_of(ApiComponents *components, const ApiRoute *route) {
    json_t *operation = json_pack("{s:s,s:s*,s:s*}", "operationId", route->operation_id, "summary", route->summary,
                                  "description", route->description);
    if (route->tag) operation = api_json_set(operation, "tags", json_pack("[s]", route->tag));
    if (route->is_public) operation = api_json_set(operation, "security", json_array());
    operation = api_json_set(operation, "parameters", parameters_of(components, route));
    if (route->body || route->body_shape || route->body_media_type)
        operation = api_json_set(operation, "requestBody", request_body(components, route));
    operation = api_json_set(operation, "responses", responses_of(components, route));
    return route->example ? api_add_examples(operation, route->example) : operation;
}

static json_t *paths_of(ApiComponents *components, const ApiRoute *routes, int32_t route_count) {
    json_t *paths = json_object();
    for (const ApiRoute *route = routes; route < routes + route_count; route++) {
        char method[16] = "";
        for (size_t i = 0; route->method[i] && i + 1 < sizeof method; i++)
            method[i] = (char)tolower((unsigned char)route->method[i]);
        json_t *operation = api_add_links(operation_of(components, route), routes, route_count);
        json_t *known = json_object_get(paths, route->path);
        json_t *item = api_json_set(known ? json_incref(known) : json_object(), method, operation);
        paths = api_json_set(paths, route->path, item);
    }
    return paths;
}

static bool needs_token(const ApiRoute *routes, int32_t route_count) {
    for (int32_t i = 0; i < route_count; i++)
        if (!routes[i].is_public) return true;
    return false;
}

json_t *api_openapi(const ApiRoute *routes, int32_t route_count) {
    ApiComponents components = {json_object(), json_object()};
    json_t *paths = paths_of(&components, routes, route_count);
    json_t *failure =
        response("The request was refused, or failed.",
                 add_content(json_object(), JSON_MEDIA_TYPE, api_shape_reference(&components, &api_error_shape)));
    json_decref(components.sources);

    json_t *document = json_pack("{s:s,s:{s:s,s:s,s:s},s:[{s:s}]}", "openapi", "3.1.0", "info", "title", "Muster",
                                 "version", api_version(), "description", introduction, "servers", "url", "/");
    json_t *shared = api_json_set(json_object(), "schemas", components.schemas);
    shared = api_json_set(shared, "responses", api_json_set(json_object(), "Error", failure));
    if (needs_token(routes, route_count)) {
        shared = api_json_set(shared, "securitySchemes",
                              json_pack("{s:{s:s,s:s}}", "token", "type", "http", "scheme", "bearer"));
        /* The empty alternative is there because a server on loopback may have no token. */
        document = api_json_set(document, "security", json_pack("[{s:[]},{}]", "token"));
    }
    return api_json_set(api_json_set(document, "paths", paths), "components", shared);
}
