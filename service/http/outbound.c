/* Runs outbound calls with libcurl's multi interface. Other threads queue calls, and the one outbound thread performs
 * them all side by side. */
#include "service/http/outbound.h"

#include "api/support/version.h"
#include "service/collections/container_of.h"
#include "service/protocol/fields.h"

#include <curl/curl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { CONNECT_SECONDS = 5, SILENCE_SECONDS = 20, IDLE_WAIT_MILLISECONDS = 3600 * 1000 };

struct Outbound {
    OutboundRule rule;
    CURLM *multi;
    pthread_t thread;
    Ring active; /* The calls under way. Only the outbound thread touches this list. */
    pthread_mutex_t lock;
    Ring queued;
    bool is_stopping;
    atomic_bool has_cancellations;
};

bool outbound_parse_url(const char *url, Authority *target, const char **path) {
    bool is_secure = strncasecmp(url, "https://", 8) == 0;
    if (!is_secure && strncasecmp(url, "http://", 7) != 0) return false;
    const char *start = url + 7 + is_secure;
    *path = start + strcspn(start, "/?");
    for (const char *letter = *path; *letter; letter++) {
        if ((unsigned char)*letter <= ' ' || (unsigned char)*letter > '~' || *letter == '#') return false;
    }
    char authority[sizeof target->host + 8];
    snprintf(authority, sizeof authority, "%.*s", (int)(*path - start), start);
    if (!authority_parse(authority, target)) return false;
    if (target->port == 0) target->port = is_secure ? 443 : 80;
    return true;
}

static void conclude(OutboundCall *call, const char *failure) {
    if (call->is_denied && failure) failure = "the server may not connect to that address; see --allow-outbound";
    if (failure) snprintf(call->failure, sizeof call->failure, "%s", failure);
    if (failure) call->status = 0;
    call->is_denied = call->is_denied && failure;
    curl_easy_cleanup(call->transfer);
    curl_slist_free_all(call->headers);
    call->done(call);
}

static size_t take_bytes(char *bytes, size_t size, size_t count, void *context) {
    OutboundCall *call = context;
    if (call->body.size + size * count > call->max_body_bytes) return 0;
    api_buffer_append(&call->body, bytes, size * count);
    return call->body.failed ? 0 : size * count;
}

/* A name may resolve to any address, and to a different one each time, so the rule is checked here, just before
 * connecting. */
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *peer) {
    (void)purpose;
    OutboundCall *call = context;
    SocketAddress address = {0};
    memcpy(&address, &peer->addr, peer->addrlen < sizeof address ? peer->addrlen : sizeof address);
    call->is_denied = !outbound_allows_address(&call->outbound->rule, &call->target, &address);
    return call->is_denied ? CURL_SOCKET_BAD : socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
}

static bool add_header(OutboundCall *call, const char *line) {
    struct curl_slist *longer = curl_slist_append(call->headers, line);
    if (longer) call->headers = longer;
    return longer;
}

static bool add_headers(OutboundCall *call) {
    char *authorization = NULL;
    if (call->token && asprintf(&authorization, "Authorization: Bearer %s", call->token) < 0) return false;
    /* An empty Expect keeps libcurl from waiting for a 100 that many servers never send. */
    bool ok = add_header(call, "Expect:") && (!authorization || add_header(call, authorization));
    free(authorization);
    for (const char *const *line = call->header_lines; ok && line && *line; line++) ok = add_header(call, *line);
    return ok;
}

static bool configure(OutboundCall *call) {
    CURL *transfer = call->transfer = curl_easy_init();
    char agent[64];
    snprintf(agent, sizeof agent, "muster/%s", api_version());
    if (!transfer || !add_headers(call)) return false;
    if (call->upload) {
        curl_easy_setopt(transfer, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)call->upload->size);
        curl_easy_setopt(transfer, CURLOPT_POSTFIELDS, call->upload->size > 0 ? call->upload->bytes : "");
    }
    curl_easy_setopt(transfer, CURLOPT_TIMEOUT, (long)call->timeout_seconds);
    curl_easy_setopt(transfer, CURLOPT_PRIVATE, call);
    curl_easy_setopt(transfer, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(transfer, CURLOPT_USERAGENT, agent);
    curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
    /* Otherwise a call that ends during its DNS lookup waits for that lookup, and all other calls wait with it. The
     * lookup's own thread frees what is left when it returns. */
    curl_easy_setopt(transfer, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(transfer, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(transfer, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(transfer, CURLOPT_LOW_SPEED_TIME, call->may_be_silent ? 0L : (long)SILENCE_SECONDS);
    curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, take_bytes);
    curl_easy_setopt(transfer, CURLOPT_WRITEDATA, call);
    if (!call->is_trusted) curl_easy_setopt(transfer, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(transfer, CURLOPT_OPENSOCKETDATA, call);
    return curl_easy_setopt(transfer, CURLOPT_PROXY, "") == CURLE_OK &&
           curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "http,https") == CURLE_OK &&
           curl_easy_setopt(transfer, CURLOPT_URL, call->url) == CURLE_OK;
}

static bool is_allowed(const OutboundRule *rule, OutboundCall *call) {
    const char *path;
    return call->is_trusted ||
           (outbound_parse_url(call->url, &call->target, &path) && outbound_allows_target(rule, &call->target));
}

void outbound_send(Outbound *outbound, OutboundCall *call) {
    call->outbound = outbound;
    call->is_denied = !is_allowed(&outbound->rule, call);
    if (call->is_denied || !configure(call)) {
        conclude(call, "out of memory");
        return;
    }
    pthread_mutex_lock(&outbound->lock);
    bool is_stopping = outbound->is_stopping;
    if (!is_stopping) ring_append(&outbound->queued, &call->link);
    if (!is_stopping) curl_multi_wakeup(outbound->multi);
    pthread_mutex_unlock(&outbound->lock);
    if (is_stopping) conclude(call, "the server is shutting down");
}

void outbound_end_cancelled(Outbound *outbound) {
    atomic_store(&outbound->has_cancellations, true);
    curl_multi_wakeup(outbound->multi);
}

static void read_outcome(OutboundCall *call) {
    long sent_bytes = 0;
    curl_off_t retry_after_seconds = 0;
    curl_easy_getinfo(call->transfer, CURLINFO_RESPONSE_CODE, &call->status);
    curl_easy_getinfo(call->transfer, CURLINFO_REQUEST_SIZE, &sent_bytes);
    curl_easy_getinfo(call->transfer, CURLINFO_RETRY_AFTER, &retry_after_seconds);
    call->was_sent = sent_bytes > 0;
    call->retry_after_seconds = retry_after_seconds > 0 ? retry_after_seconds : 0; /* A date may be in the past. */
    struct curl_header *header;
    if (call->wanted_header &&
        curl_easy_header(call->transfer, call->wanted_header, 0, CURLH_HEADER, -1, &header) == CURLHE_OK) {
        snprintf(call->header, sizeof call->header, "%s", header->value);
    }
}

static void end_transfer(Outbound *outbound, OutboundCall *call, const char *failure) {
    read_outcome(call);
    curl_multi_remove_handle(outbound->multi, call->transfer);
    ring_remove(&call->link);
    conclude(call, failure);
}

static void end_finished_transfers(Outbound *outbound) {
    for (CURLMsg *message; (message = curl_multi_info_read(outbound->multi, &(int){0}));) {
        char *call;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &call);
        CURLcode code = message->data.result;
        const char *failure = code == CURLE_WRITE_ERROR ? "the reply is too large" : curl_easy_strerror(code);
        end_transfer(outbound, (OutboundCall *)(void *)call, code == CURLE_OK ? NULL : failure);
    }
}

static void end_cancelled_transfers(Outbound *outbound) {
    for (Ring *link = outbound->active.next, *next; link != &outbound->active; link = next) {
        next = link->next;
        OutboundCall *call = CONTAINER_OF(link, OutboundCall, link);
        if (call->is_cancelled && atomic_load(call->is_cancelled)) end_transfer(outbound, call, "it was cancelled");
    }
}

/* Removes and returns the first queued call, or NULL when there is none. */
static OutboundCall *take_queued(Outbound *outbound, bool *is_stopping) {
    pthread_mutex_lock(&outbound->lock);
    Ring *link = ring_is_empty(&outbound->queued) ? NULL : outbound->queued.next;
    if (link) ring_remove(link);
    *is_stopping = outbound->is_stopping;
    pthread_mutex_unlock(&outbound->lock);
    return link ? CONTAINER_OF(link, OutboundCall, link) : NULL;
}

static void *transfer_until_stopped(void *argument) {
    Outbound *outbound = argument;
    for (bool is_stopping = false;;) {
        bool has_cancellations = atomic_exchange(&outbound->has_cancellations, false);
        for (OutboundCall *call; (call = take_queued(outbound, &is_stopping));) {
            ring_append(&outbound->active, &call->link);
            if (curl_multi_add_handle(outbound->multi, call->transfer) != CURLM_OK)
                end_transfer(outbound, call, "out of memory");
        }
        if (is_stopping) break;
        if (has_cancellations) end_cancelled_transfers(outbound);
        curl_multi_perform(outbound->multi, &(int){0});
        end_finished_transfers(outbound);
        curl_multi_poll(outbound->multi, NULL, 0, IDLE_WAIT_MILLISECONDS, NULL);
    }
    while (!ring_is_empty(&outbound->active)) {
        end_transfer(outbound, CONTAINER_OF(outbound->active.next, OutboundCall, link), "the server is shutting down");
    }
    return NULL;
}

Outbound *outbound_start(OutboundRule rule, MusterError *error) {
    Outbound *outbound = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? malloc(sizeof *outbound) : NULL;
    if (outbound) {
        *outbound = (Outbound){rule, curl_multi_init(), .lock = PTHREAD_MUTEX_INITIALIZER};
        ring_init(&outbound->active);
        ring_init(&outbound->queued);
        if (outbound->multi && pthread_create(&outbound->thread, NULL, transfer_until_stopped, outbound) == 0)
            return outbound;
        outbound_free(outbound);
    }
    muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot start libcurl");
    return NULL;
}

void outbound_stop(Outbound *outbound) {
    pthread_mutex_lock(&outbound->lock);
    outbound->is_stopping = true;
    curl_multi_wakeup(outbound->multi);
    pthread_mutex_unlock(&outbound->lock);
    pthread_join(outbound->thread, NULL);
}

void outbound_free(Outbound *outbound) {
    curl_multi_cleanup(outbound->multi);
    free(outbound);
    curl_global_cleanup();
}
