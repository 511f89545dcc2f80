/* Internet addresses of either version. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <sys/socket.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} SocketAddress;

/* Reads a numeric address; IPv6 may be in brackets. False for a name. */
bool address_parse(const char *text, SocketAddress *address);
bool address_is_loopback(const SocketAddress *address);
/* Link-local, or the unspecified address, which leads to this machine. */
bool address_is_near(const SocketAddress *address);
/* Ports aside. An IPv4 address is the same as its IPv6 form. */
bool address_equals(const SocketAddress *left, const SocketAddress *right);

/* A loopback address, `localhost` or a name under it. */
bool host_is_loopback(const char *host);

typedef struct {
    char host[256]; /* IPv6 keeps its brackets. */
    int port;       /* 0 for none. */
} Authority;

/* Reads HOST or HOST:PORT, and nothing else. */
bool authority_parse(const char *text, Authority *authority);

/* Writes http://HOST:PORT, with brackets round an IPv6 address, and then `path`. */
void http_url_write(char *url, size_t size, const char *host, int32_t port, const char *path);
