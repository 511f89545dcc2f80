/* Letting the pages of --allow-origin call the server. */
#pragma once

#include "muster/schema.h"
#include "service/http/exchange.h"

typedef MUSTER_LIST(char *) OriginList;

/* `*`, or a scheme and a host with perhaps a port. A slash may follow, as in a browser's address bar. */
bool cors_is_origin(const char *text);
bool cors_allows(const OriginList *allowed, const char *origin);

/* Has the answer, whatever it will be, name an origin that is allowed. True for a preflight, which it has answered in
 * `reply`: a browser sends no token with one. */
bool cors_handle(const OriginList *allowed, Exchange *exchange, const char *method, Reply *reply);
