/* Tracks the stage that each connection is in and when that stage must end. One thread checks all connections every
 * second, and shuts down the sockets of those that are late. */
#include "service/http/timeouts.h"

#include "service/collections/container_of.h"
#include "service/platform/clock.h"
#include "service/telemetry/meters.h"

#include <stdlib.h>
#include <sys/socket.h>

typedef enum { AWAITS_REQUEST, AWAITS_HEADERS, AWAITS_BODY, AWAITS_SERVER, AWAITS_READER, IS_CUT_OFF } TimeoutStage;

struct ClientTimeout {
    TimeoutMonitor *monitor;
    int socket;
    Ring link;
    /* Guards `stage` and `due_nanoseconds`, which the monitor's thread reads. Only the connection's thread changes the
     * due time. */
    pthread_mutex_t lock;
    TimeoutStage stage;
    int64_t due_nanoseconds;
};

static bool set(ClientTimeout *timeout, TimeoutStage stage, int64_t due_nanoseconds) {
    pthread_mutex_lock(&timeout->lock);
    bool is_in_time = timeout->stage != IS_CUT_OFF;
    if (is_in_time) timeout->stage = stage;
    timeout->due_nanoseconds = due_nanoseconds;
    pthread_mutex_unlock(&timeout->lock);
    return is_in_time;
}

static int64_t from_now(int32_t seconds) {
    return clock_now_nanoseconds() + seconds * SECOND;
}

static int64_t nanoseconds_for(const RequestLimits *limits, size_t bytes) {
    return (int64_t)((double)bytes / 1024 / limits->min_kib_per_second * SECOND);
}

ClientTimeout *client_timeout_create(TimeoutMonitor *monitor, int socket) {
    ClientTimeout *timeout = malloc(sizeof *timeout);
    if (!timeout) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    *timeout = (ClientTimeout){monitor, socket, .lock = PTHREAD_MUTEX_INITIALIZER, .stage = AWAITS_REQUEST,
                               .due_nanoseconds = from_now(monitor->limits->header_timeout_seconds)};
    pthread_mutex_lock(&monitor->lock);
    if (ring_is_empty(&monitor->all)) pthread_cond_signal(&monitor->changed);
    ring_append(&monitor->all, &timeout->link);
    pthread_mutex_unlock(&monitor->lock);
    return timeout;
}

void client_timeout_destroy(ClientTimeout *timeout) {
    if (!timeout) return;
    pthread_mutex_lock(&timeout->monitor->lock);
    ring_remove(&timeout->link);
    pthread_mutex_unlock(&timeout->monitor->lock);
    pthread_mutex_destroy(&timeout->lock);
    free(timeout);
}

void client_timeout_await_headers(ClientTimeout *timeout) {
    int64_t due = from_now(timeout->monitor->limits->header_timeout_seconds);
    set(timeout, AWAITS_HEADERS, min_int64(timeout->due_nanoseconds, due));
}

bool client_timeout_await_body(ClientTimeout *timeout) {
    return set(timeout, AWAITS_BODY, from_now(timeout->monitor->limits->body_timeout_seconds));
}

/* Bytes that arrive extend the due time. The extension is capped, or a fast start would pay for days of trickling. */
void client_timeout_credit_body(ClientTimeout *timeout, size_t bytes) {
    const RequestLimits *limits = timeout->monitor->limits;
    int64_t earned = timeout->due_nanoseconds + nanoseconds_for(limits, bytes);
    set(timeout, AWAITS_BODY, min_int64(earned, from_now(limits->body_timeout_seconds)));
}

bool client_timeout_suspend(ClientTimeout *timeout) {
    return set(timeout, AWAITS_SERVER, NEVER);
}

void client_timeout_await_reader(ClientTimeout *timeout, size_t bytes) {
    const RequestLimits *limits = timeout->monitor->limits;
    set(timeout, AWAITS_READER, from_now(limits->idle_timeout_seconds) + nanoseconds_for(limits, bytes));
}

/* libmicrohttpd reports the next request only when its first line is whole, so this timeout covers both the idle wait
 * and the headers. */
void client_timeout_await_request(ClientTimeout *timeout) {
    const RequestLimits *limits = timeout->monitor->limits;
    set(timeout, AWAITS_REQUEST, from_now(limits->idle_timeout_seconds + limits->header_timeout_seconds));
}

/* The 408 is written straight to the socket, since libmicrohttpd accepts no response to a request that is half read. */
static void send_timeout(int socket, TimeoutStage stage) {
    Reply reply = {0};
    reply_fail(&reply, STATUS_TIMED_OUT, "", "the %s came too slowly; send the request again, or change %s",
               stage == AWAITS_BODY ? "body" : "headers",
               stage == AWAITS_BODY ? "--body-timeout-seconds or --min-kib-per-second" : "--header-timeout-seconds");
    ApiBuffer text = {0};
    api_buffer_printf(&text,
                      "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: application/json\r\n"
                      "Content-Length: %zu\r\n\r\n",
                      reply.body.size);
    api_buffer_append(&text, reply.body.bytes, reply.body.size);
    if (!text.failed) send(socket, text.bytes, text.size, MSG_DONTWAIT | MSG_NOSIGNAL);
    meter_count_answer(STATUS_TIMED_OUT);
    api_buffer_free(&text);
    reply_free(&reply);
}

/* After the shutdown, libmicrohttpd finds the socket dead and closes it. */
static void cut_off_if_late(ClientTimeout *timeout, int64_t now) {
    pthread_mutex_lock(&timeout->lock);
    TimeoutStage stage = timeout->stage;
    if (stage != IS_CUT_OFF && timeout->due_nanoseconds < now) {
        timeout->stage = IS_CUT_OFF;
        meter_add(METER_SLOW_CLIENTS, 1);
        if (stage == AWAITS_HEADERS || stage == AWAITS_BODY) send_timeout(timeout->socket, stage);
        shutdown(timeout->socket, SHUT_RDWR);
    }
    pthread_mutex_unlock(&timeout->lock);
}

static void *check_until_stopped(void *argument) {
    TimeoutMonitor *monitor = argument;
    pthread_mutex_lock(&monitor->lock);
    while (!monitor->is_stopping) {
        int64_t now = clock_now_nanoseconds();
        for (Ring *link = monitor->all.next; link != &monitor->all; link = link->next) {
            cut_off_if_late(CONTAINER_OF(link, ClientTimeout, link), now);
        }
        if (ring_is_empty(&monitor->all)) {
            pthread_cond_wait(&monitor->changed, &monitor->lock);
        } else {
            pthread_cond_clockwait(&monitor->changed, &monitor->lock, CLOCK_MONOTONIC,
                                   &(struct timespec){now / SECOND + 1, now % SECOND});
        }
    }
    pthread_mutex_unlock(&monitor->lock);
    return NULL;
}

bool timeout_monitor_start(TimeoutMonitor *monitor, const RequestLimits *limits, MusterError *error) {
    *monitor = (TimeoutMonitor){limits, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    ring_init(&monitor->all);
    return pthread_create(&monitor->thread, NULL, check_until_stopped, monitor) == 0 ||
           muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot start a thread");
}

void timeout_monitor_stop(TimeoutMonitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
    monitor->is_stopping = true;
    pthread_cond_signal(&monitor->changed);
    pthread_mutex_unlock(&monitor->lock);
    pthread_join(monitor->thread, NULL);
}
