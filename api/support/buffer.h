/* An ApiBuffer is a growable array of bytes, into which replies and events are written. A zeroed one is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    char *bytes; /* The bytes come from malloc, and have no terminator. */
    size_t size, capacity;
    /* This is set when memory runs out. Later writes then do nothing, so a writer need check only once, at its end. */
    bool failed;
} ApiBuffer;

/* Makes room for `count` more bytes and returns where they go, without changing `size`. Returns NULL once the buffer
 * has failed. */
char *api_buffer_reserve(ApiBuffer *buffer, size_t count);
void api_buffer_append(ApiBuffer *buffer, const void *bytes, size_t count);

void api_buffer_printf(ApiBuffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Empties the buffer, and returns its bytes as a terminated string to free(), or NULL if the buffer has failed. */
char *api_buffer_take_text(ApiBuffer *buffer);
void api_buffer_free(ApiBuffer *buffer);

/* This function is inline because most of the texts that it gets are constants of a byte or two. */
static inline void api_buffer_append_text(ApiBuffer *buffer, const char *text) {
    size_t length = strlen(text);
    if (buffer->failed || !buffer->bytes || buffer->size + length > buffer->capacity) {
        api_buffer_append(buffer, text, length);
        return;
    }
    memcpy(buffer->bytes + buffer->size, text, length); /* NOLINT(bugprone-not-null-terminated-result): it has a size */
    buffer->size += length;
}
