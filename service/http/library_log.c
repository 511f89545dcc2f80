/* Routes libmicrohttpd's own messages into the server's log. */
#include "service/http/internal.h"
#include "service/platform/clock.h"
#include "service/telemetry/log.h"

#include <stdlib.h>
#include <string.h>

#define WARNING_INTERVAL_NANOSECONDS (10 * SECOND)

/* libmicrohttpd's messages have no level. Most tell of a client that hung up or sent nonsense, which anyone can bring
 * about, so only those about the server's own resources count as warnings. */
static bool is_of_server(const char *format) {
    static const char *const words[] = {"accepting", "limit", "allocating", "epoll", "thread", "listen"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(words); i++) {
        if (strstr(format, words[i])) return true;
    }
    return false;
}

/* Warnings are rate-limited, or a server that is out of descriptors would log one for every connection. */
static bool may_warn(void) {
    static _Atomic int64_t next_nanoseconds;
    int64_t now = clock_now_nanoseconds(), next = atomic_load(&next_nanoseconds);
    return now >= next && atomic_compare_exchange_strong(&next_nanoseconds, &next, now + WARNING_INTERVAL_NANOSECONDS);
}

void library_log(void *context, const char *format, va_list arguments) {
    (void)context;
    log_line_from(is_of_server(format) && may_warn() ? LOG_WARNING : LOG_DEBUG, format, arguments);
}

void library_panic(void *context, const char *file, unsigned line, const char *reason) {
    (void)context;
    log_line(LOG_ERROR, "libmicrohttpd gave up at %s:%u: %s", file ? file : "", line, reason ? reason : "");
    abort();
}
