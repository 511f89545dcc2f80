/* Reading one series of /metrics, such as `muster_worlds{state="paused"}`. */
#pragma once

#include "harness/harness.h"
#include "muster/base.h"

#include <stdlib.h>
#include <string.h>

static inline double metric(Server *server, const char *series) {
    const char *line = strstr(download(server, "/metrics").bytes, format(server, "\n%s ", series));
    if (!line) fail_msg("there is no series %s", series);
    return strtod(line + strlen(series) + 1, NULL);
}
