/* Starts and stops libmicrohttpd, together with the timeout monitor and the stream monitor. */
#include "service/http/internal.h"
#include "service/platform/clock.h"
#include "service/telemetry/log.h"
#include "service/telemetry/meters.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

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
    HttpServer *server = context;
    bool is_new = code == MHD_CONNECTION_NOTIFY_STARTED;
    meter_add(METER_CONNECTIONS, is_new ? 1 : -1);
    if (is_new) {
        int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        *timeout = client_timeout_create(&server->timeout_monitor, socket);
    } else {
        client_timeout_destroy(*timeout);
    }
}

static bool start_daemon(HttpServer *server, int socket, MusterError *error) {
    const HttpOptions *options = &server->options;
    unsigned connections = make_room_for_connections(options->limits->max_connections);
    unsigned threads = connections < (unsigned)options->thread_count ? 1 : (unsigned)options->thread_count;
    const struct MHD_OptionItem items[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, connections, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY_BYTES, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, options->limits->idle_timeout_seconds, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, server},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)exchange_on_target, server},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)exchange_on_completed, server},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)unescape, NULL},
        /* libmicrohttpd complains of a thread pool of fewer than two, so the option is then left out. */
        {threads > 1 ? MHD_OPTION_THREAD_POOL_SIZE : MHD_OPTION_END, threads, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    MHD_set_panic_func(library_panic, NULL);
    server->daemon = MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_ERROR_LOG, 0,
                                      NULL, NULL, exchange_on_request, server, MHD_OPTION_EXTERNAL_LOGGER, library_log,
                                      NULL, MHD_OPTION_ARRAY, items, MHD_OPTION_END);
    return server->daemon || muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot start the HTTP server: %m");
}

HttpServer *http_start(Listener *listener, const HttpOptions *options, MusterError *error) {
    HttpServer *server = calloc(1, sizeof *server);
    if (!server) muster_fail_memory(error);
    if (!server || !stream_monitor_start(&server->stream_monitor, error)) {
        free(server);
        return NULL;
    }
    server->options = *options;
    if (timeout_monitor_start(&server->timeout_monitor, options->limits, error)) {
        int socket = listener->socket;
        listener->socket = -1;
        if (start_daemon(server, socket, error)) return server;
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
    MHD_stop_daemon(server->daemon);
    timeout_monitor_stop(&server->timeout_monitor);
    stream_monitor_stop(&server->stream_monitor);
    free(server);
}
