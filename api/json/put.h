/* These functions are the pieces from which events, frames and columns are written as JSON text. Each writes at `out`,
 * into room that its caller has reserved, and returns the end of what it wrote. A `prefix` is all the text before a
 * value, such as `,"tick":`. The functions are inlined, so that copying a literal becomes a few stores. */
#pragma once

#include <string.h>

#include "api/support/buffer.h"
#include "api/support/numbers.h"
#include "api/support/text.h"
#include "muster/events.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE char *put(char *out, const char *text) {
    return mempcpy(out, text, strlen(text));
}

ALWAYS_INLINE char *put_integer(char *out, const char *prefix, int64_t value) {
    return api_put_integer(put(out, prefix), value);
}

ALWAYS_INLINE char *put_points(char *out, const char *prefix, int64_t value) {
    return api_put_points(put(out, prefix), value);
}

ALWAYS_INLINE char *put_float(char *out, const char *prefix, float value) {
    return api_put_float(put(out, prefix), value);
}

ALWAYS_INLINE char *put_bool(char *out, const char *prefix, bool value) {
    return value ? put(put(out, prefix), "true") : put(put(out, prefix), "false");
}

/* Writes the name of an enum's value in quotes. Those names are ours, and need no escapes. */
ALWAYS_INLINE char *put_name(char *out, const char *prefix, const MusterEnum *names, int32_t index) {
    return put(stpcpy(put(put(out, prefix), "\""), names->names[index]), "\"");
}

ALWAYS_INLINE char *put_text(char *out, const char *prefix, const char *text) {
    return api_put_quoted(put(out, prefix), text, strlen(text));
}

ALWAYS_INLINE char *put_floats(char *out, const char *prefix, const float *values, int count) {
    out = put_float(put(out, prefix), "[", values[0]);
    for (int i = 1; i < count; i++) out = put_float(out, ",", values[i]);
    return put(out, "]");
}

/* Sets the buffer's size after a write into room from api_buffer_reserve, where `out` is the end of what was
 * written. */
ALWAYS_INLINE void finish_at(ApiBuffer *buffer, const char *out) {
    buffer->size = (size_t)(out - buffer->bytes);
}
