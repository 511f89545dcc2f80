/* How every command prints errors, warnings and JSON. */
#include <stdio.h>
#include <stdlib.h>

#include "api/json.h"
#include "service/cli/command.h"
#include "service/support/files.h"

static void print_prefix(const char *path) {
    fputs("muster: ", stderr);
    if (path) fprintf(stderr, "%s: ", file_display_name(path));
}

CliExit cli_report(const char *path, const MusterError *error) {
    print_prefix(path);
    fprintf(stderr, "%s%s%s\n", error->field, *error->field ? ": " : "", error->message);
    bool is_bad_input = error->status == MUSTER_INVALID_ARGUMENT || error->status == MUSTER_LIMIT_EXCEEDED;
    return is_bad_input ? CLI_BAD_INPUT : CLI_FAILED;
}

void cli_report_warnings(const char *path, const json_t *warnings) {
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        print_prefix(path);
        fprintf(stderr, "warning: %s\n", json_string_value(json_array_get(warnings, i)));
    }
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
