/* Performs peer calls as blocking libcurl transfers, on a scheduler of their own. */
#include "service/cluster/peers.h"

#include "service/cluster/directory.h"
#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/protocol/fields.h"

#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>

/* Each call holds a thread. No replica forwards a request that was forwarded to it, so two replicas never wait for each
 * other. */
enum { MAX_CALLS_AT_ONCE = 32, CONNECT_SECONDS = 2 };

struct Peers {
    Cluster *cluster;
    Scheduler *threads;
    pthread_mutex_t lock;
    CURL *idle[MAX_CALLS_AT_ONCE]; /* Handles that are not in use, which keep their connections open. */
    int32_t idle_count;
};

static CURL *borrow(Peers *peers) {
    pthread_mutex_lock(&peers->lock);
    CURL *transfer = peers->idle_count > 0 ? peers->idle[--peers->idle_count] : NULL;
    pthread_mutex_unlock(&peers->lock);
    return transfer ? transfer : curl_easy_init();
}

static void give_back(Peers *peers, CURL *transfer) {
    curl_easy_reset(transfer);
    pthread_mutex_lock(&peers->lock);
    peers->idle[peers->idle_count++] = transfer;
    pthread_mutex_unlock(&peers->lock);
}

static size_t take_bytes(char *bytes, size_t size, size_t count, void *context) {
    ApiBuffer *body = context;
    api_buffer_append(body, bytes, size * count);
    return body->failed ? 0 : size * count;
}

/* libcurl calls this at least once a second during a transfer. */
static int should_give_up(void *context, curl_off_t to_receive, curl_off_t received, curl_off_t to_send,
                          curl_off_t sent) {
    (void)to_receive, (void)received, (void)to_send, (void)sent;
    PeerCall *call = context;
    Cluster *cluster = call->peers->cluster;
    if (clock_now_nanoseconds() < call->next_check_nanoseconds) return false;
    call->next_check_nanoseconds = clock_now_nanoseconds() + SECOND / 2;
    return atomic_load(&cluster->is_closing) || exchange_is_abandoned(call->exchange) ||
           !directory_has_replica(cluster, call->replica_url);
}

static bool add_header(struct curl_slist **headers, const char *name, const char *value) {
    char *line;
    if (asprintf(&line, "%s: %s", name, value ? value : "") < 0) return false;
    struct curl_slist *longer = curl_slist_append(*headers, line); /* libcurl leaves out a header that has no value. */
    free(line);
    if (longer) *headers = longer;
    return longer;
}

static bool configure(CURL *transfer, PeerCall *call, struct curl_slist **headers) {
    char *url;
    if (!add_header(headers, "Expect", NULL) || !add_header(headers, FORWARDED_HEADER, call->forwarded_value) ||
        !add_header(headers, "Authorization", exchange_header(call->exchange, "Authorization")) ||
        asprintf(&url, "%s%s", call->replica_url, exchange_target(call->exchange)) < 0) {
        return false;
    }
    if (call->upload) {
        curl_easy_setopt(transfer, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)call->upload->size);
        curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, call->upload->size > 0 ? call->upload->bytes : "");
    }
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, *headers);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(transfer, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT, (long)call->timeout_seconds);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, &call->body);
    curl_easy_setopt(transfer, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(transfer, CURLOPT_XFERINFOFUNCTION, should_give_up);
    curl_easy_setopt(transfer, CURLOPT_XFERINFODATA, call);
    bool ok = curl_easy_setopt(transfer, CURLOPT_PROXY, "") == CURLE_OK &&
              curl_easy_setopt(transfer, CURLOPT_URL, url) == CURLE_OK;
    free(url);
    return ok;
}

static void perform(Task *task) {
    PeerCall *call = CONTAINER_OF(task, PeerCall, task);
    struct curl_slist *headers = NULL;
    CURL *transfer = borrow(call->peers);
    long sent_bytes = 0;
    call->next_check_nanoseconds = clock_now_nanoseconds() + SECOND / 2;
    if (transfer && configure(transfer, call, &headers)) {
        if (curl_easy_perform(transfer) == CURLE_OK) curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &call->status);
        curl_easy_getinfo(transfer, CURLINFO_REQUEST_SIZE, &sent_bytes);
    }
    call->was_not_sent = call->status == 0 && sent_bytes == 0;
    if (transfer) give_back(call->peers, transfer);
    curl_slist_free_all(headers);
    call->done(call);
}

void peers_send(Peers *peers, PeerCall *call) {
    call->peers = peers;
    call->task.run = perform;
    scheduler_post(peers->threads, &call->task);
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
    Peers *peers = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? malloc(sizeof *peers) : NULL;
    if (!peers) {
        muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot start libcurl");
        return NULL;
    }
    *peers = (Peers){cluster, scheduler_create(MAX_CALLS_AT_ONCE, error), .lock = PTHREAD_MUTEX_INITIALIZER};
    if (peers->threads) return peers;
    peers_close(peers);
    return NULL;
}

void peers_close(Peers *peers) {
    if (!peers) return;
    if (peers->threads) scheduler_destroy(peers->threads);
    for (int32_t i = 0; i < peers->idle_count; i++) curl_easy_cleanup(peers->idle[i]);
    free(peers);
    curl_global_cleanup();
}
