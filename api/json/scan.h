/* This header is private to api/json. */
#pragma once

/* Takes a string's opening quote and returns its closing one, or the last byte if the string never closes. */
static inline const char *skip_string(const char *cursor, const char *end) {
    for (cursor++; cursor < end && *cursor != '"'; cursor++)
        if (*cursor == '\\' && cursor + 1 < end) cursor++;
    return cursor < end ? cursor : end - 1;
}
