/* Finds the URL at which the gateway and the other replicas reach this one. */
#pragma once

#include "service/cluster/cluster.h"

/* Writes the URL as a scheme, a host and a port. When `advertised` is NULL, it uses the listener's address. */
bool find_own_url(const char *advertised, const Listener *listener, char url[REPLICA_URL_SIZE], MusterError *error);
