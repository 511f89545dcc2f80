/* This is the reading half of json.h. jansson does the parsing, into an arena. Before it runs, the text is converted to
 * UTF-8 and checked against the limits; when it fails, its error is given a path and a hint. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/arena.h"
#include "api/json/json.h"
#include "api/json/scan.h"
#include "api/support/names.h"
#include "api/support/path.h"
#include "api/support/text.h"

enum { DEEPEST_NAMED_LEVEL = 16, LONGEST_NAMED_KEY = 64, USUAL_BYTES_PER_TEXT_BYTE = 16 };

static bool starts_with(JsonSpan text, const char *prefix, size_t length) {
    return (size_t)(text.end - text.start) >= length && memcmp(text.start, prefix, length) == 0;
}

/* A text has no more values than bytes, and no more depth than opening brackets. Counting those is far cheaper than
 * following strings and nesting, and settles the matter for most requests. */
static bool is_surely_within(JsonSpan text, ApiJsonLimits limits) {
    if (text.end - text.start > limits.max_values) return false;
    int64_t opening_count = 0;
    for (const char *cursor = text.start; cursor < text.end; cursor++)
        opening_count += (*cursor == '[') | (*cursor == '{');
    return opening_count <= limits.max_depth;
}

/* A parsed value takes up to a hundred times the bytes of its text, so the bounds are checked before jansson starts. */
static bool check_limits(JsonSpan text, ApiJsonLimits limits, MusterError *error) {
    int64_t depth = 0, value_count = 1;
    bool has_just_opened = false;
    for (const char *cursor = text.start; cursor < text.end; cursor++) {
        if ((unsigned char)*cursor <= ' ') continue;
        bool closes = *cursor == ']' || *cursor == '}';
        value_count += *cursor == ',' || (has_just_opened && !closes);
        has_just_opened = *cursor == '[' || *cursor == '{';
        depth += has_just_opened - closes;
        if (*cursor == '"') cursor = skip_string(cursor, text.end);
        if (depth > limits.max_depth)
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "the JSON is nested past the depth limit of %d",
                               limits.max_depth);
        if (value_count > limits.max_values)
            return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "",
                               "the JSON holds more than the limit of %" PRId64 " values; send it in parts",
                               limits.max_values);
    }
    return true;
}

typedef struct {
    ApiPath path;
    char key[LONGEST_NAMED_KEY + 1];
    bool awaits_key;
} JsonNesting;

static void read_into_level(JsonNesting *level, JsonSpan token) {
    if (*token.start == ',') {
        level->path.index++;
        level->awaits_key = level->path.key != NULL;
    } else if (*token.start == '"' && level->awaits_key && token.end - token.start >= 2) {
        size_t length = (size_t)(token.end - token.start) - 2;
        *(char *)mempcpy(level->key, token.start + 1, length < LONGEST_NAMED_KEY ? length : LONGEST_NAMED_KEY) = '\0';
        level->awaits_key = false;
    }
}

/* Returns the path of the value in which a text ends. The text must be the start of a well-formed document. */
static ApiPathText path_at_end(JsonSpan text) {
    JsonNesting levels[DEEPEST_NAMED_LEVEL];
    int depth = 0;
    for (const char *cursor = text.start; cursor < text.end; cursor++) {
        const char *token = cursor;
        if (*token == '"') cursor = skip_string(cursor, text.end);
        if (*token == '{' || *token == '[') {
            if (depth == DEEPEST_NAMED_LEVEL) return api_path_text(NULL);
            JsonNesting *level = &levels[depth];
            *level = (JsonNesting){.path.parent = depth ? &levels[depth - 1].path : NULL, .awaits_key = *token == '{'};
            if (level->awaits_key) level->path.key = level->key;
            depth++;
        } else if (depth > 0 && (*token == '}' || *token == ']')) {
            depth--;
        } else if (depth > 0) {
            read_into_level(&levels[depth - 1], (JsonSpan){token, cursor + 1});
        }
    }
    return api_path_text(depth ? &levels[depth - 1].path : NULL);
}

/* Each symptom is a part of jansson's message. */
static const struct {
    const char *symptom, *advice;
} hints[] = {
    {"near '/'", "; JSON has no comments"},     {"near '#'", "; JSON has no comments"},
    {"near '''", "; use plain \" quotes"},      {"near '\xe2\x80", "; use plain \" quotes"},
    {"near '`", "; remove the Markdown fence"}, {"near 'NaN", "; give a finite number"},
    {"near 'Inf", "; give a finite number"},    {"invalid escape", "; write a backslash as \\\\"},
};

/* Returns advice for the commonest mistakes, or "". `read` ends with the token that jansson refused. */
static const char *hint_for(JsonSpan read, const json_error_t *failure) {
    if (json_error_code(failure) == json_error_invalid_utf8) return "; save the text as UTF-8";
    if (json_error_code(failure) == json_error_premature_end_of_input) return "; the text is cut short";
    for (size_t i = 0; i < MUSTER_COUNT_OF(hints); i++) {
        if (strstr(failure->text, hints[i].symptom)) return hints[i].advice;
    }
    if (read.end == read.start || (read.end[-1] != '}' && read.end[-1] != ']')) return "";
    const char *before = read.end - 1;
    while (before > read.start && isspace((unsigned char)before[-1])) before--;
    return before > read.start && before[-1] == ',' ? "; remove the comma before it" : "";
}

static bool report_syntax_error(JsonSpan text, const json_error_t *failure, MusterError *error) {
    if (failure->position >= 0 && failure->position < text.end - text.start) text.end = text.start + failure->position;
    char place[64];
    snprintf(place, sizeof place, "line %d, column %d", failure->line, failure->column);
    switch (json_error_code(failure)) {
    case json_error_out_of_memory: return muster_fail_memory(error);
    case json_error_duplicate_key:
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, path_at_end(text).text,
                           "is a duplicate key, at %s; give it once", place);
    case json_error_numeric_overflow:
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, path_at_end(text).text, "is too large a number, at %s",
                           place);
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, path_at_end(text).text, "must not hold \\u0000, at %s",
                           place);
    default:
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "invalid JSON at %s: %s%s", place,
                           api_excerpt(failure->text).text, hint_for(text, failure));
    }
}

static bool is_blank(JsonSpan text) {
    while (text.start < text.end && isspace((unsigned char)*text.start)) text.start++;
    return text.start == text.end;
}

typedef struct {
    JsonSpan unread;
    ApiJsonArena arena;
} JsonSource;

/* jansson reads a kilobyte at a time, so ending the text here stops it soon after memory was refused. */
static size_t read_source(void *buffer, size_t room, void *context) {
    JsonSource *source = context;
    size_t size = source->arena.is_overdrawn ? 0 : (size_t)(source->unread.end - source->unread.start);
    if (size > room) size = room;
    memcpy(buffer, source->unread.start, size);
    source->unread.start += size;
    return size;
}

static json_t *load(JsonSpan text, ApiPriority priority, MusterError *error) {
    JsonSource source = {.unread = text};
    json_error_t failure = {0};
    api_json_arena_open(&source.arena, priority, (size_t)(text.end - text.start) * USUAL_BYTES_PER_TEXT_BYTE);
    json_t *json = json_load_callback(read_source, &source, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &failure);
    api_json_arena_close(&source.arena);
    if (source.arena.is_overdrawn) {
        json_decref(json);
        muster_fail_memory(error);
        return NULL;
    }
    if (!json) report_syntax_error(text, &failure, error);
    return json;
}

static json_t *parse_utf8(JsonSpan text, ApiJsonLimits limits, MusterError *error) {
    while (starts_with(text, "\xef\xbb\xbf", 3)) text.start += 3;
    if (is_blank(text)) return parse_utf8((JsonSpan){"{}", &"{}"[2]}, limits, error);
    JsonSpan indent = {text.start,
                       limits.takes_unreal_text ? memchr(text.start, '(', (size_t)(text.end - text.start)) : NULL};
    json_t *copied = indent.end && is_blank(indent) ? json_stringn(text.start, (size_t)(text.end - text.start)) : NULL;
    if (copied) return copied;
    if (!is_surely_within(text, limits) && !check_limits(text, limits, error)) return NULL;
    return load(text, limits.may_be_refused ? API_PRIORITY_NORMAL : API_PRIORITY_ESSENTIAL, error);
}

static json_t *parse_utf16(const char *bytes, size_t size, ApiJsonLimits limits, MusterError *error) {
    ApiBuffer utf8 = {0};
    json_t *json = NULL;
    if (!api_append_utf16(&utf8, bytes, size))
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "the text starts as UTF-16, but is not; save it as UTF-8");
    else if (utf8.failed)
        muster_fail_memory(error);
    else
        json = parse_utf8((JsonSpan){utf8.bytes, utf8.bytes + utf8.size}, limits, error);
    api_buffer_free(&utf8);
    return json;
}

bool api_json_check_limits(const char *bytes, size_t size, ApiJsonLimits limits, MusterError *error) {
    return check_limits((JsonSpan){bytes, bytes + size}, limits, error);
}

json_t *api_json_parse(const void *bytes, size_t size, ApiJsonLimits limits, MusterError *error) {
    if (limits.max_depth == 0) limits.max_depth = API_DEFAULT_MAX_DEPTH;
    if (limits.max_values == 0) limits.max_values = API_DEFAULT_MAX_VALUES;
    const char *start = size ? bytes : "";
    JsonSpan text = {start, start + size};
    bool is_utf32 = starts_with(text, "\xff\xfe\0\0", 4);
    if (!is_utf32 && (starts_with(text, "\xff\xfe", 2) || starts_with(text, "\xfe\xff", 2)))
        return parse_utf16(start, size, limits, error);
    if (memchr(start, 0, size < 4 ? size : 4)) {
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "this is not JSON in UTF-8, nor in UTF-16 with a BOM");
        return NULL;
    }
    return parse_utf8(text, limits, error);
}

json_t *api_json_get(const json_t *object, const char *key) {
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)object, name, value) {
        if (api_names_match(name, key)) return value;
    }
    return NULL;
}

bool api_json_take(json_t *object, const char *key, json_t **member, MusterError *error) {
    const char *name, *found = NULL;
    json_t *value;
    *member = NULL;
    json_object_foreach (object, name, value) {
        if (!api_names_match(name, key)) continue;
        if (found) return muster_fail(error, MUSTER_INVALID_ARGUMENT, key, "is a duplicate key; give it once");
        found = name;
    }
    if (!found) return true;
    value = json_object_get(object, found);
    if (!json_is_null(value)) *member = json_incref(value);
    json_object_del(object, found);
    return true;
}

bool api_parse_hash(const char *text, uint64_t *hash) {
    if (strspn(text, "0123456789abcdefABCDEF") != 16 || text[16]) return false;
    *hash = strtoull(text, NULL, 16);
    return true;
}
