#include "api/base64.h"

#include <string.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void api_append_base64(ApiBuffer *buffer, const uint8_t *bytes, size_t size) {
    size_t length = (size + 2) / 3 * 4;
    char *out = api_buffer_reserve(buffer, length);
    if (!out) return;
    for (size_t i = 0; i < size; i += 3) {
        size_t count = size - i < 3 ? size - i : 3;
        uint32_t group = 0;
        for (size_t j = 0; j < count; j++) group |= (uint32_t)bytes[i + j] << (16 - 8 * j);
        for (size_t j = 0; j < 4; j++) *out++ = (char)(j <= count ? alphabet[group >> (18 - 6 * j) & 63] : '=');
    }
    buffer->size += length;
}

bool api_append_from_base64(ApiBuffer *buffer, const char *text, size_t length) {
    if (length % 4 != 0) return false;
    for (int padding = 0; padding < 2 && length > 0 && text[length - 1] == '='; padding++) length--;
    uint8_t *out = (uint8_t *)api_buffer_reserve(buffer, length / 4 * 3 + 2);
    if (!out) return true;
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < length; i++) {
        const char *found = memchr(alphabet, text[i], sizeof alphabet - 1);
        if (!found) return false;
        bits = bits << 6 | (uint32_t)(found - alphabet);
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        *out++ = (uint8_t)(bits >> bit_count);
        buffer->size++;
    }
    return true;
}
