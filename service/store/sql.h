/* An Sql is one connection to SQLite or PostgreSQL, with cached statements and a sticky error: after a failure, calls
 * do nothing until the next sql_lock. Statements use the SQL that the two databases have in common, with parameters
 * written as `?` or `?1`. */
#pragma once

#include "muster/base.h"
#include "service/collections/blob.h"

#include <pthread.h>

typedef enum { SQL_NO_MORE, SQL_IS_INTEGER, SQL_IS_NUMBER, SQL_IS_TEXT, SQL_IS_BLOB } SqlType;

enum { SQL_MAX_VALUES = 9 };

typedef struct {
    SqlType type;
    int64_t integer;
    double number;
    const void *bytes; /* The content of a text or a blob. NULL stands for SQL's NULL. */
    size_t size;       /* The size of a blob, in bytes. */
} SqlValue;

typedef enum {
    SQL_NO_ROWS,   /* The statement may run later, together with those after it. */
    SQL_ROWS,      /* The caller reads the rows before the next statement. */
    SQL_MANY_ROWS, /* The caller reads all the rows before the next statement, and they are streamed. */
} SqlWant;

typedef struct Sql Sql;

typedef struct {
    void (*start)(Sql *sql, const char *text, const SqlValue *values, SqlWant want);
    bool (*next)(Sql *sql);
    SqlValue (*column)(Sql *sql, int column, SqlType type);
    void (*script)(Sql *sql, const char *script);
    /* These three are called after a failure too. `flush` runs the statements that are left, and frees the rows. */
    void (*end)(Sql *sql);
    void (*flush)(Sql *sql);
    void (*close)(Sql *sql);
    const char *begin_text, *begin_snapshot_text;
    bool is_postgres;
} SqlDriver;

struct Sql {
    const SqlDriver *driver;
    pthread_mutex_t lock;
    bool failed;
    bool is_unavailable; /* The failure was the database's and not the statement's, so it may pass. */
    bool lacks_room;     /* The disk is full, or takes no writes for another reason. */
    bool is_uncertain;   /* A commit failed in a way that does not tell whether it took effect. */
    MusterError error;
};

#define SQL_INTEGER(value) ((SqlValue){.type = SQL_IS_INTEGER, .integer = (int64_t)(value)})
#define SQL_NUMBER(value) ((SqlValue){.type = SQL_IS_NUMBER, .number = (value)})
#define SQL_TEXT(value) ((SqlValue){.type = SQL_IS_TEXT, .bytes = (value)})
#define SQL_BLOB(blob) ((SqlValue){.type = SQL_IS_BLOB, .bytes = (blob)->bytes, .size = (blob)->size})
#define SQL_NOTHING ((SqlValue){.type = SQL_NO_MORE})

/* These run a statement. `text` must be a constant, because its address is the cache's key. The values must last until
 * the rows are read. */
#define SQL_RUN(sql, text, ...) sql_start(sql, text, (const SqlValue[]){__VA_ARGS__, {0}}, SQL_NO_ROWS)
#define SQL_QUERY(sql, text, ...) sql_start(sql, text, (const SqlValue[]){__VA_ARGS__, {0}}, SQL_ROWS)
/* Runs a query, steps to its first row, and tells whether there is one. */
#define SQL_FIRST(sql, text, ...) (SQL_QUERY(sql, text, __VA_ARGS__), sql_next(sql))

/* Closes and frees the connection. It accepts NULL. */
void sql_close(Sql *sql);

/* All other calls go between these two. sql_unlock tells whether they all succeeded. */
void sql_lock(Sql *sql);
bool sql_unlock(Sql *sql, MusterError *error);

void sql_start(Sql *sql, const char *text, const SqlValue *values, SqlWant want);
/* Steps to the next row, and tells whether there is one. */
bool sql_next(Sql *sql);
/* Runs SQL that has no parameters, without caching it. PostgreSQL accepts only one statement. */
void sql_script(Sql *sql, const char *script);

/* These read a column of the current row. Texts and bytes last until the next row. */
SqlValue sql_value(Sql *sql, int column, SqlType type);
int64_t sql_long(Sql *sql, int column);
int32_t sql_int(Sql *sql, int column);
const char *sql_text(Sql *sql, int column);
/* Returns a copy of the column, or NULL for SQL's NULL. */
Blob *sql_blob(Sql *sql, int column);

/* Records a failure, unless an earlier one is recorded already. */
void sql_fail(Sql *sql, const char *format, ...) __attribute__((format(printf, 2, 3)));
void sql_need_memory(Sql *sql, bool had_memory);

void sql_begin(Sql *sql);
/* Begins a read-only transaction. All its statements see the same moment, and block no writer. */
void sql_begin_snapshot(Sql *sql);
/* Commits, or rolls back after a failure. */
void sql_end(Sql *sql);
