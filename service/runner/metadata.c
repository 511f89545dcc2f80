/* Keeps a world's metadata as one sorted array for each kind, under one lock. */
#include "service/runner/metadata.h"

#include "muster/bisect.h"

#include <string.h>

void metadata_init(WorldMetadata *metadata) {
    *metadata = (WorldMetadata){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void metadata_free(WorldMetadata *metadata) {
    for (int kind = 0; kind < METADATA_KIND_COUNT; kind++) metadata_entries_free(&metadata->by_kind[kind]);
    pthread_mutex_destroy(&metadata->lock);
}

static MetadataEntries *lock(WorldMetadata *metadata, MetadataKind kind) {
    pthread_mutex_lock(&metadata->lock);
    return &metadata->by_kind[kind];
}

/* Returns the index of the first entry whose name is not below `name`. */
static int32_t lower_bound(const MetadataEntries *list, const char *name) {
    return MUSTER_BISECT(i, 0, list->count, strcmp(list->items[i].name, name) < 0);
}

static bool is_at(const MetadataEntries *list, int32_t index, const char *name) {
    return index < list->count && strcmp(list->items[index].name, name) == 0;
}

bool metadata_reserve(WorldMetadata *metadata, MetadataKind kind, int32_t more) {
    MetadataEntries *list = lock(metadata, kind);
    bool ok = ARRAY_RESERVE_MORE(list, more);
    pthread_mutex_unlock(&metadata->lock);
    return ok;
}

static void apply(MetadataEntries *list, const MetadataEntry *change) {
    int32_t index = lower_bound(list, change->name);
    if (is_at(list, index, change->name)) {
        blob_release(list->items[index].value);
        ARRAY_REMOVE(list, index, 1);
    }
    if (!change->value) return;
    memmove(&list->items[index + 1], &list->items[index], (size_t)(list->count++ - index) * sizeof(MetadataEntry));
    list->items[index] = *change;
    blob_hold(change->value);
}

bool metadata_apply(WorldMetadata *metadata, const MetadataEntries *changes) {
    bool is_news = false;
    pthread_mutex_lock(&metadata->lock);
    for (int32_t i = 0; i < changes->count; i++) {
        const MetadataEntry *change = &changes->items[i];
        apply(&metadata->by_kind[change->kind], change);
        is_news |= change->kind == METADATA_TOKEN || change->kind == METADATA_RECEIVER;
    }
    if (is_news) atomic_fetch_add(&metadata->version, 1);
    pthread_mutex_unlock(&metadata->lock);
    return is_news;
}

void metadata_drop_before(WorldMetadata *metadata, MetadataKind kind, const char *name) {
    MetadataEntries *list = lock(metadata, kind);
    int32_t count = lower_bound(list, name);
    for (int32_t i = 0; i < count; i++) blob_release(list->items[i].value);
    ARRAY_REMOVE(list, 0, count);
    pthread_mutex_unlock(&metadata->lock);
}

int32_t metadata_count(WorldMetadata *metadata, MetadataKind kind) {
    int32_t count = lock(metadata, kind)->count;
    pthread_mutex_unlock(&metadata->lock);
    return count;
}

Blob *metadata_find(WorldMetadata *metadata, MetadataKind kind, const char *name) {
    const MetadataEntries *list = lock(metadata, kind);
    int32_t index = lower_bound(list, name);
    Blob *value = is_at(list, index, name) ? blob_hold(list->items[index].value) : NULL;
    pthread_mutex_unlock(&metadata->lock);
    return value;
}

bool metadata_has(WorldMetadata *metadata, MetadataKind kind, const char *name) {
    Blob *value = metadata_find(metadata, kind, name);
    bool is_there = value;
    blob_release(value);
    return is_there;
}

bool metadata_next(WorldMetadata *metadata, MetadataEntry *entry) {
    blob_release(entry->value);
    entry->value = NULL;
    const MetadataEntries *list = lock(metadata, entry->kind);
    int32_t index = lower_bound(list, entry->name);
    index += is_at(list, index, entry->name);
    if (index < list->count) *entry = list->items[index];
    blob_hold(entry->value);
    pthread_mutex_unlock(&metadata->lock);
    return entry->value;
}

Blob *metadata_find_last(WorldMetadata *metadata, MetadataKind kind, const char *first_name,
                         bool (*matches)(const Blob *value, const void *context), const void *context) {
    const MetadataEntries *list = lock(metadata, kind);
    Blob *found = NULL;
    for (int32_t i = list->count - 1, first = lower_bound(list, first_name); i >= first && !found; i--) {
        if (matches(list->items[i].value, context)) found = blob_hold(list->items[i].value);
    }
    pthread_mutex_unlock(&metadata->lock);
    return found;
}
