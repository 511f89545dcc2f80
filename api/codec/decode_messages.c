/* This file words the decoder's warnings and its two commonest errors: a value of the wrong type, and an unknown
 * name. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "api/codec/decoder.h"
#include "api/support/names.h"

enum { MAX_WARNINGS = 1000, NAME_LIST_BYTES = 280 };

void api_warn(ApiDecoder *decoder, const ApiPath *path, const char *format, ...) {
    size_t count = json_array_size(decoder->warnings);
    if (!decoder->warnings || count > MAX_WARNINGS) return;
    if (count == MAX_WARNINGS) {
        json_array_append_new(decoder->warnings, json_string("there are more warnings, which are left out"));
        return;
    }
    char message[sizeof decoder->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_array_append_new(decoder->warnings, json_sprintf("%s: %s", api_path_text(path).text, message));
}

bool api_fail_type(ApiDecoder *decoder, const ApiPath *path, const char *expected, const json_t *json) {
    const char *subject = path ? "" : "the document ";
    if (json_is_string(json))
        return api_fail_at(decoder->error, path, "%smust be %s, not \"%s\"", subject, expected,
                           api_excerpt(json_string_value(json)).text);
    if (json_is_number(json))
        return api_fail_at(decoder->error, path, "%smust be %s, not %.15g", subject, expected, json_number_value(json));
    const char *actual = json_is_object(json)  ? "an object"
                         : json_is_array(json) ? "a list"
                         : json_is_true(json)  ? "true"
                         : json_is_false(json) ? "false"
                                               : "null";
    return api_fail_at(decoder->error, path, "%smust be %s, not %s", subject, expected, actual);
}

bool api_fail_name(ApiDecoder *decoder, const ApiPath *path, const char *problem, const char *typed,
                   const MusterEnum *names) {
    if (names->count == 0) return api_fail_at(decoder->error, path, "%s; none is expected here", problem);
    MusterSuggestion suggestion = {.typed = typed};
    for (int32_t i = 0; i < names->count; i++)
        if (names->names[i]) muster_suggestion_offer(&suggestion, names->names[i]);
    if (suggestion.best) return api_fail_at(decoder->error, path, "%s; did you mean \"%s\"?", problem, suggestion.best);

    char list[NAME_LIST_BYTES] = "";
    size_t length = 0;
    for (int32_t i = 0; i < names->count; i++) {
        if (!names->names[i]) continue;
        bool fits = length + strlen(names->names[i]) + sizeof ", , ..." <= sizeof list;
        const char *name = fits ? names->names[i] : "...";
        length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", i ? ", " : "", name);
        if (!fits) break;
    }
    return api_fail_at(decoder->error, path, "%s; use one of %s", problem, list);
}
