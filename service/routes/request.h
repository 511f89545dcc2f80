/* Decodes a call's query, body and requestId by its route's schemas. */
#pragma once

#include "service/routes/call.h"

/* Returns how long the body may be, for a call whose route is known. */
size_t request_max_body_bytes(const RouteCall *call);
/* Decodes the request, and then calls the route's `prepare`. Returns false with the reason in the call's reply. */
bool request_read(RouteCall *call);
void request_free(RouteCall *call);
