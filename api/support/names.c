/* Comparing and quoting names that a user typed. */
#include "api/support/names.h"

#include <ctype.h>
#include <string.h>

#include "api/support/text.h"

bool api_names_match(const char *left, const char *right) {
    for (;; left++, right++) {
        if (*left && *left == *right) continue;
        while (*left == '_' || *left == ' ') left++;
        while (*right == '_' || *right == ' ') right++;
        if (tolower((unsigned char)*left) != tolower((unsigned char)*right)) return false;
        if (!*left) return true;
    }
}

int32_t api_find_name(const MusterEnum *names, const char *name) {
    for (int32_t i = 0; i < names->count; i++)
        if (names->names[i] && api_names_match(names->names[i], name)) return i;
    return -1;
}

ApiExcerpt api_excerpt(const char *text) {
    ApiExcerpt excerpt = {{0}};
    char *out = excerpt.text;
    const char *limit = excerpt.text + sizeof excerpt.text - sizeof "...." - sizeof "...";
    while (*text && out <= limit) {
        int length = iscntrl((unsigned char)*text) ? 0 : api_character_length(text);
        out = length ? mempcpy(out, text, (size_t)length) : mempcpy(out, "?", 1);
        text += length ? length : 1;
    }
    if (*text) memcpy(out, "...", sizeof "...");
    return excerpt;
}
