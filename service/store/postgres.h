/* A PostgreSQL database. All of Muster's tables are in its schema `muster`. */
#pragma once

#include "service/store/sql.h"

typedef struct {
    const char *url; /* Must outlive the connection. */
    /* The database shows the connection as "muster CLIENT PURPOSE". It ends an earlier one of that name. */
    int64_t client;
    const char *purpose;
    int32_t patience_seconds; /* For one statement; 0 for no limit. */
    bool is_candid;           /* Its errors reach no client, so they may name the database's host and user. */
} PostgresOptions;

bool is_postgres_url(const char *place);
/* That, or what was meant as one: any other URL, a mistyped one, or libpq's `host=... dbname=...`. It must not be taken
 * for a folder's name, nor be quoted, as it may hold a password. */
bool resembles_database(const char *place);
/* A new value for `client`. */
int64_t postgres_make_client(void);

/* After any failure it connects again by itself. No error holds the password. NULL on failure. */
Sql *postgres_connect(PostgresOptions options, MusterError *error);

/* Brings the tables to this release's version. Any number of processes may do so at once. */
bool postgres_migrate(Sql *sql, MusterError *error);
/* For those who must change nothing: whether the tables are of this release's version. */
bool postgres_check_version(Sql *sql, MusterError *error);
