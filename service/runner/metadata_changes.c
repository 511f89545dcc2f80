/* Carries changes to a world's metadata from a job, through the store, to the world's WorldMetadata. A job sees its own
 * uncommitted changes, and other threads see them only after the commit. */
#include "service/runner/bindings.h"
#include "service/runner/turn.h"

#include <stdio.h>
#include <string.h>

const Blob *live_world_metadata(LiveWorld *world, MetadataKind kind, const char *name) {
    const MetadataEntries *gathered = &world->commits.gathering.metadata;
    for (int32_t i = gathered->count - 1; i >= 0; i--) {
        const MetadataEntry *entry = &gathered->items[i];
        if (entry->kind == kind && strcmp(entry->name, name) == 0) return entry->value;
    }
    /* Only the world's turn changes the metadata, so the metadata's own reference keeps the value alive. */
    Blob *value = metadata_find(&world->metadata, kind, name);
    blob_release(value);
    return value;
}

int32_t live_world_metadata_count(LiveWorld *world, MetadataKind kind) {
    const MetadataEntries *gathered = &world->commits.gathering.metadata;
    int32_t count = metadata_count(&world->metadata, kind);
    for (int32_t i = 0; i < gathered->count; i++) count += gathered->items[i].kind == kind;
    return count;
}

static bool gather(LiveWorld *world, MetadataKind kind, const char *name, Blob *value) {
    MetadataEntries *gathered = &world->commits.gathering.metadata;
    MetadataEntry entry = {kind, .value = value};
    snprintf(entry.name, sizeof entry.name, "%s", name);
    mark_dirty(world);
    return metadata_reserve(&world->metadata, kind, gathered->count + 1) && ARRAY_PUSH(gathered, entry);
}

void live_world_put_metadata(LiveWorld *world, MetadataKind kind, const char *name, const void *bytes, size_t size) {
    Blob *value = bytes ? blob_copy(bytes, size) : NULL;
    if (value && gather(world, kind, name, value)) return;
    blob_release(value);
    live_world_abort(world);
}

void live_world_delete_metadata(LiveWorld *world, MetadataKind kind, const char *name) {
    if (!gather(world, kind, name, NULL)) live_world_abort(world);
}

void publish_metadata(LiveWorld *world, const StoreWrite *write) {
    if (write->metadata.count > 0 && metadata_apply(&world->metadata, &write->metadata))
        event_buffer_wake_all(world->event_buffer);
    if (write->keep_from.epoch > 0) bindings_drop_before(&world->metadata, write->keep_from.epoch);
}

bool load_metadata(LiveWorld *world, MusterError *error) {
    MetadataEntries entries = {0};
    bool ok = world->store->methods->read_metadata(world->store, world->key, &entries, error);
    int32_t counts[METADATA_KIND_COUNT] = {0};
    for (int32_t i = 0; i < entries.count; i++) counts[entries.items[i].kind]++;
    for (int kind = 0; ok && kind < METADATA_KIND_COUNT; kind++) {
        ok = metadata_reserve(&world->metadata, (MetadataKind)kind, counts[kind]) || muster_fail_memory(error);
    }
    if (ok) metadata_apply(&world->metadata, &entries);
    metadata_entries_free(&entries);
    return ok;
}
