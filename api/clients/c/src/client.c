/* Sends requests, and sends them again while the server is away. */
#include "http.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/random.h>
#include <time.h>

enum { CONNECT_SECONDS = 10, USUAL_RETRY_SECONDS = 10 };

static void init_curl(void) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

MusterClient *muster_client_create(const char *url, const char *token) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_curl);
    MusterClient *client = malloc(sizeof *client);
    if (!client) return NULL;
    size_t length = strlen(url);
    while (length > 0 && url[length - 1] == '/') length--;
    *client =
        (MusterClient){strndup(url, length), strdup(token ? token : ""), USUAL_RETRY_SECONDS, .curl = curl_easy_init()};
    if (client->url && client->token && client->curl) return client;
    muster_client_destroy(client);
    return NULL;
}

void muster_client_destroy(MusterClient *client) {
    if (!client) return;
    curl_easy_cleanup(client->curl);
    free(client->url);
    free(client->token);
    free(client->reply.bytes);
    free(client);
}

void muster_client_set_retry_seconds(MusterClient *client, double seconds) {
    client->retry_seconds = seconds;
}

bool muster_client_fail(MusterClientError *error, int32_t code, const char *status, const char *message) {
    if (!error) return false;
    *error = (MusterClientError){.code = code};
    snprintf(error->status, sizeof error->status, "%s", status);
    snprintf(error->message, sizeof error->message, "%s", message);
    return false;
}

bool muster_client_fail_memory(MusterClientError *error) {
    return muster_client_fail(error, 0, "RESOURCE_EXHAUSTED", "the client has run out of memory");
}

bool muster_http_fail(MusterClientError *error, const MusterClient *client, CURLcode result, long code,
                      const char *reply) {
    if (!error) return false;
    if (result != CURLE_OK) {
        muster_client_fail(error, 0, "UNAVAILABLE", "");
        snprintf(error->message, sizeof error->message, "no answer from %s (%s); is `muster serve` running there?",
                 client->url, curl_easy_strerror(result));
        return false;
    }
    const char *status = "UNKNOWN", *message = "the answer is not one of Muster's; check the URL", *field = "";
    json_t *json = json_loads(reply, 0, NULL);
    json_unpack(json, "{s{ss ss s[{ss}]}}", "error", "status", &status, "message", &message, "details", "field",
                &field);
    muster_client_fail(error, (int32_t)code, status, message);
    snprintf(error->field, sizeof error->field, "%s", field);
    json_decref(json);
    return false;
}

bool muster_http_is_passing(CURLcode result, long code) {
    switch (result) {
    case CURLE_OK: return code >= 502 && code <= 504;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM: return true;
    default: return false;
    }
}

double muster_http_backoff(int32_t failures) {
    return fmin(0.02 * exp2(failures), 2);
}

double muster_http_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

char *muster_http_world_path(const char *world, const char *suffix) {
    char *id = curl_easy_escape(NULL, world, 0), *path = NULL;
    if (id && asprintf(&path, "/v1/worlds/%s%s", id, suffix) < 0) path = NULL;
    curl_free(id);
    return path;
}

bool muster_http_prepare(CURL *curl, const MusterClient *client, const char *path) {
    char *url;
    if (asprintf(&url, "%s%s", client->url, path) < 0) return false;
    curl_easy_reset(curl);
    bool ok = curl_easy_setopt(curl, CURLOPT_URL, url) == CURLE_OK;
    free(url);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(curl, CURLOPT_NOPROXY,
                     getenv("no_proxy") || getenv("NO_PROXY") ? NULL : "127.0.0.1,localhost,::1");
    if (!*client->token) return ok;
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    return ok && curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, client->token) == CURLE_OK;
}

static size_t keep_reply(char *bytes, size_t size, size_t count, void *reply) {
    return text_append(reply, bytes, size * count) ? size * count : 0;
}

/* Every try of a change has the same requestId, so the server applies it once. */
static char *with_request_id(const char *method, const char *path, const char *body) {
    bool is_change = strcmp(method, "POST") == 0 || strcmp(method, "PATCH") == 0;
    if (!is_change || strstr(path, "requestId=") || (body && strstr(body, "\"requestId\""))) return strdup(path);
    uint64_t bits[2];
    char *target;
    if (getentropy(bits, sizeof bits) != 0 || asprintf(&target, "%s%crequestId=%016" PRIx64 "%016" PRIx64, path,
                                                       strchr(path, '?') ? '&' : '?', bits[0], bits[1]) < 0)
        return NULL;
    return target;
}

static bool perform(MusterClient *client, bool is_deletion, MusterClientError *error) {
    double deadline = INFINITY;
    for (int32_t failures = 0;; failures++) {
        long code = 0;
        client->reply.size = 0;
        CURLcode result = curl_easy_perform(client->curl);
        curl_easy_getinfo(client->curl, CURLINFO_RESPONSE_CODE, &code);
        if (result == CURLE_OK && (code == 200 || (code == 404 && is_deletion && failures > 0))) return true;
        deadline = fmin(deadline, muster_http_now() + client->retry_seconds);
        double seconds = fmin(muster_http_backoff(failures), deadline - muster_http_now());
        if (seconds <= 0 || !muster_http_is_passing(result, code))
            return muster_http_fail(error, client, result, code, text_of(&client->reply));
        nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
    }
}

const char *muster_client_call(MusterClient *client, const char *method, const char *path, const char *body,
                               MusterClientError *error) {
    char *target = with_request_id(method, path, body);
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    bool has_body = body || strcmp(method, "POST") == 0;
    /* The body is copied, since it may be the last reply. */
    bool ok = (target && headers && muster_http_prepare(client->curl, client, target) &&
               (!has_body || curl_easy_setopt(client->curl, CURLOPT_COPYPOSTFIELDS, body ? body : "") == CURLE_OK)) ||
              muster_client_fail_memory(error);
    curl_easy_setopt(client->curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(client->curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(client->curl, CURLOPT_WRITEFUNCTION, keep_reply);
    curl_easy_setopt(client->curl, CURLOPT_WRITEDATA, &client->reply);
    ok = ok && perform(client, strcmp(method, "DELETE") == 0, error);
    curl_slist_free_all(headers);
    free(target);
    return ok ? text_of(&client->reply) : NULL;
}
