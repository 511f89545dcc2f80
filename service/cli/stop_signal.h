/* Handles the signals that stop a server. */
#pragma once

#include "muster/base.h"

/* Starts the signal thread. Call this before starting other threads, since they inherit the signal mask. After the
 * first SIGTERM or SIGINT the process has `timeout_seconds` left, and a second signal ends it at once, even while it is
 * starting. Neither loses anything that was acknowledged. */
bool stop_signal_watch(int32_t timeout_seconds, MusterError *error);

/* Returns once the first stop signal has come. */
void stop_signal_await(void);
