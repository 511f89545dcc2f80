/* The outbound rule says which hosts the server may connect to when a client names them, as in a webhook's URL. */
#pragma once

#include "muster/schema.h"
#include "service/platform/address.h"

typedef MUSTER_LIST(char *) HostList;

typedef struct {
    bool allows_loopback;
    HostList hosts; /* The allowed hosts, each as HOST or HOST:PORT. */
} OutboundRule;

/* Checks a target by its name alone, so that a refusal needs no DNS look-up. */
bool outbound_allows_target(const OutboundRule *rule, const Authority *target);
/* Checks the address that a name resolved to, just before connecting. A listed name may not lead to this machine or to
 * a link-local address, where clouds keep their secrets, unless that address is allowed too. */
bool outbound_allows_address(const OutboundRule *rule, const Authority *target, const SocketAddress *address);
