/* Prometheus's text format. Names, help and labels are our own constants, and are not escaped. */
#pragma once

#include "service/telemetry/meters.h"

/* A name that ends in `_total` is a counter's, and any other a gauge's. */
void expose_heading(ApiBuffer *out, const char *name, const char *help);
void expose_labelled(ApiBuffer *out, const char *name, const char *label, const char *label_value, double value);

/* Each with its heading. */
void expose(ApiBuffer *out, const char *name, const char *help, double value);
void expose_histogram(ApiBuffer *out, const char *name, const char *help, Histogram histogram);
