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

typedef bool LegacyIndexReader(ApiDecoder *decoder, const json_t *json, const ApiPath *path, double *index);

static bool apply_legacy_index(const LegacyFxObject *legacy, const json_t *old, const ApiPath *old_path,
                               const char *key, LegacyIndexReader *read) {
    ApiDecoder *decoder = legacy->decoder, quiet = {.error = decoder->error};
    json_t *explicit;
    if (!take_member(legacy, key, &explicit)) return false;
    bool legacy_wins = !explicit || decoder->is_migrating;
    double index = 0, given = 0;
    bool ok = read(legacy_wins ? decoder : &quiet, old, old_path, &index);
    if (ok && explicit && api_read_number(explicit, &given) && given != index) {
        if (legacy_wins)
            api_warn(decoder, old_path, "overwrites %s: %.15g became %.15g", key, given, index);
        else
            api_warn(decoder, old_path, "is ignored, since %s is given too", key);
    }
    ok = ok && set_member(legacy, key, legacy_wins ? json_real(index) : json_incref(explicit));
    json_decref(explicit);
    return ok;
}

static bool modernise_index(const LegacyFxObject *legacy, const char *old_key, const char *key,
                            LegacyIndexReader *read) {
    json_t *old;
    if (!take_member(legacy, old_key, &old)) return false;
    bool ok = !old || apply_legacy_index(legacy, old, &(ApiPath){legacy->path, old_key, 0}, key, read);
    json_decref(old);
    return ok;
}

static bool names_an_asset(const json_t *json) {
    return json && !is_none(json) && !(json_is_string(json) && json_string_length(json) == 0);
}

static bool modernise_asset(const LegacyFxObject *legacy, const char *soft_key, const char *key) {
    json_t *soft = NULL, *hard = NULL;
    bool ok = take_member(legacy, soft_key, &soft) && take_member(legacy, key, &hard);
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

/* Returns whether any key is spelled as Unreal spells them, like `Transform`, `bAttached` or `Scale3D`. */
static bool has_unreal_keys(const json_t *object) {
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        if (isupper((unsigned char)key[key[0] == 'b']) || api_names_match(key, "Scale3D")) return true;
    }
    return false;
}

static void warn_of_centimetres(ApiDecoder *decoder, const json_t *object, const MusterFxConfig *config,
                                const ApiPath *path) {
    const double *offset = config->transform.translation;
    if (decoder->scales_lengths || (offset[0] == 0 && offset[1] == 0 && offset[2] == 0)) return;
    const json_t *transform = api_json_get(object, "transform");
    if (!json_is_string(transform) && !has_unreal_keys(transform) && !has_unreal_keys(object)) return;
    api_warn(decoder, &(ApiPath){path, "transform.translation", 0},
             "[%g, %g, %g] is read as metres, but Unreal's lengths are centimetres; migrate with a lengthScale of 0.01",
             offset[0], offset[1], offset[2]);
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
    bool ok = modernise_index(&legacy, "SubType", "subTypeIndex", read_sub_type) &&
              modernise_index(&legacy, "StyleType", "styleTypeIndex", read_style_type) &&
              modernise_asset(&legacy, "SoftNiagaraAsset", "niagaraAsset") &&
              modernise_asset(&legacy, "SoftCascadeAsset", "cascadeAsset") && modernise_probability(&legacy) &&
              api_decode_members(decoder, &muster_fx_config_schema, legacy.object, config, path);
    json_decref(legacy.object);
    if (!ok) return false;
    warn_of_centimetres(decoder, object, config, path);
    correct_origin(decoder, config, path);
    return true;
}
