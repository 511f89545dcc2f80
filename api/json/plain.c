#include "api/json/plain.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "api/json/json.h"

enum {
    EXACT_DOUBLE_DIGITS = 15, /* So few, over a power of ten, are rounded rightly by one division. */
    EXACT_INTEGER_DIGITS = 18,
    LONGEST_NUMBER_BYTES = 40,
};

typedef struct {
    const char *next, *end;
} Reader;

static json_t *read_value(Reader *reader, int32_t depth_left);

static char peek(const Reader *reader) {
    return reader->next < reader->end ? *reader->next : (char)0;
}

static void skip_space(Reader *reader) {
    for (char next; (next = peek(reader)) == ' ' || next == '\n' || next == '\r' || next == '\t';) reader->next++;
}

static bool take(Reader *reader, char wanted) {
    bool is_next = peek(reader) == wanted;
    reader->next += is_next;
    return is_next;
}

static bool take_token(Reader *reader, char wanted) {
    if (take(reader, wanted)) return true;
    skip_space(reader);
    return take(reader, wanted);
}

static bool take_word(Reader *reader, const char *word) {
    size_t length = strlen(word);
    bool is_next = (size_t)(reader->end - reader->next) >= length && memcmp(reader->next, word, length) == 0;
    if (is_next) reader->next += length;
    return is_next;
}

/* Returns how many. Too many wrap `*value` round. */
static ptrdiff_t take_digits(Reader *reader, uint64_t *value) {
    const char *start = reader->next, *next = start;
    for (; next < reader->end && *next >= '0' && *next <= '9'; next++) *value = *value * 10 + (uint64_t)(*next - '0');
    reader->next = next;
    return next - start;
}

static json_t *convert_real(const char *start, const char *end) {
    char text[LONGEST_NUMBER_BYTES + 1];
    if (end - start > LONGEST_NUMBER_BYTES) return NULL;
    *(char *)mempcpy(text, start, (size_t)(end - start)) = '\0';
    return json_real(strtod(text, NULL)); /* NULL for one that overflows. */
}

static json_t *read_number(Reader *reader) {
    static const double powers_of_ten[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                           1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const char *start = reader->next;
    bool is_negative = take(reader, '-'), starts_with_zero = peek(reader) == '0';
    uint64_t digits = 0;
    ptrdiff_t whole_count = take_digits(reader, &digits), decimal_count = 0;
    if (whole_count == 0 || (starts_with_zero && whole_count > 1)) return NULL;
    if (take(reader, '.') && (decimal_count = take_digits(reader, &digits)) == 0) return NULL;
    if (take(reader, 'e') || take(reader, 'E')) {
        if (!take(reader, '+')) take(reader, '-');
        return take_digits(reader, &digits) > 0 ? convert_real(start, reader->next) : NULL;
    }
    if (decimal_count == 0) {
        if (whole_count > EXACT_INTEGER_DIGITS) return NULL;
        return json_integer(is_negative ? -(json_int_t)digits : (json_int_t)digits);
    }
    if (whole_count + decimal_count > EXACT_DOUBLE_DIGITS) return convert_real(start, reader->next);
    return json_real(copysign((double)digits / powers_of_ten[decimal_count], is_negative ? -1 : 1));
}

/* From just past the opening quote. */
static bool take_text(Reader *reader, size_t *length) {
    const char *start = reader->next;
    for (unsigned char next; (next = (unsigned char)peek(reader)) != '"'; reader->next++) {
        if (next < ' ' || next > '~' || next == '\\') return false;
    }
    *length = (size_t)(reader->next++ - start);
    return true;
}

static bool read_member(Reader *reader, json_t *object, int32_t depth_left) {
    if (!take_token(reader, '"')) return false;
    const char *key = reader->next;
    size_t length, count = json_object_size(object);
    return take_text(reader, &length) && take_token(reader, ':') &&
           json_object_setn_new_nocheck(object, key, length, read_value(reader, depth_left)) == 0 &&
           json_object_size(object) > count; /* Or the key was a duplicate. */
}

static bool read_item(Reader *reader, json_t *array, int32_t depth_left) {
    return json_array_append_new(array, read_value(reader, depth_left)) == 0;
}

/* From just past the opening bracket. */
static json_t *read_parts(Reader *reader, json_t *whole, int32_t depth_left) {
    bool is_object = json_is_object(whole), ok = whole && depth_left > 0;
    char bracket = is_object ? '}' : ']';
    if (ok && take_token(reader, bracket)) return whole;
    do {
        ok = ok && (is_object ? read_member : read_item)(reader, whole, depth_left - 1);
    } while (ok && take_token(reader, ','));
    if (ok && take(reader, bracket)) return whole;
    json_decref(whole);
    return NULL;
}

static json_t *read_value(Reader *reader, int32_t depth_left) {
    skip_space(reader);
    const char *start = reader->next;
    size_t length;
    switch (peek(reader)) {
    case '{': reader->next++; return read_parts(reader, json_object(), depth_left);
    case '[': reader->next++; return read_parts(reader, json_array(), depth_left);
    case '"': reader->next++; return take_text(reader, &length) ? json_stringn_nocheck(start + 1, length) : NULL;
    case 't': return take_word(reader, "true") ? json_true() : NULL;
    case 'f': return take_word(reader, "false") ? json_false() : NULL;
    case 'n': return take_word(reader, "null") ? json_null() : NULL;
    default: return read_number(reader);
    }
}

json_t *api_json_read_plain(const char *start, const char *end, int32_t max_depth) {
    Reader reader = {start, end};
    json_t *json = read_value(&reader, max_depth < API_DEFAULT_MAX_DEPTH ? max_depth : API_DEFAULT_MAX_DEPTH);
    skip_space(&reader);
    if (reader.next == end) return json;
    json_decref(json);
    return NULL;
}
