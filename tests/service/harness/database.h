/* A private PostgreSQL server, on a socket in a temporary folder. It starts when it is first needed, and ends with the
 * test program. What these return lasts as long. */
#pragma once

#include "harness.h"
#include "muster/base.h"

/* The URL of a new, empty database. Its user owns it, and has no other rights. */
const char *database_create(void);
/* Runs SQL there as the superuser, and returns what psql prints, without the last line break. */
const char *database_ask(const char *url, const char *sql);
/* The path of one of PostgreSQL's programs. */
const char *database_program(const char *name);

/* As in a crash. */
void database_stop(void);
void database_start(void);

void server_use_database(Server *server, const char *url);

/* What to put before a command so that root runs it as this user, and it gets this signal when the test dies. */
const char *unprivileged(Server *server, const char *user, const char *signal_name);
