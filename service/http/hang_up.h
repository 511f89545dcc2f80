/* Cutting a stream off, as a crash would: it says nothing more, and its client resumes. */
#pragma once

#include "service/http/exchange.h"

/* From any thread, until the handler's `end`. */
void exchange_hang_up(Exchange *exchange);
