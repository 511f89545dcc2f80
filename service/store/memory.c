/* The in-memory store holds one world that is not durable. It keeps the same history as a database does, in sorted
 * arrays, and finishes each write before returning. */
#include "api/support/charge.h"
#include "muster/bisect.h"
#include "service/store/command_codec.h"
#include "service/store/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Checkpoint checkpoint;
    Blob *bytes;
} HeldCheckpoint;

typedef struct {
    Store base;
    pthread_mutex_t lock;
    bool exists;
    WorldRecord record;
    EpochRecords epochs;
    ARRAY(HeldCheckpoint) checkpoints;
    Journal journal;
    HashRecords hashes;
    Receipts receipts;
    ApiCharge replies_charge; /* For the receipts' large replies. */
} MemoryStore;

static MemoryStore *lock(Store *base) {
    MemoryStore *store = (MemoryStore *)base;
    pthread_mutex_lock(&store->lock);
    return store;
}

static bool unlock(MemoryStore *store, bool had_memory, MusterError *error) {
    pthread_mutex_unlock(&store->lock);
    return had_memory || muster_fail_memory(error);
}

static int32_t first_entry_after(const Journal *journal, Moment after) {
    const JournalEntry *entries = journal->items;
    return MUSTER_BISECT(i, 0, journal->count,
                         entries[i].at.epoch < after.epoch ||
                             (entries[i].at.epoch == after.epoch && entries[i].at.sequence <= after.sequence));
}

static int32_t first_hash_from(const HashRecords *hashes, Moment from) {
    const HashRecord *items = hashes->items;
    return MUSTER_BISECT(i, 0, hashes->count,
                         items[i].epoch < from.epoch || (items[i].epoch == from.epoch && items[i].tick < from.tick));
}

static bool append_copy(Journal *journal, Moment at, const MusterCommand *command) {
    if (!ARRAY_RESERVE_MORE(journal, 1) || !command_copy(&journal->items[journal->count].command, command))
        return false;
    journal->items[journal->count++].at = at;
    return true;
}

static bool inherit(MemoryStore *store, const MemoryStore *parent, Moment until) {
    for (int32_t i = 0; i < parent->checkpoints.count; i++) {
        HeldCheckpoint held = parent->checkpoints.items[i];
        if (held.checkpoint.at.epoch != until.epoch || moment_compare(held.checkpoint.at, until) > 0) continue;
        held.checkpoint.at.epoch = 1;
        if (!ARRAY_PUSH(&store->checkpoints, held)) return false;
        blob_hold(held.bytes);
    }
    Moment start = {.epoch = until.epoch};
    for (int32_t i = first_entry_after(&parent->journal, start); i < first_entry_after(&parent->journal, until); i++) {
        const JournalEntry *entry = &parent->journal.items[i];
        if (!append_copy(&store->journal, (Moment){1, entry->at.tick, entry->at.sequence}, &entry->command))
            return false;
    }
    int32_t end = first_hash_from(&parent->hashes, (Moment){until.epoch, until.tick + 1, 0});
    for (int32_t i = first_hash_from(&parent->hashes, start); i < end; i++) {
        const HashRecord *hash = &parent->hashes.items[i];
        if (!ARRAY_PUSH(&store->hashes, (HashRecord){1, hash->tick, hash->hash})) return false;
    }
    return store->checkpoints.count > 0;
}

/* A checkpoint that took long to compress may arrive after the first one of a later epoch, so it is inserted in
 * order. */
static void insert_checkpoint(MemoryStore *store, HeldCheckpoint held) {
    HeldCheckpoint *items = store->checkpoints.items;
    int32_t index = store->checkpoints.count++;
    for (; index > 0 && moment_compare(items[index - 1].checkpoint.at, held.checkpoint.at) > 0; index--) {
        items[index] = items[index - 1];
    }
    items[index] = held;
}

/* A small reply is always kept, and so is the progress that a retry needs. A world has only one step's reply. */
static size_t charged_bytes(const Receipt *receipt) {
    enum { SMALL_REPLY_BYTES = 1 << 10, SMALL_STEP_REPLY_BYTES = 64 << 10 };
    if (!receipt->reply || receipt->kind == RECEIPT_STEP_PROGRESS) return 0;
    size_t small_bytes = receipt->kind == RECEIPT_STEP_REPLY ? SMALL_STEP_REPLY_BYTES : SMALL_REPLY_BYTES;
    return receipt->reply->size > small_bytes ? receipt->reply->size : 0;
}

static void drop_reply(MemoryStore *store, Receipt *receipt) {
    api_charge_remove(&store->replies_charge, charged_bytes(receipt));
    blob_release(receipt->reply);
    receipt->reply = NULL;
}

/* Makes room for a reply by dropping the oldest large ones. Their receipts stay, so no request is applied twice. */
static bool charge_for_reply(MemoryStore *store, const Receipt *receipt) {
    for (int32_t i = 0; !api_charge_add(&store->replies_charge, charged_bytes(receipt)); i++) {
        while (i < store->receipts.count && charged_bytes(&store->receipts.items[i]) == 0) i++;
        if (i == store->receipts.count) return false;
        drop_reply(store, &store->receipts.items[i]);
    }
    return true;
}

static void add_receipt(MemoryStore *store, Receipt receipt) {
    Receipts *receipts = &store->receipts;
    for (int32_t i = receipts->count - 1; i >= 0; i--) {
        Receipt *old = &receipts->items[i];
        bool is_replaced = old->fingerprint == receipt.fingerprint && strcmp(old->id, receipt.id) == 0;
        bool is_outdated = old->kind == RECEIPT_STEP_REPLY && receipt.kind == RECEIPT_STEP_REPLY;
        if (!is_replaced && !(is_outdated && old->reply)) continue;
        drop_reply(store, old);
        if (is_replaced) ARRAY_REMOVE(receipts, i, 1);
    }
    /* Dropping many receipts at a time keeps the cost of moving the rest low. */
    enum { SLACK = RECEIPTS_PER_WORLD / 16 };
    if (receipts->count == RECEIPTS_PER_WORLD + SLACK) {
        for (int32_t i = 0; i < SLACK; i++) drop_reply(store, &receipts->items[i]);
        ARRAY_REMOVE(receipts, 0, SLACK);
    }
    receipt.reply = charge_for_reply(store, &receipt) ? blob_hold(receipt.reply) : NULL;
    receipts->items[receipts->count++] = receipt;
}

static void drop_before(MemoryStore *store, Moment kept) {
    int32_t count = 0;
    while (count < store->epochs.count && store->epochs.items[count].epoch < kept.epoch) count++;
    ARRAY_REMOVE(&store->epochs, 0, count);

    for (count = 0; count < store->checkpoints.count; count++) {
        if (moment_compare(store->checkpoints.items[count].checkpoint.at, kept) >= 0) break;
        blob_release(store->checkpoints.items[count].bytes);
    }
    ARRAY_REMOVE(&store->checkpoints, 0, count);

    count = first_entry_after(&store->journal, kept);
    for (int32_t i = 0; i < count; i++) muster_command_free(&store->journal.items[i].command);
    ARRAY_REMOVE(&store->journal, 0, count);
    ARRAY_REMOVE(&store->hashes, 0, first_hash_from(&store->hashes, kept));
}

/* Does everything that can fail before anything changes, so that a write is atomic. */
static bool prepare(MemoryStore *store, const StoreWrite *write) {
    if (write->parent.store) {
        MemoryStore *parent = lock(write->parent.store);
        bool inherited = inherit(store, parent, write->parent.until);
        pthread_mutex_unlock(&parent->lock);
        if (!inherited) return false;
    }
    return ARRAY_RESERVE_MORE(&store->epochs, 1) && ARRAY_RESERVE_MORE(&store->checkpoints, 1) &&
           ARRAY_RESERVE_MORE(&store->journal, write->journal.count) &&
           ARRAY_RESERVE_MORE(&store->hashes, write->hashes.count) &&
           ARRAY_RESERVE_MORE(&store->receipts, write->receipts.count);
}

static void take(MemoryStore *store, StoreWrite *write) {
    if (write->has_record) {
        WorldRecord replaced = store->record;
        store->record = write->record;
        write->record = replaced;
        store->exists = true;
    }
    if (write->ended_epoch.epoch) store->epochs.items[store->epochs.count++] = write->ended_epoch;
    if (write->checkpoint_bytes) {
        insert_checkpoint(store, (HeldCheckpoint){write->checkpoint, blob_hold(write->checkpoint_bytes)});
    }
    for (int32_t i = 0; i < write->journal.count; i++) {
        store->journal.items[store->journal.count++] = write->journal.items[i];
    }
    write->journal.count = 0;
    for (int32_t i = 0; i < write->hashes.count; i++) {
        HashRecord hash = write->hashes.items[i];
        bool is_new = first_hash_from(&store->hashes, (Moment){hash.epoch, hash.tick, 0}) == store->hashes.count;
        if (is_new) store->hashes.items[store->hashes.count++] = hash;
    }
    for (int32_t i = 0; i < write->receipts.count; i++) add_receipt(store, write->receipts.items[i]);
    if (write->keep_from.epoch) drop_before(store, write->keep_from);
}

static void write_now(Store *base, StoreWrite *write) {
    MemoryStore *store = (MemoryStore *)base;
    /* No other thread knows a fork before its first write, so only its parent's lock is needed. */
    bool is_prepared = write->parent.store && prepare(store, write);
    lock(base);
    if (!write->parent.store) is_prepared = prepare(store, write);
    if (write->deletes) store->exists = false;
    if (is_prepared && (store->exists || write->has_record)) take(store, write);
    write->failed = !unlock(store, is_prepared || write->deletes, &write->error);
    write->done(write);
}

static bool read_worlds(Store *base, int64_t key, WorldRecords *worlds, MusterError *error) {
    (void)key;
    MemoryStore *store = lock(base);
    if (!store->exists) return unlock(store, true, error);
    bool ok = ARRAY_RESERVE_MORE(worlds, 1) && world_record_copy(&worlds->items[worlds->count], &store->record);
    if (ok) worlds->count++;
    return unlock(store, ok, error);
}

static bool read_epochs(Store *base, int64_t key, EpochRecords *epochs, MusterError *error) {
    (void)key;
    MemoryStore *store = lock(base);
    bool ok = true;
    for (int32_t i = 0; ok && i < store->epochs.count; i++) ok = ARRAY_PUSH(epochs, store->epochs.items[i]);
    return unlock(store, ok, error);
}

static bool read_checkpoints(Store *base, int64_t key, Checkpoints *checkpoints, MusterError *error) {
    (void)key;
    MemoryStore *store = lock(base);
    bool ok = true;
    for (int32_t i = 0; ok && i < store->checkpoints.count; i++) {
        ok = ARRAY_PUSH(checkpoints, store->checkpoints.items[i].checkpoint);
    }
    return unlock(store, ok, error);
}

static bool read_checkpoint_bytes(Store *base, int64_t key, Moment at, Blob **bytes, MusterError *error) {
    (void)key;
    MemoryStore *store = lock(base);
    *bytes = NULL;
    for (int32_t i = store->checkpoints.count - 1; i >= 0 && !*bytes; i--) {
        const HeldCheckpoint *held = &store->checkpoints.items[i];
        if (moment_compare(held->checkpoint.at, at) == 0) *bytes = blob_hold(held->bytes);
    }
    return unlock(store, true, error);
}

static bool read_journal(Store *base, int64_t key, Moment after, int32_t limit, Journal *journal, MusterError *error) {
    (void)key;
    MemoryStore *store = lock(base);
    bool ok = true;
    size_t weight = 0;
    for (int32_t i = first_entry_after(&store->journal, after); ok && limit > 0 && i < store->journal.count; i++) {
        const JournalEntry *entry = &store->journal.items[i];
        if (entry->at.epoch != after.epoch || weight >= JOURNAL_PAGE_BYTES) break;
        weight += command_weight_bytes(&entry->command);
        ok = append_copy(journal, entry->at, &entry->command);
        limit--;
    }
    return unlock(store, ok, error);
}

static bool read_hashes(Store *base, int64_t key, Moment from, int32_t limit, HashRecords *hashes, MusterError *error) {
    (void)key;
    MemoryStore *store = lock(base);
    bool ok = true;
    for (int32_t i = first_hash_from(&store->hashes, from); ok && limit > 0 && i < store->hashes.count; i++) {
        if (store->hashes.items[i].epoch != from.epoch) break;
        ok = ARRAY_PUSH(hashes, store->hashes.items[i]);
        limit--;
    }
    return unlock(store, ok, error);
}

static bool read_receipt(Store *base, int64_t key, const char *id, Receipt *receipt, MusterError *error) {
    (void)key;
    MemoryStore *store = lock(base);
    *receipt = (Receipt){0};
    for (int32_t i = store->receipts.count - 1; i >= 0 && !receipt->id[0]; i--) {
        if (strcmp(store->receipts.items[i].id, id) == 0) *receipt = store->receipts.items[i];
    }
    blob_hold(receipt->reply);
    return unlock(store, true, error);
}

static void close_store(Store *base) {
    MemoryStore *store = (MemoryStore *)base;
    drop_before(store, (Moment){.epoch = INT32_MAX});
    for (int32_t i = 0; i < store->receipts.count; i++) drop_reply(store, &store->receipts.items[i]);
    free(store->receipts.items);
    free(store->hashes.items);
    free(store->journal.items);
    free(store->checkpoints.items);
    free(store->epochs.items);
    world_record_free(&store->record);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

Store *memory_store_open(void) {
    static const StoreMethods methods = {
        .write = write_now,
        .read_worlds = read_worlds,
        .read_epochs = read_epochs,
        .read_checkpoints = read_checkpoints,
        .read_checkpoint_bytes = read_checkpoint_bytes,
        .read_journal = read_journal,
        .read_hashes = read_hashes,
        .read_receipt = read_receipt,
        .close = close_store,
    };
    MemoryStore *store = calloc(1, sizeof *store);
    if (!store) return NULL;
    store->base.methods = &methods;
    store->replies_charge.priority = API_PRIORITY_CACHE;
    pthread_mutex_init(&store->lock, NULL);
    return &store->base;
}
