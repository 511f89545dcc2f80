/* What the files of the SQLite store share. */
#pragma once

#include "service/store/sql.h"
#include "service/store/store.h"

typedef struct {
    Store base;
    int folder_lock;
    Sql writer, reader;

    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    StoreWrite *first, *last;
    bool is_closing;
} SqliteStore;

/* Sets the connection up, and brings the tables to this release's version. */
bool sqlite_migrate(Sql *sql, MusterError *error);

/* Within a transaction. `write->encoded` holds the text of each command. */
void sqlite_apply(Sql *sql, const StoreWrite *write);

bool sqlite_read_worlds(Store *store, int64_t key, WorldRecords *worlds, MusterError *error);
bool sqlite_read_epochs(Store *store, int64_t key, EpochRecords *epochs, MusterError *error);
bool sqlite_read_checkpoints(Store *store, int64_t key, Checkpoints *checkpoints, MusterError *error);
bool sqlite_read_checkpoint_bytes(Store *store, int64_t key, Moment at, Blob **bytes, MusterError *error);
bool sqlite_read_journal(Store *store, int64_t key, Moment after, int32_t limit, Journal *journal, MusterError *error);
bool sqlite_read_hashes(Store *store, int64_t key, Moment from, int32_t limit, HashRecords *hashes, MusterError *error);
bool sqlite_read_receipt(Store *store, int64_t key, const char *id, Receipt *receipt, MusterError *error);
bool sqlite_read_entries(Store *store, int64_t key, Entries *entries, MusterError *error);
bool sqlite_read_setting(Store *store, const char *name, Blob **value, MusterError *error);
