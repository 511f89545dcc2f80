/* The SQLite store's reads, on a connection of their own so that no commit holds them up. */
#include "service/store/command_codec.h"
#include "service/store/sqlite.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static Sql *lock_reader(Store *store) {
    Sql *sql = &((SqliteStore *)store)->reader;
    sql_lock(sql);
    return sql;
}

static char *column_text(sqlite3_stmt *row, int column) {
    return (char *)sqlite3_column_text(row, column);
}

static Blob *column_blob(Sql *sql, sqlite3_stmt *row, int column) {
    const void *bytes = sqlite3_column_blob(row, column);
    if (!bytes) return NULL;
    Blob *blob = blob_copy(bytes, (size_t)sqlite3_column_bytes(row, column));
    sql_need_memory(sql, blob);
    return blob;
}

static bool take_blob(Sql *sql, sqlite3_stmt *row, Blob **blob, MusterError *error) {
    *blob = sql_next(sql, row) ? column_blob(sql, row, 0) : NULL;
    sqlite3_reset(row);
    return sql_unlock(sql, error);
}

bool sqlite_read_worlds(Store *store, int64_t key, WorldRecords *worlds, MusterError *error) {
    Sql *sql = lock_reader(store);
    sqlite3_stmt *row = SQL_QUERY(sql,
                                  "SELECT key, id, description, leader, running, speed, epoch,"
                                  " first_tick, tick FROM worlds WHERE key BETWEEN ? AND ?",
                                  SQL_INTEGER(key), SQL_INTEGER(key ? key : INT64_MAX));
    while (sql_next(sql, row)) {
        WorldRecord record = {
            .key = sqlite3_column_int64(row, 0),
            .description = column_text(row, 2),
            .leader = column_text(row, 3),
            .running = sqlite3_column_int(row, 4),
            .speed = sqlite3_column_double(row, 5),
            .epoch = sqlite3_column_int(row, 6),
            .first_tick = sqlite3_column_int(row, 7),
            .tick = sqlite3_column_int(row, 8),
        };
        snprintf(record.id, sizeof record.id, "%s", column_text(row, 1));
        sql_need_memory(sql, ARRAY_RESERVE(worlds, 1) && world_record_copy(&worlds->items[worlds->count], &record));
        if (!sql->failed) worlds->count++;
    }
    return sql_unlock(sql, error);
}

bool sqlite_read_epochs(Store *store, int64_t key, EpochRecords *epochs, MusterError *error) {
    Sql *sql = lock_reader(store);
    sqlite3_stmt *row =
        SQL_QUERY(sql, "SELECT epoch, first_tick, last_tick FROM epochs WHERE world = ? ORDER BY 1", SQL_INTEGER(key));
    while (sql_next(sql, row)) {
        EpochRecord epoch = {sqlite3_column_int(row, 0), sqlite3_column_int(row, 1), sqlite3_column_int(row, 2)};
        sql_need_memory(sql, ARRAY_PUSH(epochs, epoch));
    }
    return sql_unlock(sql, error);
}

bool sqlite_read_checkpoints(Store *store, int64_t key, Checkpoints *checkpoints, MusterError *error) {
    Sql *sql = lock_reader(store);
    sqlite3_stmt *row = SQL_QUERY(sql,
                                  "SELECT epoch, tick, sequence, kind, rules_version, has_late_commands, weight_bytes"
                                  " FROM checkpoints WHERE world = ? ORDER BY 1, 2, 3",
                                  SQL_INTEGER(key));
    while (sql_next(sql, row)) {
        Checkpoint checkpoint = {
            .at = {sqlite3_column_int(row, 0), sqlite3_column_int(row, 1), sqlite3_column_int64(row, 2)},
            .kind = (CheckpointKind)sqlite3_column_int(row, 3),
            .rules_version = sqlite3_column_int(row, 4),
            .has_late_commands = sqlite3_column_int(row, 5),
            .weight_bytes = sqlite3_column_int64(row, 6),
        };
        sql_need_memory(sql, ARRAY_PUSH(checkpoints, checkpoint));
    }
    return sql_unlock(sql, error);
}

bool sqlite_read_checkpoint_bytes(Store *store, int64_t key, Moment at, Blob **bytes, MusterError *error) {
    Sql *sql = lock_reader(store);
    sqlite3_stmt *row =
        SQL_QUERY(sql,
                  "SELECT bytes FROM checkpoints JOIN blobs ON blobs.id = blob"
                  " WHERE world = ? AND epoch = ? AND tick = ? AND sequence = ?",
                  SQL_INTEGER(key), SQL_INTEGER(at.epoch), SQL_INTEGER(at.tick), SQL_INTEGER(at.sequence));
    return take_blob(sql, row, bytes, error);
}

static void append_entry(Sql *sql, sqlite3_stmt *row, int32_t epoch, Journal *journal) {
    sql_need_memory(sql, ARRAY_RESERVE(journal, 1));
    if (sql->failed) return;
    JournalEntry *entry = &journal->items[journal->count];
    entry->at = (Moment){epoch, sqlite3_column_int(row, 0), sqlite3_column_int64(row, 1)};
    MusterError cause;
    if (command_from_text(column_text(row, 2), &entry->command, &cause)) {
        journal->count++;
        return;
    }
    sql->failed = true;
    muster_fail(&sql->error, MUSTER_FAILED_PRECONDITION, "", "command %" PRId64 " of the journal cannot be read: %s",
                entry->at.sequence, cause.message);
}

bool sqlite_read_journal(Store *store, int64_t key, Moment after, int32_t limit, Journal *journal, MusterError *error) {
    Sql *sql = lock_reader(store);
    sqlite3_stmt *row =
        SQL_QUERY(sql,
                  "SELECT tick, sequence, command FROM journal WHERE world = ? AND epoch = ? AND sequence > ?"
                  " ORDER BY sequence LIMIT ?",
                  SQL_INTEGER(key), SQL_INTEGER(after.epoch), SQL_INTEGER(after.sequence), SQL_INTEGER(limit));
    while (sql_next(sql, row)) append_entry(sql, row, after.epoch, journal);
    return sql_unlock(sql, error);
}

bool sqlite_read_hashes(Store *store, int64_t key, Moment from, int32_t limit, HashRecords *hashes,
                        MusterError *error) {
    Sql *sql = lock_reader(store);
    sqlite3_stmt *row =
        SQL_QUERY(sql, "SELECT tick, hash FROM hashes WHERE world = ? AND epoch = ? AND tick >= ? ORDER BY 1 LIMIT ?",
                  SQL_INTEGER(key), SQL_INTEGER(from.epoch), SQL_INTEGER(from.tick), SQL_INTEGER(limit));
    while (sql_next(sql, row)) {
        HashRecord hash = {from.epoch, sqlite3_column_int(row, 0), (uint64_t)sqlite3_column_int64(row, 1)};
        sql_need_memory(sql, ARRAY_PUSH(hashes, hash));
    }
    return sql_unlock(sql, error);
}

bool sqlite_read_receipt(Store *store, int64_t key, const char *id, Receipt *receipt, MusterError *error) {
    Sql *sql = lock_reader(store);
    *receipt = (Receipt){0};
    sqlite3_stmt *row =
        SQL_QUERY(sql, "SELECT fingerprint, kind, unix_seconds, reply FROM receipts WHERE world = ? AND id = ?",
                  SQL_INTEGER(key), SQL_TEXT(id));
    if (sql_next(sql, row)) {
        snprintf(receipt->id, sizeof receipt->id, "%s", id);
        receipt->fingerprint = (uint64_t)sqlite3_column_int64(row, 0);
        receipt->kind = (ReceiptKind)sqlite3_column_int(row, 1);
        receipt->unix_seconds = sqlite3_column_int64(row, 2);
        receipt->reply = column_blob(sql, row, 3);
    }
    sqlite3_reset(row);
    return sql_unlock(sql, error);
}

bool sqlite_read_entries(Store *store, int64_t key, Entries *entries, MusterError *error) {
    Sql *sql = lock_reader(store);
    sqlite3_stmt *row =
        SQL_QUERY(sql, "SELECT kind, name, value FROM entries WHERE world = ? AND kind BETWEEN 0 AND ? ORDER BY 1, 2",
                  SQL_INTEGER(key), SQL_INTEGER(ENTRY_KIND_COUNT - 1));
    while (sql_next(sql, row)) {
        sql_need_memory(sql, ARRAY_RESERVE(entries, 1));
        if (sql->failed) continue;
        Entry *entry = &entries->items[entries->count++];
        *entry = (Entry){(EntryKind)sqlite3_column_int(row, 0), .value = column_blob(sql, row, 2)};
        snprintf(entry->name, sizeof entry->name, "%s", column_text(row, 1));
    }
    return sql_unlock(sql, error);
}

bool sqlite_read_setting(Store *store, const char *name, Blob **value, MusterError *error) {
    Sql *sql = lock_reader(store);
    return take_blob(sql, SQL_QUERY(sql, "SELECT value FROM settings WHERE name = ?", SQL_TEXT(name)), value, error);
}
