/* The event log is the file that `--events` writes. It holds JSON Lines, each with the same bytes as a stream's
 * `data:`. */
#pragma once

#include <stdio.h>

#include "api/support/buffer.h"
#include "muster/events.h"

#define EVENT_LOG_FLAG(Type)                                                                                           \
    .name = "events", .kind = MUSTER_FIELD_TEXT, .flags = MUSTER_FIELD_OPTIONAL,                                       \
    .offset = offsetof(Type, events_path), .max = 4096, .unit = "FILE",                                                \
    .help = "Writes every event there, as JSON Lines. With -, they go to standard output and the result to standard "  \
            "error."

typedef struct {
    const char *path;
    FILE *file; /* The open file, or NULL when no log is wanted. */
    ApiBuffer lines;
} EventLog;

/* Opens the log, or does nothing when `path` is NULL. It refuses the file that `input_path` names, which would be
 * overwritten. */
bool event_log_open(EventLog *log, const char *path, const char *input_path, MusterError *error);
bool event_log_write(EventLog *log, const MusterEvents *events, MusterError *error);
/* Closes the log, and reports a write that fails only now. `error` may be NULL. */
bool event_log_close(EventLog *log, MusterError *error);

/* Returns where the command's own result should go: standard error when the events or the report take standard output.
 */
FILE *cli_result_stream(const char *events_path, const char *report_path);
