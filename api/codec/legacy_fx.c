/* This file reads FX configs as Unreal's editor exports them. Legacy fields that the schema cannot describe are
 * rewritten into current ones in a copy of the object, and the copy is then decoded as usual. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "api/codec/decoder.h"
#include "api/json/json.h"
#include "api/support/names.h"
#include "muster/fx.h"

enum { LAST_LEGACY_STYLE = 31 };

typedef struct {
    ApiDecoder *decoder;
    const ApiPath *path;
    json_t *object;
} LegacyFxObject;

static bool take_member(const LegacyFxObject *legacy, const char *key, json_t **member) {
    MusterError *error = legacy->decoder->error;
    if (api_json_take(legacy->object, key, member, error)) return true;
    return api_fail_at(error, &(ApiPath){legacy->path, key, 0}, "is a duplicate key; give it once");
}

/* Sets a member of the copy, and takes ownership of `member`. */
static bool set_member(const LegacyFxObject *legacy, const char *key, json_t *member) {
    return json_object_set_new(legacy->object, key, member) == 0 || muster_fail_memory(legacy->decoder->error);
}

static bool read_whole_number(const json_t *json, double *number) {
    return api_read_number(json, number) && *number == trunc(*number);
}

/* Reads the number at the end of a name like "SubType12". Returns false unless the rest of the name is `prefix`. */
static bool read_numbered_name(const json_t *json, const char *prefix, double *number) {
    if (!json_is_string(json)) return false;
    const char *name = api_bare_enum_name(json_string_value(json));
    size_t length = strcspn(name, "0123456789"), digit_count = strspn(name + length, "0123456789");
    char word[16];
    if (length >= sizeof word || digit_count == 0 || digit_count > 15 || name[length + digit_count]) return false;
    *(char *)mempcpy(word, name, length) = '\0';
    *number = strtod(name + length, NULL);
    return api_names_match(word, prefix);
}

static bool is_none(const json_t *json) {
    return json_is_string(json) && strcasecmp(api_bare_enum_name(json_string_value(json)), "None") == 0;
}

static bool read_sub_type(ApiDecoder *decoder, const json_t *json, const ApiPath *path, double *index) {
    *index = -1;
    if (is_none(json) || read_numbered_name(json, "SubType", index)) return true;
    double raw;
    if (!read_whole_number(json, &raw)) return api_fail_type(decoder, path, "\"None\", \"SubTypeN\" or a number", json);
    *index = raw - 1;
    if (raw != 0)
        api_warn(decoder, path, "the raw number %.15g is read as subTypeIndex %.15g (n - 1), since 0 stands for None",
                 raw, *index);
    return true;
}

static bool read_style_type(ApiDecoder *decoder, const json_t *json, const ApiPath *path, double *index) {
    bool is_read = read_numbered_name(json, "Style", index) || read_whole_number(json, index);
    if (is_read && *index >= 0 && *index <= LAST_LEGACY_STYLE) return true;
    return api_fail_type(decoder, path, "\"Style0\" to \"Style31\", or 0 to 31 (styleTypeIndex goes further)", json);
}

typedef struct {
    const char *old_key, *key;
    double unset;
    bool (*read)(ApiDecoder *decoder, const json_t *json, const ApiPath *path, double *index);
} LegacyIndex;

static const LegacyIndex sub_type = {"SubType", "subTypeIndex", -1, read_sub_type},
                         style_type = {"StyleType", "styleTypeIndex", 0, read_style_type};

/* Unreal exports both fields, and the one that was never set has its default. So a default never beats a value. */
static bool apply_legacy_index(const LegacyFxObject *legacy, const json_t *old, const ApiPath *old_path,
                               const LegacyIndex *field) {
    ApiDecoder *decoder = legacy->decoder, quiet = {.error = decoder->error};
    json_t *explicit;
    if (!take_member(legacy, field->key, &explicit)) return false;
    double index = 0, given = NAN;
    bool ok = field->read(&quiet, old, old_path, &index);
    bool is_given = explicit && !(api_read_number(explicit, &given) && given == field->unset);
    bool legacy_wins = !is_given || (decoder->is_migrating && index != field->unset);
    ok = ok && (!legacy_wins || field->read(decoder, old, old_path, &index));
    if (ok && is_given && index != field->unset && given != index) {
        if (legacy_wins)
            api_warn(decoder, old_path, "overwrites %s: %.15g became %.15g", field->key, given, index);
        else
            api_warn(decoder, old_path, "is ignored, since %s is given too", field->key);
    }
    ok = ok && set_member(legacy, field->key, legacy_wins ? json_real(index) : json_incref(explicit));
    json_decref(explicit);
    return ok;
}

static bool modernise_index(const LegacyFxObject *legacy, const LegacyIndex *field) {
    json_t *old;
    if (!take_member(legacy, field->old_key, &old)) return false;
    bool ok = !old || apply_legacy_index(legacy, old, &(ApiPath){legacy->path, field->old_key, 0}, field);
    json_decref(old);
    return ok;
}

/* Takes an asset's path out of a reference like `/Script/Niagara.NiagaraSystem'"/Game/A.A"'`. What was stored is
 * decoded without warnings, and keeps its name, which is in its hashes. */
static bool take_asset(const LegacyFxObject *legacy, const char *key, json_t **asset) {
    static const char quotes[] = "'\"\\";
    if (!take_member(legacy, key, asset)) return false;
    const char *text = json_string_value(*asset), *start = text ? strchr(text, '\'') : NULL;
    if (!start || !legacy->decoder->warnings || start == strrchr(text, '\'') || strrchr(text, '\'')[1]) return true;
    start += strspn(start, quotes);
    json_t *path = json_stringn(start, strcspn(start, quotes));
    json_decref(*asset);
    *asset = path;
    return path || muster_fail_memory(legacy->decoder->error);
}

static bool names_an_asset(const json_t *json) {
    return json && !is_none(json) && !(json_is_string(json) && json_string_length(json) == 0);
}

static bool modernise_asset(const LegacyFxObject *legacy, const char *soft_key, const char *key) {
    json_t *soft = NULL, *hard = NULL;
    bool ok = take_asset(legacy, soft_key, &soft) && take_asset(legacy, key, &hard);
    if (ok && names_an_asset(soft) && names_an_asset(hard) && !json_equal(soft, hard))
        api_warn(legacy->decoder, &(ApiPath){legacy->path, key, 0}, "is ignored, since %s is given too", soft_key);
    json_t *winner = names_an_asset(soft) ? soft : hard;
    ok = ok && (!names_an_asset(winner) || set_member(legacy, key, json_incref(winner)));
    json_decref(soft);
    json_decref(hard);
    return ok;
}

static bool modernise_probability(const LegacyFxObject *legacy) {
    const char *key = "spawnProbability";
    double constant;
    if (!api_read_number(api_json_get(legacy->object, key), &constant)) return true;
    json_t *lone;
    if (!take_member(legacy, key, &lone)) return false;
    bool ok = constant >= 0 && constant <= 1
                  ? set_member(legacy, key, json_pack("[i,f,i,f]", 0, constant, 10000, constant))
                  : api_fail_type(legacy->decoder, &(ApiPath){legacy->path, key, 0}, "from 0 to 1", lone);
    json_decref(lone);
    return ok;
}

static bool modernise_transform(const LegacyFxObject *legacy) {
    json_t *given;
    if (!take_member(legacy, "transform", &given)) return false;
    if (!given) return true;
    json_t *transform = api_modernise_transform(legacy->decoder, given, &(ApiPath){legacy->path, "transform", 0});
    json_decref(given);
    return transform && set_member(legacy, "transform", transform);
}

/* A row of a DataTable has its name beside the struct's fields. */
static bool drop_row_name(const LegacyFxObject *legacy) {
    json_t *name = NULL;
    bool ok = take_member(legacy, "Name", &name);
    json_decref(name);
    return ok;
}

/* Returns whether any key is spelled as Unreal spells them, like `Transform`, `bAttached` or `Scale3D`. */
static bool has_unreal_keys(const json_t *object) {
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        if (isupper((unsigned char)key[key[0] == 'b']) || api_names_match(key, "Scale3D")) return true;
    }
    return false;
}

static void warn_of_unreal_space(ApiDecoder *decoder, const json_t *object, const MusterFxConfig *config,
                                 const ApiPath *path) {
    const double *offset = config->transform.translation, *rotation = config->transform.rotation;
    const json_t *transform = api_json_get(object, "transform");
    if (!json_is_string(transform) && !has_unreal_keys(transform) && !has_unreal_keys(object)) return;
    if (!decoder->scales_lengths && (offset[0] != 0 || offset[1] != 0 || offset[2] != 0)) {
        api_warn(
            decoder, &(ApiPath){path, "transform.translation", 0},
            "[%g, %g, %g] is read as metres, but Unreal's lengths are centimetres; migrate with a lengthScale of 0.01",
            offset[0], offset[1], offset[2]);
    }
    if (!decoder->flips_y && (offset[1] != 0 || rotation[0] != 0 || rotation[2] != 0)) {
        api_warn(decoder, &(ApiPath){path, "transform", 0},
                 "is mirrored, since +Y is to the right in Unreal and to the left here; migrate with flipY");
    }
}

static bool has_key(const ApiPath *path, const char *key) {
    return path && path->key && strcmp(path->key, key) == 0;
}

static void correct_origin(ApiDecoder *decoder, MusterFxConfig *config, const ApiPath *path) {
    if (config->spawn_origin != MUSTER_AT_TARGET || decoder->is_migrating) return;
    if (path && has_key(path->parent, "fx") && has_key(path->parent->parent, "attack")) return;
    config->spawn_origin = MUSTER_AT_SELF;
    api_warn(decoder, &(ApiPath){path, "spawnOrigin", 0}, "AT_TARGET works in attack.fx alone, and is read as AT_SELF");
}

bool api_decode_fx_config(ApiDecoder *decoder, const json_t *object, void *config, const ApiPath *path) {
    LegacyFxObject legacy = {decoder, path, json_copy((json_t *)object)};
    if (json_object_size(legacy.object) != json_object_size(object) || !legacy.object) {
        json_decref(legacy.object);
        return muster_fail_memory(decoder->error);
    }
    bool ok = modernise_index(&legacy, &sub_type) && modernise_index(&legacy, &style_type) &&
              modernise_transform(&legacy) && drop_row_name(&legacy) &&
              modernise_asset(&legacy, "SoftNiagaraAsset", "niagaraAsset") &&
              modernise_asset(&legacy, "SoftCascadeAsset", "cascadeAsset") && modernise_probability(&legacy) &&
              api_decode_members(decoder, &muster_fx_config_schema, legacy.object, config, path);
    json_decref(legacy.object);
    if (!ok) return false;
    warn_of_unreal_space(decoder, object, config, path);
    correct_origin(decoder, config, path);
    return true;
}
