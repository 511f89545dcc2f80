/* What one request may cost, and how many there may be. */
#pragma once

#include <stdint.h>

typedef struct {
    int32_t max_body_mib, max_import_mib;
    int32_t max_json_depth, max_json_values;
    int32_t max_connections;
    int32_t idle_timeout_seconds, header_timeout_seconds, body_timeout_seconds;
    int32_t min_kib_per_second; /* Of a body, either way. */
} RequestLimits;
