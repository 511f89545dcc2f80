/* Frees room in a data folder by small writes. Each page that changes is written to the log first, so on a full disk
 * one large deletion would fail. */
#include "service/store/sqlite.h"

#define DELETE_SOME(table, columns, count)                                                                             \
    "DELETE FROM " table " WHERE world = ?1 AND (" columns ") IN (SELECT " columns " FROM " table                      \
    " WHERE world = ?1 LIMIT " count ")"

/* The checkpoints go last, because an unfinished sweep is found by them. */
static const char *const sweeps[] = {
    DELETE_SOME("journal", "epoch, sequence", "64"), DELETE_SOME("hashes", "epoch, tick", "4096"),
    DELETE_SOME("receipts", "number", "32"),         DELETE_SOME("entries", "kind, name", "64"),
    DELETE_SOME("epochs", "epoch", "4096"),          DELETE_SOME("checkpoints", "epoch, tick, sequence", "1"),
};

bool sqlite_orphan_world(Sql *sql, int64_t key, MusterError *error) {
    sql_lock(sql);
    sql_script(sql, "PRAGMA foreign_keys = OFF");
    SQL_RUN(sql, "DELETE FROM worlds WHERE key = ?", SQL_INTEGER(key));
    bool is_deleted = sql_unlock(sql, error);
    sql_lock(sql);
    sql_script(sql, "PRAGMA foreign_keys = ON");
    sql_unlock(sql, &(MusterError){0});
    return is_deleted;
}

static void sweep_table(Sql *sql, const char *statement, int64_t key) {
    do {
        SQL_RUN(sql, statement, SQL_INTEGER(key));
    } while (SQL_FIRST(sql, "SELECT 1 WHERE changes() > 0", SQL_NOTHING));
}

void sqlite_sweep_orphans(Sql *sql) {
    sql_lock(sql);
    while (SQL_FIRST(sql, "SELECT DISTINCT world FROM checkpoints EXCEPT SELECT key FROM worlds", SQL_NOTHING)) {
        int64_t key = sql_long(sql, 0);
        for (size_t i = 0; i < MUSTER_COUNT_OF(sweeps); i++) sweep_table(sql, sweeps[i], key);
    }
    sql_unlock(sql, &(MusterError){0});
}

void sqlite_shrink(Sql *sql) {
    sql_lock(sql);
    for (int64_t before = INT64_MAX; SQL_FIRST(sql, "PRAGMA freelist_count", SQL_NOTHING);) {
        int64_t free_pages = sql_long(sql, 0);
        if (free_pages == 0 || free_pages >= before) break;
        before = free_pages;
        sql_script(sql, "PRAGMA incremental_vacuum(128)");
    }
    sql_script(sql, "PRAGMA wal_checkpoint(PASSIVE)");
    sql_unlock(sql, &(MusterError){0});
}
