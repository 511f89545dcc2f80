/* Filling in a MusterError: its message, and the path of the field at fault, which grows as the failure travels
 * outwards. */
#include "muster/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Text that was cut to fit its buffer may end inside a character. This drops that part, so that the text stays valid
 * UTF-8. */
static void drop_partial_character(char *text) {
    size_t length = strlen(text);
    size_t start = length;
    while (start > 0 && ((unsigned char)text[start - 1] & 0xC0) == 0x80) start--;
    if (start == 0) return;
    unsigned char lead = (unsigned char)text[start - 1];
    size_t expected = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
    if (length - (start - 1) < expected) text[start - 1] = '\0';
}

static void append(char *text, size_t size, const char *more) {
    size_t length = strlen(text);
    size_t count = strnlen(more, size - 1 - length);
    memcpy(text + length, more, count);
    text[length + count] = '\0';
    drop_partial_character(text);
}

bool muster_fail(MusterError *error, MusterStatus status, const char *field, const char *format, ...) {
    *error = (MusterError){.status = status};
    append(error->field, sizeof error->field, field ? field : "");
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    drop_partial_character(error->message);
    return false;
}

bool muster_fail_within(MusterError *error, const char *format, ...) {
    char path[sizeof error->field];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    if (path[0] && error->field[0] && error->field[0] != '[') append(path, sizeof path, ".");
    append(path, sizeof path, error->field);
    memcpy(error->field, path, sizeof path);
    return false;
}

bool muster_fail_memory(MusterError *error) {
    return muster_fail(error, MUSTER_OUT_OF_MEMORY, "",
                       "there is not enough memory; ask for less, delete a world or raise the memory budget");
}
