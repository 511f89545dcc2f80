/* An ApiBuffer is a growable array of bytes, into which replies and events are written. A zeroed one is empty.
 * Its capacity is charged to the program's ledger, and a refusal is the same as running out of memory. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "api/support/charge.h"

typedef struct {
    char *bytes; /* The bytes come from malloc, and have no terminator. */
    size_t size, capacity;
    /* This is set when memory runs out. Later writes then do nothing, so a writer need check only once, at its end. */
    bool failed;
    ApiCharge charge; /* A writer may set the priority, which lasts until the buffer is freed. */
} ApiBuffer;

/* Makes room for `count` more bytes and returns where they go, without changing `size`. Returns NULL once the buffer
 * has failed. */
char *api_buffer_reserve(ApiBuffer *buffer, size_t count);
void api_buffer_append(ApiBuffer *buffer, const void *bytes, size_t count);

void api_buffer_printf(ApiBuffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Moves the bytes of `part` to the buffer's end, and frees it. The larger of the two is not copied to new memory. If
 * `part` has failed, so does the buffer. */
void api_buffer_join(ApiBuffer *buffer, ApiBuffer *part);
/* Goes back to an earlier size, at which the buffer had not failed, and so undoes a failure since. */
void api_buffer_truncate(ApiBuffer *buffer, size_t size);
/* Makes the charge fit the content, for a buffer that is complete and will be held for some time. It frees the spare
 * capacity of a large buffer, and charges for bytes that came from elsewhere, which may fail the buffer. */
void api_buffer_settle(ApiBuffer *buffer);

/* Each empties the buffer, and returns its bytes to free(), or NULL if it has failed. The text is terminated. */
char *api_buffer_take_bytes(ApiBuffer *buffer);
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
