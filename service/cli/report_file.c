/* Checks and writes the file of a report. */
#include "service/cli/report_file.h"

#include "service/platform/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool fail_to_write(const char *path, MusterStatus status, MusterError *error) {
    return muster_fail(error, status, "--report", "cannot write %s: %s", path, strerror(errno));
}

bool report_file_check(const ReportFlags *flags, const char *input_path, const char *events_path, MusterError *error) {
    const char *path = flags->path;
    if (!path)
        return flags->table == MUSTER_UNSET ||
               muster_fail(error, MUSTER_INVALID_ARGUMENT, "--report-table", "needs --report; name a file with that");
    if (events_path && (strcmp(path, events_path) == 0 || file_is_same(path, events_path)))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--report", "is where the events go; name another file");
    if (strcmp(path, "-") == 0) return true;
    if (file_is_same(path, input_path))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "--report", "would overwrite the input; name another file");
    FILE *file = fopen(path, "ae");
    return (file && fclose(file) == 0) || fail_to_write(path, MUSTER_INVALID_ARGUMENT, error);
}

static void write_text(ApiBuffer *text, const ReportFlags *flags, const MusterWorld *world) {
    const char *suffix = strrchr(flags->path, '.');
    json_t *report = api_view_report(world, (ApiReportScope){.teams = UINT32_MAX});
    text->failed = !report;
    if (flags->table != MUSTER_UNSET || (suffix && strcasecmp(suffix, ".csv") == 0)) {
        api_write_report_csv(text, report,
                             flags->table == MUSTER_UNSET ? API_TABLE_ARCHETYPES : (ApiReportTable)flags->table);
    } else if (report) {
        api_json_write(text, report, API_JSON_COMPACT);
        api_buffer_append_text(text, "\n");
    }
    json_decref(report);
}

static bool save(const char *path, const ApiBuffer *text, MusterError *error) {
    FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
    bool ok = file && fwrite(text->bytes, 1, text->size, file) == text->size;
    ok = file && (file == stdout ? fflush(file) : fclose(file)) == 0 && ok;
    return ok || fail_to_write(path, MUSTER_FAILED_PRECONDITION, error);
}

bool report_file_write(const ReportFlags *flags, const MusterWorld *world, MusterError *error) {
    if (!flags->path) return true;
    ApiBuffer text = {0};
    write_text(&text, flags, world);
    bool ok = text.failed ? muster_fail_memory(error) : save(flags->path, &text, error);
    api_buffer_free(&text);
    return ok;
}
