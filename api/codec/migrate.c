/* A migration decodes the configs, which lets legacy_fx.c rewrite their old fields, converts their lengths and axes,
 * and encodes them again. */
#include "api/codec/migrate.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/codec/decoder.h"
#include "api/codec/encode.h"
#include "api/json/json.h"
#include "api/support/names.h"
#include "muster/fx.h"

typedef struct {
    MusterFxList configs;
    double length_scale;
    bool flips_y;
} FxMigration;

static const MusterField config_item = {.name = "", .kind = MUSTER_FIELD_STRUCT, .schema = &muster_fx_config_schema};

static const MusterField fields[] = {
    {.name = "configs",
     .kind = MUSTER_FIELD_LIST,
     .offset = offsetof(FxMigration, configs),
     .item = &config_item,
     .max = 10000,
     .help = "FX configs, legacy or not."},
    {.name = "lengthScale",
     .kind = MUSTER_FIELD_NUMBER,
     .offset = offsetof(FxMigration, length_scale),
     .default_value = 1,
     .min = 1e-6,
     .max = 1e6,
     .help = "Multiplies each length. Unreal's centimetres want 0.01."},
    {.name = "flipY",
     .kind = MUSTER_FIELD_BOOL,
     .offset = offsetof(FxMigration, flips_y),
     .help = "Converts offsets and rotations from Unreal's axes, in which +Y is to the right."},
};

const MusterSchema api_migration_schema = {
    .name = "MigrationRequest", .size = sizeof(FxMigration), .fields = fields, .field_count = MUSTER_COUNT_OF(fields)};

static const ApiMember migration_reply[] = {
    {"configs", API_CONFIG, API_LIST, .schema = &muster_fx_config_schema, .help = "With defaults filled in."},
    {"warnings", API_TEXT, API_LIST, .help = "What was adjusted, or looks wrong."},
};
const ApiShape api_migration_reply_shape = {"MigrationReply", "FX configs in today's form.",
                                            API_MEMBERS(migration_reply)};

/* A request with a mistyped key is still a request, so that the error can suggest the right one. */
static bool is_lone_config(const json_t *json) {
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)json, key, member) {
        MusterSuggestion suggestion = {.typed = key};
        for (size_t i = 0; i < MUSTER_COUNT_OF(fields); i++) muster_suggestion_offer(&suggestion, fields[i].name);
        if (suggestion.best) return false;
    }
    return json_object_size(json) > 0;
}

json_t *api_migration_request(const json_t *request) {
    if (is_lone_config(request)) return json_pack("{s:[O]}", "configs", request);
    return json_is_object(request) ? json_copy((json_t *)request) : json_pack("{s:O}", "configs", request);
}

/* The product is rounded to 15 digits, so that 35 cm becomes 0.35 and not 0.35000000000000003. */
static double scale_length(double length, double scale) {
    char text[32];
    snprintf(text, sizeof text, "%.15g", length * scale);
    return scale == 1 ? length : strtod(text, NULL);
}

/* Subtracting from 0 never gives -0. */
static void flip_y(MusterTransformConfig *transform) {
    transform->translation[1] = 0 - transform->translation[1];
    transform->rotation[0] = 0 - transform->rotation[0];
    transform->rotation[2] = 0 - transform->rotation[2];
}

/* The conversions are read first and alone, because the configs' warnings depend on them. */
static bool read_migration(const json_t *request, FxMigration *migration, json_t *warnings, MusterError *error) {
    static const char *const all_but_scale[] = {"configs", "warnings", NULL};
    ApiDecoder decoder = {.error = error, .warnings = warnings, .other_keys = all_but_scale, .is_migrating = true};
    if (!api_decode_struct(&decoder, &api_migration_schema, request, migration, NULL) ||
        !muster_value_check(&api_migration_schema, migration, error))
        return false;
    decoder.other_keys = all_but_scale + 1;
    decoder.scales_lengths = migration->length_scale != 1;
    decoder.flips_y = migration->flips_y;
    if (json_object_get(request, "warnings") && (decoder.scales_lengths || decoder.flips_y))
        api_warn(&decoder, &(ApiPath){NULL, "configs", 0},
                 "come from an earlier migration; if that converted them too, leave out lengthScale and flipY");
    if (!api_decode_struct(&decoder, &api_migration_schema, request, migration, NULL)) return false;
    for (int32_t i = 0; i < migration->configs.count; i++) {
        double *offset = migration->configs.items[i].transform.translation;
        for (int axis = 0; axis < 3; axis++) offset[axis] = scale_length(offset[axis], migration->length_scale);
        if (migration->flips_y) flip_y(&migration->configs.items[i].transform);
    }
    return muster_value_check(&api_migration_schema, migration, error);
}

json_t *api_migrate_fx_configs(const json_t *request, MusterError *error) {
    FxMigration migration;
    muster_value_init(&api_migration_schema, &migration);
    json_t *normalised = api_migration_request(request), *warnings = json_array(), *reply = NULL;
    if (!normalised || !warnings) {
        muster_fail_memory(error);
    } else if (read_migration(normalised, &migration, warnings, error)) {
        reply = json_pack("{s:o,s:O}", "configs", api_encode_field(fields, &migration.configs), "warnings", warnings);
        if (!reply) muster_fail_memory(error);
    }
    muster_value_free(&api_migration_schema, &migration);
    json_decref(warnings);
    json_decref(normalised);
    return reply;
}
