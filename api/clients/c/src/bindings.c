/* A callback may bind and unbind, so bindings are reached by index and those that are gone are removed only later. */
#include "bindings.h"
#include "payloads.h"

#include <stdlib.h>
#include <string.h>

static int compare_ids(const void *left, const void *right) {
    return (*(const int32_t *)left > *(const int32_t *)right) - (*(const int32_t *)left < *(const int32_t *)right);
}

static void drop_unbound(Bindings *bindings) {
    int32_t kept = 0;
    for (int32_t i = 0; i < bindings->count; i++)
        if (bindings->items[i].number) bindings->items[kept++] = bindings->items[i];
    bindings->count = kept;
    bindings->has_unbound = false;
}

static bool make_room(Bindings *bindings) {
    if (bindings->count < bindings->capacity) return true;
    Binding *items = realloc(bindings->items, (2 * (size_t)bindings->capacity + 1) * sizeof *items);
    if (!items) return false;
    bindings->items = items;
    bindings->capacity = 2 * bindings->capacity + 1;
    return true;
}

int32_t muster_bindings_add(Bindings *bindings, const MusterReceiver *receiver, void *user, const int32_t *agents,
                            int32_t count) {
    if (!make_room(bindings)) return 0;
    size_t size = count > 0 ? (size_t)count : 0;
    Binding binding = {bindings->last_number + 1, *receiver, user, agents ? calloc(size + 1, sizeof *agents) : NULL,
                       (int32_t)size};
    if (agents && !binding.agents) return 0;
    if (agents) qsort(memcpy(binding.agents, agents, size * sizeof *agents), size, sizeof *agents, compare_ids);
    bindings->items[bindings->count++] = binding;
    return ++bindings->last_number;
}

void muster_bindings_remove(Bindings *bindings, int32_t number) {
    for (int32_t i = 0; i < bindings->count; i++) {
        if (bindings->items[i].number != number) continue;
        free(bindings->items[i].agents);
        bindings->items[i] = (Binding){0};
        bindings->has_unbound = true;
    }
    if (!bindings->is_delivering) drop_unbound(bindings);
}

void muster_bindings_free(Bindings *bindings) {
    for (int32_t i = 0; i < bindings->count; i++) free(bindings->items[i].agents);
    free(bindings->items);
    *bindings = (Bindings){0};
}

static bool concerns(const Binding *binding, const Payload *payload) {
    return payload->is_for_all || !binding->agents ||
           bsearch(&payload->agent_id, binding->agents, (size_t)binding->agent_count, sizeof(int32_t), compare_ids);
}

static bool deliver_event(const Bindings *bindings, const EventType *type, json_t *message) {
    Payload payload;
    bool ok = muster_payload_read(&payload, type, message);
    for (int32_t i = 0; ok && i < bindings->count; i++) {
        if (!concerns(&bindings->items[i], &payload)) continue;
        const Binding binding = bindings->items[i]; /* A callback that binds may move the list. */
        muster_payload_deliver(&payload, &binding.receiver, binding.user);
    }
    muster_payload_free(&payload);
    return ok;
}

static bool deliver_frame(const Bindings *bindings, MusterScene *scene, json_t *frame) {
    if (!muster_scene_apply(scene, frame)) return false;
    for (int32_t i = 0; i < bindings->count; i++)
        if (bindings->items[i].receiver.on_frame) bindings->items[i].receiver.on_frame(bindings->items[i].user, scene);
    return true;
}

bool muster_bindings_deliver(Bindings *bindings, MusterScene *scene, json_t *message, const char *text) {
    const char *name = json_string_value(json_object_get(message, "type"));
    if (!name) return false;
    bindings->is_delivering = true;
    for (int32_t i = 0; i < bindings->count; i++)
        if (bindings->items[i].receiver.on_message)
            bindings->items[i].receiver.on_message(bindings->items[i].user, name, text);
    if (strcmp(name, "resync") == 0) scene->is_stale = true;
    const EventType *type = muster_payload_type(name);
    bool ok = type ? deliver_event(bindings, type, message)
                   : strcmp(name, "frame") != 0 || deliver_frame(bindings, scene, message);
    bindings->is_delivering = false;
    if (bindings->has_unbound) drop_unbound(bindings);
    return ok;
}
