/* Turns a StoreWrite into SQL statements. */
#include "service/store/sql_store.h"

#include <stdio.h>

static void put_record(Sql *sql, const WorldRecord *record) {
    SQL_RUN(sql,
            "INSERT INTO worlds VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (key) DO UPDATE SET"
            " description = ?3, leader = ?4, running = ?5, speed = ?6, epoch = ?7, first_tick = ?8, tick = ?9",
            SQL_INTEGER(record->key), SQL_TEXT(record->id), SQL_TEXT(record->description), SQL_TEXT(record->leader),
            SQL_INTEGER(record->running), SQL_NUMBER(record->speed), SQL_INTEGER(record->epoch),
            SQL_INTEGER(record->first_tick), SQL_INTEGER(record->tick));
}

static void inherit(Sql *sql, const StoreWrite *write) {
    SqlValue key = SQL_INTEGER(write->key), parent = SQL_INTEGER(write->parent.key);
    SqlValue epoch = SQL_INTEGER(write->parent.until.epoch), tick = SQL_INTEGER(write->parent.until.tick);
    SqlValue sequence = SQL_INTEGER(write->parent.until.sequence);
    bool has_start = SQL_FIRST(sql,
                               "INSERT INTO checkpoints SELECT ?, 1, tick, sequence, kind, rules_version,"
                               " has_late_commands, weight_bytes, blob FROM checkpoints"
                               " WHERE world = ? AND epoch = ? AND (tick, sequence) <= (?, ?) RETURNING 1",
                               key, parent, epoch, tick, sequence);
    if (!has_start) sql_fail(sql, "that past was dropped while it was being forked");
    SQL_RUN(sql,
            "INSERT INTO journal SELECT ?, 1, sequence, tick, command FROM journal"
            " WHERE world = ? AND epoch = ? AND sequence <= ?",
            key, parent, epoch, sequence);
    SQL_RUN(sql, "INSERT INTO hashes SELECT ?, 1, tick, hash FROM hashes WHERE world = ? AND epoch = ? AND tick <= ?",
            key, parent, epoch, tick);
}

static void put_checkpoint(Sql *sql, SqlValue key, const Checkpoint *checkpoint, const Blob *bytes) {
    SqlValue epoch = SQL_INTEGER(checkpoint->at.epoch), tick = SQL_INTEGER(checkpoint->at.tick);
    SqlValue sequence = SQL_INTEGER(checkpoint->at.sequence);
    SQL_RUN(sql, "DELETE FROM checkpoints WHERE world = ? AND epoch = ? AND tick = ? AND sequence = ?", key, epoch,
            tick, sequence);
    if (!SQL_FIRST(sql, "INSERT INTO blobs (bytes) VALUES (?) RETURNING id", SQL_BLOB(bytes))) return;
    SQL_RUN(sql, "INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", key, epoch, tick, sequence,
            SQL_INTEGER(checkpoint->kind), SQL_INTEGER(checkpoint->rules_version),
            SQL_INTEGER(checkpoint->has_late_commands), SQL_INTEGER(checkpoint->weight_bytes),
            SQL_INTEGER(sql_long(sql, 0)));
}

#define FORGET_STEP_REPLY " SET reply = NULL WHERE world = ? AND kind = 1 AND reply IS NOT NULL"

static void put_receipt(Sql *sql, SqlValue key, const Receipt *receipt) {
    _Static_assert(RECEIPT_STEP_REPLY == 1, "a partial index needs the number itself");
    if (receipt->kind == RECEIPT_STEP_REPLY) {
        SQL_RUN(sql,
                sql->driver->is_postgres ? "UPDATE receipts" FORGET_STEP_REPLY
                                         : "UPDATE receipts INDEXED BY latest_step_reply" FORGET_STEP_REPLY,
                key);
    }
    SQL_RUN(sql,
            "INSERT INTO receipts VALUES (?1, ?2,"
            " (SELECT coalesce(max(number), 0) + 1 FROM receipts WHERE world = ?1), ?3, ?4, ?5, ?6)"
            " ON CONFLICT (world, id) DO UPDATE SET number = excluded.number,"
            " fingerprint = ?3, kind = ?4, unix_seconds = ?5, reply = ?6",
            key, SQL_TEXT(receipt->id), SQL_INTEGER(receipt->fingerprint), SQL_INTEGER(receipt->kind),
            SQL_INTEGER(receipt->unix_seconds), SQL_BLOB(receipt->reply));
    SQL_RUN(
        sql,
        "DELETE FROM receipts WHERE world = ?1 AND number <= (SELECT max(number) FROM receipts WHERE world = ?1) - ?2",
        key, SQL_INTEGER(RECEIPTS_PER_WORLD));
}

static void put_metadata(Sql *sql, SqlValue key, const MetadataEntry *entry) {
    SqlValue kind = SQL_INTEGER(entry->kind), name = SQL_TEXT(entry->name);
    if (entry->value) {
        SQL_RUN(sql,
                "INSERT INTO entries VALUES (?1, ?2, ?3, ?4) ON CONFLICT (world, kind, name) DO UPDATE SET value = ?4",
                key, kind, name, SQL_BLOB(entry->value));
    } else {
        SQL_RUN(sql, "DELETE FROM entries WHERE world = ? AND kind = ? AND name = ?", key, kind, name);
    }
}

static void drop_before(Sql *sql, SqlValue key, Moment kept) {
    SqlValue epoch = SQL_INTEGER(kept.epoch), tick = SQL_INTEGER(kept.tick), sequence = SQL_INTEGER(kept.sequence);
    SQL_RUN(sql, "DELETE FROM epochs WHERE world = ? AND epoch < ?", key, epoch);
    char first_binding[16];
    snprintf(first_binding, sizeof first_binding, "%010d", kept.epoch);
    SQL_RUN(sql, "DELETE FROM entries WHERE world = ? AND kind = ? AND name < ?", key, SQL_INTEGER(METADATA_BINDING),
            SQL_TEXT(first_binding));
    SQL_RUN(sql, "DELETE FROM checkpoints WHERE world = ? AND (epoch, tick, sequence) < (?, ?, ?)", key, epoch, tick,
            sequence);
    SQL_RUN(sql, "DELETE FROM journal WHERE world = ? AND (epoch, sequence) <= (?, ?)", key, epoch, sequence);
    SQL_RUN(sql, "DELETE FROM hashes WHERE world = ? AND (epoch, tick) < (?, ?)", key, epoch, tick);
}

void sql_write(Sql *sql, const StoreWrite *write) {
    SqlValue key = SQL_INTEGER(write->key);
    if (write->deletes) {
        SQL_RUN(sql, "DELETE FROM worlds WHERE key = ?", key);
        return;
    }
    if (write->has_record) {
        put_record(sql, &write->record);
    } else if (!SQL_FIRST(sql, "SELECT 1 FROM worlds WHERE key = ?", key)) {
        return;
    }
    if (write->parent.store) inherit(sql, write);
    if (write->ended_epoch.epoch) {
        SQL_RUN(sql, "INSERT INTO epochs VALUES (?, ?, ?, ?)", key, SQL_INTEGER(write->ended_epoch.epoch),
                SQL_INTEGER(write->ended_epoch.first_tick), SQL_INTEGER(write->ended_epoch.last_tick));
    }
    if (write->checkpoint_bytes) put_checkpoint(sql, key, &write->checkpoint, write->checkpoint_bytes);
    char *const *commands = write->encoded;
    for (int32_t i = 0; i < write->journal.count; i++) {
        Moment at = write->journal.items[i].at;
        SQL_RUN(sql, "INSERT INTO journal VALUES (?, ?, ?, ?, ?)", key, SQL_INTEGER(at.epoch), SQL_INTEGER(at.sequence),
                SQL_INTEGER(at.tick), SQL_TEXT(commands[i]));
    }
    for (int32_t i = 0; i < write->hashes.count; i++) {
        const HashRecord *hash = &write->hashes.items[i];
        SQL_RUN(sql, "INSERT INTO hashes VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", key, SQL_INTEGER(hash->epoch),
                SQL_INTEGER(hash->tick), SQL_INTEGER(hash->hash));
    }
    for (int32_t i = 0; i < write->receipts.count; i++) put_receipt(sql, key, &write->receipts.items[i]);
    for (int32_t i = 0; i < write->metadata.count; i++) put_metadata(sql, key, &write->metadata.items[i]);
    if (write->keep_from.epoch) drop_before(sql, key, write->keep_from);
}
