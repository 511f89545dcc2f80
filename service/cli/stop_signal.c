/* Blocks SIGTERM and SIGINT in all threads, and waits for them on a thread of its own. */
#include "service/cli/stop_signal.h"

#include "service/cli/command.h"
#include "service/telemetry/log.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static sigset_t stop_signals;
static struct timespec timeout;
static sem_t has_come;

/* This thread handles the second signal too, since a container's first process is immune to a signal's default
 * action. */
static void *watch(void *unused) {
    (void)unused;
    int signal_number;
    sigwait(&stop_signals, &signal_number);
    log_line(LOG_INFO, "stopping");
    sem_post(&has_come);
    do signal_number = sigtimedwait(&stop_signals, NULL, &timeout);
    while (signal_number < 0 && errno == EINTR);
    log_line(LOG_ERROR, "%s, so the server exits without the remaining checkpoints; its next start recovers",
             signal_number < 0 ? "--shutdown-timeout-seconds have passed" : "a second signal came");
    _exit(signal_number < 0 ? CLI_FAILED : 128 + signal_number);
}

bool stop_signal_watch(int32_t timeout_seconds, MusterError *error) {
    /* A closed socket and a full quota should give errors, not end the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    timeout.tv_sec = timeout_seconds;
    sem_init(&has_come, 0, 0);
    pthread_t thread;
    if (pthread_create(&thread, NULL, watch, NULL) != 0) return muster_fail_memory(error);
    pthread_detach(thread);
    return true;
}

void stop_signal_await(void) {
    while (sem_wait(&has_come) != 0) continue;
}
