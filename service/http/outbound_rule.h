/* Where the server may connect to on a client's word. */
#pragma once

#include "muster/schema.h"
#include "service/platform/address.h"

typedef MUSTER_LIST(char *) HostList;

typedef struct {
    bool allows_loopback;
    HostList hosts; /* Each a HOST or a HOST:PORT. */
} OutboundRule;

/* By the name alone, so that a refusal needs no look-up. */
bool outbound_allows_target(const OutboundRule *rule, const Authority *target);
/* By the address that the name turned out to have, just before connecting. A listed name does not lead to this machine
 * or to a link-local address, where clouds keep their secrets, unless that address is allowed too. */
bool outbound_allows_address(const OutboundRule *rule, const Authority *target, const SocketAddress *address);
