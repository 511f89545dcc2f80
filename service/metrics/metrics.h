/* Writes the body of GET /metrics. No label holds a world's id or any text from a user, so the set of series is small
 * and fixed. */
#pragma once

#include "service/service.h"

#define METRICS_MEDIA_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* Appends all metrics without waiting for any world's turn. A lack of memory is reported through the buffer. */
void metrics_write(ApiBuffer *out, Service *service);
