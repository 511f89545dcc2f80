#include "api/support/text.h"

#include <string.h>

static bool is_surrogate(uint32_t code) {
    return code >= 0xd800 && code <= 0xdfff;
}

static int encoded_length(uint32_t code) {
    return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

int api_character_length(const char *text) {
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80) return 1;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4) return 0;
    int length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return encoded_length(code) == length && code <= 0x10ffff && !is_surrogate(code) ? length : 0;
}

static void append_character(ApiBuffer *buffer, uint32_t code) {
    static const uint8_t lead_by_length[] = {0, 0, 0xc0, 0xe0, 0xf0};
    uint8_t bytes[4];
    int length = encoded_length(code);
    for (int i = length - 1; i > 0; i--, code >>= 6) bytes[i] = 0x80 | (code & 0x3f);
    bytes[0] = (uint8_t)(lead_by_length[length] | code);
    api_buffer_append(buffer, bytes, (size_t)length);
}

static uint32_t read_unit(const uint8_t *bytes, bool is_big_endian) {
    return (uint32_t)bytes[!is_big_endian] << 8 | bytes[is_big_endian];
}

bool api_append_utf16(ApiBuffer *buffer, const uint8_t *bytes, size_t size, bool is_big_endian) {
    if (size % 2 != 0) return false;
    for (size_t i = 0; i < size; i += 2) {
        uint32_t code = read_unit(bytes + i, is_big_endian);
        if (is_surrogate(code)) {
            i += 2;
            uint32_t second = i < size ? read_unit(bytes + i, is_big_endian) : 0;
            if (code >= 0xdc00 || second < 0xdc00 || second > 0xdfff) return false;
            code = 0x10000 + ((code - 0xd800) << 10) + (second - 0xdc00);
        }
        append_character(buffer, code);
    }
    return true;
}

static char *put_escape(char *out, uint8_t byte) {
    static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *found = memchr(escaped, byte, sizeof escaped - 1);
    *out++ = '\\';
    if (found) {
        *out++ = letters[found - escaped];
        return out;
    }
    out = mempcpy(out, byte < 16 ? "u000" : "u001", 4);
    *out++ = "0123456789ABCDEF"[byte & 15];
    return out;
}

char *api_put_quoted(char *out, const char *text, size_t length) {
    *out++ = '"';
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = (uint8_t)text[i];
        if (byte >= ' ' && byte != '"' && byte != '\\')
            *out++ = text[i];
        else
            out = put_escape(out, byte);
    }
    *out++ = '"';
    return out;
}

void api_append_quoted(ApiBuffer *buffer, const char *text, size_t length) {
    char *room = api_buffer_reserve(buffer, api_quoted_size_bound(length));
    if (room) buffer->size += (size_t)(api_put_quoted(room, text, length) - room);
}
