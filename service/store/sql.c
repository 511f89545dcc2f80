#include "service/store/sql.h"

#include <stdlib.h>
#include <string.h>

/* A backup tool may hold the database's lock for a moment. */
enum { BUSY_TIMEOUT_MILLISECONDS = 5000 };

static void check(Sql *sql, int code) {
    if (sql->failed || code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
    sql->failed = true;
    int cause = code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(sql->database) : 0;
    char reason[128];
    muster_fail(&sql->error, MUSTER_FAILED_PRECONDITION, "", "the data folder failed: %s%s%s",
                sqlite3_errmsg(sql->database), cause ? ": " : "",
                cause ? strerror_r(cause, reason, sizeof reason) : "");
}

bool sql_open(Sql *sql, const char *path, MusterError *error) {
    *sql = (Sql){0};
    pthread_mutex_init(&sql->lock, NULL);
    sql_lock(sql);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    check(sql, sqlite3_open_v2(path, &sql->database, flags, NULL));
    if (!sql->failed) check(sql, sqlite3_busy_timeout(sql->database, BUSY_TIMEOUT_MILLISECONDS));
    return sql_unlock(sql, error);
}

void sql_close(Sql *sql) {
    if (!sql->database) return;
    for (int32_t i = 0; i < sql->statements.count; i++) sqlite3_finalize(sql->statements.items[i].statement);
    free(sql->statements.items);
    sqlite3_close(sql->database);
    pthread_mutex_destroy(&sql->lock);
}

void sql_lock(Sql *sql) {
    pthread_mutex_lock(&sql->lock);
    sql->failed = false;
}

bool sql_unlock(Sql *sql, MusterError *error) {
    bool failed = sql->failed;
    if (failed) *error = sql->error;
    pthread_mutex_unlock(&sql->lock);
    return !failed;
}

void sql_need_memory(Sql *sql, bool had_memory) {
    if (had_memory || sql->failed) return;
    sql->failed = true;
    muster_fail_memory(&sql->error);
}

static sqlite3_stmt *prepare(Sql *sql, const char *text) {
    for (int32_t i = 0; i < sql->statements.count; i++) {
        if (sql->statements.items[i].text == text) return sql->statements.items[i].statement;
    }
    sql_need_memory(sql, ARRAY_RESERVE(&sql->statements, 1));
    if (sql->failed) return NULL;
    sqlite3_stmt *statement = NULL;
    check(sql, sqlite3_prepare_v3(sql->database, text, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL));
    if (statement) sql->statements.items[sql->statements.count++] = (SqlStatement){text, statement};
    return statement;
}

static int bind(sqlite3_stmt *statement, int index, const SqlValue *value) {
    switch (value->type) {
    case SQLITE_INTEGER: return sqlite3_bind_int64(statement, index, value->integer);
    case SQLITE_FLOAT: return sqlite3_bind_double(statement, index, value->number);
    case SQLITE_TEXT: return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    default: return sqlite3_bind_blob64(statement, index, value->bytes, value->size, SQLITE_STATIC);
    }
}

sqlite3_stmt *sql_query(Sql *sql, const char *text, const SqlValue *values) {
    sqlite3_stmt *statement = sql->failed ? NULL : prepare(sql, text);
    for (int i = 0; statement && values[i].type; i++) check(sql, bind(statement, i + 1, &values[i]));
    return statement;
}

bool sql_next(Sql *sql, sqlite3_stmt *statement) {
    int code = sql->failed ? SQLITE_DONE : sqlite3_step(statement);
    check(sql, code);
    if (code != SQLITE_ROW) sqlite3_reset(statement);
    return code == SQLITE_ROW;
}

bool sql_finish(Sql *sql, sqlite3_stmt *statement) {
    bool gave_row = false;
    while (sql_next(sql, statement)) gave_row = true;
    return gave_row;
}

void sql_script(Sql *sql, const char *script) {
    if (!sql->failed) check(sql, sqlite3_exec(sql->database, script, NULL, NULL, NULL));
}

void sql_begin(Sql *sql) {
    sql_script(sql, "BEGIN IMMEDIATE");
}

void sql_end(Sql *sql) {
    sql_script(sql, "COMMIT");
    /* After some errors SQLite has rolled back by itself. */
    if (!sqlite3_get_autocommit(sql->database)) sqlite3_exec(sql->database, "ROLLBACK", NULL, NULL, NULL);
}
