/* This is the writing half of json.h. It walks jansson's values itself, because jansson's own writer would print 0.35
 * as 0.34999999999999998. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/json.h"
#include "api/support/numbers.h"
#include "api/support/text.h"

enum { ONE_LINE = -1 };

static void write_value(ApiBuffer *buffer, const json_t *json, int depth);

static void start_line(ApiBuffer *buffer, int depth) {
    if (depth != ONE_LINE) api_buffer_printf(buffer, "\n%*s", depth * 2, "");
}

static int deeper(int depth) {
    return depth == ONE_LINE ? ONE_LINE : depth + 1;
}

static void write_object(ApiBuffer *buffer, const json_t *object, int depth) {
    const char *key, *separator = "";
    json_t *member;
    api_buffer_append_text(buffer, "{");
    json_object_foreach ((json_t *)object, key, member) {
        api_buffer_append_text(buffer, separator);
        start_line(buffer, deeper(depth));
        api_append_quoted(buffer, key, strlen(key));
        api_buffer_append_text(buffer, depth == ONE_LINE ? ":" : ": ");
        write_value(buffer, member, deeper(depth));
        separator = ",";
    }
    if (*separator) start_line(buffer, depth);
    api_buffer_append_text(buffer, "}");
}

/* Numbers stay on one line even when indenting, since most lists of them are points. */
static void write_array(ApiBuffer *buffer, const json_t *array, int depth) {
    bool is_flat = json_array_size(array) == 0 || json_is_number(json_array_get(array, 0));
    api_buffer_append_text(buffer, "[");
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (i > 0) api_buffer_append_text(buffer, is_flat && depth != ONE_LINE ? ", " : ",");
        if (!is_flat) start_line(buffer, deeper(depth));
        write_value(buffer, json_array_get(array, i), deeper(depth));
    }
    if (!is_flat) start_line(buffer, depth);
    api_buffer_append_text(buffer, "]");
}

static void write_number(ApiBuffer *buffer, const json_t *json) {
    char text[API_NUMBER_BYTES];
    char *end = json_is_integer(json) ? api_put_integer(text, json_integer_value(json))
                                      : api_put_double(text, json_real_value(json));
    api_buffer_append(buffer, text, (size_t)(end - text));
}

static void write_value(ApiBuffer *buffer, const json_t *json, int depth) {
    switch (json_typeof(json)) {
    case JSON_OBJECT: write_object(buffer, json, depth); break;
    case JSON_ARRAY: write_array(buffer, json, depth); break;
    case JSON_STRING: api_append_quoted(buffer, json_string_value(json), json_string_length(json)); break;
    case JSON_INTEGER:
    case JSON_REAL: write_number(buffer, json); break;
    case JSON_TRUE: api_buffer_append_text(buffer, "true"); break;
    case JSON_FALSE: api_buffer_append_text(buffer, "false"); break;
    case JSON_NULL: api_buffer_append_text(buffer, "null"); break;
    }
}

void api_json_write(ApiBuffer *buffer, const json_t *json, ApiJsonStyle style) {
    if (json)
        write_value(buffer, json, style == API_JSON_INDENTED ? 0 : ONE_LINE);
    else
        buffer->failed = true;
}

char *api_json_dump(const json_t *json, ApiJsonStyle style) {
    ApiBuffer buffer = {.charge.priority = API_PRIORITY_ESSENTIAL};
    api_json_write(&buffer, json, style);
    return api_buffer_take_text(&buffer);
}

json_t *api_json_float(float value) {
    if (!isfinite(value)) return json_null();
    char text[API_NUMBER_BYTES + 1];
    *api_put_float(text, value) = '\0';
    return json_real(strtod(text, NULL));
}

json_t *api_json_floats(const float *values, int32_t count) {
    json_t *array = json_array();
    for (int32_t i = 0; i < count; i++) array = api_json_append(array, api_json_float(values[i]));
    return array;
}

json_t *api_json_points(int64_t points) {
    return json_real((double)points / MUSTER_POINT);
}

json_t *api_json_hash(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

static json_t *release_on_failure(int failure, json_t *json) {
    if (!failure) return json;
    json_decref(json);
    return NULL;
}

json_t *api_json_append(json_t *array, json_t *item) {
    return release_on_failure(json_array_append_new(array, item), array);
}

json_t *api_json_set(json_t *object, const char *key, json_t *member) {
    return release_on_failure(json_object_set_new(object, key, member), object);
}

json_t *api_json_merge(json_t *object, json_t *other) {
    return release_on_failure(json_object_update_new(object, other), object);
}
