/* A growable text that is always terminated once it has bytes. A zeroed one is empty. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *bytes;
    size_t size, capacity;
} Text;

/* Returns false if memory runs out. */
static inline bool text_append(Text *text, const char *bytes, size_t size) {
    if (text->size + size >= text->capacity) {
        size_t capacity = 2 * (text->size + size) + 1;
        char *grown = realloc(text->bytes, capacity);
        if (!grown) return false;
        text->bytes = grown;
        text->capacity = capacity;
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = '\0';
    return true;
}

static inline const char *text_of(const Text *text) {
    return text->size > 0 ? text->bytes : "";
}
