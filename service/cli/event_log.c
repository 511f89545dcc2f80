/* Encodes each tick's events into a buffer, and writes it to the log's file. */
#include "service/cli/event_log.h"

#include <errno.h>
#include <string.h>

#include "api/events/writer.h"
#include "service/platform/files.h"

enum { FLUSH_BYTES = 1 << 16 };

static bool is_standard_output(const char *path) {
    return path && strcmp(path, "-") == 0;
}

FILE *cli_result_stream(const char *events_path, const char *report_path) {
    return is_standard_output(events_path) || is_standard_output(report_path) ? stderr : stdout;
}

static bool fail_to_write(const EventLog *log, MusterStatus status, MusterError *error) {
    return muster_fail(error, status, "--events", "cannot write %s: %s", log->path, strerror(errno));
}

bool event_log_open(EventLog *log, const char *path, const char *input_path, MusterError *error) {
    *log = (EventLog){.path = path};
    if (!path) return true;
    if (file_is_same(path, input_path))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--events", "would overwrite the input; name another file");
    log->file = is_standard_output(path) ? stdout : fopen(path, "we");
    return log->file || fail_to_write(log, MUSTER_INVALID_ARGUMENT, error);
}

static bool flush(EventLog *log, MusterError *error) {
    if (log->lines.failed) return muster_fail_memory(error);
    size_t size = log->lines.size;
    log->lines.size = 0;
    return size == 0 || fwrite(log->lines.bytes, 1, size, log->file) == size ||
           fail_to_write(log, MUSTER_FAILED_PRECONDITION, error);
}

bool event_log_write(EventLog *log, const MusterEvents *events, MusterError *error) {
    if (!log->file) return true;
    for (int32_t i = 0; i < events->span_count; i++) {
        const MusterEventSpan *span = &events->spans[i];
        for (int32_t j = 0; j < span->count; j++) {
            api_write_event(&log->lines, events, span->type, muster_span_event(span, j));
            api_buffer_append(&log->lines, "\n", 1);
            if (log->lines.size >= FLUSH_BYTES && !flush(log, error)) return false;
        }
    }
    if (api_has_outcome_event(events)) {
        api_write_outcome(&log->lines, &events->outcome);
        api_buffer_append(&log->lines, "\n", 1);
    }
    return flush(log, error);
}

bool event_log_close(EventLog *log, MusterError *error) {
    api_buffer_free(&log->lines);
    bool ok = !log->file || (log->file == stdout ? fflush(stdout) : fclose(log->file)) == 0;
    return ok || (error && fail_to_write(log, MUSTER_FAILED_PRECONDITION, error));
}
