/* Writes metrics in Prometheus's text format. Names, help texts and labels are the program's own constants, and are not
 * escaped. */
#pragma once

#include "service/telemetry/meters.h"

/* Writes a metric's HELP and TYPE lines. A name that ends in `_total` is a counter, and any other is a gauge. */
void expose_heading(ApiBuffer *out, const char *name, const char *help);
void expose_labelled(ApiBuffer *out, const char *name, const char *label, const char *label_value, double value);

/* Each of these writes a whole metric, with its heading. */
void expose(ApiBuffer *out, const char *name, const char *help, double value);
void expose_histogram(ApiBuffer *out, const char *name, const char *help, Histogram histogram);
