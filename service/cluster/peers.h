/* Asking another replica on a client's behalf, where a redirect will not do: for a request that concerns many replicas,
 * or a world that is yet to be. Unlike an outbound call it goes where the database says, and may take any time. */
#pragma once

#include "service/cluster/cluster.h"

/* Marks such a request. The replica that gets it answers for itself alone. */
#define FORWARDED_HEADER "Muster-Forwarded"

typedef struct PeerCall PeerCall;

/* Fill in the first seven members. What they point to must last until `done`. */
struct PeerCall {
    const char *replica_url;
    const Exchange *exchange; /* Its URL and token are sent on. The call ends when its client hangs up. */
    const ApiBuffer *upload;  /* Makes it a POST. NULL for a GET. */
    const char *note;         /* The value of FORWARDED_HEADER. */
    int32_t timeout_seconds;  /* 0 for as long as that replica has its lease. */
    void (*done)(PeerCall *call);
    void *context;

    long status;     /* 0 when there was no whole reply. */
    bool is_unheard; /* It never got there. */
    ApiBuffer body;  /* The caller's to free. */

    Peers *peers;
    int64_t next_check_nanoseconds;
    Task task;
};

/* NULL on failure. */
Peers *peers_open(Cluster *cluster, MusterError *error);
/* Takes NULL too. */
void peers_close(Peers *peers);

void peers_send(Peers *peers, PeerCall *call);
/* Makes its answer the reply, or a 503 when there was none. */
void peer_call_relay(PeerCall *call, Reply *reply);
