/* Performs peer calls as outbound calls. While any is under way, a task looks for those that are no longer worth
 * waiting for, and cancels them. */
#include "service/cluster/peers.h"

#include "service/cluster/directory.h"
#include "service/collections/container_of.h"
#include "service/platform/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REVIEW_INTERVAL_NANOSECONDS (500 * MILLISECOND)
enum { HEALTH_SECONDS = 1 };

struct Peers {
    Cluster *cluster;
    Outbound *outbound;
    Scheduler *review_thread;
    Task review;
    pthread_mutex_t lock; /* Guards the members below. */
    Ring calls;
    bool is_reviewing;
};

static void conclude(PeerCall *call) {
    pthread_mutex_lock(&call->peers->lock);
    ring_remove(&call->link);
    pthread_mutex_unlock(&call->peers->lock);
    call->done(call);
}

/* Sends `transfer` to this target at the call's replica. */
static void start_transfer(PeerCall *call, const char *target, OutboundCall transfer) {
    char *url, *forwarded = NULL, *authorization = NULL;
    const char *credentials = exchange_header(call->exchange, "Authorization");
    /* libcurl leaves out a header that has no value. */
    if (asprintf(&url, "%s%s", call->replica_url, target) < 0) url = NULL;
    if (asprintf(&forwarded, FORWARDED_HEADER ": %s", call->forwarded_value) < 0) forwarded = NULL;
    if (asprintf(&authorization, "Authorization: %s", credentials ? credentials : "") < 0) authorization = NULL;
    const char *lines[] = {forwarded, authorization, NULL};
    call->transfer = transfer;
    call->transfer.url = url;
    call->transfer.header_lines = lines;
    call->transfer.max_body_bytes = SIZE_MAX;
    call->transfer.is_trusted = call->transfer.may_be_silent = true;
    call->transfer.is_cancelled = &call->is_cancelled;
    if (url && forwarded && authorization) {
        outbound_send(call->peers->outbound, &call->transfer);
    } else {
        conclude(call);
    }
    free(url);
    free(forwarded);
    free(authorization);
}

static void on_response(OutboundCall *transfer) {
    PeerCall *call = CONTAINER_OF(transfer, PeerCall, transfer);
    call->status = transfer->status;
    call->was_not_sent = transfer->status == 0 && !transfer->was_sent;
    call->body = transfer->body;
    conclude(call);
}

static void send_request(PeerCall *call) {
    start_transfer(
        call, exchange_target(call->exchange),
        (OutboundCall){.upload = call->upload, .timeout_seconds = call->timeout_seconds, .done = on_response});
}

static void on_health(OutboundCall *transfer) {
    api_buffer_free(&transfer->body);
    (transfer->status == 200 ? send_request : conclude)(CONTAINER_OF(transfer, PeerCall, transfer));
}

void peers_send(Peers *peers, PeerCall *call) {
    call->peers = peers;
    call->was_not_sent = true;
    call->began_nanoseconds = clock_now_nanoseconds();
    pthread_mutex_lock(&peers->lock);
    ring_append(&peers->calls, &call->link);
    if (!peers->is_reviewing)
        scheduler_post_at(peers->review_thread, &peers->review, call->began_nanoseconds + REVIEW_INTERVAL_NANOSECONDS);
    peers->is_reviewing = true;
    pthread_mutex_unlock(&peers->lock);
    if (call->checks_health) {
        start_transfer(call, "/healthz", (OutboundCall){.timeout_seconds = HEALTH_SECONDS, .done = on_health});
    } else {
        send_request(call);
    }
}

static bool lists_url(const ReplicaAddresses *replicas, const char *url) {
    for (int32_t i = 0; i < replicas->count; i++) {
        if (strcmp(replicas->items[i].url, url) == 0) return true;
    }
    return false;
}

/* Cancels the calls whose client has hung up, or whose replica has left the cluster. When the database cannot tell, the
 * replicas are taken to be there. */
static void review_calls(Task *task) {
    Peers *peers = CONTAINER_OF(task, Peers, review);
    int64_t now = clock_now_nanoseconds();
    ReplicaAddresses members = {0};
    Reply failure = {0};
    bool is_closing = atomic_load(&peers->cluster->is_closing);
    bool knows_members = !is_closing && directory_list_replicas(peers->cluster, &members, &failure);
    pthread_mutex_lock(&peers->lock);
    for (Ring *link = peers->calls.next; link != &peers->calls; link = link->next) {
        PeerCall *call = CONTAINER_OF(link, PeerCall, link);
        if (now - call->began_nanoseconds < REVIEW_INTERVAL_NANOSECONDS) continue;
        if (is_closing || exchange_is_abandoned(call->exchange) ||
            (knows_members && !lists_url(&members, call->replica_url)))
            atomic_store(&call->is_cancelled, true);
    }
    peers->is_reviewing = !ring_is_empty(&peers->calls);
    if (peers->is_reviewing) scheduler_post_at(peers->review_thread, task, now + REVIEW_INTERVAL_NANOSECONDS);
    pthread_mutex_unlock(&peers->lock);
    outbound_end_cancelled(peers->outbound);
    free(members.items);
    reply_free(&failure);
}

void peer_call_relay(PeerCall *call, Reply *reply) {
    reply_free(reply);
    for (Status status = STATUS_OK; status <= STATUS_UNAVAILABLE; status++) {
        if (status_http_code(status) != call->status || call->status / 100 == 3 || call->body.size == 0) continue;
        *reply = (Reply){.status = status, .body = call->body};
        reply->body.size -= reply->body.bytes[reply->body.size - 1] == '\n';
        call->body = (ApiBuffer){0};
        return;
    }
    reply_fail(reply, STATUS_UNAVAILABLE, "", "the replica for this world did not answer; %s",
               call->was_not_sent ? "try again"
                                  : "it may or may not have done it, so send it again with the same requestId");
}

Peers *peers_open(Cluster *cluster, MusterError *error) {
    Peers *peers = malloc(sizeof *peers);
    if (!peers) {
        muster_fail_memory(error);
        return NULL;
    }
    *peers = (Peers){cluster, outbound_start((OutboundRule){0}, error), .review.run = review_calls,
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    ring_init(&peers->calls);
    peers->review_thread = peers->outbound ? scheduler_create(1, error) : NULL;
    if (peers->review_thread) return peers;
    peers_close(peers);
    return NULL;
}

void peers_close(Peers *peers) {
    if (!peers) return;
    if (peers->outbound) outbound_stop(peers->outbound);
    if (peers->review_thread) scheduler_destroy(peers->review_thread);
    if (peers->outbound) outbound_free(peers->outbound);
    free(peers);
}
