/* The server's log writes one line for each message to standard error, as text or as JSON. */
#pragma once

#include <stdarg.h>

#include "muster/schema.h"

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;
typedef enum { LOG_TEXT, LOG_JSON } LogFormat;

extern const MusterEnum log_level_names, log_format_names;

/* Call this before starting threads. Until then the log is text, and shows LOG_INFO and above. */
void log_configure(LogFormat format, LogLevel least);
bool log_is_json(void);
bool log_wants(LogLevel level);

/* Logs a message. A format that begins with "world %s" or "follower %s" is about the world of that id, and a JSON line
 * names that world. Control characters become spaces, so that no user's text can forge a line, and anything that looks
 * like the secret of a generated token is redacted. */
void log_line(LogLevel level, const char *format, ...) __attribute__((format(printf, 2, 3)));
void log_line_from(LogLevel level, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));
