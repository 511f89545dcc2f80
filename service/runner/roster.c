/* Keeps a world's metadata as one sorted array for each kind, under one lock. */
#include "service/runner/roster.h"

#include "muster/bisect.h"

#include <string.h>

void roster_init(Roster *roster) {
    *roster = (Roster){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void roster_free(Roster *roster) {
    for (int kind = 0; kind < ENTRY_KIND_COUNT; kind++) entries_free(&roster->by_kind[kind]);
    pthread_mutex_destroy(&roster->lock);
}

static Entries *lock(Roster *roster, EntryKind kind) {
    pthread_mutex_lock(&roster->lock);
    return &roster->by_kind[kind];
}

/* Returns the index of the first entry whose name is not below `name`. */
static int32_t place_of(const Entries *list, const char *name) {
    return MUSTER_BISECT(i, 0, list->count, strcmp(list->items[i].name, name) < 0);
}

static bool is_at(const Entries *list, int32_t index, const char *name) {
    return index < list->count && strcmp(list->items[index].name, name) == 0;
}

bool roster_reserve(Roster *roster, EntryKind kind, int32_t more) {
    Entries *list = lock(roster, kind);
    bool ok = ARRAY_RESERVE(list, more);
    pthread_mutex_unlock(&roster->lock);
    return ok;
}

static void apply(Entries *list, const Entry *change) {
    int32_t index = place_of(list, change->name);
    if (is_at(list, index, change->name)) {
        blob_release(list->items[index].value);
        ARRAY_REMOVE(list, index, 1);
    }
    if (!change->value) return;
    memmove(&list->items[index + 1], &list->items[index], (size_t)(list->count++ - index) * sizeof(Entry));
    list->items[index] = *change;
    blob_hold(change->value);
}

bool roster_apply(Roster *roster, const Entries *changes) {
    bool is_news = false;
    pthread_mutex_lock(&roster->lock);
    for (int32_t i = 0; i < changes->count; i++) {
        const Entry *change = &changes->items[i];
        apply(&roster->by_kind[change->kind], change);
        is_news |= change->kind == ENTRY_TOKEN || change->kind == ENTRY_RECEIVER;
    }
    if (is_news) atomic_fetch_add(&roster->version, 1);
    pthread_mutex_unlock(&roster->lock);
    return is_news;
}

void roster_drop_before(Roster *roster, EntryKind kind, const char *name) {
    Entries *list = lock(roster, kind);
    int32_t count = place_of(list, name);
    for (int32_t i = 0; i < count; i++) blob_release(list->items[i].value);
    ARRAY_REMOVE(list, 0, count);
    pthread_mutex_unlock(&roster->lock);
}

int32_t roster_count(Roster *roster, EntryKind kind) {
    int32_t count = lock(roster, kind)->count;
    pthread_mutex_unlock(&roster->lock);
    return count;
}

Blob *roster_find(Roster *roster, EntryKind kind, const char *name) {
    const Entries *list = lock(roster, kind);
    int32_t index = place_of(list, name);
    Blob *value = is_at(list, index, name) ? blob_hold(list->items[index].value) : NULL;
    pthread_mutex_unlock(&roster->lock);
    return value;
}

bool roster_has(Roster *roster, EntryKind kind, const char *name) {
    Blob *value = roster_find(roster, kind, name);
    bool is_there = value;
    blob_release(value);
    return is_there;
}

bool roster_next(Roster *roster, Entry *entry) {
    blob_release(entry->value);
    entry->value = NULL;
    const Entries *list = lock(roster, entry->kind);
    int32_t index = place_of(list, entry->name);
    index += is_at(list, index, entry->name);
    if (index < list->count) *entry = list->items[index];
    blob_hold(entry->value);
    pthread_mutex_unlock(&roster->lock);
    return entry->value;
}

Blob *roster_find_last(Roster *roster, EntryKind kind, const char *first_name,
                       bool (*matches)(const Blob *value, const void *context), const void *context) {
    const Entries *list = lock(roster, kind);
    Blob *found = NULL;
    for (int32_t i = list->count - 1, first = place_of(list, first_name); i >= first && !found; i--) {
        if (matches(list->items[i].value, context)) found = blob_hold(list->items[i].value);
    }
    pthread_mutex_unlock(&roster->lock);
    return found;
}
