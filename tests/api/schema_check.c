/* The check walks a value and its JSON Schema together, and stops at the first difference. */
#include "schema_check.h"

#include <math.h>
#include <string.h>

#include "api/openapi/json_schema.h"
#include "helpers.h"

static bool has_type(const json_t *value, const char *type) {
    static const char *const names[] = {
        [JSON_OBJECT] = "object", [JSON_ARRAY] = "array",  [JSON_STRING] = "string", [JSON_INTEGER] = "number",
        [JSON_REAL] = "number",   [JSON_TRUE] = "boolean", [JSON_FALSE] = "boolean", [JSON_NULL] = "null"};
    if (strcmp(type, "integer") == 0)
        return json_is_number(value) && json_number_value(value) == trunc(json_number_value(value));
    return strcmp(type, names[json_typeof(value)]) == 0;
}

static bool is_within(const json_t *schema, const char *min_key, const char *max_key, double number) {
    const json_t *min = json_object_get(schema, min_key), *max = json_object_get(schema, max_key);
    return (!min || number >= json_number_value(min)) && (!max || number <= json_number_value(max));
}

static bool matches_object(const json_t *schemas, const json_t *schema, const json_t *object) {
    const char *key;
    size_t index;
    json_t *member;
    json_array_foreach (json_object_get(schema, "required"), index, member) {
        if (!json_object_get(object, json_string_value(member))) return false;
    }
    json_object_foreach ((json_t *)object, key, member) {
        const json_t *property = json_object_get(json_object_get(schema, "properties"), key);
        if (!matches_schema(schemas, property ? property : json_object_get(schema, "additionalProperties"), member))
            return false;
    }
    return true;
}

static bool matches_array(const json_t *schemas, const json_t *schema, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!matches_schema(schemas, json_object_get(schema, "items"), json_array_get(array, i))) return false;
    return is_within(schema, "minItems", "maxItems", (double)json_array_size(array));
}

static bool is_allowed_text(const json_t *schema, const json_t *text) {
    const json_t *constant = json_object_get(schema, "const"), *names = json_object_get(schema, "enum");
    for (size_t i = 0; i < json_array_size(names); i++)
        if (json_equal(json_array_get(names, i), text)) return true;
    return !names && (!constant || json_equal(constant, text));
}

bool matches_schema(const json_t *schemas, const json_t *schema, const json_t *value) {
    if (!json_is_object(schema) || !value) return false;
    const char *reference = json_string_value(json_object_get(schema, "$ref"));
    if (reference) return matches_schema(schemas, json_object_get(schemas, strrchr(reference, '/') + 1), value);
    const json_t *variants = json_object_get(schema, "oneOf");
    if (variants) {
        int count = 0;
        for (size_t i = 0; i < json_array_size(variants); i++)
            count += matches_schema(schemas, json_array_get(variants, i), value);
        return count == 1;
    }
    if (!has_type(value, json_string_value(json_object_get(schema, "type")))) return false;
    if (json_is_object(value)) return matches_object(schemas, schema, value);
    if (json_is_array(value)) return matches_array(schemas, schema, value);
    if (json_is_string(value)) return is_allowed_text(schema, value);
    return is_within(schema, "minimum", "maximum", json_number_value(value));
}

void assert_has_shape(const json_t *value, const ApiShape *shape) {
    ApiComponents components = {json_object(), json_object()};
    json_t *reference = api_shape_reference(&components, shape);
    if (!matches_schema(components.schemas, reference, value))
        fail_msg("not a %s: %s", shape->name, api_json_dump(value, API_JSON_COMPACT));
    json_decref(reference);
    json_decref(components.schemas);
    json_decref(components.sources);
}
