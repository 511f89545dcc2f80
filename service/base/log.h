/* The server's log: one line a message, on standard error. */
#pragma once

typedef enum { LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;

/* Control characters become spaces, so that no user's text can forge a line. */
void log_line(LogLevel level, const char *format, ...) __attribute__((format(printf, 2, 3)));
