/* Opens the listening socket. libmicrohttpd could do that itself, but would not say why it failed. */
#include "service/http/http.h"
#include "service/platform/address.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

static int listen_on(const struct addrinfo *address) {
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0) return -1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(listener, address->ai_addr, address->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0) return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

/* An IPv4 address is preferred, because that is where most clients look for `localhost`. */
static int listen_on_any(const struct addrinfo *addresses) {
    const struct addrinfo *chosen = addresses;
    while (chosen && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
    return listen_on(chosen ? chosen : addresses);
}

bool listener_open(Listener *listener, const char *host, int32_t port, MusterError *error) {
    char service[16];
    snprintf(service, sizeof service, "%d", port);
    struct addrinfo *addresses;
    int code = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
    if (code != 0) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--host",
                           "%s is no address (%s); give one such as 127.0.0.1", host, gai_strerror(code));
    }
    listener->socket = listen_on_any(addresses);
    if (listener->socket < 0) {
        muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot listen on %s port %d: %m; choose another %s", host,
                    port, errno == EADDRNOTAVAIL ? "--host" : "--port, or 0 for any that is free");
    }
    freeaddrinfo(addresses);
    if (listener->socket < 0) return false;

    SocketAddress bound = {0};
    getsockname(listener->socket, &bound.any, &(socklen_t){sizeof bound});
    listener->port = ntohs(bound.any.sa_family == AF_INET ? bound.v4.sin_port : bound.v6.sin6_port);
    listener->is_loopback = address_is_loopback(&bound);
    return true;
}
