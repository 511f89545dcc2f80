/* A buffer doubles its capacity when it grows, so that appending takes constant time on average. When that much is
 * refused, it tries a smaller step. */
#include "api/support/buffer.h"

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256, SPARE_BYTES_WORTH_FREEING = 64 << 10 };

static bool set_capacity(ApiBuffer *buffer, size_t capacity) {
    if (!api_charge_set(&buffer->charge, capacity)) return false;
    char *bytes = realloc(buffer->bytes, capacity);
    if (!bytes) return false;
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

static bool grow(ApiBuffer *buffer, size_t needed) {
    size_t doubled = buffer->capacity ? buffer->capacity * 2 : FIRST_CAPACITY;
    if (needed >= doubled) return set_capacity(buffer, needed);
    return set_capacity(buffer, doubled) || set_capacity(buffer, needed + needed / 16);
}

char *api_buffer_reserve(ApiBuffer *buffer, size_t count) {
    if (buffer->failed) return NULL;
    if (buffer->bytes && count <= buffer->capacity - buffer->size) return buffer->bytes + buffer->size;
    buffer->failed = count >= SIZE_MAX / 4 || !grow(buffer, buffer->size + count);
    return buffer->failed ? NULL : buffer->bytes + buffer->size;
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

/* Puts the buffer's bytes in front of those of `part`, and then exchanges the two. */
static void move_into_part(ApiBuffer *buffer, ApiBuffer *part) {
    part->charge.priority = buffer->charge.priority;
    if (!api_buffer_reserve(part, buffer->size)) return;
    if (buffer->size > 0) {
        memmove(part->bytes + buffer->size, part->bytes, part->size);
        memcpy(part->bytes, buffer->bytes, buffer->size);
    }
    part->size += buffer->size;
    ApiBuffer whole = *part;
    *part = *buffer;
    *buffer = whole;
}

void api_buffer_join(ApiBuffer *buffer, ApiBuffer *part) {
    if (part->size > buffer->capacity && !buffer->failed) {
        move_into_part(buffer, part);
    } else {
        api_buffer_append(buffer, part->bytes, part->size);
    }
    buffer->failed |= part->failed;
    api_buffer_free(part);
}

void api_buffer_truncate(ApiBuffer *buffer, size_t size) {
    assert(size <= buffer->size);
    buffer->size = size;
    buffer->failed = false;
}

void api_buffer_settle(ApiBuffer *buffer) {
    if (buffer->failed) return;
    size_t kept = buffer->size + FIRST_CAPACITY;
    buffer->failed = buffer->capacity > kept + SPARE_BYTES_WORTH_FREEING
                         ? !set_capacity(buffer, kept)
                         : !api_charge_set(&buffer->charge, buffer->capacity);
}

char *api_buffer_take_bytes(ApiBuffer *buffer) {
    char *bytes = buffer->failed ? NULL : buffer->bytes;
    if (bytes) buffer->bytes = NULL;
    api_buffer_free(buffer);
    return bytes;
}

char *api_buffer_take_text(ApiBuffer *buffer) {
    api_buffer_append(buffer, "", 1);
    return api_buffer_take_bytes(buffer);
}

void api_buffer_free(ApiBuffer *buffer) {
    free(buffer->bytes);
    api_charge_release(&buffer->charge);
    *buffer = (ApiBuffer){0};
}
