/* What is kept of worlds, behind one interface. A world is its record, its checkpoints and its journal.
 *
 * Every change is a StoreWrite to one world, which is kept whole or not at all. Reads block, see every write that has
 * been reported done, and may come from any thread. A failure's message is fit to show to a client, and its
 * status is MUSTER_UNAVAILABLE when the database is away. */
#pragma once

#include "muster/command.h"
#include "service/collections/array.h"
#include "service/collections/blob.h"

enum { WORLD_ID_SIZE = 64, REQUEST_ID_SIZE = 129 };

/* A moment in a world's life. */
typedef struct {
    int32_t epoch, tick;
    int64_t sequence; /* How many commands the epoch has had by then. */
} Moment;

int moment_compare(Moment left, Moment right);

typedef struct {
    int64_t key; /* Tells the world from an earlier or later one of the same id. */
    char id[WORLD_ID_SIZE];
    char *description;
    char *leader; /* JSON: whom it follows, and how far it has come. NULL for a world of its own. */
    bool running;
    double speed;
    int32_t epoch, first_tick;
    int32_t tick; /* The high-water mark: no client has seen a later tick. */
} WorldRecord;

/* An epoch, as far as it has come. Its events are those of the ticks after `first_tick`. */
typedef struct {
    int32_t epoch, first_tick, last_tick;
} EpochRecord;

/* These numbers are stored, and never change. */
typedef enum { CHECKPOINT_SNAPSHOT = 0, CHECKPOINT_SCENARIO = 1 } CheckpointKind;

typedef struct {
    Moment at;
    CheckpointKind kind;
    int32_t rules_version;  /* The rules of the state that it holds. */
    bool has_late_commands; /* It holds commands sent after its tick, so it is not the state "at" that tick. */
    int64_t weight_bytes;   /* Its own size, and that of the journal since the checkpoint before. */
} Checkpoint;

typedef struct {
    Moment at; /* Once it is applied. */
    MusterCommand command;
} JournalEntry;

typedef struct {
    int32_t epoch, tick;
    uint64_t hash;
} HashRecord;

/* These numbers are stored, and never change. */
typedef enum {
    RECEIPT_REPLY = 0,
    RECEIPT_STEP_REPLY = 1,    /* Loses its `reply` when the world's next one is written. */
    RECEIPT_STEP_PROGRESS = 2, /* Of a step that was cut short: `reply` says how to go on. */
} ReceiptKind;

/* What is remembered of a request that had a `requestId`. */
typedef struct {
    char id[REQUEST_ID_SIZE];
    uint64_t fingerprint;
    ReceiptKind kind;
    int64_t unix_seconds;
    Blob *reply;
} Receipt;

enum { RECEIPTS_PER_WORLD = 10000, RECEIPT_LIFE_SECONDS = 24 * 60 * 60 };

/* These numbers are stored, and never change. */
typedef enum {
    ENTRY_TOKEN = 0,    /* By id: the token's hash. */
    ENTRY_RECEIVER = 1, /* By name: its JSON. */
    ENTRY_DELIVERY = 2, /* By the receiver's name: how far its webhook has come. */
    ENTRY_BINDING = 3,  /* The name starts with the epoch in ten digits, and it is dropped with that epoch. */
    ENTRY_KIND_COUNT,
} EntryKind;

enum { ENTRY_NAME_SIZE = 64 };

/* Something that the server keeps for a world, and that is no part of the simulation. No fork inherits one. */
typedef struct {
    EntryKind kind;
    char name[ENTRY_NAME_SIZE];
    Blob *value; /* In a write, NULL deletes it. */
} Entry;

typedef ARRAY(Entry) Entries;
typedef ARRAY(WorldRecord) WorldRecords;
typedef ARRAY(EpochRecord) EpochRecords;
typedef ARRAY(Checkpoint) Checkpoints;
typedef ARRAY(JournalEntry) Journal;
typedef ARRAY(HashRecord) HashRecords;
typedef ARRAY(Receipt) Receipts;

typedef struct Store Store;
typedef struct StoreWrite StoreWrite;

/* The parts are done in the order in which they stand here. Each may be left zero. A write to a world that is not
 * stored does nothing, unless it has a record. */
struct StoreWrite {
    int64_t key;
    int64_t fence; /* In a cluster, the number of the lease under which the world is held. */
    bool deletes;
    bool has_record;
    WorldRecord record;
    /* A fork takes its parent's past up to this moment for its own first epoch. The two stores are of one kind. */
    struct {
        Store *store;
        int64_t key;
        Moment until;
    } parent;
    EpochRecord ended_epoch;
    Checkpoint checkpoint;
    Blob *checkpoint_bytes;
    Journal journal;
    HashRecords hashes;
    Receipts receipts;
    Entries entries;
    /* Drops earlier epochs and checkpoints, and the journal and hashes that lead up to this moment. */
    Moment keep_from;

    /* Called once, on any thread, perhaps before `write` returns. */
    void (*done)(StoreWrite *write);
    void *context;
    bool failed;
    bool is_fenced_off; /* It failed because that lease is over. */
    bool is_uncertain;  /* It failed, yet may be stored: the answer to its commit was lost. */
    MusterError error;
    StoreWrite *next; /* The store's own. */
    void *encoded;    /* The store's own. */
};

/* Readers append to the arrays they are given, oldest first. */
typedef struct {
    /* The store may take the journal's commands out of the write. */
    void (*write)(Store *store, StoreWrite *write);
    /* All worlds when `key` is 0. */
    bool (*read_worlds)(Store *store, int64_t key, WorldRecords *worlds, MusterError *error);
    /* Those that have ended. */
    bool (*read_epochs)(Store *store, int64_t key, EpochRecords *epochs, MusterError *error);
    bool (*read_checkpoints)(Store *store, int64_t key, Checkpoints *checkpoints, MusterError *error);
    /* `*bytes` is NULL when there is no such checkpoint. */
    bool (*read_checkpoint_bytes)(Store *store, int64_t key, Moment at, Blob **bytes, MusterError *error);
    /* Up to `limit` entries of `after.epoch` whose sequence is above `after.sequence`. */
    bool (*read_journal)(Store *store, int64_t key, Moment after, int32_t limit, Journal *journal, MusterError *error);
    /* Up to `limit` hashes of `from.epoch`, from `from.tick` on. */
    bool (*read_hashes)(Store *store, int64_t key, Moment from, int32_t limit, HashRecords *hashes, MusterError *error);
    /* The receipt's id is empty when there is none. */
    bool (*read_receipt)(Store *store, int64_t key, const char *id, Receipt *receipt, MusterError *error);
    /* By kind and name. A store in memory keeps none, and lacks this function: they live in the world's roster. */
    bool (*read_entries)(Store *store, int64_t key, Entries *entries, MusterError *error);
    /* The server's own named values. `*value` is NULL when there is none. The first that is written stays.
     * A store in memory has neither function. */
    bool (*read_setting)(Store *store, const char *name, Blob **value, MusterError *error);
    bool (*write_setting)(Store *store, const char *name, const Blob *value, MusterError *error);
    /* Finishes the writes under way. */
    void (*close)(Store *store);
} StoreMethods;

struct Store {
    const StoreMethods *methods;
};

/* Makes the folder if need be, and locks it against other servers. NULL on failure. */
Store *sqlite_store_open(const char *folder, MusterError *error);

/* `client` is a random number, by which the database's other users know this process. NULL on failure. */
Store *postgres_store_open(const char *url, int64_t client, MusterError *error);

/* Holds one world that is not durable. NULL without memory. */
Store *memory_store_open(void);

bool world_record_copy(WorldRecord *copy, const WorldRecord *record);
void world_record_free(WorldRecord *record);
void world_records_free(WorldRecords *records);
void journal_clear(Journal *journal);
void journal_free(Journal *journal);
void entries_free(Entries *entries);
void store_write_free(StoreWrite *write);
