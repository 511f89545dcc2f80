/* Copies a database table by table, from one snapshot of the source into one transaction on the target. */
#include "service/store/sql_copy.h"

#include "service/collections/array.h"

#include <stdlib.h>

/* Maps a blob's id in the source to the id that the target chose for it. */
typedef struct {
    int64_t source, target;
} BlobIds;

typedef struct {
    Sql *source, *target;
    ARRAY(BlobIds) blobs; /* The blobs that were copied, sorted by their id in the source. */
} DatabaseCopy;

typedef struct {
    const char *select, *insert;
    const char *columns; /* One letter for each column's type: integer, number, text, blob, or reference to a blob. */
} CopiedTable;

#define TABLE(name, values, columns)                                                                                   \
    { "SELECT * FROM " name, "INSERT INTO " name " VALUES " values, columns }
/* A deletion on a full disk leaves rows without a world for a while. */
#define WORLD_TABLE(name, values, columns)                                                                             \
    { "SELECT * FROM " name " WHERE world IN (SELECT key FROM worlds)", "INSERT INTO " name " VALUES " values, columns }

static const CopiedTable tables[] = {
    TABLE("settings", "(?, ?) ON CONFLICT DO NOTHING", "tb"),
    TABLE("worlds", "(?, ?, ?, ?, ?, ?, ?, ?, ?)", "itttiniii"),
    WORLD_TABLE("epochs", "(?, ?, ?, ?)", "iiii"),
    WORLD_TABLE("checkpoints", "(?, ?, ?, ?, ?, ?, ?, ?, ?)", "iiiiiiiir"),
    WORLD_TABLE("journal", "(?, ?, ?, ?, ?)", "iiiit"),
    WORLD_TABLE("hashes", "(?, ?, ?, ?)", "iiii"),
    WORLD_TABLE("entries", "(?, ?, ?, ?)", "iitb"),
    WORLD_TABLE("receipts", "(?, ?, ?, ?, ?, ?, ?)", "itiiiib"),
};

static bool next_row(const DatabaseCopy *copy) {
    return !copy->target->failed && sql_next(copy->source);
}

/* Adds a lease with no holder, so that the replicas take the world up. If a lease of that id exists, so does a world,
 * durable or not, and this returns false. */
static bool claim_id(Sql *target, SqlValue id, SqlValue key) {
    return !target->driver->is_postgres ||
           SQL_FIRST(target, "INSERT INTO leases (id, key) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING 1", id, key);
}

static int64_t claim_world_ids(const DatabaseCopy *copy) {
    int64_t count = 0;
    SQL_QUERY(copy->source, "SELECT id, key FROM worlds ORDER BY id", SQL_NOTHING);
    for (; next_row(copy); count++) {
        const char *id = sql_text(copy->source, 0);
        if (claim_id(copy->target, SQL_TEXT(id), sql_value(copy->source, 1, SQL_IS_INTEGER))) continue;
        sql_fail(copy->target, "the database has a world named %s already; delete one of the two. Nothing was copied",
                 id);
    }
    return count;
}

static bool has_other_token(const DatabaseCopy *copy) {
    return SQL_FIRST(copy->source, "SELECT value FROM settings WHERE name = 'token-hash'", SQL_NOTHING) &&
           SQL_FIRST(copy->target, "SELECT 1 FROM settings WHERE name = 'token-hash' AND value <> ?",
                     sql_value(copy->source, 0, SQL_IS_BLOB));
}

static void copy_blobs(DatabaseCopy *copy) {
    sql_start(
        copy->source,
        "SELECT id, bytes FROM blobs WHERE id IN (SELECT blob FROM checkpoints JOIN worlds ON key = world) ORDER BY id",
        &SQL_NOTHING, SQL_MANY_ROWS);
    while (next_row(copy) && SQL_FIRST(copy->target, "INSERT INTO blobs (bytes) VALUES (?) RETURNING id",
                                       sql_value(copy->source, 1, SQL_IS_BLOB))) {
        BlobIds ids = {sql_long(copy->source, 0), sql_long(copy->target, 0)};
        sql_need_memory(copy->target, ARRAY_PUSH(&copy->blobs, ids));
    }
}

static int compare_blob_ids(const void *left, const void *right) {
    int64_t left_id = ((const BlobIds *)left)->source, right_id = ((const BlobIds *)right)->source;
    return (left_id > right_id) - (left_id < right_id);
}

static SqlValue read_column(const DatabaseCopy *copy, int column, char letter) {
    if (letter == 'n') return sql_value(copy->source, column, SQL_IS_NUMBER);
    if (letter == 't') return sql_value(copy->source, column, SQL_IS_TEXT);
    if (letter == 'b') return sql_value(copy->source, column, SQL_IS_BLOB);
    int64_t number = sql_long(copy->source, column);
    if (letter == 'i') return SQL_INTEGER(number);
    const BlobIds *ids = copy->blobs.count == 0 ? NULL
                                                : bsearch(&(BlobIds){.source = number}, copy->blobs.items,
                                                          (size_t)copy->blobs.count, sizeof *ids, compare_blob_ids);
    if (!ids) sql_fail(copy->target, "a checkpoint has lost its bytes; delete that world. Nothing was copied");
    return SQL_INTEGER(ids ? ids->target : 0);
}

static void copy_table(const DatabaseCopy *copy, const CopiedTable *table) {
    if (copy->target->failed) return;
    sql_start(copy->source, table->select, &SQL_NOTHING, SQL_MANY_ROWS);
    while (next_row(copy)) {
        SqlValue values[SQL_MAX_VALUES + 1] = {0};
        for (int i = 0; table->columns[i]; i++) values[i] = read_column(copy, i, table->columns[i]);
        sql_start(copy->target, table->insert, values, SQL_NO_ROWS);
    }
}

bool sql_copy(Sql *source, Sql *target, CopyReport *report, MusterError *error) {
    DatabaseCopy copy = {.source = source, .target = target};
    sql_lock(source);
    sql_lock(target);
    sql_begin_snapshot(source);
    sql_begin(target);
    report->kept_own_token = has_other_token(&copy);
    report->world_count = claim_world_ids(&copy);
    if (!target->failed) copy_blobs(&copy);
    for (size_t i = 0; i < MUSTER_COUNT_OF(tables); i++) copy_table(&copy, &tables[i]);
    free(copy.blobs.items);

    if (target->failed) sql_fail(source, "%s", target->error.message);
    sql_end(source);
    if (source->failed) sql_fail(target, "%s", source->error.message);
    sql_end(target);
    sql_unlock(source, error);
    return sql_unlock(target, error);
}
