/* Prints the lines of Prometheus's text format. */
#include "service/metrics/exposition.h"

#include "service/platform/clock.h"

#include <inttypes.h>
#include <string.h>

static void write_heading(ApiBuffer *out, const char *name, const char *help, const char *type) {
    api_buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void expose_heading(ApiBuffer *out, const char *name, const char *help) {
    write_heading(out, name, help, strcmp(strrchr(name, '_'), "_total") == 0 ? "counter" : "gauge");
}

void expose_labelled(ApiBuffer *out, const char *name, const char *label, const char *label_value, double value) {
    api_buffer_printf(out, "%s{%s=\"%s\"} %.15g\n", name, label, label_value, value);
}

void expose(ApiBuffer *out, const char *name, const char *help, double value) {
    expose_heading(out, name, help);
    api_buffer_printf(out, "%s %.15g\n", name, value);
}

void expose_histogram(ApiBuffer *out, const char *name, const char *help, Histogram histogram) {
    write_heading(out, name, help, "histogram");
    for (int i = 0; i < TIMING_BUCKET_COUNT - 1; i++) {
        api_buffer_printf(out, "%s_bucket{le=\"%g\"} %" PRId64 "\n", name,
                          (double)timing_bounds_nanoseconds[i] / SECOND, histogram.counts[i]);
    }
    int64_t count = histogram.counts[TIMING_BUCKET_COUNT - 1];
    api_buffer_printf(out, "%s_bucket{le=\"+Inf\"} %" PRId64 "\n", name, count);
    api_buffer_printf(out, "%s_sum %.15g\n%s_count %" PRId64 "\n", name, histogram.sum_seconds, name, count);
}
