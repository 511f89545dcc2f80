#include "database.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Server *database;

const char *unprivileged(Server *server, const char *user, const char *signal_name) {
    const char *change = geteuid() == 0 ? format(server, "--reuid %s --regid nogroup --clear-groups", user) : "";
    return format(server, "setpriv %s --pdeathsig %s", change, signal_name);
}

static const char *without_line_break(const char *text) {
    size_t length = strlen(text);
    return format(database, "%.*s", (int)length - (length > 0 && text[length - 1] == '\n'), text);
}

const char *database_program(const char *name) {
    const char *command = format(database, "ls -v /usr/lib/postgresql/*/bin/%s 2>/dev/null | tail -n 1", name);
    const char *path = without_line_break(shell_ok(database, command));
    if (!path[0]) fail_msg("there is no %s; install Debian's postgresql", name);
    return path;
}

static const char *url_for(const char *name) {
    return format(database, "postgresql:///%s?host=%s&port=5432&user=muster", name, database->folder);
}

static Exit try_sql(const char *url, const char *sql) {
    write_file(format(database, "%s/query", database->folder), (ApiBuffer){.bytes = (char *)sql, .size = strlen(sql)});
    return shell(
        database,
        format(database,
               "PGOPTIONS=--search_path=muster %s -XqAt -v ON_ERROR_STOP=1 -f $FOLDER/query '%s&user=postgres'",
               database_program("psql"), url));
}

const char *database_ask(const char *url, const char *sql) {
    Exit result = try_sql(url, sql);
    if (result.status != 0) fail_msg("%s\nfailed: %s", sql, result.output);
    return without_line_break(result.output);
}

/* No test cuts the power, so nothing need reach the disk. */
void database_start(void) {
    server_launch(database,
                  format(database,
                         "cd /; exec %s %s -D $FOLDER/data -k $FOLDER -p 5432 -h '' -F -c shared_buffers=16MB",
                         unprivileged(database, "postgres", "QUIT"), database_program("postgres")));
    AWAIT(try_sql(url_for("postgres"), "SELECT").status == 0);
}

void database_stop(void) {
    server_end_with(database, SIGQUIT);
}

static void close_database(void) {
    if (database->pid) database_stop();
    server_close(database);
}

/* Its texts do not sort by their bytes, as those of most databases do not. The user `guarded` needs a password. */
static void open_database(void) {
    database = server_prepare("");
    atexit(close_database);
    if (geteuid() == 0) shell_ok(database, "chown postgres $FOLDER");
    shell_ok(database, format(database,
                              "cd /; %s %s -D $FOLDER/data -U postgres -A trust -E UTF8 --no-sync --locale=C"
                              " --locale-provider=icu --icu-locale=en",
                              unprivileged(database, "postgres", "KILL"), database_program("initdb")));
    shell_ok(database, "printf 'local all guarded scram-sha-256\\nlocal all all trust\\n' >$FOLDER/data/pg_hba.conf");
    database_start();
    database_ask(url_for("postgres"), "CREATE USER muster; CREATE USER guarded PASSWORD 'hunter2' IN ROLE muster");
}

const char *database_create(void) {
    static int count;
    if (!database) open_database();
    if (!database->pid) database_start();
    const char *name = format(database, "test%d", ++count);
    database_ask(url_for("postgres"), format(database, "CREATE DATABASE %s OWNER muster STRATEGY file_copy", name));
    return url_for(name);
}

void server_use_database(Server *server, const char *url) {
    snprintf(server->data, sizeof server->data, "%s", url);
}
