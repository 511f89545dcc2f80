#include "service/cli/stop_signal.h"

#include "service/base/log.h"
#include "service/cli/command.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static sigset_t stop_signals;

void stop_signal_prepare(void) {
    /* A closed socket and a full quota are errors to handle. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
}

/* It takes the second signal itself, since a container's first process is immune to a signal's default action. */
static void *cut_short(void *timeout) {
    int signal_number;
    do signal_number = sigtimedwait(&stop_signals, NULL, timeout);
    while (signal_number < 0 && errno == EINTR);
    log_line(LOG_ERROR, "%s, so the server exits without the remaining checkpoints; its next start recovers",
             signal_number < 0 ? "--shutdown-timeout-seconds have passed" : "a second signal came");
    _exit(signal_number < 0 ? CLI_FAILED : 128 + signal_number);
}

void stop_signal_await(int32_t timeout_seconds) {
    sigwait(&stop_signals, &(int){0});
    log_line(LOG_INFO, "stopping");
    static struct timespec timeout;
    timeout.tv_sec = timeout_seconds;
    pthread_t thread;
    if (pthread_create(&thread, NULL, cut_short, &timeout) == 0) {
        pthread_detach(thread);
    } else {
        pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
    }
}
