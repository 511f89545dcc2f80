/* Initialising, freeing and copying any value that has a schema, by walking its fields. */
#include "muster/schema.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_list(const MusterField *field) {
    return field->kind == MUSTER_FIELD_LIST || field->kind == MUSTER_FIELD_MAP;
}

MusterList muster_list_at(const void *place) {
    MusterList list;
    memcpy(&list, place, sizeof list);
    return list;
}

size_t muster_field_size(const MusterField *field) {
    switch (field->kind) {
    case MUSTER_FIELD_BOOL: return sizeof(bool);
    case MUSTER_FIELD_INT:
    case MUSTER_FIELD_ENUM:
    case MUSTER_FIELD_FLAGS: return sizeof(int32_t);
    case MUSTER_FIELD_LONG:
    case MUSTER_FIELD_NUMBER: return sizeof(int64_t);
    case MUSTER_FIELD_TEXT: return sizeof(char *);
    case MUSTER_FIELD_VECTOR: return (size_t)field->length * sizeof(double);
    case MUSTER_FIELD_STRUCT: return field->schema->size;
    case MUSTER_FIELD_LIST:
    case MUSTER_FIELD_MAP: break;
    }
    return sizeof(MusterList);
}

bool muster_field_is_set(const MusterField *field, const void *place) {
    if (!(field->flags & MUSTER_FIELD_OPTIONAL)) return true;
    switch (field->kind) {
    case MUSTER_FIELD_INT:
    case MUSTER_FIELD_ENUM: return *(const int32_t *)place != MUSTER_UNSET;
    case MUSTER_FIELD_LONG: return *(const int64_t *)place != MUSTER_UNSET;
    case MUSTER_FIELD_NUMBER:
    case MUSTER_FIELD_VECTOR: return !isnan(*(const double *)place);
    case MUSTER_FIELD_TEXT: return *(char *const *)place != NULL;
    case MUSTER_FIELD_STRUCT:
        return muster_field_is_set(field->schema->fields, (const char *)place + field->schema->fields->offset);
    case MUSTER_FIELD_LIST:
    case MUSTER_FIELD_MAP: return muster_list_at(place).given;
    case MUSTER_FIELD_BOOL: return *(const bool *)place;
    case MUSTER_FIELD_FLAGS: break;
    }
    return true;
}

const char *muster_field_text(const MusterField *field, const void *place) {
    const char *text = *(char *const *)place;
    if (text) return text;
    return field->default_text ? field->default_text : "";
}

void muster_field_init(const MusterField *field, void *place) {
    bool absent = field->flags & MUSTER_FIELD_OPTIONAL;
    switch (field->kind) {
    case MUSTER_FIELD_BOOL: *(bool *)place = field->default_value != 0; break;
    case MUSTER_FIELD_INT:
    case MUSTER_FIELD_ENUM: *(int32_t *)place = absent ? MUSTER_UNSET : (int32_t)field->default_value; break;
    case MUSTER_FIELD_FLAGS: *(uint32_t *)place = (uint32_t)field->default_value; break;
    case MUSTER_FIELD_LONG: *(int64_t *)place = absent ? MUSTER_UNSET : (int64_t)field->default_value; break;
    case MUSTER_FIELD_NUMBER: *(double *)place = absent ? NAN : field->default_value; break;
    case MUSTER_FIELD_VECTOR:
        for (int32_t i = 0; i < field->length; i++) ((double *)place)[i] = absent ? NAN : field->default_vector[i];
        break;
    case MUSTER_FIELD_STRUCT: muster_value_init(field->schema, place); break;
    case MUSTER_FIELD_TEXT:
    case MUSTER_FIELD_LIST:
    case MUSTER_FIELD_MAP: memset(place, 0, muster_field_size(field)); break;
    }
}

void muster_value_init(const MusterSchema *schema, void *value) {
    for (int32_t i = 0; i < schema->field_count; i++) {
        muster_field_init(&schema->fields[i], (char *)value + schema->fields[i].offset);
    }
}

void muster_field_free(const MusterField *field, void *place) {
    if (field->kind == MUSTER_FIELD_STRUCT) {
        muster_value_free(field->schema, place);
    } else if (field->kind == MUSTER_FIELD_TEXT) {
        free(*(char **)place);
        muster_field_init(field, place);
    } else if (is_list(field)) {
        MusterList list = muster_list_at(place);
        size_t size = muster_field_size(field->item);
        for (int32_t i = 0; i < list.count && muster_field_may_own(field->item); i++)
            muster_field_free(field->item, (char *)list.items + (size_t)i * size);
        free(list.items);
        muster_field_init(field, place);
    }
}

void muster_value_free(const MusterSchema *schema, void *value) {
    for (int32_t i = 0; i < schema->field_count; i++) {
        const MusterField *field = &schema->fields[i];
        if (muster_field_may_own(field)) muster_field_free(field, (char *)value + field->offset);
    }
}

bool muster_list_extend(const MusterField *field, void *place, int32_t count) {
    MusterList list = muster_list_at(place);
    size_t size = muster_field_size(field->item);
    if (count > 0) {
        char *items = realloc(list.items, ((size_t)list.count + (size_t)count) * size);
        if (!items) return false;
        memset(items + (size_t)list.count * size, 0, (size_t)count * size);
        for (int32_t i = 0; i < count; i++) muster_field_init(field->item, items + (size_t)list.count++ * size);
        list.items = items;
    }
    list.given = true;
    memcpy(place, &list, sizeof list);
    return true;
}

static bool copy_fields(const MusterSchema *schema, void *copy, const void *value);

/* `copy` must start at its defaults, and can be freed even after a failure. */
static bool copy_field(const MusterField *field, void *copy, const void *place) {
    if (field->kind == MUSTER_FIELD_STRUCT) return copy_fields(field->schema, copy, place);
    if (field->kind == MUSTER_FIELD_TEXT) {
        const char *text = *(char *const *)place;
        *(char **)copy = text ? strdup(text) : NULL;
        return !text || *(char **)copy;
    }
    if (!is_list(field)) {
        memcpy(copy, place, muster_field_size(field));
        return true;
    }
    MusterList list = muster_list_at(place);
    if (!list.given && list.count == 0) return true;
    if (!muster_list_extend(field, copy, list.count)) return false;
    char *items = muster_list_at(copy).items;
    size_t size = muster_field_size(field->item);
    for (size_t at = 0; at < (size_t)list.count * size; at += size) {
        if (!copy_field(field->item, items + at, (const char *)list.items + at)) return false;
    }
    return true;
}

static bool copy_fields(const MusterSchema *schema, void *copy, const void *value) {
    for (int32_t i = 0; i < schema->field_count; i++) {
        size_t offset = schema->fields[i].offset;
        if (!copy_field(&schema->fields[i], (char *)copy + offset, (const char *)value + offset)) return false;
    }
    return true;
}

bool muster_value_copy(const MusterSchema *schema, void *copy, const void *value) {
    muster_value_init(schema, copy);
    if (copy_fields(schema, copy, value)) return true;
    muster_value_free(schema, copy);
    return false;
}

static size_t owned_bytes(const MusterField *field, const char *place) {
    if (field->kind == MUSTER_FIELD_TEXT) return strlen(muster_field_text(field, place));
    if (field->kind == MUSTER_FIELD_STRUCT) return muster_value_bytes(field->schema, place) - field->schema->size;
    MusterList list = muster_list_at(place);
    size_t item_size = muster_field_size(field->item), total = item_size * (size_t)list.count;
    for (int32_t i = 0; i < list.count && muster_field_may_own(field->item); i++)
        total += owned_bytes(field->item, (const char *)list.items + (size_t)i * item_size);
    return total;
}

size_t muster_value_bytes(const MusterSchema *schema, const void *value) {
    size_t total = schema->size;
    for (const MusterField *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        if (muster_field_may_own(field)) total += owned_bytes(field, (const char *)value + field->offset);
    }
    return total;
}
