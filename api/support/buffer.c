/* A buffer at least doubles its capacity when it grows, so that appending takes constant time on average. */
#include "api/support/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 };

char *api_buffer_reserve(ApiBuffer *buffer, size_t count) {
    if (buffer->failed) return NULL;
    if (buffer->bytes && count <= buffer->capacity - buffer->size) return buffer->bytes + buffer->size;
    size_t capacity = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
    if (capacity < buffer->size + count) capacity = buffer->size + count;
    char *bytes = count < SIZE_MAX / 4 ? realloc(buffer->bytes, capacity) : NULL;
    if (!bytes) {
        buffer->failed = true;
        return NULL;
    }
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return bytes + buffer->size;
}

void api_buffer_append(ApiBuffer *buffer, const void *bytes, size_t count) {
    char *room = count ? api_buffer_reserve(buffer, count) : NULL;
    if (!room) return;
    memcpy(room, bytes, count);
    buffer->size += count;
}

void api_buffer_printf(ApiBuffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) buffer->failed = true;
    char *room = api_buffer_reserve(buffer, (size_t)length + 1);
    if (!room) return;
    va_start(arguments, format);
    vsnprintf(room, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->size += (size_t)length;
}

char *api_buffer_take_text(ApiBuffer *buffer) {
    api_buffer_append(buffer, "", 1);
    char *text = buffer->failed ? NULL : buffer->bytes;
    if (text) buffer->bytes = NULL;
    api_buffer_free(buffer);
    return text;
}

void api_buffer_free(ApiBuffer *buffer) {
    free(buffer->bytes);
    *buffer = (ApiBuffer){0};
}
