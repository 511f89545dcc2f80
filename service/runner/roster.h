/* A world's entries as last committed: its tokens, receivers and bindings. The turn changes it, and any thread reads.
 */
#pragma once

#include "service/store/store.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    Entries by_kind[ENTRY_KIND_COUNT]; /* Each by name. */
    atomic_int version;                /* Rises when a token or a receiver changes. */
} Roster;

void roster_init(Roster *roster);
void roster_free(Roster *roster);

/* Makes sure that this many more can be applied. False without memory. */
bool roster_reserve(Roster *roster, EntryKind kind, int32_t more);
/* Tells whether the version rose. */
bool roster_apply(Roster *roster, const Entries *changes);
void roster_drop_before(Roster *roster, EntryKind kind, const char *name);

int32_t roster_count(Roster *roster, EntryKind kind);
/* Held for the caller. NULL when there is none. */
Blob *roster_find(Roster *roster, EntryKind kind, const char *name);
bool roster_has(Roster *roster, EntryKind kind, const char *name);
/* Moves `entry` on to the next of its kind by name, and lets go of its old value. Begin with a kind and nothing else.
 * False, with no value, past the last. */
bool roster_next(Roster *roster, Entry *entry);
/* The last entry of that kind from `first_name` on for which `matches` holds, held for the caller; or NULL. */
Blob *roster_find_last(Roster *roster, EntryKind kind, const char *first_name,
                       bool (*matches)(const Blob *value, const void *context), const void *context);
