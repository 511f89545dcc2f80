/* Closes a stream's connection abruptly, as a crash would. The stream sends no last message, so its client reconnects
 * and resumes. */
#pragma once

#include "service/http/exchange.h"

/* Any thread may call this, until the handler's `end` has been called. */
void exchange_hang_up(Exchange *exchange);
