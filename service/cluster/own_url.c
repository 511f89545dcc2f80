/* Takes a replica's URL from --advertise, or else works it out from the listening socket. */
#include "service/cluster/own_url.h"

#include "service/http/outbound.h"
#include "service/platform/address.h"
#include "service/telemetry/log.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <string.h>

static bool is_everywhere(const SocketAddress *address) {
    return address->any.sa_family == AF_INET ? address->v4.sin_addr.s_addr == INADDR_ANY
                                             : IN6_IS_ADDR_UNSPECIFIED(&address->v6.sin6_addr);
}

/* Returns the machine's first IPv4 address that is not loopback, which in a container is its only one. */
static SocketAddress outward_address(void) {
    SocketAddress address = {.v4 = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)}};
    struct ifaddrs *all = NULL;
    const char *cause = getifaddrs(&all) == 0 ? "has no other IPv4 address" : "does not let it list its addresses";
    for (const struct ifaddrs *item = all; item; item = item->ifa_next) {
        bool is_outward = (item->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP;
        if (!is_outward || !item->ifa_addr || item->ifa_addr->sa_family != AF_INET) continue;
        memcpy(&address.v4, item->ifa_addr, sizeof address.v4);
        break;
    }
    freeifaddrs(all);
    if (address_is_loopback(&address)) {
        log_line(LOG_WARNING,
                 "this replica advertises 127.0.0.1, which no other machine can reach, because the system %s; give "
                 "--advertise",
                 cause);
    }
    return address;
}

static void describe_listener(const Listener *listener, char url[REPLICA_URL_SIZE]) {
    SocketAddress address = {0};
    getsockname(listener->socket, &address.any, &(socklen_t){sizeof address});
    if (is_everywhere(&address)) address = outward_address();
    bool is_version_6 = address.any.sa_family == AF_INET6;
    char host[INET6_ADDRSTRLEN] = "";
    inet_ntop(address.any.sa_family, is_version_6 ? (void *)&address.v6.sin6_addr : (void *)&address.v4.sin_addr, host,
              sizeof host);
    http_url_write(url, REPLICA_URL_SIZE, host, listener->port, "");
}

bool find_own_url(const char *advertised, const Listener *listener, char url[REPLICA_URL_SIZE], MusterError *error) {
    if (!advertised) {
        describe_listener(listener, url);
        return true;
    }
    const char *path;
    if (!outbound_parse_url(advertised, &(Authority){0}, &path) || (path[0] && strcmp(path, "/") != 0)) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--advertise",
                           "must be a URL with no path, such as http://10.0.0.7:8080");
    }
    snprintf(url, REPLICA_URL_SIZE, "%.*s", (int)(path - advertised), advertised);
    return true;
}
