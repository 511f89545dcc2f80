/* Starts the real `muster` and talks to it with libcurl. Any failure fails the test.
 *
 * Bodies are written with ' for ". What a function returns lasts until its server is closed. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <curl/curl.h>
#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

#include "api/support/buffer.h"
#include "service/collections/array.h"

typedef struct {
    char folder[64]; /* Holds `data` and `log`. */
    char flags[512];
    char data[160]; /* Its --data. With TEST_STORE=postgres in the environment, a database of its own. */
    pid_t pid;
    int port;
    CURL *connection;
    const char *header; /* Sent with every request, unless NULL. */
    ARRAY(void *) blocks;
    json_t *values;
} Server;

/* processes.c */

/* `flags` are split by the shell, and come after those for the port and the data folder. */
Server *server_open(const char *flags);
/* A folder with no process in it yet. */
Server *server_prepare(const char *flags);
/* On the same folder and port as before. */
void server_start(Server *server);
/* Asserts a clean exit, which under a sanitizer also means that it found nothing. */
void server_stop(Server *server);
void server_kill(Server *server);
/* Returns once all its threads have stopped. SIGCONT thaws it. */
void server_freeze(Server *server);
void server_close(Server *server);

/* For cmocka: a server whose flags are the test's initial state. */
int with_server(void **state);
int without_server(void **state);
#define SERVER_TEST(test, flags) cmocka_unit_test_prestate_setup_teardown(test, with_server, without_server, flags)

typedef struct {
    int status;
    const char *output; /* Standard output and standard error. */
} Exit;

/* Runs a command in the shell, with $MUSTER and $FOLDER set. */
Exit shell(Server *server, const char *command);
/* The same, which must succeed. */
const char *shell_ok(Server *server, const char *command);

/* Starts a command as the server's process, and does not wait for it. */
void server_launch(Server *server, const char *command);
/* Returns the process's exit status. */
int server_end_with(Server *server, int signal_number);

char *format(Server *server, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
void *keep(Server *server, void *block);
json_t *keep_json(Server *server, json_t *json);
ApiBuffer read_file(Server *server, const char *path);
void write_file(const char *path, ApiBuffer content);

/* Repeats until the condition holds, and fails the test after a minute. */
#define AWAIT(condition)                                                                                               \
    for (int tries = 0; !(condition); tries++) pause_or_fail(tries, #condition)
void pause_or_fail(int tries, const char *condition);

/* client.c */

typedef struct {
    long status;    /* 0 when no answer came. */
    ApiBuffer body; /* Terminated. */
    const char *headers;
    json_t *json;
} Response;

/* A path that does not start with a slash is under /v1/worlds/. */
const char *url_of(Server *server, const char *path);
Response send_bytes(Server *server, const char *method, const char *path, ApiBuffer body);
Response send_json(Server *server, const char *method, const char *path, const char *body);

/* Each asserts a 200. */
json_t *get(Server *server, const char *path);
json_t *post(Server *server, const char *path, const char *body);
json_t *post_bytes(Server *server, const char *path, ApiBuffer body);
ApiBuffer download(Server *server, const char *path);
/* From a file, with the keys of `changes` put in. */
json_t *create_from(Server *server, const char *id, const char *path, const char *changes);
json_t *step(Server *server, const char *id, int ticks);
const char *hash_of(Server *server, const char *id);
int tick_of(Server *server, const char *id);

/* Asserts the status, the shape of the error, and that its message has `words`. */
void assert_error(Response response, long status, const char *words);
void assert_contains(const char *text, const char *words);
void assert_same_json(const json_t *left, const json_t *right);

/* By a path such as "teams.0.alive". All but the first assert that it is there. */
json_t *at(const json_t *json, const char *path);
long long integer_at(const json_t *json, const char *path);
const char *text_at(const json_t *json, const char *path);
size_t size_at(const json_t *json, const char *path);

/* open_requests.c */

/* A request under way. It reads from its socket only while it is asked for something. */
typedef struct OpenRequest OpenRequest;

/* Opens an event stream. `last_id` may be NULL. */
OpenRequest *open_stream(Server *server, const char *path, const char *last_id);
/* Returns once the request has been sent. */
OpenRequest *begin_post(Server *server, const char *path, const char *body);
/* Returns the next message as `{event, id, data}`, or NULL once the connection has closed. */
json_t *next_message(OpenRequest *pending);
/* Skips to the next message of that type. */
json_t *await_message(OpenRequest *pending, const char *event);
void await_comment(OpenRequest *pending);
/* Returns all messages up to the end of the stream, and closes the request. */
json_t *drain_messages(OpenRequest *pending);
/* Returns the whole reply, and closes the request. */
Response finish_request(OpenRequest *pending);
void close_request(OpenRequest *pending);

/* Returns the ids and data of those messages that are a world's events. */
json_t *events_among(Server *server, const json_t *messages);
/* Returns the events of a stream that ends by itself and has no gap. */
json_t *events_of(Server *server, const char *path);

/* battles.c */

/* A small scenario that uses every feature, differently for each seed. `more` adds keys, each after a comma. */
const char *rich_scenario(Server *server, const char *id, unsigned seed, const char *more);

typedef struct {
    const char *method, *path, *body;
    int min_rules;
} Command;

/* Any kind of command that such a world accepts. `more` adds keys to its body. */
Command random_command(Server *server, const char *id, unsigned *seed, const char *more);
/* Commands and steps by turns, up to this tick. */
void play(Server *server, const char *id, unsigned seed, int until_tick);

#define DUEL "tests/scenarios/duel.json"
#define SKIRMISH "tests/scenarios/skirmish.json"
