/* The server's log: one line a message, on standard error. */
#pragma once

#include <stdarg.h>

#include "muster/schema.h"

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;
typedef enum { LOG_TEXT, LOG_JSON } LogFormat;

extern const MusterEnum log_level_names, log_format_names;

/* Before there are threads. Until then the log is text, from LOG_INFO up. */
void log_configure(LogFormat format, LogLevel least);
bool log_is_json(void);
bool log_wants(LogLevel level);

/* A format that begins with "world %s" or "follower %s" is about the world of that id, and a JSON line names it.
 * Control characters become spaces, so that no user's text can forge a line, and what looks like the secret of a token
 * that this server made is struck out. */
void log_line(LogLevel level, const char *format, ...) __attribute__((format(printf, 2, 3)));
void log_line_from(LogLevel level, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
