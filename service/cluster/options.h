/* The options with which a replica takes part in a cluster. */
#pragma once

#include <stdint.h>

typedef struct {
    /* The URL at which the gateway and the other replicas reach this one, or NULL for the address that it listens
     * on. */
    char *advertise;
    int32_t lease_seconds;     /* How long a replica may be silent before the others take its worlds. */
    int32_t rebalance_seconds; /* How long the loads must be uneven before worlds move, or 0 for never. */
} ClusterOptions;
