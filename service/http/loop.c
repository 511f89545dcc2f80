/* Runs a daemon without ever letting it wait, and does the waiting here instead. */
#include "service/http/loop.h"

#include "muster/base.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* Returns how long the daemon can do without running, or -1 for as long as no socket is ready. */
static int idle_milliseconds(struct MHD_Daemon *daemon) {
    MHD_UNSIGNED_LONG_LONG milliseconds;
    if (MHD_get_timeout(daemon, &milliseconds) == MHD_NO) return -1;
    return milliseconds < INT_MAX ? (int)milliseconds : INT_MAX;
}

static void sleep_unless_woken(HttpLoop *loop, int epoll) {
    int milliseconds = idle_milliseconds(loop->daemon);
    HttpLoopState expected = LOOP_WORKS;
    if (milliseconds == 0 || !atomic_compare_exchange_strong(&loop->state, &expected, LOOP_SLEEPS)) return;
    struct pollfd sources[] = {{.fd = loop->signal, .events = POLLIN}, {.fd = epoll, .events = POLLIN}};
    poll(sources, MUSTER_COUNT_OF(sources), milliseconds);
    if (sources[0].revents) eventfd_read(loop->signal, &(eventfd_t){0});
}

static void *run_until_stopped(void *argument) {
    HttpLoop *loop = argument;
    int epoll = MHD_get_daemon_info(loop->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    for (;;) {
        /* The state is reset before the work is looked for, so a wake-up that comes later is never lost. */
        atomic_store(&loop->state, LOOP_WORKS);
        if (atomic_load(&loop->is_stopping)) break;
        MHD_run(loop->daemon);
        sleep_unless_woken(loop, epoll);
    }
    MHD_stop_daemon(loop->daemon);
    return NULL;
}

bool http_loop_start(HttpLoop *loop, struct MHD_Daemon *daemon) {
    loop->daemon = daemon;
    loop->signal = eventfd(0, EFD_CLOEXEC);
    int cause = loop->signal < 0 ? errno : pthread_create(&loop->thread, NULL, run_until_stopped, loop);
    if (cause == 0) return true;
    MHD_stop_daemon(daemon);
    if (loop->signal >= 0) close(loop->signal);
    errno = cause;
    return false;
}

void http_loop_stop(HttpLoop *loop) {
    atomic_store(&loop->is_stopping, true);
    http_loop_wake(loop);
    pthread_join(loop->thread, NULL);
    close(loop->signal);
}

/* Only the first wake-up of a sleep costs a system call, however many streams one tick wakes. */
void http_loop_wake(HttpLoop *loop) {
    if (atomic_exchange(&loop->state, LOOP_IS_WOKEN) == LOOP_SLEEPS) eventfd_write(loop->signal, 1);
}
