/* Parses and classifies IPv4 and IPv6 addresses, host names and HOST:PORT pairs. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <sys/socket.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} SocketAddress;

/* Parses a numeric address, with or without brackets round an IPv6 one. Returns false for a host name. */
bool address_parse(const char *text, SocketAddress *address);
bool address_is_loopback(const SocketAddress *address);
/* Tells whether the address is link-local, or is the unspecified address, which leads to this machine. */
bool address_is_link_local_or_unspecified(const SocketAddress *address);
/* Compares two addresses and ignores their ports. An IPv4 address equals its IPv6 form. */
bool address_equals(const SocketAddress *left, const SocketAddress *right);

/* Tells whether the host is a loopback address, `localhost` or a name under `localhost`. */
bool host_is_loopback(const char *host);

typedef struct {
    char host[256]; /* A name or an address. An IPv6 address keeps its brackets. */
    int port;       /* The port, or 0 when none was given. */
} Authority;

/* Parses HOST or HOST:PORT. Returns false for any other text. */
bool authority_parse(const char *text, Authority *authority);

/* Writes http://HOST:PORT, with brackets round an IPv6 address, and then `path`. */
void http_url_write(char *url, size_t size, const char *host, int32_t port, const char *path);
