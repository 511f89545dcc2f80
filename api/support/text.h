/* Texts: their encodings, and how JSON quotes them. */
#pragma once

#include <stdint.h>

#include "api/support/buffer.h"

/* The length of the well-formed UTF-8 character at the start of a terminated text, or 0. */
int api_character_length(const char *text);

/* Appends UTF-16 as UTF-8. False when it is cut short or has half a surrogate pair. */
bool api_append_utf16(ApiBuffer *buffer, const uint8_t *bytes, size_t size, bool is_big_endian);

static inline size_t api_quoted_size_bound(size_t length) {
    return length * 6 + 2;
}

/* Writes a JSON string at `out`, which must have room for its bound, and returns the end of it. */
char *api_put_quoted(char *out, const char *text, size_t length);
void api_append_quoted(ApiBuffer *buffer, const char *text, size_t length);
