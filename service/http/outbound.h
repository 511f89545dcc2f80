/* The server's own HTTP requests, all on one thread, and only to where the outbound rule allows. */
#pragma once

#include "api/support/buffer.h"
#include "service/collections/ring.h"
#include "service/http/outbound_rule.h"

typedef struct Outbound Outbound;
typedef struct OutboundCall OutboundCall;

struct OutboundCall {
    /* These need last only until outbound_send returns. */
    const char *url;
    const char *token;               /* May be NULL. */
    const char *const *header_lines; /* Ends in NULL. May be NULL. */

    const ApiBuffer *upload;   /* Makes it a POST. It must last until `done`. NULL for a GET. */
    int32_t timeout_seconds;   /* Of the whole call; 0 for none. */
    const char *wanted_header; /* May be NULL. */
    size_t max_body_bytes;
    void (*done)(OutboundCall *call); /* Called once, on any thread. It must not block. */

    long status; /* 0 when there was no whole reply; then `failure` says why. */
    bool is_denied;
    char failure[256];
    char header[96];
    ApiBuffer body; /* The caller's to free. */

    /* Outbound's own. */
    Outbound *outbound;
    Ring link;
    Authority target;
    void *transfer, *headers;
};

/* Accepts http and https with no user or fragment. Sets the host and port, and where the path starts. */
bool outbound_parse_url(const char *url, Authority *target, const char **path);

/* The rule's hosts must outlive it. NULL on failure. */
Outbound *outbound_start(OutboundRule rule, MusterError *error);
/* Fails the calls under way, and all later ones. */
void outbound_stop(Outbound *outbound);
void outbound_free(Outbound *outbound);

/* Follows no redirect, and uses no proxy. */
void outbound_send(Outbound *outbound, OutboundCall *call);
