/* The signals of a server. */
#pragma once

#include "muster/base.h"

/* Before there are other threads, since they inherit what it sets. From the first SIGTERM or SIGINT on, the process has
 * `timeout_seconds` left, and a second one ends it at once, even while it is starting. Neither loses anything that was
 * acknowledged. */
bool stop_signal_watch(int32_t timeout_seconds, MusterError *error);

/* Returns once the first has come. */
void stop_signal_await(void);
