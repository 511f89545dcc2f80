/* This file writes the `fx` event for writer.c. The host's config is written by a walk over its schema, so a new field
 * of the config needs no change here. */
#include "api/events/fx_writer.h"

#include <assert.h>

#include "api/json/put.h"
#include "api/support/text.h"

/* With every number at its longest, the first of these bounds an event without its config and assets, and the second
 * bounds one key with its value. */
enum { EVENT_BYTES = 4096, FIELD_BYTES = 256 };

static size_t config_size_bound(const MusterSchema *schema, const char *value) {
    size_t size = 0;
    for (const MusterField *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        size += FIELD_BYTES;
        if (field->kind == MUSTER_FIELD_STRUCT) size += config_size_bound(field->schema, value + field->offset);
        if (field->kind == MUSTER_FIELD_TEXT)
            size += api_quoted_size_bound(strlen(muster_field_text(field, value + field->offset)));
    }
    return size;
}

static char *put_config_fields(char *out, const MusterSchema *schema, const char *value);

static char *put_config_value(char *out, const MusterField *field, const void *place) {
    switch (field->kind) {
    case MUSTER_FIELD_BOOL: return put_bool(out, "", *(const bool *)place);
    case MUSTER_FIELD_INT: return api_put_integer(out, *(const int32_t *)place);
    case MUSTER_FIELD_NUMBER: return api_put_double(out, *(const double *)place);
    case MUSTER_FIELD_ENUM: return put_name(out, "", field->names, *(const int32_t *)place);
    case MUSTER_FIELD_TEXT: return put_text(out, "", muster_field_text(field, place));
    case MUSTER_FIELD_STRUCT: return put(put_config_fields(put(out, "{"), field->schema, place), "}");
    default:
        assert(field->kind == MUSTER_FIELD_VECTOR);
        for (int32_t i = 0; i < field->length; i++) {
            *out++ = i ? ',' : '[';
            out = api_put_double(out, ((const double *)place)[i]);
        }
        return put(out, "]");
    }
}

static char *put_config_fields(char *out, const MusterSchema *schema, const char *value) {
    for (int32_t i = 0; i < schema->field_count; i++) {
        const MusterField *field = &schema->fields[i];
        if (i > 0) out = put(out, ",");
        out = put(stpcpy(put(out, "\""), field->name), "\":");
        out = put_config_value(out, field, value + field->offset);
    }
    return out;
}

static char *put_transform(char *out, const MusterTransform *transform) {
    out = put_floats(out, "{\"translation\":", transform->translation, 3);
    out = put_floats(out, ",\"rotation\":", transform->rotation, 4);
    return put(put_floats(out, ",\"scale\":", transform->scale, 3), "}");
}

static char *put_transforms(char *out, const MusterFxHost *host) {
    MusterFxTransforms transforms = muster_fx_transforms(host);
    out = put_transform(put(out, ",\"spawnTransform\":"), &transforms.spawn);
    out = put_transform(put(out, ",\"spawnEventParentTransform\":"), &transforms.spawn_event_parent);
    out = put_transform(put(out, ",\"spawnEventWorldTransform\":"), &transforms.spawn_event_world);
    return put_transform(put(out, ",\"initialRelativeTransform\":"), &transforms.initial_relative);
}

static char *put_release(char *out, const MusterFxComponent *component) {
    out = put(out, ",\"release\":[");
    for (int32_t i = 0; i < component->release_count; i++)
        out = put_name(out, i ? "," : "", &muster_release_step_names, component->release[i]);
    return put(out, "]");
}

static char *put_components(char *out, const MusterFxEvent *event) {
    MusterFxComponent components[2];
    int32_t count = muster_fx_components(&event->host, components);
    out = put(out, ",\"components\":[");
    for (int32_t i = 0; i < count; i++) {
        if (i > 0) out = put(out, ",");
        out = put_integer(out, "{\"id\":", components[i].id);
        out = put_name(out, ",\"system\":", &muster_fx_system_names, components[i].system);
        out = put_text(out, ",\"asset\":", components[i].asset);
        if (event->base.state == MUSTER_FX_DESTROY) out = put_release(out, &components[i]);
        out = put(out, "}");
    }
    return put(out, "]");
}

void api_write_fx_event(ApiBuffer *buffer, int32_t tick, const MusterFxEvent *event) {
    const MusterFxHost *host = &event->host;
    const char *config = (const char *)host->config;
    /* The config's bound counts twice, as the components repeat its assets. */
    char *out = api_buffer_reserve(buffer, EVENT_BYTES + 2 * config_size_bound(&muster_fx_config_schema, config));
    if (!out) return;
    out = put_integer(out, "{\"type\":\"fx\",\"tick\":", tick);
    out = put_name(out, ",\"operation\":", muster_event_kinds[MUSTER_EVENT_FX].states, event->base.state);
    out = put_integer(out, ",\"hostId\":", host->id);
    out = put_integer(out, ",\"ownerUniqueId\":", host->owner_id);
    out = put_integer(out, ",\"attachToId\":", host->attach_to_id);
    if (host->projectile_id) out = put_integer(out, ",\"attachToProjectileId\":", host->projectile_id);
    if (event->base.state == MUSTER_FX_DESTROY)
        out = put_name(out, ",\"reason\":", &muster_fx_end_reason_names, event->reason);
    out = put_config_fields(put(out, ","), &muster_fx_config_schema, config);
    out = put_transforms(out, host);
    out = put_float(out, ",\"launchSpeed\":", host->launch_speed);
    out = put_bool(out, ",\"isPooled\":", host->is_pooled);
    out = put_integer(out, ",\"pairedFxEntity\":", host->paired_fx_entity);
    finish_at(buffer, put(put_components(out, event), "}"));
}
