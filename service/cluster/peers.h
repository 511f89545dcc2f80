/* A peer call forwards a client's request to another replica where a redirect will not do: for a request that concerns
 * many replicas, or a world that is yet to be created. Unlike an outbound call, it goes wherever the database says and
 * may take any time. */
#pragma once

#include "service/cluster/cluster.h"

/* This header marks a forwarded request. The replica that gets one answers for itself alone. */
#define FORWARDED_HEADER "Muster-Forwarded"

typedef struct PeerCall PeerCall;

/* The caller fills in the first seven members. What they point to must last until `done`. */
struct PeerCall {
    const char *replica_url;
    /* The client's request, whose target and token are sent on. The call ends if the client hangs up. */
    const Exchange *exchange;
    const ApiBuffer *upload;     /* The body of a POST, or NULL for a GET. */
    const char *forwarded_value; /* The value of FORWARDED_HEADER. */
    int32_t timeout_seconds;     /* The limit on the call, or 0 to wait as long as that replica is in the cluster. */
    void (*done)(PeerCall *call);
    void *context;

    long status;       /* The HTTP status, or 0 when no whole response came. */
    bool was_not_sent; /* The request was never sent, so the other replica cannot have acted on it. */
    ApiBuffer body;    /* The response's body, which the caller frees. */

    Peers *peers;
    int64_t next_check_nanoseconds;
    Task task;
};

/* Starts the threads for peer calls, or returns NULL. */
Peers *peers_open(Cluster *cluster, MusterError *error);
/* Stops the threads. It accepts NULL. */
void peers_close(Peers *peers);

void peers_send(Peers *peers, PeerCall *call);
/* Makes the other replica's response the reply, or a 503 when there was none. */
void peer_call_relay(PeerCall *call, Reply *reply);
