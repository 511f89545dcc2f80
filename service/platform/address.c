/* Parses and classifies addresses. An IPv4 address is widened to its IPv6 form first, so that one test serves both. */
#include "service/platform/address.h"

#include <arpa/inet.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool address_parse(const char *text, SocketAddress *address) {
    *address = (SocketAddress){.v4.sin_family = AF_INET};
    if (inet_pton(AF_INET, text, &address->v4.sin_addr) == 1) return true;
    char bare[INET6_ADDRSTRLEN + 1];
    size_t length = strlen(text);
    int bracket = length > 2 && text[0] == '[' && text[length - 1] == ']';
    snprintf(bare, sizeof bare, "%.*s", (int)length - 2 * bracket, text + bracket);
    *address = (SocketAddress){.v6.sin6_family = AF_INET6};
    return inet_pton(AF_INET6, bare, &address->v6.sin6_addr) == 1;
}

static struct in6_addr as_version_6(const SocketAddress *address) {
    if (address->any.sa_family == AF_INET6) return address->v6.sin6_addr;
    struct in6_addr mapped = {.s6_addr = {[10] = 0xff, [11] = 0xff}};
    memcpy(&mapped.s6_addr[12], &address->v4.sin_addr, sizeof address->v4.sin_addr);
    return mapped;
}

bool address_is_loopback(const SocketAddress *address) {
    struct in6_addr wide = as_version_6(address);
    return IN6_IS_ADDR_LOOPBACK(&wide) || (IN6_IS_ADDR_V4MAPPED(&wide) && wide.s6_addr[12] == IN_LOOPBACKNET);
}

bool address_is_link_local_or_unspecified(const SocketAddress *address) {
    struct in6_addr wide = as_version_6(address);
    if (!IN6_IS_ADDR_V4MAPPED(&wide)) return IN6_IS_ADDR_LINKLOCAL(&wide) || IN6_IS_ADDR_UNSPECIFIED(&wide);
    return wide.s6_addr[12] == 0 || (wide.s6_addr[12] == 169 && wide.s6_addr[13] == 254);
}

bool address_equals(const SocketAddress *left, const SocketAddress *right) {
    struct in6_addr wide_left = as_version_6(left), wide_right = as_version_6(right);
    return IN6_ARE_ADDR_EQUAL(&wide_left, &wide_right);
}

bool host_is_loopback(const char *host) {
    SocketAddress address;
    if (address_parse(host, &address)) return address_is_loopback(&address);
    const char *last_dot = strrchr(host, '.');
    return strcasecmp(last_dot ? last_dot + 1 : host, "localhost") == 0;
}

bool authority_parse(const char *text, Authority *authority) {
    static const char name_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_";
    size_t length = text[0] == '[' ? 1 + strspn(text + 1, "0123456789abcdefABCDEF:.") : strspn(text, name_letters);
    if (text[0] == '[' && text[length++] != ']') return false;
    if (length == 0 || length >= sizeof authority->host) return false;
    *authority = (Authority){0};
    memcpy(authority->host, text, length);
    if (text[length] == '\0') return true;
    const char *port = text + length + 1;
    size_t digits = strspn(port, "0123456789");
    if (text[length] != ':' || digits == 0 || digits > 5 || port[digits]) return false;
    authority->port = (int)strtol(port, NULL, 10);
    return authority->port <= UINT16_MAX;
}

void http_url_write(char *url, size_t size, const char *host, int32_t port, const char *path) {
    bool is_version_6 = strchr(host, ':');
    snprintf(url, size, "http://%s%s%s:%d%s", is_version_6 ? "[" : "", host, is_version_6 ? "]" : "", port, path);
}
