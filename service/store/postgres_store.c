/* Opens the store in PostgreSQL, which many replicas share, and checks each write against its world's lease. */
#include "api/support/buffer.h"
#include "service/store/postgres.h"
#include "service/store/sql_store.h"

#include <inttypes.h>
#include <stdlib.h>

/* The timeout is long enough to store a large checkpoint or to delete a long history. */
enum { STATEMENT_TIMEOUT_SECONDS = 30 };

/* Returns the writes' fencing numbers as the text of an SQL array, or NULL when memory runs out. */
static char *list_fences(const StoreWrite *first, const StoreWrite *end) {
    ApiBuffer list = {0};
    for (const StoreWrite *write = first; write != end; write = write->next) {
        api_buffer_printf(&list, "%c%" PRId64, write == first ? '{' : ',', write->fence);
    }
    api_buffer_append_text(&list, "}");
    return api_buffer_take_text(&list);
}

/* Marks the writes whose lease is over. The leases stay locked until the transaction ends, so none can change hands
 * between this check and the commit. A fork also locks its parent's lease, because the parent's history must not change
 * while it is copied. */
static void check_fences(Sql *sql, StoreWrite *first, const StoreWrite *end) {
    char *fences = list_fences(first, end);
    sql_need_memory(sql, fences);
    SQL_QUERY(sql,
              "WITH held AS (SELECT fence FROM leases WHERE fence = ANY (?1::bigint[]) AND replica IS NOT NULL"
              " FOR NO KEY UPDATE)"
              " SELECT fence IN (SELECT fence FROM held)"
              " FROM unnest(?1::bigint[]) WITH ORDINALITY AS writes (fence, place) ORDER BY place",
              SQL_TEXT(fences));
    free(fences);
    for (StoreWrite *write = first; write != end && sql_next(sql); write = write->next) {
        write->is_fenced_off = !sql_int(sql, 0);
    }
    for (const StoreWrite *write = first; write != end; write = write->next) {
        if (write->is_fenced_off) continue;
        if (write->parent.store)
            SQL_RUN(sql, "SELECT FROM leases WHERE key = ? FOR SHARE", SQL_INTEGER(write->parent.key));
        if (write->deletes) SQL_RUN(sql, "DELETE FROM leases WHERE fence = ?", SQL_INTEGER(write->fence));
    }
}

Store *postgres_store_open(const char *url, int64_t client, MusterError *error) {
    SqlStoreParts parts = {.check_fences = check_fences};
    parts.writer =
        postgres_connect((PostgresOptions){url, client, "writer", .timeout_seconds = STATEMENT_TIMEOUT_SECONDS}, error);
    if (parts.writer && postgres_migrate(parts.writer, error))
        parts.reader = postgres_connect(
            (PostgresOptions){url, client, "reader", .timeout_seconds = STATEMENT_TIMEOUT_SECONDS}, error);
    return sql_store_open(parts, error);
}
