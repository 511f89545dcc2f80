/* An endpoint that takes every webhook, and remembers it. */
#pragma once

#include "harness.h"

typedef struct Sink Sink;

Sink *sink_open(Server *server);
const char *sink_url(const Sink *sink);
/* Closes it, and returns the events in the order in which they came. A batch that came again must have been the same,
 * and counts once. */
json_t *sink_close(Sink *sink);
