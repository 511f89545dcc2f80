/* Defines the PostgreSQL tables as a list of migrations. The tables of worlds have the same columns as a data
 * folder's. */
#include "service/store/postgres.h"

#include "muster/rules.h"

#include <string.h>

#define OF_WORLD "world bigint NOT NULL REFERENCES worlds ON DELETE CASCADE"
/* Names sort by their bytes, as they do in the server's memory. */
#define NAME "text COLLATE \"C\""

/* The table `version` counts the migrations that have been applied. Never change one that was released: add another. */
static const char *const migrations[] = {
    "DO $$ BEGIN "
    "IF to_regnamespace('muster') IS NULL THEN CREATE SCHEMA muster; END IF;"
    "CREATE TABLE version AS SELECT 0::bigint AS number;"
    "CREATE TABLE settings (name " NAME " PRIMARY KEY, value bytea NOT NULL);"

    "CREATE TABLE worlds (key bigint PRIMARY KEY, id " NAME " NOT NULL UNIQUE, description text, leader text,"
    "  running bigint NOT NULL, speed double precision NOT NULL, epoch bigint NOT NULL,"
    "  first_tick bigint NOT NULL, tick bigint NOT NULL) WITH (fillfactor = 50);"

    "CREATE TABLE epochs (" OF_WORLD ", epoch bigint, first_tick bigint NOT NULL, last_tick bigint NOT NULL,"
    "  PRIMARY KEY (world, epoch));"

    /* Blobs are compressed already, so PostgreSQL is told not to try. */
    "CREATE TABLE blobs (id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY, bytes bytea NOT NULL);"
    "ALTER TABLE blobs ALTER bytes SET STORAGE EXTERNAL;"
    "CREATE TABLE checkpoints (" OF_WORLD ", epoch bigint, tick bigint, sequence bigint, kind bigint NOT NULL,"
    "  rules_version bigint NOT NULL, has_late_commands bigint NOT NULL, weight_bytes bigint NOT NULL,"
    "  blob bigint NOT NULL REFERENCES blobs, PRIMARY KEY (world, epoch, tick, sequence));"
    "CREATE INDEX checkpoints_by_blob ON checkpoints (blob);"
    /* Without the row lock, two replicas that each delete a checkpoint could both leave the shared blob behind. */
    "CREATE FUNCTION drop_unused_blob() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN"
    "  PERFORM FROM muster.blobs WHERE id = old.blob FOR UPDATE;"
    "  DELETE FROM muster.blobs WHERE id = old.blob"
    "    AND NOT EXISTS (SELECT FROM muster.checkpoints WHERE blob = old.blob);"
    "  RETURN NULL; END';"
    "CREATE TRIGGER drop_unused_blob AFTER DELETE ON checkpoints FOR EACH ROW EXECUTE FUNCTION drop_unused_blob();"

    "CREATE TABLE journal (" OF_WORLD ", epoch bigint, sequence bigint, tick bigint NOT NULL, command text NOT NULL,"
    "  PRIMARY KEY (world, epoch, sequence));"

    "CREATE TABLE hashes (" OF_WORLD ", epoch bigint, tick bigint, hash bigint NOT NULL,"
    "  PRIMARY KEY (world, epoch, tick));"

    "CREATE TABLE entries (" OF_WORLD ", kind bigint, name " NAME ", value bytea NOT NULL,"
    "  PRIMARY KEY (world, kind, name));"

    "CREATE TABLE receipts (" OF_WORLD ", id " NAME ", number bigint NOT NULL, fingerprint bigint NOT NULL,"
    "  kind bigint NOT NULL, unix_seconds bigint NOT NULL, reply bytea, PRIMARY KEY (world, id));"
    "CREATE INDEX receipts_in_order ON receipts (world, number);"
    "CREATE INDEX latest_step_reply ON receipts (world) WHERE kind = 1 AND reply IS NOT NULL;"

    /* The remaining tables are the cluster's. A replica renews its one row, and all its leases last as long as that row
     * does. */
    "CREATE TABLE replicas (id bigint PRIMARY KEY, url text NOT NULL, load bigint NOT NULL, has_room boolean NOT NULL,"
    "  is_overdue_at timestamptz NOT NULL, lapses_at timestamptz NOT NULL);"
    /* Every world has a lease, whether or not it is durable. The lease gets a new fencing number whenever it changes
     * hands. */
    "CREATE SEQUENCE fences;"
    "CREATE TABLE leases (id " NAME " PRIMARY KEY, key bigint NOT NULL UNIQUE,"
    "  replica bigint REFERENCES replicas ON DELETE SET NULL, fence bigint NOT NULL UNIQUE DEFAULT nextval('fences'));"
    "CREATE INDEX leases_by_replica ON leases (replica);"
    /* A signpost names the replica that has something, such as a matchup, in its memory alone. */
    "CREATE TABLE signposts (name " NAME " PRIMARY KEY, replica bigint NOT NULL,"
    "  made_at timestamptz NOT NULL DEFAULT now());"
    "END $$",

    /* Worlds may have rules 2, and the new version keeps out the releases that lack those rules. Worlds also move to
     * even out the load: a lease names the replica that is to have it next, and when it last moved. An older replica
     * that is still running leaves `accepts_moves` false. */
    "DO $$ BEGIN "
    "ALTER TABLE replicas ADD accepts_moves boolean NOT NULL DEFAULT false, ADD free_bytes bigint NOT NULL DEFAULT 0;"
    "ALTER TABLE leases ADD heir bigint, ADD moved_at timestamptz;"
    "CREATE INDEX leases_by_move ON leases (moved_at) WHERE moved_at IS NOT NULL;"
    "END $$",
};
_Static_assert(MUSTER_RULES_VERSION == 2, "newer rules need a migration, so that older releases refuse the database");

/* From this version on the tables of worlds are today's, so a backup can read them without migrating. */
enum { OLDEST_COPYABLE_VERSION = 1, LATEST = MUSTER_COUNT_OF(migrations) };

static int32_t read_version(Sql *sql) {
    if (!SQL_FIRST(sql, "SELECT FROM pg_tables WHERE schemaname = 'muster' AND tablename = 'version'", SQL_NOTHING))
        return 0;
    return SQL_FIRST(sql, "SELECT number FROM muster.version", SQL_NOTHING) ? sql_int(sql, 0) : 0;
}

static void refuse_version(Sql *sql, int32_t version) {
    if (version == 0) sql_fail(sql, "the database has none of Muster's tables; check its name");
    sql_fail(sql, "the database has version %d, and this release reads up to %d: %s", version, LATEST,
             version < LATEST ? "serve it with this one first" : "use a newer Muster");
}

static void check_encoding(Sql *sql) {
    if (!SQL_FIRST(sql, "SELECT current_setting('server_encoding')", SQL_NOTHING)) return;
    const char *encoding = sql_text(sql, 0);
    if (strcmp(encoding, "UTF8") != 0 && strcmp(encoding, "SQL_ASCII") != 0)
        sql_fail(sql, "the database's encoding is %s; create it with ENCODING 'UTF8'", encoding);
}

bool postgres_migrate(Sql *sql, MusterError *error) {
    sql_lock(sql);
    sql_begin(sql);
    check_encoding(sql);
    sql_script(sql, "SELECT pg_advisory_xact_lock(x'6D7573746572'::bigint)"); /* The number spells "muster". */
    int32_t version = read_version(sql);
    if (version > LATEST) refuse_version(sql, version);
    for (; version >= 0 && version < LATEST; version++) {
        sql_script(sql, migrations[version]);
        SQL_RUN(sql, "UPDATE muster.version SET number = ?", SQL_INTEGER(version + 1));
    }
    sql_end(sql);
    return sql_unlock(sql, error);
}

bool postgres_check_version(Sql *sql, MusterError *error) {
    sql_lock(sql);
    int32_t version = read_version(sql);
    if (version < OLDEST_COPYABLE_VERSION || version > LATEST) refuse_version(sql, version);
    return sql_unlock(sql, error);
}
