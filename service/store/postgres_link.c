/* Opens libpq connections and waits for their results with a timeout. It also tells the failures that may pass, such as
 * a lost connection, from those of a statement. */
#include "service/store/postgres_link.h"

#include "service/platform/clock.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* For this long after a failure to connect, other callers fail at once, rather than each waiting for its own
 * timeout. */
#define RETRY_NANOSECONDS (200 * MILLISECOND)
/* The client waits this much longer than the statement timeout, so that a server that is alive reports its own timeout
 * first. */
enum { GRACE_SECONDS = 2 };

bool is_postgres_url(const char *place) {
    return strncmp(place, "postgresql://", 13) == 0 || strncmp(place, "postgres://", 11) == 0;
}

static bool names_a_connection(const char *text) {
    const char *const telling[] = {"host", "hostaddr", "dbname", "password", "service"};
    PQconninfoOption *parts = PQconninfoParse(text, NULL);
    bool is_named = false;
    for (const PQconninfoOption *part = parts; part && part->keyword; part++) {
        for (size_t i = 0; part->val && i < MUSTER_COUNT_OF(telling); i++)
            is_named |= strcmp(part->keyword, telling[i]) == 0;
    }
    PQconninfoFree(parts);
    return is_named;
}

bool resembles_database(const char *place) {
    if (strstr(place, "://")) return true;
    bool has_scheme = strncasecmp(place, "postgresql:", 11) == 0 || strncasecmp(place, "postgres:", 9) == 0;
    return (has_scheme || names_a_connection(place)) && access(place, F_OK) != 0;
}

int64_t postgres_make_client(void) {
    int64_t client;
    randombytes_buf(&client, sizeof client);
    return (client & INT64_MAX) | 1;
}

/* The URL is checked before libpq uses it, to keep passwords out of errors: libpq quotes what it cannot parse, and
 * takes the rest of a password that has a bare @ or / for a host or a port. */
bool link_check_url(const char *url, MusterError *error) {
    const char *start = strstr(url, "://") + 3, *last_at = strrchr(start, '@');
    PQconninfoOption *parts = PQconninfoParse(url, NULL);
    bool is_sound = parts && (!last_at || last_at == start + strcspn(start, "@/?"));
    PQconninfoFree(parts);
    return is_sound ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                       "the database's URL must be like postgresql://USER@HOST:PORT/NAME?sslmode=require, with "
                       "no parameters but libpq's; "
                       "percent-encode any @, /, ?, & or %% in its parts, or give the password in PGPASSWORD");
}

static int first_line_length(const char *text) {
    return (int)strcspn(text, "\n");
}

static void fail_as_unavailable(PostgresLink *link, const char *cause) {
    if (link->base.failed) return;
    bool shows_details = link->options.shows_details;
    sql_fail(&link->base, "the database cannot be reached%s%.*s", shows_details ? ": " : "",
             shows_details ? first_line_length(cause) : 0, cause);
    link->base.is_unavailable = true;
}

#define DISK_FULL "53100"

/* Tells whether an SQLSTATE may pass: a lost connection, a lack of resources, a shutdown or timeout, or a server that
 * has become a standby. */
static bool is_transient(const char *state) {
    return strncmp(state, "08", 2) == 0 || strncmp(state, "53", 2) == 0 || strncmp(state, "57", 2) == 0 ||
           strcmp(state, "25006") == 0;
}

void link_fail(PostgresLink *link, const PGresult *result) {
    if (link->base.failed) return;
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (state) {
        bool lacks_right = strcmp(state, "42501") == 0;
        sql_fail(&link->base, "the database failed: %s%s", PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY),
                 lacks_right ? "; connect as the database's owner, who must own the schema muster too" : "");
        link->base.is_unavailable = is_transient(state);
        link->base.lacks_room = strcmp(state, DISK_FULL) == 0;
    } else {
        fail_as_unavailable(link, PQerrorMessage(link->connection));
    }
}

static void ignore_notice(void *context, const char *message) {
    (void)context, (void)message;
}

void link_name(const PostgresOptions *options, char name[CONNECTION_NAME_SIZE]) {
    snprintf(name, CONNECTION_NAME_SIZE, "muster %" PRId64 " %s", options->client, options->purpose);
}

/* Later settings win. So the URL overrides the defaults before it, but not the two settings after it, which the code
 * relies on. */
static PGconn *dial(const PostgresOptions *options) {
    char name[CONNECTION_NAME_SIZE];
    link_name(options, name);
    const char *const settings[][2] = {
        {"connect_timeout", "3"},     {"keepalives_idle", "10"},
        {"keepalives_interval", "5"}, {"target_session_attrs", "read-write"},
        {"dbname", options->url},     {"application_name", name},
        {"client_encoding", "UTF8"},
    };
    const char *keys[MUSTER_COUNT_OF(settings) + 1] = {0}, *values[MUSTER_COUNT_OF(settings) + 1] = {0};
    for (size_t i = 0; i < MUSTER_COUNT_OF(settings); i++) {
        keys[i] = settings[i][0];
        values[i] = settings[i][1];
    }
    return PQconnectdbParams(keys, values, true);
}

bool link_open(PostgresLink *link) {
    if (clock_now_nanoseconds() >= link->retry_nanoseconds) {
        PGconn *connection = link->connection = dial(&link->options);
        if (PQstatus(connection) == CONNECTION_OK && PQsetnonblocking(connection, true) == 0 &&
            PQenterPipelineMode(connection)) {
            PQsetNoticeProcessor(connection, ignore_notice, NULL);
            return true;
        }
        snprintf(link->refusal, sizeof link->refusal, "%s", PQerrorMessage(connection));
        link_close(link);
        link->retry_nanoseconds = clock_now_nanoseconds() + RETRY_NANOSECONDS;
    }
    fail_as_unavailable(link, link->refusal);
    return false;
}

static bool await_socket(PostgresLink *link, bool has_output) {
    int32_t timeout_seconds = link->options.timeout_seconds;
    struct pollfd source = {.fd = PQsocket(link->connection), .events = has_output ? POLLIN | POLLOUT : POLLIN};
    int count = poll(&source, 1, timeout_seconds > 0 ? (timeout_seconds + GRACE_SECONDS) * 1000 : -1);
    if (count > 0 || (count < 0 && errno == EINTR)) return true;
    fail_as_unavailable(link, "it does not answer");
    return false;
}

PGresult *link_receive(PostgresLink *link) {
    PGconn *connection = link->connection;
    /* libpq puts a NULL after the results of each statement. */
    for (int gaps = 0; gaps < 2;) {
        int unsent = PQflush(connection);
        if (unsent < 0) break;
        if (PQisBusy(connection)) {
            if (!await_socket(link, unsent) || !PQconsumeInput(connection)) break;
            continue;
        }
        PGresult *result = PQgetResult(connection);
        if (result) return result;
        gaps++;
    }
    link_fail(link, NULL);
    return NULL;
}

bool link_is_stale(const PostgresLink *link) {
    return poll(&(struct pollfd){.fd = PQsocket(link->connection), .events = POLLRDHUP}, 1, 0) > 0;
}

void link_close(PostgresLink *link) {
    PQfinish(link->connection);
    link->connection = NULL;
}
