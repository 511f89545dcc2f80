/* Reading a call's query, body and requestId by its route's schemas. */
#pragma once

#include "service/routes/call.h"

/* It has the route `prepare` too. False with the reason in the reply. */
bool request_read(Call *call);
void request_free(Call *call);
