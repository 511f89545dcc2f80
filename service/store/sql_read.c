/* Implements the store's reads in SQL. They use a connection of their own, so that no commit holds them up. */
#include "service/store/command_codec.h"
#include "service/store/sql_store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static Sql *lock_reader(Store *store) {
    Sql *sql = ((SqlStore *)store)->parts.reader;
    sql_lock(sql);
    return sql;
}

static bool unlock_reader(Store *store, MusterError *error) {
    return sql_unlock(((SqlStore *)store)->parts.reader, error);
}

bool sql_read_worlds(Store *store, int64_t key, WorldRecords *worlds, MusterError *error) {
    Sql *sql = lock_reader(store);
    SQL_QUERY(sql,
              "SELECT key, id, description, leader, running, speed, epoch,"
              " first_tick, tick FROM worlds WHERE key BETWEEN ? AND ?",
              SQL_INTEGER(key), SQL_INTEGER(key ? key : INT64_MAX));
    while (sql_next(sql)) {
        WorldRecord record = {
            .key = sql_long(sql, 0),
            .description = (char *)sql_text(sql, 2),
            .leader = (char *)sql_text(sql, 3),
            .running = sql_int(sql, 4),
            .speed = sql_value(sql, 5, SQL_IS_NUMBER).number,
            .epoch = sql_int(sql, 6),
            .first_tick = sql_int(sql, 7),
            .tick = sql_int(sql, 8),
        };
        snprintf(record.id, sizeof record.id, "%s", sql_text(sql, 1));
        sql_need_memory(sql,
                        ARRAY_RESERVE_MORE(worlds, 1) && world_record_copy(&worlds->items[worlds->count], &record));
        if (!sql->failed) worlds->count++;
    }
    return unlock_reader(store, error);
}

bool sql_read_epochs(Store *store, int64_t key, EpochRecords *epochs, MusterError *error) {
    Sql *sql = lock_reader(store);
    SQL_QUERY(sql, "SELECT epoch, first_tick, last_tick FROM epochs WHERE world = ? ORDER BY 1", SQL_INTEGER(key));
    while (sql_next(sql)) {
        EpochRecord epoch = {sql_int(sql, 0), sql_int(sql, 1), sql_int(sql, 2)};
        sql_need_memory(sql, ARRAY_PUSH(epochs, epoch));
    }
    return unlock_reader(store, error);
}

bool sql_read_checkpoints(Store *store, int64_t key, Checkpoints *checkpoints, MusterError *error) {
    Sql *sql = lock_reader(store);
    SQL_QUERY(sql,
              "SELECT epoch, tick, sequence, kind, rules_version, has_late_commands, weight_bytes"
              " FROM checkpoints WHERE world = ? ORDER BY 1, 2, 3",
              SQL_INTEGER(key));
    while (sql_next(sql)) {
        Checkpoint checkpoint = {
            .at = {sql_int(sql, 0), sql_int(sql, 1), sql_long(sql, 2)},
            .kind = (CheckpointKind)sql_int(sql, 3),
            .rules_version = sql_int(sql, 4),
            .has_late_commands = sql_int(sql, 5),
            .weight_bytes = sql_long(sql, 6),
        };
        sql_need_memory(sql, ARRAY_PUSH(checkpoints, checkpoint));
    }
    return unlock_reader(store, error);
}

bool sql_read_checkpoint_bytes(Store *store, int64_t key, Moment at, Blob **bytes, MusterError *error) {
    Sql *sql = lock_reader(store);
    SQL_QUERY(sql,
              "SELECT bytes FROM checkpoints JOIN blobs ON blobs.id = blob"
              " WHERE world = ? AND epoch = ? AND tick = ? AND sequence = ?",
              SQL_INTEGER(key), SQL_INTEGER(at.epoch), SQL_INTEGER(at.tick), SQL_INTEGER(at.sequence));
    *bytes = sql_next(sql) ? sql_blob(sql, 0) : NULL;
    return unlock_reader(store, error);
}

static void append_entry(Sql *sql, int32_t epoch, Journal *journal) {
    sql_need_memory(sql, ARRAY_RESERVE_MORE(journal, 1));
    if (sql->failed) return;
    JournalEntry *entry = &journal->items[journal->count];
    entry->at = (Moment){epoch, sql_int(sql, 0), sql_long(sql, 1)};
    MusterError cause;
    if (command_from_text(sql_text(sql, 2), &entry->command, &cause)) {
        journal->count++;
        return;
    }
    sql_fail(sql, "command %" PRId64 " of the journal cannot be read: %s", entry->at.sequence, cause.message);
}

bool sql_read_journal(Store *store, int64_t key, Moment after, int32_t limit, Journal *journal, MusterError *error) {
    Sql *sql = lock_reader(store);
    SQL_QUERY(sql,
              "SELECT tick, sequence, command FROM journal WHERE world = ? AND epoch = ? AND sequence > ?"
              " ORDER BY sequence LIMIT ?",
              SQL_INTEGER(key), SQL_INTEGER(after.epoch), SQL_INTEGER(after.sequence), SQL_INTEGER(limit));
    for (size_t weight = 0; weight < JOURNAL_PAGE_BYTES && sql_next(sql);) {
        append_entry(sql, after.epoch, journal);
        if (!sql->failed) weight += command_weight_bytes(&journal->items[journal->count - 1].command);
    }
    return unlock_reader(store, error);
}

bool sql_read_hashes(Store *store, int64_t key, Moment from, int32_t limit, HashRecords *hashes, MusterError *error) {
    Sql *sql = lock_reader(store);
    SQL_QUERY(sql, "SELECT tick, hash FROM hashes WHERE world = ? AND epoch = ? AND tick >= ? ORDER BY 1 LIMIT ?",
              SQL_INTEGER(key), SQL_INTEGER(from.epoch), SQL_INTEGER(from.tick), SQL_INTEGER(limit));
    while (sql_next(sql)) {
        HashRecord hash = {from.epoch, sql_int(sql, 0), (uint64_t)sql_long(sql, 1)};
        sql_need_memory(sql, ARRAY_PUSH(hashes, hash));
    }
    return unlock_reader(store, error);
}

bool sql_read_receipt(Store *store, int64_t key, const char *id, Receipt *receipt, MusterError *error) {
    Sql *sql = lock_reader(store);
    *receipt = (Receipt){0};
    SQL_QUERY(sql, "SELECT fingerprint, kind, unix_seconds, reply FROM receipts WHERE world = ? AND id = ?",
              SQL_INTEGER(key), SQL_TEXT(id));
    if (sql_next(sql)) {
        snprintf(receipt->id, sizeof receipt->id, "%s", id);
        receipt->fingerprint = (uint64_t)sql_long(sql, 0);
        receipt->kind = (ReceiptKind)sql_int(sql, 1);
        receipt->unix_seconds = sql_long(sql, 2);
        receipt->reply = sql_blob(sql, 3);
    }
    return unlock_reader(store, error);
}

bool sql_read_metadata(Store *store, int64_t key, MetadataEntries *entries, MusterError *error) {
    Sql *sql = lock_reader(store);
    SQL_QUERY(sql, "SELECT kind, name, value FROM entries WHERE world = ? AND kind BETWEEN 0 AND ? ORDER BY 1, 2",
              SQL_INTEGER(key), SQL_INTEGER(METADATA_KIND_COUNT - 1));
    while (sql_next(sql)) {
        sql_need_memory(sql, ARRAY_RESERVE_MORE(entries, 1));
        if (sql->failed) continue;
        MetadataEntry *entry = &entries->items[entries->count++];
        *entry = (MetadataEntry){(MetadataKind)sql_int(sql, 0), .value = sql_blob(sql, 2)};
        snprintf(entry->name, sizeof entry->name, "%s", sql_text(sql, 1));
    }
    return unlock_reader(store, error);
}

bool sql_read_setting(Store *store, const char *name, Blob **value, MusterError *error) {
    Sql *sql = lock_reader(store);
    *value = SQL_FIRST(sql, "SELECT value FROM settings WHERE name = ?", SQL_TEXT(name)) ? sql_blob(sql, 0) : NULL;
    return unlock_reader(store, error);
}
