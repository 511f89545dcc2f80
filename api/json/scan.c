/* Finding a list and its items in JSON text, without parsing it. */
#include "api/json/scan.h"

#include "api/json/json.h"

static const char *skip_blanks(const char *cursor, const char *end) {
    while (cursor < end && (unsigned char)*cursor <= ' ') cursor++;
    return cursor;
}

/* Returns the comma or the closing bracket that follows a value, or else the text's end. */
static const char *end_of_value(const char *cursor, const char *end) {
    for (int64_t depth = 0; cursor < end; cursor++) {
        if (*cursor == '"') cursor = skip_string(cursor, end);
        bool closes = *cursor == ']' || *cursor == '}';
        if (depth == 0 && (closes || *cursor == ',')) break;
        depth += (*cursor == '[' || *cursor == '{') - closes;
    }
    return cursor;
}

bool api_json_take_item(JsonSpan *items, JsonSpan *item) {
    item->start = skip_blanks(items->start, items->end);
    item->end = end_of_value(item->start, items->end);
    items->start = item->end + (item->end < items->end);
    return item->start < items->end;
}

JsonSpan api_json_find_list(JsonSpan document, const char *key) {
    const char *brace = memchr(document.start, '{', (size_t)(document.end - document.start));
    JsonSpan members = {brace ? brace + 1 : document.end, document.end}, member;
    for (size_t length = strlen(key); api_json_take_item(&members, &member);) {
        const char *close =
            *member.start == '"' && member.start < member.end ? skip_string(member.start, member.end) : NULL;
        if (!close || (size_t)(close - member.start) != length + 1 || memcmp(member.start + 1, key, length) != 0)
            continue;
        const char *colon = skip_blanks(close + 1, member.end);
        const char *open = colon < member.end ? skip_blanks(colon + 1, member.end) : member.end;
        while (member.end > open && (unsigned char)member.end[-1] <= ' ') member.end--;
        if (member.end - open >= 2 && *open == '[' && member.end[-1] == ']')
            return (JsonSpan){open + 1, member.end - 1};
    }
    return (JsonSpan){0};
}
