/* Implements CORS, which lets the pages of --allow-origin call the server from a browser. */
#pragma once

#include "muster/schema.h"
#include "service/http/exchange.h"

typedef MUSTER_LIST(char *) OriginList;

/* Tells whether the text is `*`, or a scheme and a host with an optional port. A slash may follow, as in a browser's
 * address bar. */
bool cors_is_origin(const char *text);
bool cors_allows(const OriginList *allowed, const char *origin);

/* Adds CORS headers to the exchange's response when its origin is allowed. Returns true for a preflight request, which
 * it has answered in `reply` because a browser sends no token with one. */
bool cors_handle(const OriginList *allowed, Exchange *exchange, const char *method, Reply *reply);
