/* jansson judges UTF-8, and iconv converts UTF-16. Strings are quoted here, exactly as jansson would quote them,
 * because events are written straight into a buffer without building jansson's values. */
#include "api/support/text.h"

#include <iconv.h>
#include <jansson.h>
#include <string.h>

enum { LONGEST_CHARACTER_BYTES = 4 };

/* jansson makes a string of well-formed UTF-8 alone, so the shortest prefix that it accepts is the first character. */
int api_character_length(const char *text) {
    for (int length = 1; length <= LONGEST_CHARACTER_BYTES && text[length - 1]; length++) {
        json_t *character = json_stringn(text, (size_t)length);
        if (!character) continue;
        json_decref(character);
        return length;
    }
    return 0;
}

bool api_append_utf16(ApiBuffer *buffer, const char *bytes, size_t size) {
    size_t room = size / 2 * 3; /* Two bytes of UTF-16 become at most three of UTF-8. */
    char *in = (char *)bytes, *out = api_buffer_reserve(buffer, room);
    if (!out) return true;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    buffer->failed = (intptr_t)converter == -1;
    if (buffer->failed) return true;
    bool is_utf16 = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    buffer->size = (size_t)(out - buffer->bytes);
    return is_utf16;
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
