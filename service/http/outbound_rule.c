/* Checks host names and resolved addresses against the list of --allow-outbound. */
#include "service/http/outbound_rule.h"

#include <strings.h>

static bool lists_name(const OutboundRule *rule, const Authority *target) {
    for (int32_t i = 0; i < rule->hosts.count; i++) {
        Authority entry;
        if (!authority_parse(rule->hosts.items[i], &entry) || (entry.port && entry.port != target->port)) continue;
        if (strcasecmp(entry.host, target->host) == 0) return true;
    }
    return false;
}

static bool allows_by_number(const OutboundRule *rule, const SocketAddress *address, int port) {
    for (int32_t i = 0; i < rule->hosts.count; i++) {
        Authority entry;
        SocketAddress listed;
        if (!authority_parse(rule->hosts.items[i], &entry) || (entry.port && entry.port != port)) continue;
        if (address_parse(entry.host, &listed) && address_equals(&listed, address)) return true;
    }
    return rule->allows_loopback && address_is_loopback(address);
}

bool outbound_allows_target(const OutboundRule *rule, const Authority *target) {
    SocketAddress address;
    if (address_parse(target->host, &address)) return allows_by_number(rule, &address, target->port);
    return lists_name(rule, target) || (rule->allows_loopback && host_is_loopback(target->host));
}

bool outbound_allows_address(const OutboundRule *rule, const Authority *target, const SocketAddress *address) {
    if (allows_by_number(rule, address, target->port)) return true;
    if (!lists_name(rule, target)) return false;
    return address_is_loopback(address) ? host_is_loopback(target->host)
                                        : !address_is_link_local_or_unspecified(address);
}
