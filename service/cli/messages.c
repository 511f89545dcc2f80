/* Prints errors, warnings and JSON in the same way for every command. */
#include <stdio.h>
#include <stdlib.h>

#include "api/json/json.h"
#include "service/cli/command.h"
#include "service/platform/files.h"
#include "service/telemetry/log.h"

/* A server whose log is JSON writes nothing else on standard error. */
static void print_message(LogLevel level, const char *path, const char *field, const char *message) {
    const char *file = path ? file_display_name(path) : "";
    const char *after_file = path ? ": " : "", *after_field = *field ? ": " : "";
    if (log_is_json()) {
        log_line(level, "%s%s%s%s%s", file, after_file, field, after_field, message);
    } else {
        fprintf(stderr, "muster: %s%s%s%s%s%s\n", file, after_file, level == LOG_WARNING ? "warning: " : "", field,
                after_field, message);
    }
}

CliExit cli_report(const char *path, const MusterError *error) {
    print_message(LOG_ERROR, path, error->field, error->message);
    bool is_bad_input = error->status == MUSTER_INVALID_ARGUMENT || error->status == MUSTER_LIMIT_EXCEEDED;
    return is_bad_input ? CLI_BAD_INPUT : CLI_FAILED;
}

void cli_report_warnings(const char *path, const json_t *warnings) {
    for (size_t i = 0; i < json_array_size(warnings); i++)
        print_message(LOG_WARNING, path, "", json_string_value(json_array_get(warnings, i)));
}

CliExit cli_print_json(FILE *out, json_t *json, ApiJsonStyle style) {
    char *text = api_json_dump(json, style);
    json_decref(json);
    if (!text) {
        MusterError error;
        muster_fail_memory(&error);
        return cli_report(NULL, &error);
    }
    fprintf(out, "%s\n", text);
    free(text);
    return CLI_DONE;
}
