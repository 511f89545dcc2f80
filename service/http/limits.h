/* The limits on what one request may cost, and on how many connections there may be. Each comes from the flag of the
 * same name. */
#pragma once

#include <stdint.h>

typedef struct {
    /* `max_body_mib` and `max_json_values` are MUSTER_UNSET by default, and then depend on the route. */
    int32_t max_body_mib, max_import_mib;
    int32_t max_json_depth, max_json_values;
    int32_t max_connections;
    int32_t idle_timeout_seconds, header_timeout_seconds, body_timeout_seconds;
    int32_t min_kib_per_second; /* The slowest rate at which a client may send a body or read one. */
} RequestLimits;
