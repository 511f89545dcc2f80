/* Writes the metrics that Prometheus expects of any process. A metric that cannot be read is left out. */
#pragma once

#include "api/support/buffer.h"

void expose_process(ApiBuffer *out);
