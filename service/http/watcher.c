/* The stream monitor is one thread that wakes suspended streams: each one when its client hangs up, and all of them for
 * their heartbeat. */
#include "service/http/internal.h"
#include "service/platform/time.h"
#include "service/protocol/fields.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

static void wake_streams(Watcher *watcher) {
    for (Ring *link = watcher->streams.next; link != &watcher->streams; link = link->next) {
        exchange_wake(CONTAINER_OF(link, Exchange, watch_link));
    }
}

/* The caller holds the lock, so no exchange that epoll reports can have been freed. */
static void wake_those_hung_up(Watcher *watcher) {
    struct epoll_event events[128];
    int count = epoll_wait(watcher->epoll, events, MUSTER_COUNT_OF(events), 0);
    for (int i = 0; i < count; i++) {
        Exchange *exchange = events[i].data.ptr;
        atomic_store(&exchange->has_hung_up, true);
        exchange_wake(exchange);
    }
}

static void *watch(void *argument) {
    Watcher *watcher = argument;
    int64_t next_pulse = 0;
    pthread_mutex_lock(&watcher->lock);
    while (!watcher->is_stopping) {
        int64_t now = clock_now_nanoseconds();
        if (now >= next_pulse) {
            wake_streams(watcher);
            next_pulse = now + STREAM_PULSE_SECONDS * SECOND;
        }
        bool has_streams = watcher->streams.next != &watcher->streams;
        pthread_mutex_unlock(&watcher->lock);
        struct pollfd sources[] = {{.fd = watcher->signal, .events = POLLIN}, {.fd = watcher->epoll, .events = POLLIN}};
        poll(sources, MUSTER_COUNT_OF(sources), has_streams ? (int)((next_pulse - now) / MILLISECOND) + 1 : -1);
        if (sources[0].revents) eventfd_read(watcher->signal, &(eventfd_t){0});
        pthread_mutex_lock(&watcher->lock);
        wake_those_hung_up(watcher);
    }
    pthread_mutex_unlock(&watcher->lock);
    return NULL;
}

bool watcher_start(Watcher *watcher, MusterError *error) {
    *watcher = (Watcher){
        .epoll = epoll_create1(EPOLL_CLOEXEC), .signal = eventfd(0, EFD_CLOEXEC), .lock = PTHREAD_MUTEX_INITIALIZER};
    ring_init(&watcher->streams);
    if (watcher->epoll >= 0 && watcher->signal >= 0 && pthread_create(&watcher->thread, NULL, watch, watcher) == 0)
        return true;
    muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot start a thread: %m");
    close(watcher->epoll);
    close(watcher->signal);
    return false;
}

void watcher_stop(Watcher *watcher) {
    pthread_mutex_lock(&watcher->lock);
    watcher->is_stopping = true;
    pthread_mutex_unlock(&watcher->lock);
    eventfd_write(watcher->signal, 1);
    pthread_join(watcher->thread, NULL);
    close(watcher->epoll);
    close(watcher->signal);
}

/* If epoll has no room for the socket, the next heartbeat still finds the hang-up. */
void watcher_add(Watcher *watcher, Exchange *exchange) {
    pthread_mutex_lock(&watcher->lock);
    if (watcher->streams.next == &watcher->streams) eventfd_write(watcher->signal, 1);
    ring_append(&watcher->streams, &exchange->watch_link);
    struct epoll_event interest = {.events = EPOLLRDHUP | EPOLLONESHOT, .data.ptr = exchange};
    epoll_ctl(watcher->epoll, EPOLL_CTL_ADD, exchange->socket, &interest);
    pthread_mutex_unlock(&watcher->lock);
}

void watcher_remove(Watcher *watcher, Exchange *exchange) {
    pthread_mutex_lock(&watcher->lock);
    ring_remove(&exchange->watch_link);
    epoll_ctl(watcher->epoll, EPOLL_CTL_DEL, exchange->socket, NULL);
    pthread_mutex_unlock(&watcher->lock);
}

void watcher_wake_all(Watcher *watcher) {
    pthread_mutex_lock(&watcher->lock);
    wake_streams(watcher);
    pthread_mutex_unlock(&watcher->lock);
}
