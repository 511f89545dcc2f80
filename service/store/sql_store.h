/* The store in a database, whether SQLite or PostgreSQL. One thread commits all writes that are waiting in one
 * transaction. */
#pragma once

#include "service/store/sql.h"
#include "service/store/store.h"

typedef struct {
    Sql *writer, *reader;
    int folder_lock; /* -1 for none. */
    /* Within the transaction, before the writes up to `end`: marks those that are fenced off. May be NULL. */
    void (*check_fences)(Sql *sql, StoreWrite *first, const StoreWrite *end);
    void (*after_deletion)(Sql *sql); /* May be NULL. */
} SqlStoreParts;

typedef struct {
    Store base;
    SqlStoreParts parts;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    StoreWrite *first, *last;
    bool is_closing;
} SqlStore;

/* Takes the parts over. With no reader it only closes them, and leaves `error` as it is. NULL on failure. */
Store *sql_store_open(SqlStoreParts parts, MusterError *error);

/* Within a transaction. `write->encoded` holds the text of each command. */
void sql_write(Sql *sql, const StoreWrite *write);

bool sql_read_worlds(Store *store, int64_t key, WorldRecords *worlds, MusterError *error);
bool sql_read_epochs(Store *store, int64_t key, EpochRecords *epochs, MusterError *error);
bool sql_read_checkpoints(Store *store, int64_t key, Checkpoints *checkpoints, MusterError *error);
bool sql_read_checkpoint_bytes(Store *store, int64_t key, Moment at, Blob **bytes, MusterError *error);
bool sql_read_journal(Store *store, int64_t key, Moment after, int32_t limit, Journal *journal, MusterError *error);
bool sql_read_hashes(Store *store, int64_t key, Moment from, int32_t limit, HashRecords *hashes, MusterError *error);
bool sql_read_receipt(Store *store, int64_t key, const char *id, Receipt *receipt, MusterError *error);
bool sql_read_entries(Store *store, int64_t key, Entries *entries, MusterError *error);
bool sql_read_setting(Store *store, const char *name, Blob **value, MusterError *error);
