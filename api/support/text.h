/* Texts: their encodings, and how JSON quotes them. */
#pragma once

#include <stdint.h>

#include "api/support/buffer.h"

/* The length of the well-formed UTF-8 character at the start of a terminated text, or 0. */
int api_character_length(const char *text);

/* Converts UTF-16 that starts with a byte order mark, and appends it as UTF-8. Returns false when the input is cut
 * short or has half a surrogate pair. A lack of memory is reported through the buffer. */
bool api_append_utf16(ApiBuffer *buffer, const char *bytes, size_t size);

static inline size_t api_quoted_size_bound(size_t length) {
    return length * 6 + 2;
}

/* Writes a JSON string at `out`, which must have room for its bound, and returns the end of it. */
char *api_put_quoted(char *out, const char *text, size_t length);
void api_append_quoted(ApiBuffer *buffer, const char *text, size_t length);
