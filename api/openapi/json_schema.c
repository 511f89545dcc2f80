/* This file translates each kind of field and member into JSON Schema. A named schema or shape is translated once,
 * stored as a component, and referred to by `$ref` from then on. */
#include "api/openapi/json_schema.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "api/codec/defaults.h"
#include "api/codec/encode.h"
#include "api/codec/order_columns.h"
#include "api/json/json.h"
#include "muster/command.h"
#include "muster/events.h"

static json_t *of_type(const char *type) {
    return json_pack("{s:s}", "type", type);
}

/* Without a format, generators of clients choose 32 bits, which hold neither a seed nor a double. */
static json_t *number_of(MusterFieldKind kind) {
    if (kind != MUSTER_FIELD_INT && kind != MUSTER_FIELD_LONG)
        return json_pack("{s:s,s:s}", "type", "number", "format", "double");
    return json_pack("{s:s,s:s}", "type", "integer", "format", kind == MUSTER_FIELD_INT ? "int32" : "int64");
}

static json_t *list_of(json_t *item) {
    return api_json_set(of_type("array"), "items", item);
}

static json_t *vector_of(json_t *part, int32_t length) {
    return api_json_merge(list_of(part), json_pack("{s:i,s:i}", "minItems", length, "maxItems", length));
}

static json_t *constant(const char *text) {
    return json_pack("{s:s,s:s}", "type", "string", "const", text);
}

static json_t *one_name_of(const MusterEnum *names) {
    json_t *list = json_array();
    for (int32_t i = 0; i < names->count; i++)
        if (names->names[i]) list = api_json_append(list, json_string(names->names[i]));
    return api_json_set(of_type("string"), "enum", list);
}

static json_t *described(json_t *schema, const char *help) {
    return help ? api_json_set(schema, "description", json_string(help)) : schema;
}

static json_t *reference_to(const char *name) {
    return api_json_set(json_object(), "$ref", json_sprintf("#/components/schemas/%s", name));
}

static bool is_new(ApiComponents *components, const char *name, const void *source) {
    const json_t *known = json_object_get(components->sources, name);
    bool another_table_has_this_name = known && json_integer_value(known) != (json_int_t)(intptr_t)source;
    assert(!another_table_has_this_name);
    if (!known) json_object_set_new(components->sources, name, json_integer((json_int_t)(intptr_t)source));
    return !known;
}

static json_t *add_component(ApiComponents *components, const char *name, json_t *schema) {
    return json_object_set_new(components->schemas, name, schema) == 0 ? reference_to(name) : NULL;
}

static json_t *add_fields(ApiComponents *components, json_t *properties, const MusterSchema *schema) {
    for (int32_t i = 0; i < schema->field_count; i++) {
        const MusterField *field = &schema->fields[i];
        properties = *field->name ? api_json_set(properties, field->name, api_field_schema(components, field))
                                  : add_fields(components, properties, field->schema);
    }
    return properties;
}

static json_t *object_of(json_t *properties) {
    return api_json_set(of_type("object"), "properties", properties);
}

/* `source` is the address that identifies the table, because `schema` may be a temporary copy of a part of it. */
static json_t *refer_to_table(ApiComponents *components, const MusterSchema *schema, const void *source) {
    if (!is_new(components, schema->name, source)) return reference_to(schema->name);
    json_t *object = object_of(add_fields(components, json_object(), schema));
    return add_component(components, schema->name, api_json_set(object, "additionalProperties", json_false()));
}

json_t *api_config_reference(ApiComponents *components, const MusterSchema *schema) {
    return refer_to_table(components, schema, schema);
}

static json_t *bounded(const MusterField *field) {
    json_t *schema = number_of(field->kind);
    if (field->flags & MUSTER_FIELD_CLAMPED) return schema;
    if (isfinite(field->min)) schema = api_json_set(schema, "minimum", json_real(field->min));
    return isfinite(field->max) ? api_json_set(schema, "maximum", json_real(field->max)) : schema;
}

static json_t *at_most(json_t *schema, const char *keyword, double count) {
    return isfinite(count) ? api_json_set(schema, keyword, json_real(count)) : schema;
}

static json_t *map_of(ApiComponents *components, const MusterField *map) {
    const MusterSchema entry = api_map_entry_schema(map);
    json_t *reference = map->flags & MUSTER_FIELD_BARE_VALUES ? bounded(entry.fields)
                                                              : refer_to_table(components, &entry, map->item->schema);
    return at_most(api_json_set(of_type("object"), "additionalProperties", reference), "maxProperties", map->max);
}

static json_t *type_of_field(ApiComponents *components, const MusterField *field) {
    if (field->flags & MUSTER_FIELD_BOXED) field = field->item;
    switch (field->kind) {
    case MUSTER_FIELD_BOOL: return of_type("boolean");
    case MUSTER_FIELD_INT:
    case MUSTER_FIELD_LONG:
    case MUSTER_FIELD_NUMBER: return bounded(field);
    case MUSTER_FIELD_ENUM: return one_name_of(field->names);
    case MUSTER_FIELD_FLAGS: return list_of(one_name_of(field->names));
    case MUSTER_FIELD_TEXT: return at_most(of_type("string"), "maxLength", field->max);
    case MUSTER_FIELD_VECTOR: return vector_of(bounded(field), field->length);
    case MUSTER_FIELD_STRUCT: return api_config_reference(components, field->schema);
    case MUSTER_FIELD_LIST: return at_most(list_of(type_of_field(components, field->item)), "maxItems", field->max);
    case MUSTER_FIELD_MAP: return map_of(components, field);
    }
    return NULL;
}

static json_t *with_default(json_t *schema, const MusterField *field) {
    if (field->flags & MUSTER_FIELD_OPTIONAL || field->kind >= MUSTER_FIELD_STRUCT) return schema;
    if (field->kind == MUSTER_FIELD_FLAGS && field->default_value == 0) return schema;
    return api_json_set(schema, "default", api_encode_default(field));
}

static json_t *with_help(json_t *schema, const MusterField *field) {
    ApiBuffer help = {0};
    api_buffer_append_text(&help, field->help ? field->help : "");
    if (field->unit) api_buffer_printf(&help, " Unit: %s.", field->unit);
    if (field->flags & MUSTER_FIELD_CLAMPED)
        api_buffer_printf(&help, " Clamped to %g..%g, with a warning.", field->min, field->max);
    if (field->min_rules) api_buffer_printf(&help, " Needs rules %d.", field->min_rules);
    if (field->alias) api_buffer_printf(&help, " Also read as `%s`.", field->alias);
    if (help.size > 0) schema = api_json_set(schema, "description", json_stringn(help.bytes, help.size));
    api_buffer_free(&help);
    return schema;
}

json_t *api_field_schema(ApiComponents *components, const MusterField *field) {
    return with_help(with_default(type_of_field(components, field), field), field);
}

static json_t *any_stored_command(ApiComponents *components) {
    json_t *variants = json_array();
    for (int type = 0; type < MUSTER_COMMAND_TYPE_COUNT; type++) {
        json_t *properties = api_json_set(json_object(), "tick", number_of(MUSTER_FIELD_LONG));
        properties = api_json_set(properties, "type", constant(muster_command_type_names.names[type]));
        if (type == MUSTER_COMMAND_ORDER)
            properties =
                api_json_set(properties, "orderColumns", api_shape_reference(components, &api_order_columns_shape));
        json_t *variant = object_of(add_fields(components, properties, muster_command_schema(type)));
        variants = api_json_append(variants, api_json_set(variant, "required", json_pack("[s,s]", "tick", "type")));
    }
    return api_json_set(json_object(), "oneOf", variants);
}

static json_t *type_of_member(ApiComponents *components, const ApiMember *member) {
    switch (member->kind) {
    case API_BOOLEAN: return of_type("boolean");
    case API_INTEGER: return number_of(MUSTER_FIELD_LONG);
    case API_NUMBER: return number_of(MUSTER_FIELD_NUMBER);
    case API_TEXT: return of_type("string");
    case API_HASH: return api_json_set(of_type("string"), "pattern", json_string("^[0-9a-f]{16}$"));
    case API_ENUM: return one_name_of(member->names);
    case API_VECTOR: return vector_of(number_of(MUSTER_FIELD_NUMBER), member->length);
    case API_SHAPE: return api_shape_reference(components, member->shape);
    case API_CONFIG: return api_config_reference(components, member->schema);
    case API_FIELD: return api_field_schema(components, member->field);
    case API_EVENT_STATE: return one_name_of(muster_event_kinds[member->event_type].states);
    case API_CONSTANT: return constant(member->text);
    case API_STORED_COMMAND: return any_stored_command(components);
    }
    return NULL;
}

static json_t *or_type(json_t *schema, const char *type) {
    return api_json_set(json_object(), "oneOf", api_json_append(api_json_append(json_array(), schema), of_type(type)));
}

static json_t *member_schema(ApiComponents *components, const ApiMember *member) {
    json_t *schema = type_of_member(components, member);
    if (member->flags & API_LIST) schema = list_of(schema);
    if (member->flags & API_MAP) schema = api_json_set(of_type("object"), "additionalProperties", schema);
    if (member->flags & API_NULLABLE) schema = or_type(schema, "null");
    if (member->flags & API_OR_BOOLEAN) schema = or_type(schema, "boolean");
    return described(schema, member->help);
}

static json_t *add_members(ApiComponents *components, json_t *properties, const ApiShape *shape) {
    if (shape->base) properties = add_members(components, properties, shape->base);
    if (shape->config) properties = add_fields(components, properties, shape->config);
    for (int32_t i = 0; i < shape->member_count; i++)
        properties = api_json_set(properties, shape->members[i].name, member_schema(components, &shape->members[i]));
    return properties;
}

static json_t *add_required(json_t *names, const ApiShape *shape) {
    if (shape->base) names = add_required(names, shape->base);
    for (const ApiMember *member = shape->members; member && member < shape->members + shape->member_count; member++)
        if (!(member->flags & API_OPTIONAL)) names = api_json_append(names, json_string(member->name));
    return names;
}

static json_t *one_variant_of(ApiComponents *components, const ApiShape *shape) {
    json_t *references = json_array(), *mapping = json_object();
    for (const ApiShape *variant = shape->variants; variant < shape->variants + shape->variant_count; variant++) {
        assert(variant->members[0].kind == API_CONSTANT);
        json_t *reference = api_shape_reference(components, variant);
        mapping = api_json_set(mapping, variant->members[0].text, json_incref(json_object_get(reference, "$ref")));
        references = api_json_append(references, reference);
    }
    json_t *discriminator = api_json_set(json_pack("{s:s}", "propertyName", "type"), "mapping", mapping);
    return api_json_set(api_json_set(json_object(), "oneOf", references), "discriminator", discriminator);
}

static json_t *shape_schema(ApiComponents *components, const ApiShape *shape) {
    if (shape->variants) return one_variant_of(components, shape);
    json_t *schema = object_of(add_members(components, json_object(), shape));
    json_t *required = add_required(json_array(), shape);
    if (!required || json_array_size(required) > 0) return api_json_set(schema, "required", required);
    json_decref(required);
    return schema;
}

json_t *api_shape_reference(ApiComponents *components, const ApiShape *shape) {
    if (!is_new(components, shape->name, shape)) return reference_to(shape->name);
    return add_component(components, shape->name, described(shape_schema(components, shape), shape->help));
}
