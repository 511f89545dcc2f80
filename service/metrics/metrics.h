/* What GET /metrics says. No label holds a world's id or any text of a user's, so the series are the same few always.
 */
#pragma once

#include "service/service.h"

#define METRICS_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* It waits for no world's turn. A lack of memory is reported through the buffer. */
void metrics_write(ApiBuffer *out, Service *service);
