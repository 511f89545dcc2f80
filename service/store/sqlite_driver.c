/* The Sql driver for SQLite. It prepares each statement once, and finds it again by the address of its text. */
#include "service/collections/array.h"
#include "service/store/sqlite.h"

#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A backup tool may hold the database's lock for a moment. */
enum { BUSY_TIMEOUT_MILLISECONDS = 5000 };

typedef struct {
    const char *text;
    sqlite3_stmt *statement;
} Prepared;

typedef struct {
    Sql base;
    sqlite3 *database;
    ARRAY(Prepared) prepared;
    sqlite3_stmt *rows; /* The statement whose rows are being read, or NULL once they have run out. */
} Sqlite;

static void check(Sqlite *sqlite, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(sqlite->database) : 0;
    sqlite->base.lacks_room |= code == SQLITE_FULL || code == SQLITE_IOERR;
    char reason[128];
    sql_fail(&sqlite->base, "the data folder failed: %s%s%s", sqlite3_errmsg(sqlite->database), cause ? ": " : "",
             cause ? strerror_r(cause, reason, sizeof reason) : "");
}

static sqlite3_stmt *prepare(Sqlite *sqlite, const char *text) {
    for (int32_t i = 0; i < sqlite->prepared.count; i++) {
        if (sqlite->prepared.items[i].text == text) return sqlite->prepared.items[i].statement;
    }
    sql_need_memory(&sqlite->base, ARRAY_RESERVE_MORE(&sqlite->prepared, 1));
    if (sqlite->base.failed) return NULL;
    sqlite3_stmt *statement = NULL;
    check(sqlite, sqlite3_prepare_v3(sqlite->database, text, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL));
    if (statement) sqlite->prepared.items[sqlite->prepared.count++] = (Prepared){text, statement};
    return statement;
}

static int bind(sqlite3_stmt *statement, int index, const SqlValue *value) {
    switch (value->type) {
    case SQL_IS_INTEGER: return sqlite3_bind_int64(statement, index, value->integer);
    case SQL_IS_NUMBER: return sqlite3_bind_double(statement, index, value->number);
    case SQL_IS_TEXT: return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    default: return sqlite3_bind_blob64(statement, index, value->bytes, value->size, SQLITE_STATIC);
    }
}

static void drop_rows(Sql *sql) {
    Sqlite *sqlite = (Sqlite *)sql;
    if (sqlite->rows) check(sqlite, sqlite3_reset(sqlite->rows));
    sqlite->rows = NULL;
}

static bool next(Sql *sql) {
    Sqlite *sqlite = (Sqlite *)sql;
    int code = sqlite->rows ? sqlite3_step(sqlite->rows) : SQLITE_DONE;
    check(sqlite, code);
    if (code != SQLITE_ROW) drop_rows(sql);
    return code == SQLITE_ROW;
}

static void start(Sql *sql, const char *text, const SqlValue *values, SqlWant want) {
    Sqlite *sqlite = (Sqlite *)sql;
    drop_rows(sql);
    sqlite->rows = prepare(sqlite, text);
    for (int i = 0; sqlite->rows && values[i].type; i++) check(sqlite, bind(sqlite->rows, i + 1, &values[i]));
    while (want == SQL_NO_ROWS && sql_next(sql)) continue;
}

static SqlValue column(Sql *sql, int index, SqlType type) {
    sqlite3_stmt *row = ((Sqlite *)sql)->rows;
    if (type == SQL_IS_INTEGER) return SQL_INTEGER(sqlite3_column_int64(row, index));
    if (type == SQL_IS_NUMBER) return SQL_NUMBER(sqlite3_column_double(row, index));
    if (type == SQL_IS_TEXT) return SQL_TEXT(sqlite3_column_text(row, index));
    if (sqlite3_column_type(row, index) == SQLITE_NULL) return (SqlValue){.type = type};
    const void *bytes = sqlite3_column_blob(row, index); /* SQLite gives NULL for an empty blob. */
    return (SqlValue){type, .bytes = bytes ? bytes : "", .size = (size_t)sqlite3_column_bytes(row, index)};
}

static void run_script(Sql *sql, const char *script) {
    Sqlite *sqlite = (Sqlite *)sql;
    drop_rows(sql);
    if (!sql->failed) check(sqlite, sqlite3_exec(sqlite->database, script, NULL, NULL, NULL));
}

static void end(Sql *sql) {
    sqlite3 *database = ((Sqlite *)sql)->database;
    run_script(sql, "COMMIT");
    /* After some errors SQLite has rolled back by itself. */
    if (!sqlite3_get_autocommit(database)) sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
    /* On a full disk, moving the write-ahead log into the database lets the log start again in the space that it
     * has. */
    if (sql->failed) sqlite3_wal_checkpoint_v2(database, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
}

static void disconnect(Sql *sql) {
    Sqlite *sqlite = (Sqlite *)sql;
    for (int32_t i = 0; i < sqlite->prepared.count; i++) sqlite3_finalize(sqlite->prepared.items[i].statement);
    free(sqlite->prepared.items);
    sqlite3_close(sqlite->database);
}

/* Creates the file readable by its owner alone, because it holds the tokens that followers send to their leaders. An
 * existing file is not opened, since closing it again would drop this process's locks on it. */
static void make_private_file(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0) close(file);
}

Sql *sqlite_connect(const char *folder, const char *file_name, MusterError *error) {
    static const SqlDriver driver = {
        start, next, column, run_script, end, drop_rows, disconnect, "BEGIN IMMEDIATE", "BEGIN", .is_postgres = false};
    Sqlite *sqlite = malloc(sizeof *sqlite);
    if (!sqlite) {
        muster_fail_memory(error);
        return NULL;
    }
    *sqlite = (Sqlite){.base = {&driver, .lock = PTHREAD_MUTEX_INITIALIZER}};
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s%s/%s", folder[0] == '/' ? "" : "./", folder, file_name);
    make_private_file(path);
    sql_lock(&sqlite->base);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    check(sqlite, sqlite3_open_v2(path, &sqlite->database, flags, NULL));
    if (!sqlite->base.failed) check(sqlite, sqlite3_busy_timeout(sqlite->database, BUSY_TIMEOUT_MILLISECONDS));
    if (sql_unlock(&sqlite->base, error)) return &sqlite->base;
    sql_close(&sqlite->base);
    return NULL;
}
