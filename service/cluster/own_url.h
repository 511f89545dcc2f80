/* Where the gateway and the other replicas reach this one. */
#pragma once

#include "service/cluster/cluster.h"

/* A scheme, a host and a port. `advertised` may be NULL: then it is where the listener is. */
bool find_own_url(const char *advertised, const Listener *listener, char url[REPLICA_URL_SIZE], MusterError *error);
