/* This file decodes the fields that hold one value or one vector. A vector may be a list, an object with `x`, `y`, `z`
 * and `w`, or a string that spells either. Ranges are left to muster_value_check. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/codec/decoder.h"
#include "api/support/names.h"

enum { LONGEST_VECTOR_TEXT = 512 };

static bool decode_bool(ApiDecoder *decoder, const json_t *json, bool *place, const ApiPath *path) {
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    double number = NAN;
    if (!api_read_number(json, &number)) number = NAN;
    *place = json_is_true(json) || number == 1 || api_names_match(text, "true");
    if (*place || json_is_false(json) || number == 0 || api_names_match(text, "false")) return true;
    return api_fail_type(decoder, path, "true or false", json);
}

static double clamp_if_asked(ApiDecoder *decoder, const MusterField *field, double number, const ApiPath *path) {
    if (!(field->flags & MUSTER_FIELD_CLAMPED)) return number;
    double clamped = fmin(fmax(number, field->min), field->max);
    if (clamped == number) return number;
    api_warn(decoder, path, "%.15g is outside %.15g to %.15g, and was clamped to %.15g", number, field->min, field->max,
             clamped);
    return clamped;
}

static bool decode_number(ApiDecoder *decoder, const MusterField *field, const json_t *json, double *place,
                          const ApiPath *path) {
    double number;
    if (!api_read_number(json, &number)) return api_fail_type(decoder, path, "a number", json);
    /* -0 and 0 are one value to people, and must not hash differently. */
    *place = number == 0 ? 0 : clamp_if_asked(decoder, field, number, path);
    return true;
}

static bool decode_integer(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                           const ApiPath *path) {
    double number;
    if (!api_read_number(json, &number) || number != trunc(number))
        return api_fail_type(decoder, path, "a whole number", json);
    number = clamp_if_asked(decoder, field, number, path);
    /* The core checks ranges, but it would never see a value that overflows its member, or one that equals MUSTER_UNSET
     * and so looks absent. */
    bool fits = field->kind == MUSTER_FIELD_INT ? number >= INT32_MIN && number <= INT32_MAX : fabs(number) < 0x1p53;
    if (!fits || (number == MUSTER_UNSET && field->flags & MUSTER_FIELD_OPTIONAL))
        return api_fail_at(decoder->error, path, "%.16g is out of range; give a value from %.16g to %.16g", number,
                           fmax(field->min, 1 - 0x1p53), fmin(field->max, 0x1p53 - 1));
    if (field->kind == MUSTER_FIELD_INT)
        *(int32_t *)place = (int32_t)number;
    else
        *(int64_t *)place = (int64_t)number;
    return true;
}

static bool decode_enum(ApiDecoder *decoder, const MusterField *field, const json_t *json, int32_t *place,
                        const ApiPath *path) {
    if (!json_is_string(json)) return api_fail_name(decoder, path, "must be a name", "", field->names);
    const char *name = api_bare_enum_name(json_string_value(json));
    int32_t index = api_find_name(field->names, name);
    if (index >= 0) {
        *place = index;
        return true;
    }
    char problem[sizeof(ApiExcerpt) + 32];
    snprintf(problem, sizeof problem, "\"%s\" is unknown", api_excerpt(name).text);
    return api_fail_name(decoder, path, problem, name, field->names);
}

static bool decode_text(ApiDecoder *decoder, const json_t *json, char **place, const ApiPath *path) {
    if (!json_is_string(json)) return api_fail_type(decoder, path, "a string", json);
    if (strlen(json_string_value(json)) != json_string_length(json))
        return api_fail_at(decoder->error, path, "must not hold a zero byte");
    if (!api_decode_charge_text(json_string_length(json), decoder->error)) return false;
    char *copy = strdup(json_string_value(json));
    if (!copy) return muster_fail_memory(decoder->error);
    free(*place);
    *place = copy;
    return true;
}

bool api_decode_scalar(ApiDecoder *decoder, const MusterField *field, const json_t *json, void *place,
                       const ApiPath *path) {
    switch (field->kind) {
    case MUSTER_FIELD_BOOL: return decode_bool(decoder, json, place, path);
    case MUSTER_FIELD_NUMBER: return decode_number(decoder, field, json, place, path);
    case MUSTER_FIELD_ENUM: return decode_enum(decoder, field, json, place, path);
    case MUSTER_FIELD_TEXT: return decode_text(decoder, json, place, path);
    default: return decode_integer(decoder, field, json, place, path);
    }
}

/* A point in space may leave out its height. */
static bool has_optional_height(const MusterField *field) {
    return field->length == 3 && (strcmp(field->name, "position") == 0 || strcmp(field->name, "translation") == 0);
}

/* A point on the ground may be given with a height, as an agent's position is reported. The height is read and
 * dropped. */
static int32_t most_parts(const MusterField *field) {
    return field->length == 2 ? 3 : field->length;
}

static bool fail_vector(ApiDecoder *decoder, const MusterField *field, const json_t *json, const ApiPath *path) {
    char expected[32];
    snprintf(expected, sizeof expected, "a list of %d numbers", field->length);
    if (!json_is_array(json)) return api_fail_type(decoder, path, expected, json);
    return api_fail_at(decoder->error, path, "must be %s, but has %zu", expected, json_array_size(json));
}

static bool decode_listed_parts(ApiDecoder *decoder, const MusterField *field, const json_t *array, double *parts,
                                const ApiPath *path) {
    size_t count = json_array_size(array);
    if (count + has_optional_height(field) < (size_t)field->length || count > (size_t)most_parts(field))
        return fail_vector(decoder, field, array, path);
    for (size_t i = 0; i < count; i++) {
        const json_t *part = json_array_get(array, i);
        if (json_is_null(part) && !isnan(parts[i])) continue;
        if (!decode_number(decoder, field, part, &parts[i], &(ApiPath){path, NULL, i})) return false;
    }
    return true;
}

static bool decode_named_parts(ApiDecoder *decoder, const MusterField *field, const json_t *object, double *parts,
                               const ApiPath *path) {
    static const char *const letters[] = {"x", "y", "z", "w"};
    const MusterEnum names = {letters, most_parts(field)};
    bool is_given[4] = {false};
    const char *key;
    json_t *part;
    json_object_foreach ((json_t *)object, key, part) {
        ApiPath here = {path, key, 0};
        int32_t index = api_find_name(&names, key);
        if (index < 0) return api_fail_name(decoder, &here, "is an unknown part", "", &names);
        if (is_given[index]) return api_fail_at(decoder->error, &here, "is a duplicate key; give it once");
        is_given[index] = true;
        if (!json_is_null(part) && !decode_number(decoder, field, part, &parts[index], &here)) return false;
    }
    for (int32_t i = 0; i < field->length; i++)
        if (isnan(parts[i])) return api_fail_at(decoder->error, path, "has no %s; give each part", letters[i]);
    return true;
}

static bool decode_parts(ApiDecoder *decoder, const MusterField *field, const json_t *json, double *parts,
                         const ApiPath *path) {
    if (json_is_array(json)) return decode_listed_parts(decoder, field, json, parts, path);
    if (json_is_object(json) && field->length < MUSTER_LONGEST_VECTOR)
        return decode_named_parts(decoder, field, json, parts, path);
    const char *text = json_string_value(json);
    if (!text || !strpbrk(text, ",=") || strlen(text) > LONGEST_VECTOR_TEXT)
        return fail_vector(decoder, field, json, path);
    json_t *parsed = strchr(text, '=') ? api_parse_unreal_text(text) : api_split_at_commas(text);
    bool ok = parsed ? decode_parts(decoder, field, parsed, parts, path) : fail_vector(decoder, field, json, path);
    json_decref(parsed);
    return ok;
}

bool api_decode_vector(ApiDecoder *decoder, const MusterField *field, const json_t *json, double *parts,
                       const ApiPath *path) {
    double read[MUSTER_LONGEST_VECTOR] = {0}, degrees;
    if (field->flags & MUSTER_FIELD_DIRECTION && api_read_number(json, &degrees)) {
        muster_direction_of_degrees(degrees, parts);
        return true;
    }
    muster_field_init(field, read);
    if (has_optional_height(field) && isnan(read[2])) read[2] = 0;
    if (!decode_parts(decoder, field, json, read, path)) return false;
    memcpy(parts, read, muster_field_size(field));
    return true;
}
