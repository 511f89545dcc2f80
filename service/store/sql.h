/* One SQLite connection, with cached statements and an error that sticks: after a failure, calls do nothing. */
#pragma once

#include "muster/base.h"
#include "service/base/array.h"

#include <pthread.h>
#include <sqlite3.h>

typedef struct {
    const char *text;
    sqlite3_stmt *statement;
} SqlStatement;

typedef struct {
    sqlite3 *database;
    pthread_mutex_t lock;
    ARRAY(SqlStatement) statements;
    bool failed;
    MusterError error;
} Sql;

typedef struct {
    int type; /* SQLITE_INTEGER and so on; 0 ends a list. */
    int64_t integer;
    double number;
    const void *bytes;
    size_t size;
} SqlValue;

#define SQL_INTEGER(value) ((SqlValue){.type = SQLITE_INTEGER, .integer = (int64_t)(value)})
#define SQL_NUMBER(value) ((SqlValue){.type = SQLITE_FLOAT, .number = (value)})
#define SQL_TEXT(value) ((SqlValue){.type = SQLITE_TEXT, .bytes = (value)})
#define SQL_BLOB(blob) ((SqlValue){.type = SQLITE_BLOB, .bytes = (blob)->bytes, .size = (blob)->size})

/* `text` must be a literal: its address is the cache's key. The values must last until the statement is finished. */
#define SQL_QUERY(sql, text, ...) sql_query(sql, text, (const SqlValue[]){__VA_ARGS__, {0}})
#define SQL_RUN(sql, text, ...) sql_finish(sql, SQL_QUERY(sql, text, __VA_ARGS__))

/* Call sql_close even after a failure. */
bool sql_open(Sql *sql, const char *path, MusterError *error);
void sql_close(Sql *sql);

/* All other calls stand between these two. The second tells whether they all succeeded. */
void sql_lock(Sql *sql);
bool sql_unlock(Sql *sql, MusterError *error);

sqlite3_stmt *sql_query(Sql *sql, const char *text, const SqlValue *values);
/* Steps to the next row. */
bool sql_next(Sql *sql, sqlite3_stmt *statement);
/* Runs the statement to its end, and tells whether it gave a row. */
bool sql_finish(Sql *sql, sqlite3_stmt *statement);
void sql_script(Sql *sql, const char *script);
void sql_need_memory(Sql *sql, bool had_memory);

void sql_begin(Sql *sql);
/* Commits, or rolls back after a failure. */
void sql_end(Sql *sql);
