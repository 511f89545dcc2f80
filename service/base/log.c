#include "service/base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void log_line(LogLevel level, const char *format, ...) {
    static const char *const level_names[] = {"info", "warning", "error"};
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    for (char *letter = message; *letter; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == '\x7f') *letter = ' ';
    }

    char stamp[32];
    time_t now = time(NULL);
    struct tm parts;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    fprintf(stderr, "%s %s: %s\n", stamp, level_names[level], message);
}
