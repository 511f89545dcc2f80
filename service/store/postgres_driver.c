/* The Sql driver for PostgreSQL. Statements are pipelined: they are sent without waiting until rows are wanted or the
 * work ends, so a transaction of any size costs a few round trips. After a failure the connection is closed, and the
 * next use opens a new one. */
#include "api/support/buffer.h"
#include "service/collections/array.h"
#include "service/store/postgres_link.h"

#include <ctype.h>
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BINARY = 1, MAX_UNANSWERED = 1000 };
/* These are the OIDs of PostgreSQL's bigint, double precision, text and bytea. */
static const Oid type_ids[] = {[SQL_IS_INTEGER] = 20, [SQL_IS_NUMBER] = 701, [SQL_IS_TEXT] = 25, [SQL_IS_BLOB] = 17};

typedef struct {
    PostgresLink link;
    /* The texts of the prepared statements. Each statement is named after its index here. */
    ARRAY(const char *) prepared;
    int32_t unanswered_count;
    bool is_in_use, is_streaming;
    PGresult *rows;
    int row;
} Postgres;

static void check_sent(Postgres *postgres, bool is_sent) {
    postgres->unanswered_count++;
    if (!is_sent) link_fail(&postgres->link, NULL);
}

static void keep_rows(Postgres *postgres, PGresult *rows) {
    PQclear(postgres->rows);
    postgres->rows = rows;
    postgres->row = -1;
}

/* Reads results up to the end of what was sent, which leaves the last statement's rows in `rows`. For a statement that
 * streams, it reads one row. */
static void receive(Postgres *postgres) {
    for (PGresult *result; !postgres->link.base.failed && (result = link_receive(&postgres->link));) {
        ExecStatusType status = PQresultStatus(result);
        postgres->is_streaming = status == PGRES_SINGLE_TUPLE;
        if (status == PGRES_PIPELINE_SYNC) {
            PQclear(result);
            return;
        }
        keep_rows(postgres, result);
        if (postgres->is_streaming) return;
        if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) link_fail(&postgres->link, result);
    }
}

static void catch_up(Postgres *postgres) {
    if (postgres->link.base.failed || postgres->unanswered_count == 0) return;
    check_sent(postgres, PQpipelineSync(postgres->link.connection));
    postgres->unanswered_count = 0;
    receive(postgres);
}

static void send_text(Postgres *postgres, const char *text) {
    check_sent(postgres, PQsendQueryParams(postgres->link.connection, text, 0, NULL, NULL, NULL, NULL, BINARY));
}

/* Ends any earlier connection of this one's name, because it may still hold locks. The name is set again and is not
 * read back, because a pooler may have replaced it with one that other applications have too. */
static void claim_name(Postgres *postgres) {
    char name[CONNECTION_NAME_SIZE], text[256];
    link_name(&postgres->link.options, name);
    snprintf(text, sizeof text, "SET application_name = '%s'", name);
    send_text(postgres, text);
    snprintf(text, sizeof text,
             "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '%s'"
             " AND datname = current_database() AND usename = session_user AND pid <> pg_backend_pid()",
             name);
    send_text(postgres, text);
}

/* Sets up a new connection. Sequential scans are turned off, because every statement has an index and a plan made while
 * a table was small would go on ignoring it. */
static void set_up(Postgres *postgres) {
    char timeout[64];
    snprintf(timeout, sizeof timeout, "SET statement_timeout = '%ds'", postgres->link.options.timeout_seconds);
    send_text(postgres, timeout);
    send_text(postgres, "SELECT set_config('search_path', 'muster', false), set_config('enable_seqscan', 'off', false),"
                        " set_config('jit', 'off', false),"
                        " set_config('default_transaction_isolation', 'read committed', false)");
    send_text(postgres, "SELECT set_config('synchronous_commit', 'on', false)"
                        " WHERE current_setting('synchronous_commit') = 'off'");
    claim_name(postgres);
    catch_up(postgres);
}

static bool get_ready(Postgres *postgres) {
    PostgresLink *link = &postgres->link;
    if (!postgres->is_in_use && link->connection && link_is_stale(link)) link_close(link);
    postgres->is_in_use = true;
    if (!link->connection && link_open(link)) {
        postgres->prepared.count = postgres->unanswered_count = 0;
        set_up(postgres);
    }
    return !link->base.failed;
}

/* Rewrites the parameters `?` and `?1` as `$1`. Returns NULL when memory runs out. */
static char *number_parameters(const char *text) {
    ApiBuffer out = {0};
    for (int count = 0; *text; text++) {
        api_buffer_append(&out, *text == '?' ? "$" : text, 1);
        if (*text == '?' && !isdigit((unsigned char)text[1])) api_buffer_printf(&out, "%d", ++count);
    }
    return api_buffer_take_text(&out);
}

typedef struct {
    int count;
    Oid types[SQL_MAX_VALUES];
    const char *bytes[SQL_MAX_VALUES];
    int sizes[SQL_MAX_VALUES], formats[SQL_MAX_VALUES];
    uint64_t numbers[SQL_MAX_VALUES];
} Parameters;

static void add_parameter(Sql *sql, Parameters *parameters, const SqlValue *value) {
    int i = parameters->count++;
    size_t size = value->type == SQL_IS_TEXT && value->bytes ? strlen(value->bytes) : value->size;
    parameters->bytes[i] = value->bytes;
    if (value->type == SQL_IS_INTEGER || value->type == SQL_IS_NUMBER) {
        uint64_t bits = (uint64_t)value->integer;
        if (value->type == SQL_IS_NUMBER) memcpy(&bits, &value->number, sizeof bits);
        parameters->numbers[i] = htobe64(bits);
        parameters->bytes[i] = (const char *)&parameters->numbers[i];
        size = sizeof bits;
    }
    if (size >= 1000 << 20) sql_fail(sql, "the database cannot hold %zu MiB in one piece", size >> 20);
    parameters->types[i] = type_ids[value->type];
    parameters->sizes[i] = (int)size;
    parameters->formats[i] = BINARY;
}

static void prepare(Postgres *postgres, const char *text, const Parameters *parameters, char name[16]) {
    int32_t index = 0;
    while (index < postgres->prepared.count && postgres->prepared.items[index] != text) index++;
    snprintf(name, 16, "s%d", index);
    if (index < postgres->prepared.count) return;
    char *numbered = number_parameters(text);
    sql_need_memory(&postgres->link.base, numbered && ARRAY_PUSH(&postgres->prepared, text));
    if (!postgres->link.base.failed)
        check_sent(postgres,
                   PQsendPrepare(postgres->link.connection, name, numbered, parameters->count, parameters->types));
    free(numbered);
}

static void start(Sql *sql, const char *text, const SqlValue *values, SqlWant want) {
    Postgres *postgres = (Postgres *)sql;
    Parameters parameters = {0};
    for (; values->type; values++) add_parameter(sql, &parameters, values);
    if (sql->failed || !get_ready(postgres)) return;
    char name[16];
    prepare(postgres, text, &parameters, name);
    /* Only the first statement in the pipeline can be made to stream. */
    if (want == SQL_MANY_ROWS) catch_up(postgres);
    if (sql->failed) return;
    PGconn *connection = postgres->link.connection;
    check_sent(postgres, PQsendQueryPrepared(connection, name, parameters.count, parameters.bytes, parameters.sizes,
                                             parameters.formats, BINARY));
    if (want == SQL_MANY_ROWS) PQsetSingleRowMode(connection);
    if (want != SQL_NO_ROWS || postgres->unanswered_count >= MAX_UNANSWERED) catch_up(postgres);
}

static bool next(Sql *sql) {
    Postgres *postgres = (Postgres *)sql;
    if (postgres->is_streaming && postgres->row == 0) receive(postgres);
    return !sql->failed && ++postgres->row < PQntuples(postgres->rows);
}

static SqlValue column(Sql *sql, int index, SqlType type) {
    const Postgres *postgres = (Postgres *)sql;
    SqlValue value = {.type = type};
    if (PQgetisnull(postgres->rows, postgres->row, index)) return value;
    value.bytes = PQgetvalue(postgres->rows, postgres->row, index);
    value.size = (size_t)PQgetlength(postgres->rows, postgres->row, index);
    if (type == SQL_IS_TEXT || type == SQL_IS_BLOB) return value;
    /* The value is read byte by byte, because a boolean or a count is shorter than a bigint. */
    uint64_t bits = 0;
    for (size_t i = 0; i < value.size; i++) bits = bits << 8 | ((const uint8_t *)value.bytes)[i];
    value.integer = (int64_t)bits;
    memcpy(&value.number, &bits, sizeof bits);
    return value;
}

static void run_script(Sql *sql, const char *script) {
    if (get_ready((Postgres *)sql)) send_text((Postgres *)sql, script);
}

/* The statements' results are read before COMMIT is sent, so that only a failure of the commit itself leaves the
 * outcome in doubt. */
static void end(Sql *sql) {
    Postgres *postgres = (Postgres *)sql;
    catch_up(postgres);
    if (sql->failed) return;
    send_text(postgres, "COMMIT");
    catch_up(postgres);
    sql->is_uncertain = sql->failed;
}

static void flush(Sql *sql) {
    Postgres *postgres = (Postgres *)sql;
    catch_up(postgres);
    keep_rows(postgres, NULL);
    if (sql->failed || postgres->is_streaming) link_close(&postgres->link);
    postgres->is_in_use = postgres->is_streaming = false;
    postgres->unanswered_count = 0;
}

static void disconnect(Sql *sql) {
    Postgres *postgres = (Postgres *)sql;
    link_close(&postgres->link);
    free(postgres->prepared.items);
}

Sql *postgres_connect(PostgresOptions options, MusterError *error) {
    static const SqlDriver driver = {start,
                                     next,
                                     column,
                                     run_script,
                                     end,
                                     flush,
                                     disconnect,
                                     "BEGIN",
                                     "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
                                     .is_postgres = true};
    if (!link_check_url(options.url, error)) return NULL;
    Postgres *postgres = malloc(sizeof *postgres);
    if (!postgres) {
        muster_fail_memory(error);
        return NULL;
    }
    *postgres = (Postgres){.link = {.base = {&driver, .lock = PTHREAD_MUTEX_INITIALIZER}, .options = options}};
    Sql *sql = &postgres->link.base;
    sql_lock(sql);
    postgres->link.options.shows_details = true;
    get_ready(postgres);
    postgres->link.options = options;
    if (sql_unlock(sql, error)) return sql;
    sql_close(sql);
    return NULL;
}
