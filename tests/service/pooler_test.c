/* A connection ends its own earlier self and no other, also where every backend starts with one application_name. */
#include "harness/database.h"
#include "service/store/postgres.h"

#include <libpq-fe.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

/* Passes one connection on to the database, and replaces its name as a pooler would. */
typedef struct {
    int listener;
    struct sockaddr_un database;
    pthread_t thread;
} Pooler;

static struct sockaddr_un socket_in(const char *folder, size_t length) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%.*s/.s.PGSQL.5432", (int)length, folder);
    return address;
}

/* The first message is its length, a version, and pairs of texts, which an empty text ends. A later pair wins. */
static bool pass_greeting(int client, int backend) {
    static const char pair[] = "application_name\0pooled\0";
    char message[1024];
    ssize_t size = read(client, message, sizeof message - sizeof pair);
    if (size < 9) return false;
    memcpy(message + size - 1, pair, sizeof pair);
    uint32_t length = (uint32_t)size - 1 + sizeof pair, field = htobe32(length);
    memcpy(message, &field, sizeof field);
    return write(backend, message, length) == length;
}

static bool pass_bytes(int from, int to) {
    char bytes[4096];
    ssize_t size = read(from, bytes, sizeof bytes);
    return size > 0 && send(to, bytes, (size_t)size, MSG_NOSIGNAL) == size;
}

static void *relay(void *argument) {
    const Pooler *pooler = argument;
    int client = accept(pooler->listener, NULL, NULL), backend = socket(AF_UNIX, SOCK_STREAM, 0);
    bool is_open = connect(backend, (const struct sockaddr *)&pooler->database, sizeof pooler->database) == 0 &&
                   pass_greeting(client, backend);
    struct pollfd ends[] = {{.fd = client, .events = POLLIN}, {.fd = backend, .events = POLLIN}};
    while (is_open && poll(ends, 2, -1) > 0)
        is_open = ends[0].revents ? pass_bytes(client, backend) : pass_bytes(backend, client);
    close(client);
    close(backend);
    return NULL;
}

/* Returns the URL that leads through it. */
static const char *pooler_start(Pooler *pooler, Server *place, const char *url) {
    const char *folder = strstr(url, "host=") + strlen("host=");
    *pooler =
        (Pooler){socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), .database = socket_in(folder, strcspn(folder, "&"))};
    struct sockaddr_un address = socket_in(place->folder, strlen(place->folder));
    assert_int_equal(bind(pooler->listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(pooler->listener, 1), 0);
    assert_int_equal(pthread_create(&pooler->thread, NULL, relay, pooler), 0);
    return format(place, "%s&host=%s", url, place->folder);
}

static PGconn *connect_as(Server *place, const char *url, const char *name) {
    PGconn *connection = PQconnectdb(format(place, "%s&application_name=%s", url, name));
    assert_int_equal(PQstatus(connection), CONNECTION_OK);
    return connection;
}

static bool is_alive(PGconn *connection) {
    PGresult *result = PQexec(connection, "SELECT");
    bool has_answered = PQresultStatus(result) == PGRES_TUPLES_OK;
    PQclear(result);
    return has_answered;
}

static void only_its_own_earlier_connection_is_ended(void **state) {
    (void)state;
    Server *place = server_prepare("");
    const char *url = database_create(), *other_url = database_create();
    PGconn *earlier = connect_as(place, url, "muster%207%20writer");
    PGconn *bystanders[] = {connect_as(place, url, "pooled"), connect_as(place, other_url, "pooled"),
                            connect_as(place, other_url, "muster%207%20writer")};
    Pooler pooler;
    MusterError error;
    Sql *sql = postgres_connect((PostgresOptions){pooler_start(&pooler, place, url), 7, .purpose = "writer"}, &error);
    assert_non_null(sql);

    for (size_t i = 0; i < MUSTER_COUNT_OF(bystanders); i++) {
        assert_true(is_alive(bystanders[i]));
        PQfinish(bystanders[i]);
    }
    AWAIT(!is_alive(earlier));
    PQfinish(earlier);
    /* Other replicas know it by this name, when its lease lapses. */
    AWAIT(strcmp(database_ask(url, "SELECT application_name FROM pg_stat_activity WHERE usename = 'muster'"),
                 "muster 7 writer") == 0);
    sql_close(sql);
    pthread_join(pooler.thread, NULL);
    close(pooler.listener);
    server_close(place);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_its_own_earlier_connection_is_ended)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
