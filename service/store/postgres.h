/* Connects to a PostgreSQL database and migrates it. All of Muster's tables are in the schema `muster`. */
#pragma once

#include "service/store/sql.h"

typedef struct {
    const char *url; /* The database's URL, which must outlive the connection. */
    /* The database lists the connection as "muster CLIENT PURPOSE". Connecting ends any earlier connection of that
     * name. */
    int64_t client;
    const char *purpose;
    int32_t timeout_seconds; /* The limit on one statement, or 0 for none. */
    bool shows_details; /* Errors may name the database's host and user. Set this only when they reach no client. */
} PostgresOptions;

bool is_postgres_url(const char *place);
/* Tells whether the text is a PostgreSQL URL or was probably meant as one: any other URL, a mistyped one, or libpq's
 * `host=... dbname=...`. Such a text must not be taken for a folder's name, nor be quoted, as it may hold a
 * password. */
bool resembles_database(const char *place);
/* Returns a new random value for `client`. */
int64_t postgres_make_client(void);

/* Connects, or returns NULL. After any later failure the connection is made again automatically. No error holds the
 * password. */
Sql *postgres_connect(PostgresOptions options, MusterError *error);

/* Brings the tables to this release's version. Any number of processes may do so at once. */
bool postgres_migrate(Sql *sql, MusterError *error);
/* Checks that this release can copy the tables as they are, for callers that must change nothing. */
bool postgres_check_version(Sql *sql, MusterError *error);
