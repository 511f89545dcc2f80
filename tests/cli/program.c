#include "program.h"

#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "service/platform/files.h"

typedef struct {
    char text[PATH_MAX];
} Path;

static Path path_of(const Program *program, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", program->folder, name);
    return path;
}

int program_set_up(void **state) {
    Program *program = calloc(1, sizeof *program);
    *program = (Program){.folder = "/tmp/muster-cli-XXXXXX"};
    *state = program;
    char scenarios[PATH_MAX];
    return !mkdtemp(program->folder) || !realpath("tests/scenarios", scenarios) ||
           symlink(scenarios, path_of(program, "scenarios").text) ||
           symlink(MUSTER_PROGRAM, path_of(program, "muster").text);
}

static void forget_output(Program *program) {
    free(program->out);
    free(program->err);
    json_decref(program->json);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int program_tear_down(void **state) {
    Program *program = *state;
    int result = nftw(program->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    forget_output(program);
    free(program);
    return result;
}

static char *read_text(const Program *program, const char *name) {
    ApiBuffer contents = {0};
    MusterError error;
    assert_ok(file_read(path_of(program, name).text, FILE_MAX_BYTES, &contents, &error), &error);
    return api_buffer_take_text(&contents);
}

void program_run(Program *program, int expected_status, const char *command) {
    char *arguments[] = {"sh",
                         "-c",
                         "cd \"$0\" && PATH=$0:$PATH && eval \"$1\" >.out 2>.err </dev/null",
                         program->folder,
                         (char *)command,
                         NULL};
    pid_t child;
    int status;
    assert_int_equal(posix_spawnp(&child, "sh", NULL, NULL, arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    forget_output(program);
    program->out = read_text(program, ".out");
    program->err = read_text(program, ".err");
    program->json = json_loads(program->out, JSON_DECODE_ANY, NULL);
    /* A sanitizer's report exits with 1, as a job that failed does. */
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected_status || strstr(program->err, "Sanitizer"))
        fail_msg("`%s` ended with %d: %s%s", command, WEXITSTATUS(status), program->out, program->err);
}

void program_refuses(Program *program, const char *command, const char *part_of_message) {
    program_run(program, 2, command);
    assert_contains(program->err, part_of_message);
    assert_string_equal(program->out, "");
}

void program_write(const Program *program, const char *name, const void *bytes, size_t size) {
    FILE *file = fopen(path_of(program, name).text, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}
