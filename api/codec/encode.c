/* The encoder walks a schema's fields and builds one JSON value for each. A STRUCT whose name is "" is merged into its
 * parent's object, and a MAP becomes an object keyed by the first field of each item. */
#include "api/codec/encode.h"

#include "api/json/arena.h"
#include "api/json/json.h"

enum { LONG_LIST_ITEMS = 256, USUAL_ITEM_BYTES = 256 };

MusterSchema api_map_entry_schema(const MusterField *map) {
    MusterSchema body = *map->item->schema;
    body.fields++;
    body.field_count--;
    return body;
}

MusterField api_map_value_field(const MusterField *map, const MusterSchema *entry) {
    if (map->flags & MUSTER_FIELD_BARE_VALUES) return entry->fields[0];
    return (MusterField){.name = "", .kind = MUSTER_FIELD_STRUCT, .schema = entry};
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

static const void *item_at(const MusterField *field, MusterList list, size_t index) {
    return (const char *)list.items + index * muster_field_size(field->item);
}

static json_t *encode_items(const MusterField *field, MusterList list, const ApiJsonArena *arena) {
    json_t *array = json_array();
    for (size_t i = 0; array && i < (size_t)list.count; i++) {
        bool is_refused = arena && arena->is_overdrawn;
        array = api_json_append(array, is_refused ? NULL : api_encode_field(field->item, item_at(field, list, i)));
    }
    return array;
}

/* A long list is made in an arena, so that it is charged for. */
static json_t *encode_list(const MusterField *field, MusterList list) {
    const ApiJsonArena *outer = api_json_arena_current();
    if (outer || list.count < LONG_LIST_ITEMS) return encode_items(field, list, outer);
    ApiJsonArena arena;
    api_json_arena_open(&arena, API_PRIORITY_NORMAL, (size_t)list.count * USUAL_ITEM_BYTES);
    json_t *array = encode_items(field, list, &arena);
    api_json_arena_close(&arena);
    return array;
}

static json_t *encode_map(const MusterField *field, MusterList list) {
    const MusterField *key = field->item->schema->fields;
    const MusterSchema body = api_map_entry_schema(field);
    const MusterField value = api_map_value_field(field, &body);
    json_t *object = json_object();
    for (size_t i = 0; object && i < (size_t)list.count; i++) {
        const char *item = (const char *)list.items + i * body.size;
        object = api_json_set(object, muster_field_text(key, item + key->offset),
                              api_encode_field(&value, item + value.offset));
    }
    return object;
}

json_t *api_encode_field(const MusterField *field, const void *place) {
    if (!muster_field_is_set(field, place)) return json_null();
    if (field->flags & MUSTER_FIELD_BOXED) return api_encode_field(field->item, muster_list_at(place).items);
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

static void write_field(ApiBuffer *buffer, const MusterField *field, const void *place, uint32_t left_out_flags) {
    if (field->kind == MUSTER_FIELD_STRUCT) {
        size_t start = buffer->size;
        api_write_members(buffer, field->schema, place, left_out_flags);
        bool has_members = buffer->size > start;
        if (has_members) buffer->bytes[start] = '{'; /* This replaces the comma before the first member. */
        api_buffer_append_text(buffer, has_members ? "}" : "{}");
    } else if (field->kind == MUSTER_FIELD_LIST && !(field->flags & MUSTER_FIELD_BOXED)) {
        MusterList list = muster_list_at(place);
        api_buffer_append_text(buffer, "[");
        for (size_t i = 0; i < (size_t)list.count && !buffer->failed; i++) {
            if (i > 0) api_buffer_append_text(buffer, ",");
            write_field(buffer, field->item, item_at(field, list, i), left_out_flags);
        }
        api_buffer_append_text(buffer, "]");
    } else {
        json_t *json = api_encode_field(field, place);
        api_json_write(buffer, json, API_JSON_COMPACT);
        json_decref(json);
    }
}

void api_write_members(ApiBuffer *buffer, const MusterSchema *schema, const void *value, uint32_t left_out_flags) {
    for (int32_t i = 0; i < schema->field_count; i++) {
        const MusterField *field = &schema->fields[i];
        const char *place = (const char *)value + field->offset;
        if (field->flags & left_out_flags || !muster_field_is_set(field, place)) continue;
        if (!*field->name) {
            api_write_members(buffer, field->schema, place, left_out_flags);
            continue;
        }
        api_buffer_append_text(buffer, ",\"");
        api_buffer_append_text(buffer, field->name);
        api_buffer_append_text(buffer, "\":");
        write_field(buffer, field, place, left_out_flags);
    }
}
