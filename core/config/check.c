/* muster_value_check walks a value by its schema. It checks each field against the limits in the field's row, and then
 * runs the schema's own check, which compares fields with each other. */
#include "muster/schema.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

static bool check_number(const MusterField *field, double value, MusterError *error) {
    if (value >= field->min && value <= field->max) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                       "%.16g is out of range; give a value from %.16g to %.16g%s%s", value, field->min, field->max,
                       field->unit ? " " : "", field->unit ? field->unit : "");
}

static bool check_vector(const MusterField *field, const double *parts, MusterError *error) {
    for (int32_t i = 0; i < field->length; i++) {
        if (!check_number(field, parts[i], error)) return muster_fail_within(error, "[%d]", i);
    }
    return true;
}

/* iconv refuses broken sequences, overlong forms and surrogates, but decodes code points beyond Unicode's last. */
static bool is_utf8(iconv_t decoder, const char *text) {
    enum { LAST_CODE_POINT = 0x10FFFF };
    char *next = (char *)text;
    for (size_t bytes_left = strlen(text); bytes_left > 0;) {
        wchar_t code_points[256];
        char *end = (char *)code_points;
        size_t room = sizeof code_points;
        if (iconv(decoder, &next, &bytes_left, &end, &room) == (size_t)-1 && errno != E2BIG) return false;
        for (size_t i = 0; i < (sizeof code_points - room) / sizeof *code_points; i++) {
            if (code_points[i] > LAST_CODE_POINT) return false;
        }
    }
    return true;
}

static bool check_text(const MusterField *field, const char *text, MusterError *error) {
    if ((double)strlen(text) > field->max) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "is too long; use at most %.0f bytes", field->max);
    }
    /* WCHAR_T is built into the C library, whereas UTF-16 and UTF-32 are modules that it would load from disk. */
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)decoder == -1) return muster_fail_memory(error);
    bool is_text = is_utf8(decoder, text);
    iconv_close(decoder);
    return is_text || muster_refuse(error, "", "is not text; encode it as UTF-8");
}

static const char *key_of(const MusterField *map, const void *item) {
    const MusterField *key = map->item->schema->fields;
    return muster_field_text(key, (const char *)item + key->offset);
}

bool muster_fail_within_item(MusterError *error, const MusterField *list, const void *item, int32_t index) {
    if (list->flags & MUSTER_FIELD_BOXED) return false;
    return list->kind == MUSTER_FIELD_MAP ? muster_fail_within(error, "%.64s", key_of(list, item))
                                          : muster_fail_within(error, "[%d]", index);
}

static bool check_keys_differ(const MusterField *field, MusterList list, MusterError *error) {
    size_t size = muster_field_size(field->item);
    for (size_t i = 0; i < (size_t)list.count; i++) {
        const char *key = key_of(field, (const char *)list.items + i * size);
        for (size_t j = 0; j < i; j++) {
            if (strcmp(key, key_of(field, (const char *)list.items + j * size)) != 0) continue;
            return muster_refuse(error, key, "is given twice; keep one");
        }
    }
    return true;
}

static bool check_field(const MusterField *field, const void *place, MusterError *error);

static bool check_list(const MusterField *field, MusterList list, MusterError *error) {
    if (list.count > field->max) {
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "", "has %d items; give at most %.0f", list.count, field->max);
    }
    for (int32_t i = 0; i < list.count; i++) {
        const char *item = (const char *)list.items + (size_t)i * muster_field_size(field->item);
        if (check_field(field->item, item, error)) continue;
        /* The item of such a map is written as its key and a number, with no names of fields. */
        if (field->flags & MUSTER_FIELD_BARE_VALUES) error->field[0] = '\0';
        return muster_fail_within_item(error, field, item, i);
    }
    return field->kind != MUSTER_FIELD_MAP || check_keys_differ(field, list, error);
}

static bool has_name(const MusterEnum *names, int32_t value) {
    return value >= 0 && value < names->count && names->names[value];
}

static bool check_known(bool is_known, MusterError *error) {
    return is_known || muster_refuse(error, "", "is not one of the known names");
}

static bool check_field(const MusterField *field, const void *place, MusterError *error) {
    /* An absent struct is still checked, so that one given without its first field is not dropped in silence. */
    if (field->kind != MUSTER_FIELD_STRUCT && !muster_field_is_set(field, place)) return true;
    switch (field->kind) {
    case MUSTER_FIELD_BOOL: break;
    case MUSTER_FIELD_INT: return check_number(field, *(const int32_t *)place, error);
    case MUSTER_FIELD_LONG: return check_number(field, (double)*(const int64_t *)place, error);
    case MUSTER_FIELD_NUMBER: return check_number(field, *(const double *)place, error);
    case MUSTER_FIELD_ENUM: return check_known(has_name(field->names, *(const int32_t *)place), error);
    case MUSTER_FIELD_FLAGS:
        return check_known((uint64_t)(*(const uint32_t *)place) >> field->names->count == 0, error);
    case MUSTER_FIELD_TEXT: return check_text(field, muster_field_text(field, place), error);
    case MUSTER_FIELD_VECTOR: return check_vector(field, place, error);
    case MUSTER_FIELD_STRUCT: return muster_value_check(field->schema, place, error);
    case MUSTER_FIELD_LIST:
    case MUSTER_FIELD_MAP: return check_list(field, muster_list_at(place), error);
    }
    return true;
}

bool muster_value_check(const MusterSchema *schema, const void *value, MusterError *error) {
    for (int32_t i = 0; i < schema->field_count; i++) {
        const MusterField *field = &schema->fields[i];
        if (!check_field(field, (const char *)value + field->offset, error)) {
            return muster_fail_within(error, "%s", field->name);
        }
    }
    return !schema->check || schema->check(value, error);
}
