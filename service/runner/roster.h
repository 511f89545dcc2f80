/* WorldMetadata is the in-memory copy of a world's committed tokens, receivers, webhook bookmarks and bindings. Only
 * the world's turn changes it, and any thread may read it. */
#pragma once

#include "service/store/store.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    Entries by_kind[ENTRY_KIND_COUNT]; /* Each array is sorted by name. */
    atomic_int version;                /* Rises when a token or a receiver changes. */
} Roster;

void roster_init(Roster *roster);
void roster_free(Roster *roster);

/* Makes room for this many more entries, so that applying them cannot fail. Returns false when memory runs out. */
bool roster_reserve(Roster *roster, EntryKind kind, int32_t more);
/* Applies committed changes, and tells whether `version` rose. */
bool roster_apply(Roster *roster, const Entries *changes);
void roster_drop_before(Roster *roster, EntryKind kind, const char *name);

int32_t roster_count(Roster *roster, EntryKind kind);
/* Returns a reference to the value, which the caller releases, or NULL when there is none. */
Blob *roster_find(Roster *roster, EntryKind kind, const char *name);
bool roster_has(Roster *roster, EntryKind kind, const char *name);
/* Moves `entry` on to the next entry of its kind by name, and releases its old value. Start with only the kind set.
 * Past the last entry it returns false, and leaves no value. */
bool roster_next(Roster *roster, Entry *entry);
/* Returns a reference to the last value of that kind, from `first_name` on, for which `matches` holds, or NULL. */
Blob *roster_find_last(Roster *roster, EntryKind kind, const char *first_name,
                       bool (*matches)(const Blob *value, const void *context), const void *context);
