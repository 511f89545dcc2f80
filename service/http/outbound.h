/* Makes the server's own HTTP requests, for webhooks, followers and other replicas. Each Outbound runs all its calls on
 * one thread, and connects only where its OutboundRule allows. */
#pragma once

#include "api/support/buffer.h"
#include "service/collections/ring.h"
#include "service/http/outbound_rule.h"

#include <stdatomic.h>

typedef struct Outbound Outbound;
typedef struct OutboundCall OutboundCall;

struct OutboundCall {
    /* The caller sets these three, and they need to last only until outbound_send returns. */
    const char *url;
    const char *token;               /* A bearer token, or NULL. */
    const char *const *header_lines; /* More headers, as a list that ends in NULL; or NULL. */

    const ApiBuffer *upload;          /* The body of a POST, which must last until `done`; or NULL for a GET. */
    int32_t timeout_seconds;          /* The limit on the whole call, or 0 for none. */
    const char *wanted_header;        /* The name of a response header to copy into `header`, or NULL. */
    size_t max_body_bytes;            /* A longer response fails the call. */
    void (*done)(OutboundCall *call); /* Called once, on any thread. It must not block. */
    bool is_trusted;                  /* No client chose the host, so the outbound rule does not apply. */
    bool may_be_silent;               /* The call goes on however long the other side says nothing. */
    const atomic_bool *is_cancelled;  /* A flag for outbound_end_cancelled, or NULL. */

    long status;    /* The HTTP status, or 0 when no whole response came, in which case `failure` says why. */
    bool is_denied; /* The outbound rule forbade the call. */
    bool was_sent;  /* Some of the request has left, so the other side may have acted on it. */
    int64_t retry_after_seconds; /* The wait that the response asks for in its Retry-After header, or 0. */
    char failure[256];
    char header[96];
    ApiBuffer body; /* The response's body, which the caller frees. */

    /* The remaining members are private to outbound.c. */
    Outbound *outbound;
    Ring link;
    Authority target;
    void *transfer, *headers;
};

/* Parses an http or https URL that has no user or fragment. It sets the host and port, and where the path starts. */
bool outbound_parse_url(const char *url, Authority *target, const char **path);

/* Starts the outbound thread, or returns NULL. The rule's hosts must outlive the result. */
Outbound *outbound_start(OutboundRule rule, MusterError *error);
/* Stops the thread, and fails the calls that are under way and all later ones. */
void outbound_stop(Outbound *outbound);
void outbound_free(Outbound *outbound);

/* Queues a call. It follows no redirect and uses no proxy. */
void outbound_send(Outbound *outbound, OutboundCall *call);
/* Has the thread fail each call whose `is_cancelled` flag is set by now. */
void outbound_end_cancelled(Outbound *outbound);
