/* The stream monitor is one thread that wakes suspended streams: each one when its client hangs up, and all of them for
 * their heartbeat. */
#include "service/collections/container_of.h"
#include "service/http/internal.h"
#include "service/platform/clock.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

static void wake_streams(StreamMonitor *monitor) {
    for (Ring *link = monitor->streams.next; link != &monitor->streams; link = link->next) {
        exchange_wake(CONTAINER_OF(link, Exchange, monitor_link));
    }
}

/* The caller holds the lock, so no exchange that epoll reports can have been freed. */
static void wake_those_hung_up(StreamMonitor *monitor) {
    struct epoll_event events[128];
    int count = epoll_wait(monitor->epoll, events, MUSTER_COUNT_OF(events), 0);
    for (int i = 0; i < count; i++) {
        Exchange *exchange = events[i].data.ptr;
        atomic_store(&exchange->has_hung_up, true);
        exchange_wake(exchange);
    }
}

static void *watch(void *argument) {
    StreamMonitor *monitor = argument;
    int64_t next_heartbeat = 0;
    pthread_mutex_lock(&monitor->lock);
    while (!monitor->is_stopping) {
        int64_t now = clock_now_nanoseconds();
        if (now >= next_heartbeat) {
            wake_streams(monitor);
            next_heartbeat = now + STREAM_HEARTBEAT_SECONDS * SECOND;
        }
        bool has_streams = !ring_is_empty(&monitor->streams);
        pthread_mutex_unlock(&monitor->lock);
        struct pollfd sources[] = {{.fd = monitor->signal, .events = POLLIN}, {.fd = monitor->epoll, .events = POLLIN}};
        poll(sources, MUSTER_COUNT_OF(sources), has_streams ? (int)((next_heartbeat - now) / MILLISECOND) + 1 : -1);
        if (sources[0].revents) eventfd_read(monitor->signal, &(eventfd_t){0});
        pthread_mutex_lock(&monitor->lock);
        wake_those_hung_up(monitor);
    }
    pthread_mutex_unlock(&monitor->lock);
    return NULL;
}

bool stream_monitor_start(StreamMonitor *monitor, MusterError *error) {
    *monitor = (StreamMonitor){
        .epoll = epoll_create1(EPOLL_CLOEXEC), .signal = eventfd(0, EFD_CLOEXEC), .lock = PTHREAD_MUTEX_INITIALIZER};
    ring_init(&monitor->streams);
    if (monitor->epoll >= 0 && monitor->signal >= 0 && pthread_create(&monitor->thread, NULL, watch, monitor) == 0)
        return true;
    muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot start a thread: %m");
    close(monitor->epoll);
    close(monitor->signal);
    return false;
}

void stream_monitor_stop(StreamMonitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
    monitor->is_stopping = true;
    pthread_mutex_unlock(&monitor->lock);
    eventfd_write(monitor->signal, 1);
    pthread_join(monitor->thread, NULL);
    close(monitor->epoll);
    close(monitor->signal);
}

/* If epoll has no room for the socket, the next heartbeat still finds the hang-up. */
void stream_monitor_add(StreamMonitor *monitor, Exchange *exchange) {
    pthread_mutex_lock(&monitor->lock);
    if (ring_is_empty(&monitor->streams)) eventfd_write(monitor->signal, 1);
    ring_append(&monitor->streams, &exchange->monitor_link);
    struct epoll_event interest = {.events = EPOLLRDHUP | EPOLLONESHOT, .data.ptr = exchange};
    epoll_ctl(monitor->epoll, EPOLL_CTL_ADD, exchange->socket, &interest);
    pthread_mutex_unlock(&monitor->lock);
}

void stream_monitor_remove(StreamMonitor *monitor, Exchange *exchange) {
    pthread_mutex_lock(&monitor->lock);
    ring_remove(&exchange->monitor_link);
    epoll_ctl(monitor->epoll, EPOLL_CTL_DEL, exchange->socket, NULL);
    pthread_mutex_unlock(&monitor->lock);
}

void stream_monitor_wake_all(StreamMonitor *monitor) {
    pthread_mutex_lock(&monitor->lock);
    wake_streams(monitor);
    pthread_mutex_unlock(&monitor->lock);
}
