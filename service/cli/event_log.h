/* The file of `--events`: JSON Lines, each the same bytes as a stream's `data:`. */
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
    FILE *file; /* NULL when no log is wanted. */
    ApiBuffer lines;
} EventLog;

/* `path` may be NULL. It must not be the file that `input_path` names, which would be lost. */
bool event_log_open(EventLog *log, const char *path, const char *input_path, MusterError *error);
bool event_log_write(EventLog *log, const MusterEvents *events, MusterError *error);
/* Reports a write that has failed only now. `error` may be NULL. */
bool event_log_close(EventLog *log, MusterError *error);

/* Where the command's own result should go. */
FILE *event_log_result_stream(const char *path);
