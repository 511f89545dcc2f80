/* The signals of a server. */
#pragma once

#include <stdint.h>

/* Before there are threads, since they inherit what it sets. */
void stop_signal_prepare(void);

/* Waits for SIGTERM or SIGINT. From then on the process has `timeout_seconds` left, and a second signal ends it at
 * once. Neither loses anything that was acknowledged. */
void stop_signal_await(int32_t timeout_seconds);
