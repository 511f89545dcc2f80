/* The store keeps worlds, behind one interface for SQLite, PostgreSQL and memory. A stored world is its record, its
 * checkpoints and its journal of commands.
 *
 * Every change is a StoreWrite to one world, which is kept whole or not at all. Reads block, see every write that has
 * been reported done, and may come from any thread. A failure's message is fit to show to a client, and its status is
 * MUSTER_UNAVAILABLE when the database cannot be reached. */
#pragma once

#include "muster/command.h"
#include "service/collections/array.h"
#include "service/collections/blob.h"

#include <stdatomic.h>

enum { WORLD_ID_SIZE = 64, REQUEST_ID_SIZE = 129 };

/* A point in a world's history. An epoch begins when the world is created, reset or resynced. */
typedef struct {
    int32_t epoch, tick;
    int64_t sequence; /* How many commands the epoch has had up to this point. */
} Moment;

int moment_compare(Moment left, Moment right);

typedef struct {
    int64_t key; /* A random number that tells the world from an earlier or later one of the same id. */
    char id[WORLD_ID_SIZE];
    char *description;
    /* For a follower, JSON that names its leader and how far it has come. It is NULL for any other world. */
    char *leader;
    bool running;
    double speed;              /* Simulated seconds for each real one, while the world is running. */
    int32_t epoch, first_tick; /* The current epoch, and the tick at which it began. */
    int32_t tick;              /* The high-water mark: no client has seen a later tick. */
} WorldRecord;

/* The span of an epoch so far. Its events are those of the ticks after `first_tick`, up to `last_tick`. */
typedef struct {
    int32_t epoch, first_tick, last_tick;
} EpochRecord;

/* These numbers are stored, and never change. */
typedef enum { CHECKPOINT_SNAPSHOT = 0, CHECKPOINT_SCENARIO = 1 } CheckpointKind;

typedef struct {
    Moment at;
    CheckpointKind kind;
    int32_t rules_version;  /* The rules of the state that it holds. */
    bool has_late_commands; /* The checkpoint includes commands that were applied after its tick ran. */
    int64_t weight_bytes;   /* The checkpoint's size, plus that of the journal since the checkpoint before. */
} Checkpoint;

typedef struct {
    Moment at; /* The world's moment just after the command was applied. */
    MusterCommand command;
} JournalEntry;

enum { JOURNAL_PAGE_BYTES = 4 << 20 };

typedef struct {
    int32_t epoch, tick;
    uint64_t hash;
} HashRecord;

/* These numbers are stored, and never change. */
typedef enum {
    RECEIPT_REPLY = 0,
    RECEIPT_STEP_REPLY = 1,    /* The receipt loses its `reply` when the world's next step reply is written. */
    RECEIPT_STEP_PROGRESS = 2, /* A step was cut short, and `reply` says how a retry should go on. */
} ReceiptKind;

/* A receipt remembers a request that had a `requestId`, so that a retry gets the same reply and changes nothing. */
typedef struct {
    char id[REQUEST_ID_SIZE];
    uint64_t fingerprint; /* A hash of the request, to tell a retry from another request with the same id. */
    ReceiptKind kind;
    int64_t unix_seconds;
    Blob *reply;
} Receipt;

enum { RECEIPTS_PER_WORLD = 10000, RECEIPT_LIFE_SECONDS = 24 * 60 * 60 };

/* These numbers are stored, and never change. */
typedef enum {
    METADATA_TOKEN = 0,    /* Named by the token's id. The value is the token's hash, and its seat if it has one. */
    METADATA_RECEIVER = 1, /* Named by the receiver. The value is the receiver's JSON. */
    METADATA_DELIVERY = 2, /* Named by the receiver. The value says how far its webhook has come. */
    METADATA_BINDING = 3,  /* The name starts with the epoch in ten digits, and the entry is dropped with that epoch. */
    METADATA_RUNNER = 4,   /* The runner's own notes: the proof of the ticks that have run, and why it paused. */
    METADATA_KIND_COUNT,
} MetadataKind;

enum { METADATA_NAME_SIZE = 64 };

/* A named value that the server keeps for a world, outside the simulation. It is a row of the table `entries`. A fork
 * inherits no metadata. */
typedef struct {
    MetadataKind kind;
    char name[METADATA_NAME_SIZE];
    Blob *value; /* In a write, a NULL value deletes the entry. */
} MetadataEntry;

typedef ARRAY(MetadataEntry) MetadataEntries;
typedef ARRAY(WorldRecord) WorldRecords;
typedef ARRAY(EpochRecord) EpochRecords;
typedef ARRAY(Checkpoint) Checkpoints;
typedef ARRAY(JournalEntry) Journal;
typedef ARRAY(HashRecord) HashRecords;
typedef ARRAY(Receipt) Receipts;

typedef struct Store Store;
typedef struct StoreWrite StoreWrite;

/* One atomic change to one world. Its parts are carried out in the order of the members, and each may be left zero. A
 * write to a world that is not stored does nothing, unless it has a record. */
struct StoreWrite {
    int64_t key;
    int64_t fence; /* In a cluster, the fencing number of the world's lease. The write fails if that lease is over. */
    bool deletes;  /* The write deletes the world, and its other parts are ignored. */
    bool has_record;
    WorldRecord record;
    /* A fork copies its parent's history up to `until` as its own first epoch. The two stores must be of the same
     * kind. */
    struct {
        Store *store;
        int64_t key;
        Moment until;
    } parent;
    EpochRecord ended_epoch; /* An epoch that has just ended, unless its number is 0. */
    Checkpoint checkpoint;
    Blob *checkpoint_bytes; /* The compressed content of `checkpoint`, or NULL for no checkpoint. */
    Journal journal;
    HashRecords hashes;
    Receipts receipts;
    MetadataEntries metadata;
    /* Retention drops the epochs and checkpoints before this moment, and the journal and hashes that lead up to it. */
    Moment keep_from;

    /* Called once, on any thread, perhaps before `write` returns. */
    void (*done)(StoreWrite *write);
    void *context;
    bool failed;
    bool is_fenced_off; /* The write failed because its lease is over. */
    bool is_uncertain;  /* The write failed but may be stored, because the answer to its commit was lost. */
    MusterError error;
    StoreWrite *next; /* Private to the store. */
    void *encoded;    /* Private to the store. */
};

/* The functions of a store. Each read appends to the array that it is given, oldest first. */
typedef struct {
    /* Starts a write, which ends in a call of its `done`. The store may move the commands out of its journal. */
    void (*write)(Store *store, StoreWrite *write);
    /* Reads one world's record, or all of them when `key` is 0. */
    bool (*read_worlds)(Store *store, int64_t key, WorldRecords *worlds, MusterError *error);
    /* Reads the epochs that have ended. */
    bool (*read_epochs)(Store *store, int64_t key, EpochRecords *epochs, MusterError *error);
    bool (*read_checkpoints)(Store *store, int64_t key, Checkpoints *checkpoints, MusterError *error);
    /* Sets `*bytes` to NULL when there is no such checkpoint. */
    bool (*read_checkpoint_bytes)(Store *store, int64_t key, Moment at, Blob **bytes, MusterError *error);
    /* Reads up to `limit` commands of `after.epoch` whose sequence is above `after.sequence`. It stops
     * early once they weigh JOURNAL_PAGE_BYTES. */
    bool (*read_journal)(Store *store, int64_t key, Moment after, int32_t limit, Journal *journal, MusterError *error);
    /* Reads up to `limit` hashes of `from.epoch`, from `from.tick` on. */
    bool (*read_hashes)(Store *store, int64_t key, Moment from, int32_t limit, HashRecords *hashes, MusterError *error);
    /* Leaves the receipt's id empty when there is no such receipt. */
    bool (*read_receipt)(Store *store, int64_t key, const char *id, Receipt *receipt, MusterError *error);
    /* Reads a world's metadata, sorted by kind and name. The in-memory store lacks this function, because its world's
     * WorldMetadata is the only copy. */
    bool (*read_metadata)(Store *store, int64_t key, MetadataEntries *metadata, MusterError *error);
    /* These read and write the server's own named values. `*value` is NULL when there is none, and a value that exists
     * is never overwritten. The in-memory store has neither function. */
    bool (*read_setting)(Store *store, const char *name, Blob **value, MusterError *error);
    bool (*write_setting)(Store *store, const char *name, const Blob *value, MusterError *error);
    /* Finishes the writes under way, and frees the store. */
    void (*close)(Store *store);
} StoreMethods;

struct Store {
    const StoreMethods *methods;
    atomic_bool is_full; /* A write has failed for lack of room, and none has been made since. */
};

/* Opens the store in a data folder, which it creates if need be and locks against other servers. Returns NULL on
 * failure. */
Store *sqlite_store_open(const char *folder, MusterError *error);

/* Opens the store in PostgreSQL, or returns NULL. `client` is a random number by which other replicas know this
 * process. */
Store *postgres_store_open(const char *url, int64_t client, MusterError *error);

/* Opens a store for one world that is not durable. Returns NULL when memory runs out. */
Store *memory_store_open(void);

bool world_record_copy(WorldRecord *copy, const WorldRecord *record);
void world_record_free(WorldRecord *record);
void world_records_free(WorldRecords *records);
void journal_clear(Journal *journal);
void journal_free(Journal *journal);
void metadata_entries_free(MetadataEntries *metadata);
void store_write_free(StoreWrite *write);
