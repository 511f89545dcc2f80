/* Implements `muster migrate`, which rewrites legacy FX configs in today's form. */
#include <math.h>

#include "api/codec/migrate.h"
#include "service/cli/command.h"
#include "service/platform/files.h"

typedef struct {
    double length_scale;
    bool flips_y;
} MigrateFlags;

static const MusterField fields[] = {
    {FIELD(MigrateFlags, length_scale, "lengthScale", MUSTER_FIELD_NUMBER), .flags = MUSTER_FIELD_OPTIONAL, .min = 1e-6,
     .max = 1e6,
     .help = "Multiplies each length; Unreal's centimetres want 0.01. Default: the file's lengthScale, or 1."},
    {FIELD_BOOL(MigrateFlags, flips_y, "flipY"),
     .help = "Converts offsets and rotations from Unreal's axes, in which +Y is to the right."},
};
static const MusterSchema schema = {SCHEMA_OF("MigrateFlags", MigrateFlags, fields)};

/* Takes ownership of `value`. */
static bool override(json_t *request, const char *key, json_t *value, MusterError *error) {
    json_t *replaced = NULL;
    bool ok = api_json_take(request, key, &replaced, error) &&
              (json_object_set(request, key, value) == 0 || muster_fail_memory(error));
    json_decref(replaced);
    json_decref(value);
    return ok;
}

static bool apply_flags(json_t *request, const MigrateFlags *flags, MusterError *error) {
    return (isnan(flags->length_scale) || override(request, "lengthScale", json_real(flags->length_scale), error)) &&
           (!flags->flips_y || override(request, "flipY", json_true(), error));
}

static CliExit migrate(const void *flags, CliOperands operands) {
    const char *path = operands.items[0];
    MusterError error;
    json_t *document = file_read_json(path, (ApiJsonLimits){.takes_unreal_text = true}, &error);
    if (!document) return cli_report(path, &error);
    json_t *request = api_migration_request(document);
    bool ok = request ? apply_flags(request, flags, &error) : muster_fail_memory(&error);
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
    .details = "FILE holds {\"configs\": [...]}, a list of configs or one config, as JSON or as copied in Unreal's "
               "editor; - is standard input. "
               "Prints {configs, warnings}.",
    .flags = &schema,
    .run = migrate,
};
