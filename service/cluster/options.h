/* How a replica takes part in a cluster. */
#pragma once

#include <stdint.h>

typedef struct {
    char *advertise; /* The URL at which the gateway and the other replicas reach it. NULL for where it listens. */
    int32_t lease_seconds;
} ClusterOptions;
