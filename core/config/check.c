/* Checking any described value against its table. */
#include "muster/schema.h"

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

/* How many bytes the character at `text` has, or 0 if it is not well formed. */
static int character_length(const unsigned char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80) return 1;
    int length = *text >= 0xF8 ? 0 : *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : *text >= 0xC0 ? 2 : 0;
    uint32_t code = *text & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= smallest[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

static bool check_text(const MusterField *field, const char *text, MusterError *error) {
    if ((double)strlen(text) > field->max) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "is too long; use at most %.0f bytes", field->max);
    }
    for (int length = 0; *text; text += length) {
        length = character_length((const unsigned char *)text);
        if (length == 0) return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "is not text; encode it as UTF-8");
    }
    return true;
}

static const char *key_of(const MusterField *map, const void *item) {
    const MusterField *key = map->item->schema->fields;
    return muster_field_text(key, (const char *)item + key->offset);
}

static bool check_keys_differ(const MusterField *field, MusterList list, MusterError *error) {
    size_t size = muster_field_size(field->item);
    for (size_t i = 0; i < (size_t)list.count; i++) {
        const char *key = key_of(field, (const char *)list.items + i * size);
        for (size_t j = 0; j < i; j++) {
            if (strcmp(key, key_of(field, (const char *)list.items + j * size)) != 0) continue;
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, key, "is given twice; keep one");
        }
    }
    return true;
}

static bool check_field(const MusterField *field, const void *place, MusterError *error);

static bool check_list(const MusterField *field, MusterList list, MusterError *error) {
    if (list.count > field->max) {
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "", "has %d items; give at most %.0f", list.count, field->max);
    }
    bool is_map = field->kind == MUSTER_FIELD_MAP;
    for (int32_t i = 0; i < list.count; i++) {
        const char *item = (const char *)list.items + (size_t)i * muster_field_size(field->item);
        if (check_field(field->item, item, error)) continue;
        return is_map ? muster_fail_within(error, "%.64s", key_of(field, item)) : muster_fail_within(error, "[%d]", i);
    }
    return !is_map || check_keys_differ(field, list, error);
}

static bool check_known(bool is_known, MusterError *error) {
    return is_known || muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "is not one of the known names");
}

static bool check_field(const MusterField *field, const void *place, MusterError *error) {
    /* An absent struct is still checked, so that one given without its first field is not dropped in silence. */
    if (field->kind != MUSTER_FIELD_STRUCT && !muster_field_is_set(field, place)) return true;
    switch (field->kind) {
    case MUSTER_FIELD_BOOL: break;
    case MUSTER_FIELD_INT: return check_number(field, *(const int32_t *)place, error);
    case MUSTER_FIELD_LONG: return check_number(field, (double)*(const int64_t *)place, error);
    case MUSTER_FIELD_NUMBER: return check_number(field, *(const double *)place, error);
    case MUSTER_FIELD_ENUM: return check_known(*(const uint32_t *)place < (uint32_t)field->names->count, error);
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
