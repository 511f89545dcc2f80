/* Runs the transfer through libcurl's multi interface, whose wait another thread can end at once. */
#include "connection.h"
#include "payloads.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

/* A live server sends something at least every 15 s. */
enum { SILENCE_SECONDS = 45, MOST_QUEUED_BYTES = 8 << 20, MOST_REFUSAL_BYTES = 64 << 10 };

static void notify_and_unlock(Connection *connection) {
    pthread_cond_broadcast(&connection->changed);
    pthread_mutex_unlock(&connection->lock);
}

void muster_connection_end(Connection *connection, const MusterClientError *why) {
    pthread_mutex_lock(&connection->lock);
    if (!connection->is_over) connection->ending = *why;
    connection->is_over = true;
    connection->is_connected = false;
    notify_and_unlock(connection);
    curl_multi_wakeup(connection->multi);
}

static bool end_with(Connection *connection, int32_t code, const char *status, const char *message) {
    MusterClientError why;
    muster_client_fail(&why, code, status, message);
    muster_connection_end(connection, &why);
    return false;
}

static void enqueue(Connection *connection, Message *message, size_t size) {
    pthread_mutex_lock(&connection->lock);
    while (connection->queued_bytes > MOST_QUEUED_BYTES && !connection->is_over)
        pthread_cond_wait(&connection->changed, &connection->lock);
    *(connection->first ? &connection->last->next : &connection->first) = message;
    connection->last = message;
    connection->queued_bytes += size;
    connection->is_connected = !connection->is_over;
    connection->has_greeted = true;
    notify_and_unlock(connection);
}

static bool on_message(void *context, const char *id, const char *data, size_t size) {
    Connection *connection = context;
    Message *message = malloc(sizeof *message + size + 1);
    json_t *json = message ? json_loadb(data, size, 0, NULL) : NULL;
    const char *type = json_string_value(json_object_get(json, "type"));
    if (*id) connection->last_id.size = 0;
    if (!type || !text_append(&connection->last_id, id, strlen(id))) {
        json_decref(json);
        free(message);
        return end_with(connection, 0, "DATA_LOSS",
                        "a message could not be read; check that the URL is a Muster server's");
    }
    char reason[sizeof connection->ending.status] = "";
    if (strcmp(type, "end") == 0)
        snprintf(reason, sizeof reason, "%s",
                 json_is_string(json_object_get(json, "reason")) ? json_string_value(json_object_get(json, "reason"))
                                                                 : "END");
    /* A server that greets and then interrupts is not yet well. */
    if (strcmp(type, "hello") != 0 && strcmp(type, "interrupted") != 0) connection->failures = 0;
    *message = (Message){.json = json, .received_at = muster_http_now()};
    memcpy(message->text, data, size + 1);
    enqueue(connection, message, size);
    return !*reason || end_with(connection, 200, reason, "the server has ended the stream");
}

static size_t on_bytes(char *bytes, size_t size, size_t count, void *context) {
    Connection *connection = context;
    long code = 0;
    curl_easy_getinfo(connection->client->curl, CURLINFO_RESPONSE_CODE, &code);
    bool ok = code == 200 ? muster_sse_feed(&connection->parser, bytes, size * count)
                          : connection->refusal.size > MOST_REFUSAL_BYTES ||
                                text_append(&connection->refusal, bytes, size * count);
    connection->heard_at = muster_http_now();
    return ok ? size * count : 0;
}

/* Tells whether the present request, or the wait for the next, still serves. */
static bool is_current(Connection *connection) {
    pthread_mutex_lock(&connection->lock);
    bool serves = !connection->is_over && connection->wanted_types == connection->asked_types;
    pthread_mutex_unlock(&connection->lock);
    return serves;
}

static bool prepare(Connection *connection) {
    char types[512], *path, *id = curl_easy_escape(NULL, text_of(&connection->last_id), 0);
    muster_payload_list_types(connection->asked_types, types, sizeof types);
    bool ok = id && asprintf(&path, "%s&types=%s%s%s", connection->path, types, *id ? "&lastEventId=" : "", id) >= 0;
    curl_free(id);
    if (!ok) return false;
    CURL *curl = connection->client->curl;
    ok = muster_http_prepare(curl, connection->client, path);
    free(path);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, connection);
    return ok && curl_multi_add_handle(connection->multi, curl) == CURLM_OK;
}

static CURLcode transfer(Connection *connection) {
    connection->heard_at = muster_http_now();
    for (int running = 1; is_current(connection) && muster_http_now() - connection->heard_at < SILENCE_SECONDS;) {
        if (curl_multi_perform(connection->multi, &running) != CURLM_OK) return CURLE_OUT_OF_MEMORY;
        const CURLMsg *done = running ? NULL : curl_multi_info_read(connection->multi, &(int){0});
        if (done) return done->data.result;
        curl_multi_poll(connection->multi, NULL, 0, 1000, NULL);
    }
    return CURLE_OPERATION_TIMEDOUT;
}

static void judge(Connection *connection, CURLcode result) {
    long code = 0;
    MusterClientError why;
    curl_easy_getinfo(connection->client->curl, CURLINFO_RESPONSE_CODE, &code);
    muster_http_fail(&why, connection->client, result, code, text_of(&connection->refusal));
    pthread_mutex_lock(&connection->lock);
    bool was_dropped = connection->has_greeted && code == 200 && result != CURLE_WRITE_ERROR;
    connection->is_connected = false;
    if (!connection->is_over) connection->ending = why;
    pthread_mutex_unlock(&connection->lock);
    if (code == 204) end_with(connection, 200, "TO_TICK", "the server has ended the stream");
    if (!was_dropped && !muster_http_is_passing(result, code)) muster_connection_end(connection, &why);
}

static bool begin_try(Connection *connection) {
    pthread_mutex_lock(&connection->lock);
    connection->asked_types = connection->wanted_types;
    bool is_over = connection->is_over;
    pthread_mutex_unlock(&connection->lock);
    connection->refusal.size = 0;
    muster_sse_clear(&connection->parser);
    return !is_over &&
           (prepare(connection) || end_with(connection, 0, "RESOURCE_EXHAUSTED", "the client has run out of memory"));
}

static void *run(void *argument) {
    Connection *connection = argument;
    while (begin_try(connection)) {
        judge(connection, transfer(connection));
        curl_multi_remove_handle(connection->multi, connection->client->curl);
        if (is_current(connection))
            curl_multi_poll(connection->multi, NULL, 0, (int)(muster_http_backoff(connection->failures++) * 1000),
                            NULL);
    }
    return NULL;
}

bool muster_connection_init(Connection *connection, const MusterClient *client, char *path) {
    *connection = (Connection){muster_client_create(client->url, client->token),
                               .parser = {.on_message = on_message, .context = connection}};
    connection->path = path;
    connection->multi = curl_multi_init();
    pthread_mutex_init(&connection->lock, NULL);
    pthread_cond_init(&connection->changed, NULL);
    if (connection->client) connection->client->retry_seconds = client->retry_seconds;
    muster_http_fail(&connection->ending, client, CURLE_OPERATION_TIMEDOUT, 0, "");
    return connection->client && path && connection->multi;
}

void muster_connection_start(Connection *connection) {
    if (connection->is_started) return;
    connection->is_started = pthread_create(&connection->thread, NULL, run, connection) == 0 ||
                             end_with(connection, 0, "RESOURCE_EXHAUSTED", "the client cannot start a thread");
}

void muster_connection_want(Connection *connection, uint32_t types) {
    pthread_mutex_lock(&connection->lock);
    bool is_more = types & ~connection->wanted_types;
    connection->wanted_types |= types;
    pthread_mutex_unlock(&connection->lock);
    if (is_more && connection->is_started) curl_multi_wakeup(connection->multi);
}

bool muster_connection_wait(Connection *connection, double seconds) {
    struct timespec until;
    timespec_get(&until, TIME_UTC);
    double later = (double)until.tv_nsec / 1e9 + fmax(fmin(seconds, 1e9), 0);
    until = (struct timespec){until.tv_sec + (time_t)later, (long)(fmod(later, 1) * 1e9)};
    pthread_mutex_lock(&connection->lock);
    while (!connection->first && !connection->is_over &&
           pthread_cond_timedwait(&connection->changed, &connection->lock, &until) == 0)
        continue;
    bool has_news = connection->first || connection->is_over;
    pthread_mutex_unlock(&connection->lock);
    return has_news;
}

Message *muster_connection_take(Connection *connection) {
    pthread_mutex_lock(&connection->lock);
    Message *first = connection->first;
    connection->first = NULL;
    connection->queued_bytes = 0;
    notify_and_unlock(connection);
    return first;
}

void muster_connection_free(Connection *connection) {
    if (connection->is_started) {
        end_with(connection, 0, "CANCELLED", "the stream was closed");
        pthread_join(connection->thread, NULL);
    }
    for (Message *message = muster_connection_take(connection), *next; message; message = next) {
        next = message->next;
        json_decref(message->json);
        free(message);
    }
    curl_multi_cleanup(connection->multi);
    muster_client_destroy(connection->client);
    muster_sse_clear(&connection->parser);
    free(connection->path);
    free(connection->last_id.bytes);
    free(connection->refusal.bytes);
    pthread_cond_destroy(&connection->changed);
    pthread_mutex_destroy(&connection->lock);
}
