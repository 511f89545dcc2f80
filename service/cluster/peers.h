/* A peer call forwards a client's request to another replica where a redirect will not do: for a request that concerns
 * many replicas, or a world that is yet to be created. It goes wherever the database says and may take any time. It
 * holds no thread, so calls to a replica that is frozen hold up no others. */
#pragma once

#include "service/cluster/cluster.h"
#include "service/http/outbound.h"

/* This header marks a forwarded request. The replica that gets one answers for itself alone. */
#define FORWARDED_HEADER "Muster-Forwarded"

typedef struct PeerCall PeerCall;

/* The caller fills in the first eight members. What they point to must last until `done`. */
struct PeerCall {
    const char *replica_url;
    /* The client's request, whose target and token are sent on. The call ends if the client hangs up. */
    const Exchange *exchange;
    const ApiBuffer *upload;      /* The body of a POST, or NULL for a GET. */
    const char *forwarded_value;  /* The value of FORWARDED_HEADER. */
    int32_t timeout_seconds;      /* The limit on the call, or 0 to wait as long as that replica is in the cluster. */
    void (*done)(PeerCall *call); /* Called once, on any thread. It must not block. */
    void *context;
    /* The request is sent only if the replica first answers /healthz promptly. That costs a round trip, and spares the
     * wait for a replica that is frozen. */
    bool checks_health;

    long status;       /* The HTTP status, or 0 when no whole response came. */
    bool was_not_sent; /* The request was never sent, so the other replica cannot have acted on it. */
    ApiBuffer body;    /* The response's body, which the caller frees. */

    /* The remaining members are private to peers.c. */
    Peers *peers;
    Ring link;
    int64_t began_nanoseconds;
    atomic_bool is_cancelled;
    OutboundCall transfer;
};

/* Starts the threads for peer calls, or returns NULL. */
Peers *peers_open(Cluster *cluster, MusterError *error);
/* Stops the threads. It accepts NULL. */
void peers_close(Peers *peers);

void peers_send(Peers *peers, PeerCall *call);
/* Makes the other replica's response the reply, or a 503 when there was none. */
void peer_call_relay(PeerCall *call, Reply *reply);
