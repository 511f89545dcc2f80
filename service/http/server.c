/* Starts and stops the HTTP loops, each with a libmicrohttpd daemon of its own, together with the timeout monitor and
 * the stream monitor. */
#include "service/http/internal.h"
#include "service/platform/clock.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { SPARE_FILES = 128 };
/* A shutdown waits this long for clients to read the responses that are ready. */
#define SHUTDOWN_GRACE_NANOSECONDS SECOND

/* An escaped zero byte would end the text early and so turn one name into another, so it becomes '?'. */
static size_t unescape(void *context, struct MHD_Connection *connection, char *text) {
    (void)context;
    (void)connection;
    size_t length = MHD_http_unescape(text);
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\0') text[i] = '?';
    }
    return length;
}

static unsigned make_room_for_connections(int32_t wanted) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return (unsigned)wanted;
    files.rlim_cur = files.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &files) != 0) getrlimit(RLIMIT_NOFILE, &files);
    if (files.rlim_cur >= (rlim_t)wanted + SPARE_FILES) return (unsigned)wanted;
    unsigned possible =
        (unsigned)(files.rlim_cur > (rlim_t)SPARE_FILES * 2 ? files.rlim_cur - SPARE_FILES : files.rlim_cur / 2);
    log_line(LOG_INFO, "the limit on open files allows %u connections, not %d", possible, wanted);
    return possible;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **timeout,
                          enum MHD_ConnectionNotificationCode code) {
    HttpLoop *loop = context;
    bool is_new = code == MHD_CONNECTION_NOTIFY_STARTED;
    meter_add(METER_CONNECTIONS, is_new ? 1 : -1);
    if (is_new) {
        int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        *timeout = client_timeout_create(&loop->server->timeout_monitor, socket);
    } else {
        client_timeout_destroy(*timeout);
        http_loop_wake(loop); /* A daemon that was at its limit listens again only when it next runs. */
    }
}

/* Each daemon closes its listening socket when it stops, so each gets a copy. */
static struct MHD_Daemon *start_daemon(HttpLoop *loop, int listener, unsigned connections) {
    int socket = fcntl(listener, F_DUPFD_CLOEXEC, 0);
    if (socket < 0) return NULL;
    const struct MHD_OptionItem items[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, connections, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY_BYTES, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, loop->server->options.limits->idle_timeout_seconds, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, loop},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)exchange_on_target, loop},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)exchange_on_completed, loop->server},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)unescape, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_ERROR_LOG, 0, NULL, NULL,
                            exchange_on_request, loop->server, MHD_OPTION_EXTERNAL_LOGGER, library_log, NULL,
                            MHD_OPTION_ARRAY, items, MHD_OPTION_END);
}

/* The loops share the limit on connections equally. One that has its share leaves new connections to the others. */
static bool start_loops(HttpServer *server, int listener, MusterError *error) {
    unsigned connections = make_room_for_connections(server->options.limits->max_connections);
    unsigned count = (unsigned)min_int64(server->options.thread_count, connections);
    MHD_set_panic_func(library_panic, NULL);
    for (unsigned i = 0; i < count; i++) {
        HttpLoop *loop = &server->loops[i];
        loop->server = server;
        struct MHD_Daemon *daemon = start_daemon(loop, listener, (connections + i) / count);
        if (!daemon || !http_loop_start(loop, daemon))
            return muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot start the HTTP server: %m");
        server->loop_count++;
    }
    return true;
}

static void stop_loops(HttpServer *server) {
    for (int32_t i = 0; i < server->loop_count; i++) http_loop_stop(&server->loops[i]);
}

HttpServer *http_start(Listener *listener, const HttpOptions *options, MusterError *error) {
    HttpServer *server = calloc(1, sizeof *server + (size_t)options->thread_count * sizeof(HttpLoop));
    if (!server) muster_fail_memory(error);
    if (!server || !stream_monitor_start(&server->stream_monitor, error)) {
        free(server);
        return NULL;
    }
    segment_cache_init(&server->segments);
    server->options = *options;
    if (timeout_monitor_start(&server->timeout_monitor, options->limits, error)) {
        bool has_started = start_loops(server, listener->socket, error);
        close(listener->socket);
        listener->socket = -1;
        if (has_started) return server;
        stop_loops(server);
        timeout_monitor_stop(&server->timeout_monitor);
    }
    stream_monitor_stop(&server->stream_monitor);
    free(server);
    return NULL;
}

void http_drain(HttpServer *server) {
    atomic_store(&server->is_draining, true);
    stream_monitor_wake_all(&server->stream_monitor);
}

void http_stop(HttpServer *server) {
    /* libmicrohttpd must not be stopped while a connection is suspended. */
    int64_t end = clock_now_nanoseconds() + SHUTDOWN_GRACE_NANOSECONDS;
    while (atomic_load(&server->unanswered_count) > 0 ||
           (atomic_load(&server->open_count) > 0 && clock_now_nanoseconds() < end)) {
        nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
    }
    stop_loops(server);
    timeout_monitor_stop(&server->timeout_monitor);
    stream_monitor_stop(&server->stream_monitor);
    free(server);
}
