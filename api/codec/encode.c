/* The encoder walks a schema's fields and builds one JSON value for each. A STRUCT whose name is "" is merged into its
 * parent's object, and a MAP becomes an object keyed by the first field of each item. */
#include "api/codec/encode.h"

#include "api/json/json.h"

MusterSchema api_map_entry_schema(const MusterField *map) {
    MusterSchema body = *map->item->schema;
    body.fields++;
    body.field_count--;
    return body;
}

static json_t *encode_flags(const MusterEnum *names, uint32_t bits) {
    json_t *array = json_array();
    for (int32_t i = 0; i < names->count; i++)
        if (bits >> i & 1) array = api_json_append(array, json_string(names->names[i]));
    return array;
}

static json_t *encode_vector(const double *parts, int32_t length) {
    json_t *array = json_array();
    for (int32_t i = 0; i < length; i++) array = api_json_append(array, json_real(parts[i]));
    return array;
}

static json_t *encode_list(const MusterField *field, MusterList list) {
    json_t *array = json_array();
    for (size_t i = 0; array && i < (size_t)list.count; i++) {
        const char *item = (const char *)list.items + i * muster_field_size(field->item);
        array = api_json_append(array, api_encode_field(field->item, item));
    }
    return array;
}

static json_t *encode_map(const MusterField *field, MusterList list) {
    const MusterField *key = field->item->schema->fields;
    const MusterSchema body = api_map_entry_schema(field);
    json_t *object = json_object();
    for (size_t i = 0; object && i < (size_t)list.count; i++) {
        const char *item = (const char *)list.items + i * body.size;
        object = api_json_set(object, muster_field_text(key, item + key->offset), api_encode(&body, item));
    }
    return object;
}

json_t *api_encode_field(const MusterField *field, const void *place) {
    if (!muster_field_is_set(field, place)) return json_null();
    switch (field->kind) {
    case MUSTER_FIELD_BOOL: return json_boolean(*(const bool *)place);
    case MUSTER_FIELD_INT: return json_integer(*(const int32_t *)place);
    case MUSTER_FIELD_LONG: return json_integer(*(const int64_t *)place);
    case MUSTER_FIELD_NUMBER: return json_real(*(const double *)place);
    case MUSTER_FIELD_ENUM: return json_string(field->names->names[*(const int32_t *)place]);
    case MUSTER_FIELD_FLAGS: return encode_flags(field->names, *(const uint32_t *)place);
    case MUSTER_FIELD_TEXT: return json_string(muster_field_text(field, place));
    case MUSTER_FIELD_VECTOR: return encode_vector(place, field->length);
    case MUSTER_FIELD_STRUCT: return api_encode(field->schema, place);
    case MUSTER_FIELD_LIST: return encode_list(field, muster_list_at(place));
    case MUSTER_FIELD_MAP: return encode_map(field, muster_list_at(place));
    }
    return NULL;
}

json_t *api_encode(const MusterSchema *schema, const void *value) {
    json_t *object = json_object();
    for (int32_t i = 0; object && i < schema->field_count; i++) {
        const MusterField *field = &schema->fields[i];
        const char *place = (const char *)value + field->offset;
        if (!muster_field_is_set(field, place)) continue;
        json_t *member = api_encode_field(field, place);
        object = *field->name ? api_json_set(object, field->name, member) : api_json_merge(object, member);
    }
    return object;
}
