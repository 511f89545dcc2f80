/* This file decodes structs, lists and maps. It walks the JSON, finds the schema's field for each key, and hands single
 * values and vectors to decode_scalars.c. */
#include "api/codec/decode.h"

#include <assert.h>
#include <string.h>

#include "api/codec/decoder.h"
#include "api/codec/encode.h"
#include "api/codec/scenario_warnings.h"
#include "api/json/json.h"
#include "api/support/names.h"
#include "muster/fx.h"

enum { MAX_KEYS = 96, SPLIT_PART_BYTES = 48 /* A short JSON string takes about this much. */ };

/* These are the keys that an object may have: its schema's own fields, and those of the structs flattened into it. */
typedef struct {
    const char *names[MAX_KEYS];
    const MusterField *fields[MAX_KEYS]; /* The field is NULL for a key that the caller reads itself. */
    size_t offsets[MAX_KEYS];
    const char *given_as[MAX_KEYS];
    int32_t count;
} AllowedKeys;

static bool decode_field(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                         const ApiPath *path);

static void add_key(AllowedKeys *keys, const char *name, const MusterField *field, size_t offset) {
    assert(keys->count < MAX_KEYS);
    keys->names[keys->count] = name;
    keys->fields[keys->count] = field;
    keys->offsets[keys->count] = offset;
    keys->given_as[keys->count++] = NULL;
}

static void add_fields(AllowedKeys *keys, const MusterSchema *schema, size_t offset) {
    for (int32_t i = 0; i < schema->field_count; i++) {
        const MusterField *field = &schema->fields[i];
        if (*field->name)
            add_key(keys, field->name, field, offset + field->offset);
        else
            add_fields(keys, field->schema, offset + field->offset);
    }
}

static int32_t find_key(const AllowedKeys *keys, const char *key) {
    for (int32_t i = 0; i < keys->count; i++) {
        const char *alias = keys->fields[i] ? keys->fields[i]->alias : NULL;
        if (api_names_match(keys->names[i], key) || (alias && api_names_match(alias, key))) return i;
    }
    return -1;
}

static void derive_defaults(const AllowedKeys *keys, const json_t *object, void *value) {
    for (int32_t i = 0; i < keys->count; i++) {
        const MusterField *field = keys->fields[i];
        if (field && field->derive_default &&
            (!keys->given_as[i] || json_is_null(json_object_get(object, keys->given_as[i]))))
            field->derive_default((char *)value + keys->offsets[i] - field->offset);
    }
}

static void warn_of_ignored(ApiDecoder *decoder, const MusterSchema *schema, const void *value, const ApiPath *path) {
    const char *name = schema->ignored_field ? schema->ignored_field(value) : NULL;
    if (name)
        api_warn(decoder, &(ApiPath){path, name, 0}, "is ignored with this type; leave it out, or change the type");
    for (const MusterField *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        if (!*field->name) warn_of_ignored(decoder, field->schema, (const char *)value + field->offset, path);
    }
}

bool api_decode_members(ApiDecoder *decoder, const MusterSchema *schema, const json_t *object, void *value,
                        const ApiPath *path) {
    AllowedKeys keys;
    keys.count = 0;
    for (const char *const *other = path ? NULL : decoder->other_keys; other && *other; other++)
        add_key(&keys, *other, NULL, 0);
    add_fields(&keys, schema, 0);

    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        int32_t index = find_key(&keys, key);
        ApiPath here = {path, index < 0 ? key : keys.names[index], 0};
        if (index < 0)
            return api_fail_name(decoder, &here, "is an unknown key", key, &(MusterEnum){keys.names, keys.count});
        if (keys.given_as[index])
            return api_fail_at(decoder->error, &here, "is a duplicate key, given as \"%s\" and as \"%s\"; give it once",
                               api_excerpt(keys.given_as[index]).text, api_excerpt(key).text);
        keys.given_as[index] = key;
        const MusterField *field = keys.fields[index];
        if (field && !decode_field(decoder, field, member, (char *)value + keys.offsets[index], &here)) return false;
    }
    derive_defaults(&keys, object, value);
    if (decoder->warnings) warn_of_ignored(decoder, schema, value, path);
    return true;
}

bool api_decode_struct(ApiDecoder *decoder, const MusterSchema *schema, const json_t *json, void *value,
                       const ApiPath *path) {
    if (json_is_string(json) && !api_decode_charge_text(json_string_length(json) * SPLIT_PART_BYTES, decoder->error))
        return false;
    json_t *parsed = json_is_string(json) ? api_parse_unreal_text(json_string_value(json)) : NULL;
    const json_t *object = parsed ? parsed : json;
    bool ok = !json_is_object(object)              ? api_fail_type(decoder, path, "an object", json)
              : schema == &muster_fx_config_schema ? api_decode_fx_config(decoder, object, value, path)
                                                   : api_decode_members(decoder, schema, object, value, path);
    json_decref(parsed);
    return ok;
}

static bool decode_section(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                           const ApiPath *path) {
    const MusterField *first = field->schema->fields;
    if (field->flags & MUSTER_FIELD_SWITCH) *(bool *)((char *)place + first->offset) = true;
    if (!api_decode_struct(decoder, field->schema, json, place, path)) return false;
    /* `"enable": null` asks for the default, and a section that is given at all is enabled by default. */
    if (field->flags & MUSTER_FIELD_SWITCH && json_is_null(api_json_get(json, first->name)))
        *(bool *)((char *)place + first->offset) = true;
    return muster_field_is_set(field, place) || api_fail_at(decoder->error, &(ApiPath){path, first->name, 0},
                                                            "is missing; give it, or leave out %s", field->name);
}

static bool check_count(ApiDecoder *decoder, const MusterField *field, size_t count, const ApiPath *path) {
    return (double)count <= field->max || muster_fail(decoder->error, MUSTER_LIMIT_EXCEEDED, api_path_text(path).text,
                                                      "has %zu items; give at most %.0f", count, field->max);
}

static void *item_at(const MusterField *field, const void *place, size_t index) {
    return (char *)muster_list_at(place).items + index * muster_field_size(field->item);
}

static bool decode_items(ApiDecoder *decoder, const MusterField *field, const json_t *array, void *place,
                         const ApiPath *path) {
    size_t count = json_array_size(array);
    if (!check_count(decoder, field, count, path) || !api_decode_charge_items(field->item, count, decoder->error))
        return false;
    muster_field_free(field, place);
    if (count == 0 && !(field->flags & MUSTER_FIELD_OPTIONAL)) return true;
    if (!muster_list_extend(field, place, (int32_t)count)) return muster_fail_memory(decoder->error);
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(array, i);
        ApiPath here = {path, NULL, i};
        if (json_is_null(item))
            return api_fail_at(decoder->error, &here, "is null; give a value, or remove it from the list");
        if (!decode_field(decoder, field->item, item, item_at(field, place, i), &here)) return false;
    }
    return true;
}

static bool decode_flags(ApiDecoder *decoder, const MusterField *field, const json_t *array, uint32_t *place,
                         const ApiPath *path) {
    const MusterField name = {.kind = MUSTER_FIELD_ENUM, .names = field->names};
    *place = 0;
    for (size_t i = 0; i < json_array_size(array); i++) {
        int32_t bit;
        if (!api_decode_scalar(decoder, &name, json_array_get(array, i), &bit, &(ApiPath){path, NULL, i})) return false;
        *place |= 1U << bit;
    }
    return true;
}

/* The parts are counted before the text is split, because the limit on a document's values saw it as one value. */
static json_t *split_within_limit(ApiDecoder *decoder, const MusterField *field, const char *text,
                                  const ApiPath *path) {
    const MusterField flags_limit = {.max = 1000};
    size_t count = 1;
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++) count++;
    if (!check_count(decoder, field->kind == MUSTER_FIELD_FLAGS ? &flags_limit : field, count, path)) return NULL;
    if (!api_decode_charge_text(count * SPLIT_PART_BYTES, decoder->error)) return NULL;
    json_t *parts = api_split_at_commas(text);
    if (!parts) muster_fail_memory(decoder->error);
    return parts;
}

/* Unreal writes an empty array as `()` or as nothing. A lone struct counts as a list of one. */
static bool decode_unreal_array(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                                const ApiPath *path) {
    if (!api_decode_charge_text(json_string_length(json) * SPLIT_PART_BYTES, decoder->error)) return false;
    json_t *parsed = json_string_length(json) ? api_parse_unreal_text(json_string_value(json)) : json_array();
    if (!parsed)
        return api_fail_at(decoder->error, path,
                           "is not a list, nor all of a text like ((A=1),(A=2)); check its brackets, or copy it again");
    json_t *items =
        json_is_array(parsed) ? json_incref(parsed) : json_pack("[O*]", json_object_size(parsed) ? parsed : NULL);
    bool ok = items ? decode_items(decoder, field, items, place, path) : muster_fail_memory(decoder->error);
    json_decref(items);
    json_decref(parsed);
    return ok;
}

static bool decode_list(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                        const ApiPath *path) {
    bool is_flags = field->kind == MUSTER_FIELD_FLAGS;
    if (json_is_array(json))
        return is_flags ? decode_flags(decoder, field, json, place, path)
                        : decode_items(decoder, field, json, place, path);
    if (!is_flags && field->item->schema == &muster_fx_config_schema && json_is_string(json))
        return decode_unreal_array(decoder, field, json, place, path);
    bool holds_scalars = is_flags || field->item->kind < MUSTER_FIELD_VECTOR;
    if (!holds_scalars || !json_is_string(json)) return api_fail_type(decoder, path, "a list", json);
    json_t *parts = split_within_limit(decoder, field, json_string_value(json), path);
    bool ok = parts && decode_list(decoder, field, parts, place, path);
    json_decref(parts);
    return ok;
}

static bool decode_box(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                       const ApiPath *path) {
    if (muster_list_at(place).count == 0) {
        if (!api_decode_charge_items(field->item, 1, decoder->error)) return false;
        if (!muster_list_extend(field, place, 1)) return muster_fail_memory(decoder->error);
    }
    return decode_field(decoder, field->item, json, item_at(field, place, 0), path);
}

static char **name_of(const MusterField *map, void *item) {
    return (char **)((char *)item + map->item->schema->fields->offset);
}

/* Returns the map's entry of that name, which is added if it is new, or NULL when memory runs out. */
static void *find_or_add_entry(const MusterField *map, void *place, const char *name) {
    size_t count = (size_t)muster_list_at(place).count;
    for (size_t i = 0; i < count; i++) {
        void *item = item_at(map, place, i);
        if (*name_of(map, item) && strcmp(*name_of(map, item), name) == 0) return item;
    }
    if (!muster_list_extend(map, place, 1)) return NULL;
    void *item = item_at(map, place, count);
    *name_of(map, item) = strdup(name);
    return *name_of(map, item) ? item : NULL;
}

static bool decode_map(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                       const ApiPath *path) {
    if (!json_is_object(json)) return api_fail_type(decoder, path, "an object with names as its keys", json);
    size_t count = json_object_size(json);
    if (!check_count(decoder, field, count, path) || !api_decode_charge_items(field->item, count, decoder->error))
        return false;
    if (field->flags & MUSTER_FIELD_OPTIONAL) muster_list_extend(field, place, 0);
    const MusterSchema body = api_map_entry_schema(field);
    const MusterField entry = api_map_value_field(field, &body);
    const char *name;
    json_t *member;
    json_object_foreach ((json_t *)json, name, member) {
        void *item = find_or_add_entry(field, place, name);
        if (!item) return muster_fail_memory(decoder->error);
        if (!decode_field(decoder, &entry, member, (char *)item + entry.offset, &(ApiPath){path, name, 0}))
            return false;
    }
    return true;
}

static bool decode_field(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                         const ApiPath *path) {
    if (json_is_null(json)) {
        muster_field_free(field, place);
        muster_field_init(field, place);
        return true;
    }
    if (field->flags & MUSTER_FIELD_BOXED) return decode_box(decoder, field, json, place, path);
    switch (field->kind) {
    case MUSTER_FIELD_VECTOR: return api_decode_vector(decoder, field, json, place, path);
    case MUSTER_FIELD_STRUCT: return decode_section(decoder, field, json, place, path);
    case MUSTER_FIELD_FLAGS:
    case MUSTER_FIELD_LIST: return decode_list(decoder, field, json, place, path);
    case MUSTER_FIELD_MAP: return decode_map(decoder, field, json, place, path);
    default: return api_decode_scalar(decoder, field, json, place, path);
    }
}

bool api_decode_over(const MusterSchema *schema, const json_t *json, void *value, const ApiDecodeOptions *options,
                     MusterError *error) {
    ApiDecoder decoder = {.error = error};
    if (options) {
        decoder.warnings = options->warnings;
        decoder.other_keys = options->other_keys;
    }
    return api_decode_struct(&decoder, schema, json, value, NULL);
}

/* A server's scenario starts with the core's. */
static bool is_scenario(const MusterSchema *schema) {
    return schema == &muster_scenario_schema || (schema->field_count > 0 && schema->fields->offset == 0 &&
                                                 !*schema->fields->name && is_scenario(schema->fields->schema));
}

bool api_decode(const MusterSchema *schema, const json_t *json, void *value, const ApiDecodeOptions *options,
                MusterError *error) {
    muster_value_init(schema, value);
    if (!api_decode_over(schema, json, value, options, error) || !muster_value_check(schema, value, error)) {
        muster_value_free(schema, value);
        return false;
    }
    if (options && is_scenario(schema)) api_warn_of_scenario(value, options->warnings);
    return true;
}
