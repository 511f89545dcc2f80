/* Compares a path with each route's pattern in turn, and copies out its parameters. */
#include "service/routes/match.h"

#include "api/support/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A name that is too long is given an ending that no valid name has, so that it is not taken for a shorter one. */
static void take_name(char *name, size_t size, const char *text, size_t length) {
    snprintf(name, size, "%.*s", (int)length, text);
    if (length >= size) memcpy(name + size - 6, "[...]", 6);
}

static void take_parameter(RouteCall *call, const char *name, const char *text, size_t length) {
    if (strncmp(name, "{id}", 4) == 0) {
        take_name(call->world_id, sizeof call->world_id, text, length);
        return;
    }
    take_name(call->item_name, sizeof call->item_name, text, length);
    bool is_number = length <= 18 && strspn(text, "0123456789") == length;
    call->item_id = is_number ? strtoll(text, NULL, 10) : MUSTER_NOBODY;
}

static bool match_path(RouteCall *call, const char *pattern, const char *path) {
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++) return false;
            continue;
        }
        size_t length = strcspn(path, "/:");
        if (length == 0) return false;
        if (call) take_parameter(call, pattern, path, length);
        pattern = strchr(pattern, '}') + 1;
        path += length;
    }
    return !*path || strcmp(path, "/") == 0;
}

static bool refuse(Reply *reply, const char *method, const char *path) {
    char allowed[64] = "";
    RouteWalk walk = {0};
    for (const Route *route; (route = route_next(&walk));) {
        if (!match_path(NULL, route->doc.path, path)) continue;
        size_t length = strlen(allowed);
        snprintf(allowed + length, sizeof allowed - length, "%s%s", length ? ", " : "", route->doc.method);
    }
    if (!allowed[0]) {
        return reply_fail(reply, STATUS_NOT_FOUND, "", "there is no route %s; /openapi.json lists them",
                          api_excerpt(path).text);
    }
    reply_fail(reply, STATUS_WRONG_METHOD, "", "this route takes %s, not %s", allowed, api_excerpt(method).text);
    reply->header_name = "Allow";
    memcpy(reply->header_value, allowed, sizeof allowed);
    return false;
}

bool match_route(RouteCall *call, const char *method, const char *path) {
    const char *wanted = strcmp(method, "HEAD") == 0 ? "GET" : method;
    RouteWalk walk = {0};
    for (const Route *route; (route = route_next(&walk));) {
        const ApiRoute *doc = &route->doc;
        if (strcmp(doc->method, wanted) != 0 || !match_path(NULL, doc->path, path)) continue;
        call->route = route;
        return match_path(call, doc->path, path);
    }
    return refuse(&call->job.reply, method, path);
}
