/* Queues writes, and runs the writer thread that commits them in groups and calls each write's `done`. */
#include "service/store/sql_store.h"

#include "service/store/command_codec.h"

#include <stdlib.h>
#include <unistd.h>

static void report(StoreWrite *write) {
    char **commands = write->encoded;
    for (int32_t i = 0; commands && i < write->journal.count; i++) free(commands[i]);
    free(commands);
    write->encoded = NULL;
    write->done(write);
}

/* Commits the writes from `first` up to `end`, and leaves the outcome in each. Returns false when the commit failed and
 * one of the writes may be to blame. */
static bool commit(const SqlStoreParts *parts, StoreWrite *first, const StoreWrite *end) {
    Sql *sql = parts->writer;
    sql_lock(sql);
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
    bool is_final = !sql->failed || sql->is_unavailable || sql->is_uncertain;
    sql_unlock(sql, &(MusterError){0});
    return is_final;
}

/* When a group fails, each write is tried alone, so that one world's error does not fail the others. */
static void commit_group(const SqlStoreParts *parts, StoreWrite *group) {
    bool is_final = commit(parts, group, NULL);
    bool has_deletion = false;
    while (group) {
        StoreWrite *write = group;
        group = group->next;
        if (!is_final) commit(parts, write, group);
        has_deletion |= write->deletes;
        report(write);
    }
    if (has_deletion && parts->after_deletion) parts->after_deletion(parts->writer);
}

static void *commit_until_closed(void *argument) {
    SqlStore *store = argument;
    for (;;) {
        pthread_mutex_lock(&store->lock);
        while (!store->first && !store->is_closing) pthread_cond_wait(&store->has_work, &store->lock);
        StoreWrite *group = store->first;
        store->first = store->last = NULL;
        pthread_mutex_unlock(&store->lock);
        if (!group) return NULL;
        commit_group(&store->parts, group);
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
    if (parts->folder_lock >= 0) close(parts->folder_lock);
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
        if (pthread_create(&store->thread, NULL, commit_until_closed, store) == 0) return &store->base;
    }
    if (parts.reader) muster_fail_memory(error);
    close_parts(&parts);
    free(store);
    return NULL;
}
