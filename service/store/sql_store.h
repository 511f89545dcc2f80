/* Implements the store on a database, whether SQLite or PostgreSQL. One writer thread commits all waiting writes in one
 * transaction. */
#pragma once

#include "service/store/data_folder.h"
#include "service/store/store.h"

typedef struct {
    Sql *writer, *reader;
    DataFolder *folder; /* The folder that holds the database, or NULL for PostgreSQL. */
    /* Marks the writes from `first` up to `end` whose lease is over. It is called within their transaction, before they
     * run, and may be NULL. */
    void (*check_fences)(Sql *sql, StoreWrite *first, const StoreWrite *end);
} SqlStoreParts;

typedef struct {
    Store base;
    SqlStoreParts parts;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    StoreWrite *first, *last; /* The queue of writes that wait for the writer thread. */
    bool is_closing;
} SqlStore;

/* Takes over the parts and starts the writer thread, or returns NULL. When `reader` is NULL it only closes the parts,
 * and leaves `error` as it is. */
Store *sql_store_open(SqlStoreParts parts, MusterError *error);

/* Runs a write's statements, within the caller's transaction. `write->encoded` holds the text of each command. */
void sql_write(Sql *sql, const StoreWrite *write);

bool sql_read_worlds(Store *store, int64_t key, WorldRecords *worlds, MusterError *error);
bool sql_read_epochs(Store *store, int64_t key, EpochRecords *epochs, MusterError *error);
bool sql_read_checkpoints(Store *store, int64_t key, Checkpoints *checkpoints, MusterError *error);
bool sql_read_checkpoint_bytes(Store *store, int64_t key, Moment at, Blob **bytes, MusterError *error);
bool sql_read_journal(Store *store, int64_t key, Moment after, int32_t limit, Journal *journal, MusterError *error);
bool sql_read_hashes(Store *store, int64_t key, Moment from, int32_t limit, HashRecords *hashes, MusterError *error);
bool sql_read_receipt(Store *store, int64_t key, const char *id, Receipt *receipt, MusterError *error);
bool sql_read_metadata(Store *store, int64_t key, MetadataEntries *entries, MusterError *error);
bool sql_read_setting(Store *store, const char *name, Blob **value, MusterError *error);
