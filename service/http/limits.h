/* What one request may cost, and how many there may be. */
#pragma once

#include <stdint.h>

typedef struct {
    int32_t max_body_mib, max_import_mib;
    int32_t max_json_depth, max_json_values;
    int32_t max_connections;
} RequestLimits;
