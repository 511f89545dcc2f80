/* Compares origins by scheme, host and port, and answers preflight requests. */
#include "service/access/cors.h"

#include "service/platform/address.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    char scheme[32];
    Authority authority;
} Origin;

static bool parse(const char *text, Origin *origin) {
    char authority[272];
    int end = 0;
    if (sscanf(text, "%31[A-Za-z0-9+.-]://%271[^/]%n", origin->scheme, authority, &end) != 2) return false;
    if ((text[end] && strcmp(text + end, "/") != 0) || !authority_parse(authority, &origin->authority)) return false;
    /* A browser leaves out the scheme's default port. */
    int usual_port = strcasecmp(origin->scheme, "https") == 0 ? 443 : 80;
    if (origin->authority.port == 0) origin->authority.port = usual_port;
    return true;
}

bool cors_is_origin(const char *text) {
    return strcmp(text, "*") == 0 || parse(text, &(Origin){0});
}

static bool is_same_origin(const char *left_text, const char *right_text) {
    Origin left, right;
    return parse(left_text, &left) && parse(right_text, &right) && strcasecmp(left.scheme, right.scheme) == 0 &&
           strcasecmp(left.authority.host, right.authority.host) == 0 && left.authority.port == right.authority.port;
}

bool cors_allows(const OriginList *allowed, const char *origin) {
    for (int32_t i = 0; i < allowed->count; i++) {
        if (strcmp(allowed->items[i], "*") == 0 || is_same_origin(allowed->items[i], origin)) return true;
    }
    return false;
}

bool cors_handle(const OriginList *allowed, Exchange *exchange, const char *method, Reply *reply) {
    static const char *const permissions[] = {
        "Access-Control-Allow-Methods",
        "GET, POST, PUT, PATCH, DELETE",
        "Access-Control-Allow-Headers",
        "Authorization, Content-Type, Last-Event-ID, Cache-Control",
        "Access-Control-Max-Age",
        "7200",
        NULL,
    };
    const char *origin = exchange_header(exchange, "Origin");
    bool is_allowed = origin && cors_allows(allowed, origin);
    if (allowed->count > 0) exchange_share_with(exchange, is_allowed ? origin : NULL);
    if (!origin || strcmp(method, "OPTIONS") != 0 || !exchange_header(exchange, "Access-Control-Request-Method"))
        return false;
    reply_free(reply);
    *reply = (Reply){STATUS_NO_CONTENT, .headers = permissions};
    if (!is_allowed)
        reply_fail(reply, STATUS_PERMISSION_DENIED, "Origin", "is another site; name it with --allow-origin");
    return true;
}
