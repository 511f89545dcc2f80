/* Parses a request's body, takes out its requestId, fingerprints the rest, and decodes the query and the body into the
 * route's structs. */
#include "service/routes/request.h"

#include "api/codec/command.h"
#include "service/routes/body_limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#define XXH_STATIC_LINKING_ONLY /* This lets a hash's state be a local variable. */
#include <xxhash.h>

enum { MAX_OTHER_KEYS = 8, LONG_BODY_BYTES = 1 << 20 };

static const MusterSchema nothing = {.name = "Nothing", .size = 1};

static const MusterSchema *query_schema(const Route *route) {
    return route->doc.query ? route->doc.query : &nothing;
}

static const MusterSchema *body_schema(const Route *route) {
    if (route->has_command_body) return muster_command_schema(route->command_type);
    return route->doc.body ? route->doc.body : &nothing;
}

static BodyKind body_kind(const Route *route) {
    if (route->doc.body_media_type && !route->doc.body) return BODY_IMPORT;
    return route->takes_scenario ? BODY_SCENARIO : BODY_ORDINARY;
}

/* A caller whose token has yet to be checked gets only the ordinary limit. */
size_t request_max_body_bytes(const RouteCall *call) {
    return body_limits(call->service->options, call->unverified_token ? BODY_ORDINARY : body_kind(call->route))
        .max_bytes;
}

static bool starts_like_json(const ApiBuffer *bytes) {
    size_t i = 0;
    while (i < bytes->size && bytes->bytes[i] && strchr(" \t\r\n", bytes->bytes[i])) i++;
    return i < bytes->size && bytes->bytes[i] && strchr("{\xEF\xFE\xFF", bytes->bytes[i]);
}

/* A file is known by its first bytes. An array of numbers has none to be known by, so its Content-Type decides. */
static bool has_binary_body(const RouteCall *call) {
    const ApiRoute *doc = &call->route->doc;
    const ApiBuffer *bytes = exchange_body(call->exchange);
    if (!doc->body_media_type) return false;
    const char *type = doc->body ? exchange_header(call->exchange, "Content-Type") : NULL;
    if (type && strncasecmp(type, doc->body_media_type, strlen(doc->body_media_type)) == 0) return true;
    return !(doc->body || doc->body_shape) || !starts_like_json(bytes) ||
           muster_is_snapshot((uint8_t *)bytes->bytes, bytes->size);
}

static json_t *parse_without(const ApiBuffer *bytes, JsonSpan gap, ApiJsonLimits limits, MusterError *error) {
    ApiBuffer rest = {0};
    api_buffer_append(&rest, bytes->bytes, (size_t)(gap.start - bytes->bytes));
    api_buffer_append(&rest, gap.end, (size_t)(bytes->bytes + bytes->size - gap.end));
    json_t *json = rest.failed ? NULL : api_json_parse(rest.bytes, rest.size, limits, error);
    if (rest.failed) muster_fail_memory(error);
    api_buffer_free(&rest);
    return json;
}

/* `*body` stays NULL when the route takes no body, or the body is binary. */
static bool parse_body(RouteCall *call, json_t **body, MusterError *error) {
    const ApiRoute *doc = &call->route->doc;
    const ApiBuffer *bytes = exchange_body(call->exchange);
    if (strcmp(doc->method, "GET") == 0 || strcmp(doc->method, "DELETE") == 0 || has_binary_body(call)) return true;
    ApiJsonLimits limits = body_limits(call->service->options, body_kind(call->route)).json;
    if (call->route->long_list_key && bytes->size > LONG_BODY_BYTES)
        call->long_list =
            api_json_find_list((JsonSpan){bytes->bytes, bytes->bytes + bytes->size}, call->route->long_list_key);
    if (call->long_list.start) return (*body = parse_without(bytes, call->long_list, limits, error));
    *body = bytes->size == 0 ? json_object() : api_json_parse(bytes->bytes, bytes->size, limits, error);
    return *body || (bytes->size == 0 && muster_fail_memory(error));
}

static bool take_request_id(RouteCall *call, json_t *source, MusterError *error) {
    json_t *json = NULL;
    if (json_is_object(source) && !api_json_take(source, "requestId", &json, error)) return false;
    if (!json) return true;
    char id[REQUEST_ID_SIZE] = "";
    bool is_valid = json_is_integer(json) || (json_is_string(json) && json_string_length(json) < sizeof id);
    if (json_is_integer(json)) snprintf(id, sizeof id, "%" JSON_INTEGER_FORMAT, json_integer_value(json));
    if (json_is_string(json)) snprintf(id, sizeof id, "%s", json_string_value(json));
    json_decref(json);
    if (!is_valid)
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "requestId", "must be a text of at most 128 bytes");
    if (id[0] && call->request_id[0] && strcmp(id, call->request_id) != 0) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "requestId",
                           "differs between the query and the body; give one");
    }
    if (id[0]) memcpy(call->request_id, id, sizeof id);
    return true;
}

static int add_to_hash(const char *text, size_t size, void *state) {
    return XXH3_64bits_update(state, text, size) == XXH_OK ? 0 : -1;
}

static bool hash_json(const json_t *json, uint64_t *hash) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset_withSeed(&state, *hash);
    bool ok = json_dump_callback(json, add_to_hash, &state, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY) == 0;
    *hash = XXH3_64bits_digest(&state);
    return ok;
}

/* The fingerprint is a hash of what the request says, whatever its spacing or the order of its keys. */
static bool take_fingerprint(RouteCall *call, const json_t *body, MusterError *error) {
    const char *operation = call->route->doc.operation_id;
    const ApiBuffer *bytes = exchange_body(call->exchange);
    uint64_t *hash = &call->job.fingerprint;
    *hash = XXH3_64bits_withSeed(call->world_id, strlen(call->world_id), XXH3_64bits(operation, strlen(operation)));
    if (call->item_name[0]) *hash = XXH3_64bits_withSeed(call->item_name, strlen(call->item_name), *hash);
    if (!body || call->long_list.start) *hash = XXH3_64bits_withSeed(bytes->bytes, bytes->size, *hash);
    return (hash_json(call->query_json, hash) && (!body || hash_json(body, hash))) || muster_fail_memory(error);
}

static bool decode(RouteCall *call, const MusterSchema *schema, const json_t *json, const ApiShape *by_hand,
                   void **value, MusterError *error) {
    if (schema == &nothing && json_is_object(json) && json_object_size(json) == 0) return true;
    const char *other_keys[MAX_OTHER_KEYS + 2] = {0};
    int32_t count = 0;
    for (; by_hand && count < by_hand->member_count; count++) other_keys[count] = by_hand->members[count].name;
    if (call->route->doc.takes_request_id) other_keys[count] = "requestId";
    void *decoded = calloc(1, schema->size);
    if (!decoded) return muster_fail_memory(error);
    if (api_decode(schema, json, decoded, &(ApiDecodeOptions){call->warnings, other_keys}, error)) {
        *value = decoded;
        return true;
    }
    free(decoded);
    return false;
}

static bool decode_request(RouteCall *call, json_t *body, MusterError *error) {
    const Route *route = call->route;
    if (route->doc.takes_request_id) {
        if (!take_request_id(call, call->query_json, error) || !take_request_id(call, body, error)) return false;
        if (call->request_id[0] && !take_fingerprint(call, body, error)) return false;
        caller_claim_request_id(&call->caller, call->request_id);
    }
    if (body) call->warnings = json_array();
    if (route->work_size > 0) call->work = calloc(1, route->work_size);
    if ((body && !call->warnings) || (route->work_size > 0 && !call->work)) return muster_fail_memory(error);
    /* The public routes ignore their query, because probes and browsers add parameters of their own. */
    if (route->role != ROLE_ANYONE && !decode(call, query_schema(route), call->query_json, NULL, &call->query, error))
        return false;
    if (!body || route->reads_body_itself) return true;
    if (!decode(call, body_schema(route), body, route->doc.body_shape, &call->body, error)) return false;
    if (route->has_command_body) ((MusterCommand *)call->body)->type = route->command_type;
    return true;
}

bool request_read(RouteCall *call) {
    MusterError error;
    json_t *body = NULL;
    api_decode_charge_to(&call->decoded_charge);
    bool ok = ((parse_body(call, &body, &error) && decode_request(call, body, &error)) ||
               reply_bad_input(&call->job.reply, &error)) &&
              (!call->route->prepare || call->route->prepare(call, body));
    api_decode_charge_to(NULL);
    json_decref(body);
    json_decref(call->query_json);
    call->query_json = NULL;
    return ok;
}

void request_free(RouteCall *call) {
    if (call->work && call->route->free_work) call->route->free_work(call->work);
    if (call->query) muster_value_free(query_schema(call->route), call->query);
    if (call->body) muster_value_free(body_schema(call->route), call->body);
    free(call->work);
    free(call->query);
    free(call->body);
    api_charge_release(&call->decoded_charge);
    json_decref(call->query_json);
    json_decref(call->warnings);
}
