/* Servers and commands, each in a temporary folder. */
#include "database.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAUSE_MICROSECONDS = 5000, MOST_TRIES = 12000 };

void *keep(Server *server, void *block) {
    assert_non_null(block);
    assert_true(ARRAY_PUSH(&server->blocks, block));
    return block;
}

json_t *keep_json(Server *server, json_t *json) {
    if (json) json_array_append_new(server->values, json);
    return json;
}

char *format(Server *server, const char *pattern, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, pattern);
    int length = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    return keep(server, text);
}

void pause_or_fail(int tries, const char *condition) {
    if (tries == MOST_TRIES) fail_msg("waited in vain for %s", condition);
    usleep(PAUSE_MICROSECONDS);
}

static ApiBuffer read_all(Server *server, FILE *file) {
    ApiBuffer content = {0};
    char block[65536];
    while (!feof(file) && !ferror(file)) api_buffer_append(&content, block, fread(block, 1, sizeof block, file));
    size_t size = content.size;
    return (ApiBuffer){.bytes = keep(server, api_buffer_take_text(&content)), .size = size};
}

ApiBuffer read_file(Server *server, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) fail_msg("cannot read %s", path);
    ApiBuffer content = read_all(server, file);
    fclose(file);
    return content;
}

void write_file(const char *path, ApiBuffer content) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(content.bytes, 1, content.size, file), content.size);
    assert_int_equal(fclose(file), 0);
}

/* Returns its standard output. It dies with the test, however that ends. */
static FILE *spawn(Server *server, const char *command, pid_t *pid) {
    const char *script = format(server, "MUSTER='%s' FOLDER='%s'; %s", MUSTER_PROGRAM, server->folder, command);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    *pid = fork();
    assert_true(*pid >= 0);
    if (*pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDOUT_FILENO);
        closefrom(STDERR_FILENO + 1);
        execl("/bin/sh", "sh", "-c", script, NULL);
        _exit(127);
    }
    close(ends[1]);
    return fdopen(ends[0], "r");
}

static int await_exit(pid_t pid) {
    int status = 0;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Exit shell(Server *server, const char *command) {
    pid_t pid;
    FILE *output = spawn(server, format(server, "exec 2>&1; %s", command), &pid);
    const char *text = read_all(server, output).bytes;
    fclose(output);
    return (Exit){await_exit(pid), text};
}

const char *shell_ok(Server *server, const char *command) {
    Exit result = shell(server, command);
    if (result.status != 0) fail_msg("%s\nended with %d:\n%s", command, result.status, result.output);
    return result.output;
}

Server *server_prepare(const char *flags) {
    Server *server = malloc(sizeof *server);
    assert_non_null(server);
    *server = (Server){.folder = "/tmp/muster-test-XXXXXX", .connection = curl_easy_init(), .values = json_array()};
    assert_non_null(mkdtemp(server->folder));
    snprintf(server->flags, sizeof server->flags, "%s", flags);
    snprintf(server->data, sizeof server->data, "%s/data", server->folder);
    return server;
}

static void fail_with_log(Server *server, const char *what) {
    fputs(shell_ok(server, "tail -n 100 $FOLDER/log"), stderr);
    fail_msg("the server did not %s", what);
}

void server_start(Server *server) {
    const char *command = format(server, "exec \"$MUSTER\" serve --port %d --data '%s' --threads 2 %s 2>>$FOLDER/log",
                                 server->port, server->data, server->flags);
    FILE *output = spawn(server, command, &server->pid);
    char line[128] = "";
    bool is_listening = fgets(line, sizeof line, output) && strncmp(line, "listening on http://", 20) == 0;
    fclose(output);
    if (!is_listening) fail_with_log(server, "start");
    server->port = (int)strtol(strrchr(line, ':') + 1, NULL, 10);
}

Server *server_open(const char *flags) {
    Server *server = server_prepare(flags);
    const char *store = getenv("TEST_STORE");
    if (store && strcmp(store, "postgres") == 0) server_use_database(server, database_create());
    server_start(server);
    return server;
}

void server_launch(Server *server, const char *command) {
    fclose(spawn(server, format(server, "exec >>$FOLDER/log 2>&1; %s", command), &server->pid));
}

int server_end_with(Server *server, int signal_number) {
    pid_t pid = server->pid;
    assert_true(pid > 0);
    server->pid = 0;
    kill(pid, signal_number);
    return await_exit(pid);
}

void server_stop(Server *server) {
    if (server_end_with(server, SIGTERM) != 0) fail_with_log(server, "stop cleanly");
}

void server_kill(Server *server) {
    if (server_end_with(server, SIGKILL) != 128 + SIGKILL) fail_with_log(server, "live until it was killed");
}

void server_freeze(Server *server) {
    int status = 0;
    kill(server->pid, SIGSTOP);
    assert_int_equal(waitpid(server->pid, &status, WUNTRACED), server->pid);
    assert_true(WIFSTOPPED(status));
}

void server_close(Server *server) {
    if (server->pid) server_stop(server);
    shell_ok(server, "rm -r $FOLDER");
    curl_easy_cleanup(server->connection);
    for (int32_t i = 0; i < server->blocks.count; i++) free(server->blocks.items[i]);
    free(server->blocks.items);
    json_decref(server->values);
    free(server);
}

int with_server(void **state) {
    *state = server_open(*state);
    return 0;
}

int without_server(void **state) {
    server_close(*state);
    return 0;
}
