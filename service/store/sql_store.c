/* Queues writes, and runs the writer thread that commits them in groups and calls each write's `done`. The thread also
 * finds out when a full disk has room again. */
#include "service/store/sql_store.h"

#include "service/platform/clock.h"
#include "service/store/command_codec.h"
#include "service/store/sqlite.h"

#include <stdlib.h>
#include <time.h>

#define LOOK_FOR_ROOM_NANOSECONDS (500 * MILLISECOND)

static void report(StoreWrite *write) {
    char **commands = write->encoded;
    for (int32_t i = 0; commands && i < write->journal.count; i++) free(commands[i]);
    free(commands);
    write->encoded = NULL;
    write->done(write);
}

/* Commits the writes from `first` up to `end`, and leaves the outcome in each. Returns false when the commit failed and
 * one of the writes may be to blame. */
static bool commit(SqlStore *store, StoreWrite *first, const StoreWrite *end) {
    const SqlStoreParts *parts = &store->parts;
    Sql *sql = parts->writer;
    sql_lock(sql);
    if (parts->folder) data_folder_limit_growth(parts->folder, sql);
    sql_begin(sql);
    if (parts->check_fences) parts->check_fences(sql, first, end);
    for (const StoreWrite *write = first; write != end; write = write->next) {
        if (!write->is_fenced_off) sql_write(sql, write);
    }
    sql_end(sql);
    for (StoreWrite *write = first; write != end; write = write->next) {
        write->failed = sql->failed || write->is_fenced_off;
        write->is_uncertain = sql->is_uncertain && !write->is_fenced_off;
        if (sql->failed) write->error = sql->error;
        if (write->is_fenced_off)
            muster_fail(&write->error, MUSTER_FAILED_PRECONDITION, "", "this replica has lost the world's lease");
    }
    if (sql->lacks_room) atomic_store(&store->base.is_full, true);
    bool is_final = !sql->failed || sql->is_unavailable || sql->is_uncertain;
    sql_unlock(sql, &(MusterError){0});
    return is_final;
}

/* A write that changes nothing shows whether writes succeed again. */
static void look_for_room(SqlStore *store) {
    if (store->parts.folder && !data_folder_fill_reserve(store->parts.folder)) return;
    Sql *sql = store->parts.writer;
    sql_lock(sql);
    sql_begin(sql);
    SQL_RUN(sql, "INSERT INTO settings VALUES ('probe', ?)", (SqlValue){SQL_IS_BLOB, .bytes = ""});
    sql_script(sql, "DELETE FROM settings WHERE name = 'probe'");
    sql_end(sql);
    if (sql_unlock(sql, &(MusterError){0})) atomic_store(&store->base.is_full, false);
}

static void delete_on_full_disk(SqlStore *store, StoreWrite *write) {
    data_folder_release_reserve(store->parts.folder);
    if (write->failed) write->failed = !sqlite_orphan_world(store->parts.writer, write->key, &write->error);
    sqlite_sweep_orphans(store->parts.writer);
    sqlite_shrink(store->parts.writer);
    look_for_room(store);
}

/* When a group fails, each write is tried alone, so that one world's error does not fail the others. */
static void commit_group(SqlStore *store, StoreWrite *group) {
    bool is_final = commit(store, group, NULL);
    bool may_shrink = false;
    while (group) {
        StoreWrite *write = group;
        group = group->next;
        if (!is_final) commit(store, write, group);
        bool frees_disk = write->deletes && store->parts.folder;
        if (frees_disk && atomic_load(&store->base.is_full)) {
            delete_on_full_disk(store, write);
        } else {
            may_shrink |= frees_disk;
        }
        report(write);
    }
    if (may_shrink) sqlite_shrink(store->parts.writer);
}

/* Takes the waiting writes, if any come by the deadline. Returns false when there are none and the store is closing. */
static bool take_group(SqlStore *store, int64_t deadline, StoreWrite **group) {
    struct timespec until = {deadline / SECOND, deadline % SECOND};
    pthread_mutex_lock(&store->lock);
    while (!store->first && !store->is_closing) {
        if (deadline == NEVER) {
            pthread_cond_wait(&store->has_work, &store->lock);
        } else if (pthread_cond_clockwait(&store->has_work, &store->lock, CLOCK_MONOTONIC, &until) != 0) {
            break;
        }
    }
    *group = store->first;
    store->first = store->last = NULL;
    bool goes_on = *group || !store->is_closing;
    pthread_mutex_unlock(&store->lock);
    return goes_on;
}

static void *commit_until_closed(void *argument) {
    SqlStore *store = argument;
    int64_t next_look = atomic_load(&store->base.is_full) ? 0 : NEVER;
    for (StoreWrite *group; take_group(store, next_look, &group);) {
        if (group) commit_group(store, group);
        int64_t now = clock_now_nanoseconds();
        if (now >= next_look) look_for_room(store);
        if (now >= next_look || next_look == NEVER)
            next_look = atomic_load(&store->base.is_full) ? now + LOOK_FOR_ROOM_NANOSECONDS : NEVER;
    }
    return NULL;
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
    SqlStore *store = (SqlStore *)base;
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
    Sql *sql = ((SqlStore *)base)->parts.writer;
    sql_lock(sql);
    SQL_RUN(sql, "INSERT INTO settings VALUES (?, ?) ON CONFLICT DO NOTHING", SQL_TEXT(name), SQL_BLOB(value));
    return sql_unlock(sql, error);
}

static void close_parts(const SqlStoreParts *parts) {
    sql_close(parts->reader);
    sql_close(parts->writer);
    data_folder_close(parts->folder);
}

static void close_store(Store *base) {
    SqlStore *store = (SqlStore *)base;
    pthread_mutex_lock(&store->lock);
    store->is_closing = true;
    pthread_cond_signal(&store->has_work);
    pthread_mutex_unlock(&store->lock);
    pthread_join(store->thread, NULL);
    close_parts(&store->parts);
    pthread_cond_destroy(&store->has_work);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

Store *sql_store_open(SqlStoreParts parts, MusterError *error) {
    static const StoreMethods methods = {
        .write = enqueue,
        .read_worlds = sql_read_worlds,
        .read_epochs = sql_read_epochs,
        .read_checkpoints = sql_read_checkpoints,
        .read_checkpoint_bytes = sql_read_checkpoint_bytes,
        .read_journal = sql_read_journal,
        .read_hashes = sql_read_hashes,
        .read_receipt = sql_read_receipt,
        .read_metadata = sql_read_metadata,
        .read_setting = sql_read_setting,
        .write_setting = write_setting,
        .close = close_store,
    };
    SqlStore *store = parts.reader ? malloc(sizeof *store) : NULL;
    if (store) {
        *store = (SqlStore){.base.methods = &methods,
                            .parts = parts,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .has_work = PTHREAD_COND_INITIALIZER};
        if (parts.folder) atomic_store(&store->base.is_full, !data_folder_fill_reserve(parts.folder));
        if (pthread_create(&store->thread, NULL, commit_until_closed, store) == 0) return &store->base;
    }
    if (parts.reader) muster_fail_memory(error);
    close_parts(&parts);
    free(store);
    return NULL;
}
