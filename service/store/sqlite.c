/* The store in a data folder. One thread commits all writes that are waiting in one transaction. */
#include "service/store/sqlite.h"

#include "service/store/command_codec.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static void report(StoreWrite *write) {
    char **commands = write->encoded;
    for (int32_t i = 0; commands && i < write->journal.count; i++) free(commands[i]);
    free(commands);
    write->encoded = NULL;
    write->done(write);
}

static bool commit(Sql *sql, const StoreWrite *first, const StoreWrite *end, MusterError *error) {
    sql_lock(sql);
    sql_begin(sql);
    for (const StoreWrite *write = first; write != end; write = write->next) sqlite_apply(sql, write);
    sql_end(sql);
    /* On a full disk, moving the log into the database lets it start again in the space that it has. */
    if (sql->failed) sqlite3_wal_checkpoint_v2(sql->database, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
    return sql_unlock(sql, error);
}

/* Apart from the deletion itself, which must need as little room as it can: it is the cure for a full disk. */
static void shrink_file(Sql *sql) {
    sql_lock(sql);
    sql_script(sql, "PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(PASSIVE)");
    sql_unlock(sql, &(MusterError){0});
}

/* When a group fails each write is tried alone, so that one world's trouble is not another's. */
static void commit_group(Sql *sql, StoreWrite *group) {
    bool is_committed = commit(sql, group, NULL, &group->error);
    bool has_deletion = false;
    while (group) {
        StoreWrite *write = group;
        group = group->next;
        write->failed = !is_committed && !commit(sql, write, group, &write->error);
        has_deletion |= write->deletes;
        report(write);
    }
    if (has_deletion) shrink_file(sql);
}

static void *commit_until_closed(void *argument) {
    SqliteStore *store = argument;
    for (;;) {
        pthread_mutex_lock(&store->lock);
        while (!store->first && !store->is_closing) pthread_cond_wait(&store->has_work, &store->lock);
        StoreWrite *group = store->first;
        store->first = store->last = NULL;
        pthread_mutex_unlock(&store->lock);
        if (!group) return NULL;
        commit_group(&store->writer, group);
    }
}

static bool encode_commands(StoreWrite *write) {
    if (write->journal.count == 0) return true;
    char **commands = write->encoded = calloc((size_t)write->journal.count, sizeof *commands);
    for (int32_t i = 0; commands && i < write->journal.count; i++) {
        commands[i] = command_to_text(&write->journal.items[i].command);
        if (!commands[i]) return false;
    }
    return commands;
}

static void enqueue(Store *base, StoreWrite *write) {
    SqliteStore *store = (SqliteStore *)base;
    if (!encode_commands(write)) {
        write->failed = true;
        muster_fail_memory(&write->error);
        report(write);
        return;
    }
    write->next = NULL;
    pthread_mutex_lock(&store->lock);
    *(store->last ? &store->last->next : &store->first) = write;
    store->last = write;
    pthread_cond_signal(&store->has_work);
    pthread_mutex_unlock(&store->lock);
}

static bool write_setting(Store *base, const char *name, const Blob *value, MusterError *error) {
    Sql *sql = &((SqliteStore *)base)->writer;
    sql_lock(sql);
    SQL_RUN(sql, "INSERT OR REPLACE INTO settings VALUES (?, ?)", SQL_TEXT(name), SQL_BLOB(value));
    return sql_unlock(sql, error);
}

static void close_store(Store *base) {
    SqliteStore *store = (SqliteStore *)base;
    pthread_mutex_lock(&store->lock);
    store->is_closing = true;
    pthread_cond_signal(&store->has_work);
    pthread_mutex_unlock(&store->lock);
    if (store->has_thread) pthread_join(store->thread, NULL);
    sql_close(&store->reader);
    sql_close(&store->writer);
    if (store->folder_lock >= 0) close(store->folder_lock);
    pthread_cond_destroy(&store->has_work);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

static bool refuse_folder(const char *folder, MusterError *error) {
    return muster_fail(error, MUSTER_FAILED_PRECONDITION, "",
                       "cannot use the data folder %s: %m; name another with --data, or use --data :memory:", folder);
}

static bool make_folders(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (slash[1]) mkdir(path, 0777);
        *slash = '/';
    }
    return mkdir(folder, 0700) == 0 || errno == EEXIST;
}

/* The kernel lets go of the lock when the process ends, however it ends. */
static bool lock_folder(SqliteStore *store, const char *folder, MusterError *error) {
    if (!make_folders(folder) || access(folder, W_OK) != 0) return refuse_folder(folder, error);
    store->folder_lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->folder_lock < 0) return refuse_folder(folder, error);
    if (flock(store->folder_lock, LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) return refuse_folder(folder, error);
    return muster_fail(error, MUSTER_FAILED_PRECONDITION, "",
                       "the data folder %s is in use by another server: stop that one, or name another with --data",
                       folder);
}

static bool open_database(SqliteStore *store, const char *folder, MusterError *error) {
    /* Made here so that it is private: it holds the tokens that followers show to their leaders. */
    if (faccessat(store->folder_lock, "muster.db", F_OK, 0) != 0) {
        int file = openat(store->folder_lock, "muster.db", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        if (file < 0) return refuse_folder(folder, error);
        close(file);
    }
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s%s/muster.db", folder[0] == '/' ? "" : "./", folder);
    if (!sql_open(&store->writer, path, error) || !sqlite_migrate(&store->writer, error)) return false;
    if (!sql_open(&store->reader, path, error)) return false;
    store->has_thread = pthread_create(&store->thread, NULL, commit_until_closed, store) == 0;
    return store->has_thread || muster_fail_memory(error);
}

Store *sqlite_store_open(const char *folder, MusterError *error) {
    static const StoreMethods methods = {
        .write = enqueue,
        .read_worlds = sqlite_read_worlds,
        .read_epochs = sqlite_read_epochs,
        .read_checkpoints = sqlite_read_checkpoints,
        .read_checkpoint_bytes = sqlite_read_checkpoint_bytes,
        .read_journal = sqlite_read_journal,
        .read_hashes = sqlite_read_hashes,
        .read_receipt = sqlite_read_receipt,
        .read_entries = sqlite_read_entries,
        .read_setting = sqlite_read_setting,
        .write_setting = write_setting,
        .close = close_store,
    };
    SqliteStore *store = calloc(1, sizeof *store);
    if (!store) {
        muster_fail_memory(error);
        return NULL;
    }
    store->base.methods = &methods;
    store->folder_lock = -1;
    pthread_mutex_init(&store->lock, NULL);
    pthread_cond_init(&store->has_work, NULL);
    if (lock_folder(store, folder, error) && open_database(store, folder, error)) return &store->base;
    close_store(&store->base);
    return NULL;
}
