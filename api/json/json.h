/* JSON text to and from jansson's values. Use these rather than json_loads and json_dumps. */
#pragma once

#include <jansson.h>

#include "api/support/buffer.h"
#include "muster/base.h"

enum { API_DEFAULT_MAX_DEPTH = 32, API_DEFAULT_MAX_VALUES = 2000000 };

/* A zero stands for the default. */
typedef struct {
    int32_t max_depth;
    int64_t max_values;
} ApiJsonLimits;

/* Reads UTF-8, or UTF-16 with a BOM. Blank text is `{}`. Too many values is MUSTER_LIMIT_EXCEEDED; too much depth and
 * broken text are MUSTER_INVALID_ARGUMENT. NULL on failure. */
json_t *api_json_parse(const void *bytes, size_t size, ApiJsonLimits limits, MusterError *error);

typedef enum { API_JSON_COMPACT, API_JSON_INDENTED } ApiJsonStyle;

/* Each number is the shortest text that reads back the same. No line break follows. */
void api_json_write(ApiBuffer *buffer, const json_t *json, ApiJsonStyle style);
/* The same as a text to free(). NULL without memory, or when `json` is NULL. */
char *api_json_dump(const json_t *json, ApiJsonStyle style);

/* The member called `key`, in any letter case and with any underscores. NULL when there is none. */
json_t *api_json_get(const json_t *object, const char *key);

/* Removes that member, for a caller that reads it by hand.
 * `*member` is a new reference, or NULL when it is absent or null. Fails when the key is there twice. */
bool api_json_take(json_t *object, const char *key, json_t **member, MusterError *error);

/* Values that print as people expect: a float without a double's extra digits, MUSTER_POINTs as a decimal, and a hash
 * as 16 hex digits. */
json_t *api_json_float(float value);
json_t *api_json_floats(const float *values, int32_t count);
json_t *api_json_points(int64_t points);
json_t *api_json_hash(uint64_t hash);
bool api_parse_hash(const char *text, uint64_t *hash);

/* For building: `x = api_json_append(x, item)`. Each takes over both values and returns the first. When either is NULL
 * or memory runs out, it releases both and returns NULL, so only the finished value needs a check. */
json_t *api_json_append(json_t *array, json_t *item);
json_t *api_json_set(json_t *object, const char *key, json_t *member);
json_t *api_json_merge(json_t *object, json_t *other);
