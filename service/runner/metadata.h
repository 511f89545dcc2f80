/* WorldMetadata is the in-memory copy of a world's committed tokens, receivers, webhook bookmarks and bindings. Only
 * the world's turn changes it, and any thread may read it. */
#pragma once

#include "service/store/store.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    MetadataEntries by_kind[METADATA_KIND_COUNT]; /* Each array is sorted by name. */
    atomic_int version;                           /* Rises when a token or a receiver changes. */
} WorldMetadata;

void metadata_init(WorldMetadata *metadata);
void metadata_free(WorldMetadata *metadata);

/* Makes room for this many more entries, so that applying them cannot fail. Returns false when memory runs out. */
bool metadata_reserve(WorldMetadata *metadata, MetadataKind kind, int32_t more);
/* Applies committed changes, and tells whether `version` rose. */
bool metadata_apply(WorldMetadata *metadata, const MetadataEntries *changes);
void metadata_drop_before(WorldMetadata *metadata, MetadataKind kind, const char *name);

int32_t metadata_count(WorldMetadata *metadata, MetadataKind kind);
/* Returns a reference to the value, which the caller releases, or NULL when there is none. */
Blob *metadata_find(WorldMetadata *metadata, MetadataKind kind, const char *name);
bool metadata_has(WorldMetadata *metadata, MetadataKind kind, const char *name);
/* Moves `entry` on to the next entry of its kind by name, and releases its old value. Start with only the kind set.
 * Past the last entry it returns false, and leaves no value. */
bool metadata_next(WorldMetadata *metadata, MetadataEntry *entry);
/* Returns a reference to the last value of that kind, from `first_name` on, for which `matches` holds, or NULL. */
Blob *metadata_find_last(WorldMetadata *metadata, MetadataKind kind, const char *first_name,
                         bool (*matches)(const Blob *value, const void *context), const void *context);
