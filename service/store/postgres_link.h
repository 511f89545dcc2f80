/* The socket under a PostgreSQL connection: making it, waiting on it, and giving it up. */
#pragma once

#include "service/store/postgres.h"

#include <libpq-fe.h>

typedef struct {
    Sql base;
    PostgresOptions options;
    PGconn *connection; /* NULL when there is none. It is in pipeline mode. */
    int64_t retry_nanoseconds;
    char refusal[256]; /* Why the last try to connect failed. */
} PostgresLink;

bool link_check_url(const char *url, MusterError *error);
/* Each of these fails the Sql when it returns false or NULL. */
bool link_open(PostgresLink *link);
/* The next result that has come, or comes in time. */
PGresult *link_receive(PostgresLink *link);

/* Fails the Sql with the result's error, or without a result with the connection's. */
void link_fail(PostgresLink *link, const PGresult *result);
/* Whether the server has closed a connection that was not in use. */
bool link_is_stale(const PostgresLink *link);
/* That rolls back its transaction too. */
void link_close(PostgresLink *link);
