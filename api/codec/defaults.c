/* This file walks encoded JSON beside its schema, from the innermost members outwards. */
#include "api/codec/defaults.h"

#include "api/codec/encode.h"

json_t *api_encode_default(const MusterField *field) {
    union {
        bool flag;
        int32_t integer;
        uint32_t bits;
        int64_t long_integer;
        char *text;
        double parts[MUSTER_LONGEST_VECTOR];
    } place;
    muster_field_init(field, &place);
    return api_encode_field(field, &place);
}

/* A section that is given at all is switched on, so one that is off must say so unless nothing else is left of it. */
static void shorten_section(const MusterField *field, json_t *object) {
    MusterSchema others = *field->schema;
    bool has_switch = field->flags & MUSTER_FIELD_SWITCH;
    others.fields += has_switch;
    others.field_count -= has_switch;
    api_without_defaults(&others, object);
    if (has_switch && json_object_size(object) == 1 &&
        json_is_false(json_object_get(object, field->schema->fields->name)))
        json_object_clear(object);
}

static void shorten(const MusterField *field, json_t *json) {
    if (field->kind == MUSTER_FIELD_STRUCT) shorten_section(field, json);
    if (field->flags & MUSTER_FIELD_BOXED) shorten(field->item, json);
    if (field->flags & (MUSTER_FIELD_BOXED | MUSTER_FIELD_BARE_VALUES)) return;
    if (field->kind != MUSTER_FIELD_LIST && field->kind != MUSTER_FIELD_MAP) return;
    size_t index;
    const char *key;
    json_t *item;
    json_array_foreach (json, index, item) shorten(field->item, item);
    json_object_foreach (json, key, item) shorten(field->item, item);
}

/* `json` has been shortened already. An optional field that is there at all is not at its default. */
static bool is_default(const MusterField *field, const json_t *json) {
    if (field->flags & MUSTER_FIELD_OPTIONAL) return false;
    if (field->kind >= MUSTER_FIELD_STRUCT) return json_object_size(json) + json_array_size(json) == 0;
    json_t *default_value = api_encode_default(field);
    bool is_equal = json_equal(json, default_value);
    json_decref(default_value);
    return is_equal;
}

json_t *api_without_defaults(const MusterSchema *schema, json_t *json) {
    for (const MusterField *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        json_t *member = json_object_get(json, field->name);
        if (!*field->name) api_without_defaults(field->schema, json);
        if (!member) continue;
        shorten(field, member);
        if (is_default(field, member)) json_object_del(json, field->name);
    }
    return json;
}
