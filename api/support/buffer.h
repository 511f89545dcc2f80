/* A growing run of bytes. All zero is an empty one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    char *bytes; /* From malloc. Not terminated. */
    size_t size, capacity;
    bool failed; /* Memory ran out. Later writes do nothing, so a writer need check only once, at its end. */
} ApiBuffer;

/* Makes room for `count` more bytes and returns where they go, without changing `size`. NULL once it has failed. */
char *api_buffer_reserve(ApiBuffer *buffer, size_t count);
void api_buffer_append(ApiBuffer *buffer, const void *bytes, size_t count);

void api_buffer_printf(ApiBuffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Empties the buffer, and hands over its bytes as a terminated text to free(). NULL if it has failed. */
char *api_buffer_take_text(ApiBuffer *buffer);
void api_buffer_free(ApiBuffer *buffer);

/* Inline, since most texts are constants of a byte or two. */
static inline void api_buffer_append_text(ApiBuffer *buffer, const char *text) {
    size_t length = strlen(text);
    if (buffer->failed || !buffer->bytes || buffer->size + length > buffer->capacity) {
        api_buffer_append(buffer, text, length);
        return;
    }
    memcpy(buffer->bytes + buffer->size, text, length); /* NOLINT(bugprone-not-null-terminated-result): it has a size */
    buffer->size += length;
}
