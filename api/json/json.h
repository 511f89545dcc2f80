/* These functions turn JSON text into jansson's values and back, and help to build and read such values. Use them
 * rather than json_loads and json_dumps: they bound their input, explain mistakes, and print numbers briefly. */
#pragma once

#include <jansson.h>

#include "api/support/buffer.h"
#include "muster/base.h"

enum { API_DEFAULT_MAX_DEPTH = 32, API_DEFAULT_MAX_VALUES = 2000000 };

/* A limit of zero stands for its default. */
typedef struct {
    int32_t max_depth;
    int64_t max_values;
    /* The values are always charged to the program's ledger. With this, parsing also fails when the ledger refuses. */
    bool may_be_refused;
    bool takes_unreal_text; /* A text that starts with a round bracket is read as one string. */
} ApiJsonLimits;

/* Parses UTF-8, or UTF-16 that has a byte order mark. A blank text reads as `{}`. On failure it returns NULL, with
 * MUSTER_LIMIT_EXCEEDED for too many values, MUSTER_OUT_OF_MEMORY, or MUSTER_INVALID_ARGUMENT for too much depth or a
 * syntax error. */
json_t *api_json_parse(const void *bytes, size_t size, ApiJsonLimits limits, MusterError *error);

/* Tells, without parsing it, whether api_json_parse would find a UTF-8 text within these limits, which are not zero. */
bool api_json_check_limits(const char *bytes, size_t size, ApiJsonLimits limits, MusterError *error);

/* A stretch of UTF-8 text. */
typedef struct {
    const char *start, *end;
} JsonSpan;

/* These two let a long list be parsed an item at a time. They only follow strings and brackets, and leave the finding
 * of mistakes to the parser. */

/* Returns what is between the brackets of the list under `key` in a document's object. `start` is NULL if there is
 * none. */
JsonSpan api_json_find_list(JsonSpan document, const char *key);
/* Takes the first item off those, with its comma. Returns false when none is left. */
bool api_json_take_item(JsonSpan *items, JsonSpan *item);

typedef enum { API_JSON_COMPACT, API_JSON_INDENTED } ApiJsonStyle;

/* Appends the value's text, with no line break after it. Each number is the shortest text that reads back the same.
 * A NULL value means that memory ran out, and fails the buffer. */
void api_json_write(ApiBuffer *buffer, const json_t *json, ApiJsonStyle style);
/* Returns that text as a string to free(), or NULL when memory runs out or `json` is NULL. The
 * ledger never refuses it. */
char *api_json_dump(const json_t *json, ApiJsonStyle style);

/* Returns the member called `key`, in any letter case and with any underscores, or NULL when there is none. */
json_t *api_json_get(const json_t *object, const char *key);

/* Removes the member called `key`, in any spelling, for a caller that reads it by hand. `*member` becomes a new
 * reference, or NULL when the member is absent or null. Fails when the key is there twice. */
bool api_json_take(json_t *object, const char *key, json_t **member, MusterError *error);

/* These make values that print as people expect: a float without a double's extra digits, MUSTER_POINTs as a decimal,
 * and a hash as 16 hex digits. */
json_t *api_json_float(float value);
json_t *api_json_floats(const float *values, int32_t count);
json_t *api_json_points(int64_t points);
json_t *api_json_hash(uint64_t hash);
bool api_parse_hash(const char *text, uint64_t *hash);

/* These three build values in chains, as in `x = api_json_append(x, item)`. Each takes ownership of both values and
 * returns the first. When either is NULL or memory runs out, it releases both and returns NULL, so only the finished
 * value needs a check. */
json_t *api_json_append(json_t *array, json_t *item);
json_t *api_json_set(json_t *object, const char *key, json_t *member);
json_t *api_json_merge(json_t *object, json_t *other);
