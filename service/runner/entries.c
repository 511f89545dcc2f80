/* Carries changes to a world's metadata from a job, through the store, to the world's WorldMetadata. A job sees its own
 * uncommitted changes, and other threads see them only after the commit. */
#include "service/runner/bindings.h"
#include "service/runner/turn.h"

#include <stdio.h>
#include <string.h>

const Blob *live_world_entry(LiveWorld *world, EntryKind kind, const char *name) {
    const Entries *gathered = &world->commits.gathering.entries;
    for (int32_t i = gathered->count - 1; i >= 0; i--) {
        const Entry *entry = &gathered->items[i];
        if (entry->kind == kind && strcmp(entry->name, name) == 0) return entry->value;
    }
    /* Only the world's turn changes the metadata, so the metadata's own reference keeps the value alive. */
    Blob *value = roster_find(&world->roster, kind, name);
    blob_release(value);
    return value;
}

int32_t live_world_entry_count(LiveWorld *world, EntryKind kind) {
    const Entries *gathered = &world->commits.gathering.entries;
    int32_t count = roster_count(&world->roster, kind);
    for (int32_t i = 0; i < gathered->count; i++) count += gathered->items[i].kind == kind;
    return count;
}

static bool gather(LiveWorld *world, EntryKind kind, const char *name, Blob *value) {
    Entries *gathered = &world->commits.gathering.entries;
    Entry entry = {kind, .value = value};
    snprintf(entry.name, sizeof entry.name, "%s", name);
    world->commits.is_dirty = true;
    return roster_reserve(&world->roster, kind, gathered->count + 1) && ARRAY_PUSH(gathered, entry);
}

void live_world_put_entry(LiveWorld *world, EntryKind kind, const char *name, const void *bytes, size_t size) {
    Blob *value = bytes ? blob_copy(bytes, size) : NULL;
    if (value && gather(world, kind, name, value)) return;
    blob_release(value);
    live_world_abort(world);
}

void live_world_delete_entry(LiveWorld *world, EntryKind kind, const char *name) {
    if (!gather(world, kind, name, NULL)) live_world_abort(world);
}

void publish_entries(LiveWorld *world, const StoreWrite *write) {
    if (write->entries.count > 0 && roster_apply(&world->roster, &write->entries)) feed_wake_all(world->feed);
    if (write->keep_from.epoch > 0) bindings_drop_before(&world->roster, write->keep_from.epoch);
}

bool load_entries(LiveWorld *world, MusterError *error) {
    if (!world->is_durable || world->has_entries) return true;
    Entries entries = {0};
    bool ok = world->store->methods->read_entries(world->store, world->key, &entries, error);
    int32_t counts[ENTRY_KIND_COUNT] = {0};
    for (int32_t i = 0; i < entries.count; i++) counts[entries.items[i].kind]++;
    for (int kind = 0; ok && kind < ENTRY_KIND_COUNT; kind++) {
        ok = roster_reserve(&world->roster, (EntryKind)kind, counts[kind]) || muster_fail_memory(error);
    }
    if (ok) roster_apply(&world->roster, &entries);
    entries_free(&entries);
    return world->has_entries = ok;
}
