/* Implements `muster migrate`, which rewrites legacy FX configs in today's form. */
#include <math.h>

#include "api/codec/migrate.h"
#include "service/cli/command.h"
#include "service/platform/files.h"

typedef struct {
    double length_scale;
} MigrateFlags;

static const MusterField fields[] = {
    {.name = "lengthScale",
     .kind = MUSTER_FIELD_NUMBER,
     .flags = MUSTER_FIELD_OPTIONAL,
     .offset = offsetof(MigrateFlags, length_scale),
     .min = 1e-6,
     .max = 1e6,
     .help = "Multiplies each length; Unreal's centimetres want 0.01. Default: the file's lengthScale, or 1."},
};
static const MusterSchema schema = {"MigrateFlags", sizeof(MigrateFlags), fields,
                                    .field_count = MUSTER_COUNT_OF(fields)};

static bool override_scale(json_t *request, double scale, MusterError *error) {
    if (isnan(scale)) return true;
    json_t *replaced;
    if (!api_json_take(request, "lengthScale", &replaced, error)) return false;
    json_decref(replaced);
    return json_object_set_new(request, "lengthScale", json_real(scale)) == 0 || muster_fail_memory(error);
}

static CliExit migrate(const void *flags, CliOperands operands) {
    const char *path = operands.items[0];
    MusterError error;
    json_t *document = file_read_json(path, (ApiJsonLimits){0}, &error);
    if (!document) return cli_report(path, &error);
    json_t *request = api_migration_request(document);
    bool ok = request ? override_scale(request, ((const MigrateFlags *)flags)->length_scale, &error)
                      : muster_fail_memory(&error);
    json_t *reply = ok ? api_migrate_fx_configs(request, &error) : NULL;
    json_decref(request);
    json_decref(document);
    if (!reply) return cli_report(path, &error);
    cli_report_warnings(path, json_object_get(reply, "warnings"));
    return cli_print_json(stdout, reply, API_JSON_INDENTED);
}

const CliCommand cli_migrate_command = {
    .name = "migrate",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Rewrites legacy FX configs in today's form",
    .details = "FILE holds {\"configs\": [...]}, a list of configs or one config; - is standard input. "
               "Prints {configs, warnings}.",
    .flags = &schema,
    .run = migrate,
};
