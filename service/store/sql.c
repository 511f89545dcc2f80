/* Implements what both drivers share, which is the lock and the sticky error, and passes the rest on to the driver. */
#include "service/store/sql.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void sql_close(Sql *sql) {
    if (!sql) return;
    sql->driver->close(sql);
    pthread_mutex_destroy(&sql->lock);
    free(sql);
}

void sql_lock(Sql *sql) {
    pthread_mutex_lock(&sql->lock);
    sql->failed = sql->is_unavailable = sql->lacks_room = sql->is_uncertain = false;
}

bool sql_unlock(Sql *sql, MusterError *error) {
    sql->driver->flush(sql);
    bool failed = sql->failed;
    if (failed) *error = sql->error;
    if (failed && sql->is_unavailable) error->status = MUSTER_UNAVAILABLE;
    pthread_mutex_unlock(&sql->lock);
    return !failed;
}

void sql_start(Sql *sql, const char *text, const SqlValue *values, SqlWant want) {
    if (!sql->failed) sql->driver->start(sql, text, values, want);
}

bool sql_next(Sql *sql) {
    return !sql->failed && sql->driver->next(sql);
}

void sql_script(Sql *sql, const char *script) {
    if (!sql->failed) sql->driver->script(sql, script);
}

SqlValue sql_value(Sql *sql, int column, SqlType type) {
    return sql->driver->column(sql, column, type);
}

int64_t sql_long(Sql *sql, int column) {
    return sql_value(sql, column, SQL_IS_INTEGER).integer;
}

int32_t sql_int(Sql *sql, int column) {
    return (int32_t)sql_long(sql, column);
}

const char *sql_text(Sql *sql, int column) {
    return sql_value(sql, column, SQL_IS_TEXT).bytes;
}

Blob *sql_blob(Sql *sql, int column) {
    SqlValue value = sql_value(sql, column, SQL_IS_BLOB);
    if (!value.bytes) return NULL;
    Blob *blob = blob_copy(value.bytes, value.size);
    sql_need_memory(sql, blob);
    return blob;
}

void sql_fail(Sql *sql, const char *format, ...) {
    if (sql->failed) return;
    sql->failed = true;
    sql->error = (MusterError){.status = MUSTER_FAILED_PRECONDITION};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sql->error.message, sizeof sql->error.message, format, arguments);
    va_end(arguments);
}

void sql_need_memory(Sql *sql, bool had_memory) {
    if (had_memory || sql->failed) return;
    sql->failed = true;
    muster_fail_memory(&sql->error);
}

void sql_begin(Sql *sql) {
    sql_script(sql, sql->driver->begin_text);
}

void sql_begin_snapshot(Sql *sql) {
    sql_script(sql, sql->driver->begin_snapshot_text);
}

void sql_end(Sql *sql) {
    sql->driver->end(sql);
}
