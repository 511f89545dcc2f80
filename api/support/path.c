/* A path is printed from its root down. Its keys come from users, so each is quoted as an excerpt. */
#include "api/support/path.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "api/support/names.h"

ApiPathText api_path_text(const ApiPath *path) {
    if (!path) return (ApiPathText){{0}};
    ApiPathText result = api_path_text(path->parent);
    size_t length = strlen(result.text), room = sizeof result.text - length;
    char *end = result.text + length;
    int added = path->key ? snprintf(end, room, "%s%s", length ? "." : "", api_excerpt(path->key).text)
                          : snprintf(end, room, "[%zu]", path->index);
    if ((size_t)added >= room) *end = '\0';
    return result;
}

bool api_fail_at(MusterError *error, const ApiPath *path, const char *format, ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, api_path_text(path).text, "%s", message);
}
