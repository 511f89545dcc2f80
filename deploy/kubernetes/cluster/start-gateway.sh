#!/bin/sh
# nginx follows the replicas' addresses in DNS, so that it can pass over a dead machine before Kubernetes has noticed.
# It does not read resolv.conf, which has the name server and, first of the search list, NAMESPACE.svc.CLUSTER_DOMAIN.
set -eu
name_server=$(awk '$1 == "nameserver" { print $2; exit }' /etc/resolv.conf)
domain=$(awk '$1 == "search" { print $2; exit }' /etc/resolv.conf)

cat >/tmp/replicas.conf <<CONFIG
resolver $name_server valid=2s ipv6=off;
resolver_timeout 2s;

upstream muster {
    zone muster 256k;
    server muster-replicas.$domain:8080 resolve fail_timeout=2s;
    keepalive 64;
    keepalive_timeout 20s;  # Less than a replica keeps an idle connection.
}
CONFIG
exec nginx -e stderr -c /etc/gateway/nginx.conf -g 'daemon off;'
