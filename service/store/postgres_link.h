/* Manages the socket under a PostgreSQL connection: opening it, waiting on it and closing it. */
#pragma once

#include "service/store/postgres.h"

#include <libpq-fe.h>

typedef struct {
    Sql base;
    PostgresOptions options;
    PGconn *connection;        /* The connection, in pipeline mode, or NULL when there is none. */
    int64_t retry_nanoseconds; /* No new attempt to connect is made before this time. */
    char refusal[256];         /* Why the last attempt to connect failed. */
} PostgresLink;

enum { CONNECTION_NAME_SIZE = 64 };

/* Writes the connection's `application_name`, which holds no character that SQL would need escaped. */
void link_name(const PostgresOptions *options, char name[CONNECTION_NAME_SIZE]);
bool link_check_url(const char *url, MusterError *error);
/* link_open and link_receive mark the Sql as failed when they return false or NULL. */
bool link_open(PostgresLink *link);
/* Returns the next result, waiting for it up to the timeout. */
PGresult *link_receive(PostgresLink *link);

/* Marks the Sql as failed with the result's error, or with the connection's when `result` is NULL. */
void link_fail(PostgresLink *link, const PGresult *result);
/* Tells whether the server has closed the connection while it was idle. */
bool link_is_stale(const PostgresLink *link);
/* Closes the connection, which also rolls back its transaction. */
void link_close(PostgresLink *link);
