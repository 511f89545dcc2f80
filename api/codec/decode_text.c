/* This file reads the strings that may stand in place of a number, a list or an object: "3", "1,2,3", and the
 * `(Key=value)` form in which Unreal's editor copies a struct or an array of them. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/codec/decoder.h"
#include "api/json/json.h"

enum { DEEPEST_UNREAL_TEXT = 5, LONGEST_UNREAL_TEXT = 1 << 20 };

#define SPACES " \t\r\n"

static const char *skip_spaces(const char *text) {
    return text + strspn(text, SPACES);
}

bool api_read_number(const json_t *json, double *number) {
    if (json_is_number(json)) {
        *number = json_number_value(json);
        return true;
    }
    if (!json_is_string(json)) return false;
    const char *text = skip_spaces(json_string_value(json));
    char *end;
    *number = strtod(text, &end);
    bool is_decimal = end > text && end == text + strspn(text, "0123456789+-.eE");
    return is_decimal && !*skip_spaces(end) && isfinite(*number);
}

static json_t *trimmed(const char *text, size_t length) {
    while (length > 0 && isspace((unsigned char)text[length - 1])) length--;
    while (length > 0 && isspace((unsigned char)*text)) text++, length--;
    return json_stringn_nocheck(text, length);
}

json_t *api_split_at_commas(const char *text) {
    json_t *parts = json_array();
    while (parts && *skip_spaces(text)) {
        size_t length = strcspn(text, ",");
        parts = api_json_append(parts, trimmed(text, length));
        text += length + (text[length] == ',');
    }
    return parts;
}

const char *api_bare_enum_name(const char *text) {
    const char *separator = strstr(text, "::");
    return separator ? separator + 2 : text;
}

static json_t *read_members(const char **cursor, int depth);
static json_t *read_items(const char **cursor, int depth);

static size_t quoted_length(const char *text) {
    size_t length = 0;
    while (text[length] && text[length] != '"') length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length;
}

/* This function and the next three move the cursor past what they read, and return NULL for text that is not of
 * Unreal's form. */
static json_t *read_value(const char **cursor, int depth) {
    const char *start = *cursor;
    if (*start == '(') {
        ++*cursor;
        bool is_array = *skip_spaces(*cursor) == '(';
        json_t *object = depth < DEEPEST_UNREAL_TEXT ? (is_array ? read_items : read_members)(cursor, depth + 1) : NULL;
        if (**cursor == ')') {
            ++*cursor;
            return object;
        }
        json_decref(object);
        return NULL;
    }
    bool is_quoted = *start == '"';
    size_t length = is_quoted ? quoted_length(start + 1) : strcspn(start, ",()" SPACES);
    if (is_quoted && !start[length + 1]) return NULL;
    *cursor += length + (is_quoted ? 2 : 0);
    return json_stringn_nocheck(start + is_quoted, length);
}

static json_t *read_member(json_t *object, const char **cursor, int depth) {
    const char *key = *cursor;
    size_t length = strcspn(key, "=,()\"" SPACES);
    const char *equals = skip_spaces(key + length);
    if (length > 0 && *equals == '=' && !json_object_getn(object, key, length)) {
        *cursor = skip_spaces(equals + 1);
        if (json_object_setn_new_nocheck(object, key, length, read_value(cursor, depth)) == 0) return object;
    }
    json_decref(object);
    return NULL;
}

static json_t *read_members(const char **cursor, int depth) {
    json_t *object = json_object();
    while (object) {
        *cursor += strspn(*cursor, "," SPACES);
        if (!**cursor || **cursor == ')') break;
        object = read_member(object, cursor, depth);
    }
    return object;
}

static json_t *read_items(const char **cursor, int depth) {
    json_t *array = json_array();
    while (array && *(*cursor += strspn(*cursor, "," SPACES)) == '(')
        array = api_json_append(array, read_value(cursor, depth));
    return array;
}

json_t *api_parse_unreal_text(const char *text) {
    text = skip_spaces(text);
    if (!*text || strlen(text) > LONGEST_UNREAL_TEXT) return NULL;
    json_t *object = *text == '(' ? read_value(&text, 0) : read_members(&text, 0);
    if (!*skip_spaces(text)) return object;
    json_decref(object);
    return NULL;
}
