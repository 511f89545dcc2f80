/* Tracks the stage that each connection is in and when that stage must end. One thread checks all connections every
 * second, and shuts down the sockets of those that are late. */
#include "service/http/deadlines.h"

#include "service/platform/time.h"
#include "service/protocol/fields.h"
#include "service/telemetry/meters.h"

#include <stdlib.h>
#include <sys/socket.h>

typedef enum { AWAITS_REQUEST, AWAITS_HEADERS, AWAITS_BODY, AWAITS_SERVER, AWAITS_READER, IS_CUT_OFF } Stage;

struct Deadline {
    Deadlines *deadlines;
    int socket;
    Ring link;
    /* Guards `stage` and `due_nanoseconds`, which the monitor's thread reads. Only the connection's thread changes the
     * due time. */
    pthread_mutex_t lock;
    Stage stage;
    int64_t due_nanoseconds;
};

static bool set(Deadline *deadline, Stage stage, int64_t due_nanoseconds) {
    pthread_mutex_lock(&deadline->lock);
    bool is_in_time = deadline->stage != IS_CUT_OFF;
    if (is_in_time) deadline->stage = stage;
    deadline->due_nanoseconds = due_nanoseconds;
    pthread_mutex_unlock(&deadline->lock);
    return is_in_time;
}

static int64_t from_now(int32_t seconds) {
    return clock_now_nanoseconds() + seconds * SECOND;
}

static int64_t nanoseconds_for(const RequestLimits *limits, size_t bytes) {
    return (int64_t)((double)bytes / 1024 / limits->min_kib_per_second * SECOND);
}

Deadline *deadline_create(Deadlines *deadlines, int socket) {
    Deadline *deadline = malloc(sizeof *deadline);
    if (!deadline) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    *deadline = (Deadline){deadlines, socket, .lock = PTHREAD_MUTEX_INITIALIZER, .stage = AWAITS_REQUEST,
                           .due_nanoseconds = from_now(deadlines->limits->header_timeout_seconds)};
    pthread_mutex_lock(&deadlines->lock);
    if (deadlines->all.next == &deadlines->all) pthread_cond_signal(&deadlines->changed);
    ring_append(&deadlines->all, &deadline->link);
    pthread_mutex_unlock(&deadlines->lock);
    return deadline;
}

void deadline_destroy(Deadline *deadline) {
    if (!deadline) return;
    pthread_mutex_lock(&deadline->deadlines->lock);
    ring_remove(&deadline->link);
    pthread_mutex_unlock(&deadline->deadlines->lock);
    pthread_mutex_destroy(&deadline->lock);
    free(deadline);
}

void deadline_await_headers(Deadline *deadline) {
    int64_t due = from_now(deadline->deadlines->limits->header_timeout_seconds);
    set(deadline, AWAITS_HEADERS, sooner(deadline->due_nanoseconds, due));
}

bool deadline_await_body(Deadline *deadline) {
    return set(deadline, AWAITS_BODY, from_now(deadline->deadlines->limits->body_timeout_seconds));
}

/* Bytes that arrive extend the due time. The extension is capped, or a fast start would pay for days of trickling. */
void deadline_credit_body(Deadline *deadline, size_t bytes) {
    const RequestLimits *limits = deadline->deadlines->limits;
    int64_t earned = deadline->due_nanoseconds + nanoseconds_for(limits, bytes);
    set(deadline, AWAITS_BODY, sooner(earned, from_now(limits->body_timeout_seconds)));
}

bool deadline_lift(Deadline *deadline) {
    return set(deadline, AWAITS_SERVER, NEVER);
}

void deadline_await_reader(Deadline *deadline, size_t bytes) {
    const RequestLimits *limits = deadline->deadlines->limits;
    set(deadline, AWAITS_READER, from_now(limits->idle_timeout_seconds) + nanoseconds_for(limits, bytes));
}

/* libmicrohttpd reports the next request only when its first line is whole, so this timeout covers both the idle wait
 * and the headers. */
void deadline_await_request(Deadline *deadline) {
    const RequestLimits *limits = deadline->deadlines->limits;
    set(deadline, AWAITS_REQUEST, from_now(limits->idle_timeout_seconds + limits->header_timeout_seconds));
}

/* The 408 is written straight to the socket, since libmicrohttpd accepts no response to a request that is half read. */
static void send_timeout(int socket, Stage stage) {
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
static void cut_off_if_late(Deadline *deadline, int64_t now) {
    pthread_mutex_lock(&deadline->lock);
    Stage stage = deadline->stage;
    if (stage != IS_CUT_OFF && deadline->due_nanoseconds < now) {
        deadline->stage = IS_CUT_OFF;
        meter_add(METER_SLOW_CLIENTS, 1);
        if (stage == AWAITS_HEADERS || stage == AWAITS_BODY) send_timeout(deadline->socket, stage);
        shutdown(deadline->socket, SHUT_RDWR);
    }
    pthread_mutex_unlock(&deadline->lock);
}

static void *keep_watch(void *argument) {
    Deadlines *deadlines = argument;
    pthread_mutex_lock(&deadlines->lock);
    while (!deadlines->is_stopping) {
        int64_t now = clock_now_nanoseconds();
        for (Ring *link = deadlines->all.next; link != &deadlines->all; link = link->next) {
            cut_off_if_late(CONTAINER_OF(link, Deadline, link), now);
        }
        if (deadlines->all.next == &deadlines->all) {
            pthread_cond_wait(&deadlines->changed, &deadlines->lock);
        } else {
            pthread_cond_clockwait(&deadlines->changed, &deadlines->lock, CLOCK_MONOTONIC,
                                   &(struct timespec){now / SECOND + 1, now % SECOND});
        }
    }
    pthread_mutex_unlock(&deadlines->lock);
    return NULL;
}

bool deadlines_start(Deadlines *deadlines, const RequestLimits *limits, MusterError *error) {
    *deadlines = (Deadlines){limits, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    ring_init(&deadlines->all);
    return pthread_create(&deadlines->thread, NULL, keep_watch, deadlines) == 0 ||
           muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot start a thread");
}

void deadlines_stop(Deadlines *deadlines) {
    pthread_mutex_lock(&deadlines->lock);
    deadlines->is_stopping = true;
    pthread_cond_signal(&deadlines->changed);
    pthread_mutex_unlock(&deadlines->lock);
    pthread_join(deadlines->thread, NULL);
}
