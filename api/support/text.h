/* These functions check UTF-8, convert UTF-16, and write strings with JSON's quotes and escapes. */
#pragma once

#include <stdint.h>

#include "api/support/buffer.h"

/* Returns the length in bytes of the first character of a terminated string, or 0 if it is not well-formed UTF-8. */
int api_character_length(const char *text);

/* Converts UTF-16 that starts with a byte order mark, and appends it as UTF-8. Returns false when the input is cut
 * short or has half a surrogate pair. A lack of memory is reported through the buffer. */
bool api_append_utf16(ApiBuffer *buffer, const char *bytes, size_t size);

static inline size_t api_quoted_size_bound(size_t length) {
    return length * 6 + 2;
}

/* Writes a JSON string at `out`, which must have room for api_quoted_size_bound bytes, and returns its end. */
char *api_put_quoted(char *out, const char *text, size_t length);
void api_append_quoted(ApiBuffer *buffer, const char *text, size_t length);
