/* Defines the tables of a data folder as a list of migrations. */
#include "service/store/sqlite.h"

#include "muster/rules.h"
#include "service/telemetry/log.h"

#include <stdio.h>

/* The database's user_version counts the migrations that have been applied. Never change one that was released: add
 * another. */
static const char *const migrations[] = {
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) STRICT;"

    "CREATE TABLE worlds (key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, description TEXT, leader TEXT,"
    "  running INTEGER NOT NULL, speed REAL NOT NULL, epoch INTEGER NOT NULL,"
    "  first_tick INTEGER NOT NULL, tick INTEGER NOT NULL) STRICT;"

    "CREATE TABLE epochs (world INTEGER REFERENCES worlds ON DELETE CASCADE, epoch INTEGER,"
    "  first_tick INTEGER NOT NULL, last_tick INTEGER NOT NULL, PRIMARY KEY (world, epoch)) STRICT, WITHOUT ROWID;"

    /* A fork shares its parent's blobs, which is why it costs so little. */
    "CREATE TABLE blobs (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL) STRICT;"
    "CREATE TABLE checkpoints (world INTEGER REFERENCES worlds ON DELETE CASCADE, epoch INTEGER, tick INTEGER,"
    "  sequence INTEGER, kind INTEGER NOT NULL, rules_version INTEGER NOT NULL, has_late_commands INTEGER NOT NULL,"
    "  weight_bytes INTEGER NOT NULL, blob INTEGER NOT NULL, PRIMARY KEY (world, epoch, tick, sequence))"
    "  STRICT, WITHOUT ROWID;"
    "CREATE INDEX checkpoints_by_blob ON checkpoints (blob);"
    "CREATE TRIGGER drop_unused_blob AFTER DELETE ON checkpoints"
    "  WHEN NOT EXISTS (SELECT 1 FROM checkpoints WHERE blob = old.blob)"
    "  BEGIN DELETE FROM blobs WHERE id = old.blob; END;"

    "CREATE TABLE journal (world INTEGER REFERENCES worlds ON DELETE CASCADE, epoch INTEGER, sequence INTEGER,"
    "  tick INTEGER NOT NULL, command TEXT NOT NULL, PRIMARY KEY (world, epoch, sequence)) STRICT, WITHOUT ROWID;"

    "CREATE TABLE hashes (world INTEGER REFERENCES worlds ON DELETE CASCADE, epoch INTEGER, tick INTEGER,"
    "  hash INTEGER NOT NULL, PRIMARY KEY (world, epoch, tick)) STRICT, WITHOUT ROWID;"

    "CREATE TABLE entries (world INTEGER REFERENCES worlds ON DELETE CASCADE, kind INTEGER, name TEXT,"
    "  value BLOB NOT NULL, PRIMARY KEY (world, kind, name)) STRICT, WITHOUT ROWID;"

    "CREATE TABLE receipts (world INTEGER NOT NULL REFERENCES worlds ON DELETE CASCADE, id TEXT NOT NULL,"
    "  number INTEGER NOT NULL, fingerprint INTEGER NOT NULL, kind INTEGER NOT NULL, unix_seconds INTEGER NOT NULL,"
    "  reply BLOB, PRIMARY KEY (world, id)) STRICT;"
    "CREATE INDEX receipts_in_order ON receipts (world, number);"
    "CREATE INDEX latest_step_reply ON receipts (world) WHERE kind = 1 AND reply IS NOT NULL;",

    /* Worlds may have rules 2. No table changes, but the new version keeps out the releases that lack those rules. */
    "",
};
_Static_assert(MUSTER_RULES_VERSION == 2, "newer rules need a migration, so that older releases refuse the folder");

/* From this version on the tables are today's, so a backup or a transfer can read them without migrating. */
enum { OLDEST_COPYABLE_VERSION = 1, LATEST = MUSTER_COUNT_OF(migrations) };

static int read_version(Sql *sql) {
    return SQL_FIRST(sql, "PRAGMA user_version", SQL_NOTHING) ? sql_int(sql, 0) : 0;
}

static bool refuse_version(int version, MusterError *error) {
    return muster_fail(error, MUSTER_FAILED_PRECONDITION, "",
                       "the data folder has version %d, and this release reads up to %d: %s", version, LATEST,
                       version >= 0 && version < LATEST ? "serve it with this one first" : "use a newer Muster");
}

static void run_migration(Sql *sql, int index) {
    char stamp[48];
    snprintf(stamp, sizeof stamp, "PRAGMA user_version = %d", index + 1);
    sql_begin(sql);
    sql_script(sql, migrations[index]);
    sql_script(sql, stamp);
    sql_end(sql);
}

bool sqlite_migrate(Sql *sql, MusterError *error) {
    sql_lock(sql);
    int version = read_version(sql);
    bool is_known = version >= 0 && version <= LATEST;
    if (version == 0) sql_script(sql, "PRAGMA auto_vacuum = INCREMENTAL");
    if (is_known) {
        /* With synchronous = FULL a commit has reached the disk, so not even a power cut loses what was acknowledged.
         * secure_delete is lowered because Debian's SQLite would overwrite each dropped checkpoint with zeros. */
        sql_script(sql, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                        "PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY;"
                        "PRAGMA journal_size_limit = 8388608;");
        if (version > 0 && version < LATEST)
            log_line(LOG_INFO, "the data folder goes from version %d to %d, which older releases cannot open", version,
                     LATEST);
        for (int index = version; index < LATEST; index++) run_migration(sql, index);
    }
    return sql_unlock(sql, error) && (is_known || refuse_version(version, error));
}

bool sqlite_check_version(Sql *sql, MusterError *error) {
    sql_lock(sql);
    int version = read_version(sql);
    bool is_copyable = version >= OLDEST_COPYABLE_VERSION && version <= LATEST;
    return sql_unlock(sql, error) && (is_copyable || refuse_version(version, error));
}
