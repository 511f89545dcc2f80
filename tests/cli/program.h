/* Runs the real `muster` in a temporary folder, in which `scenarios` is tests/scenarios. */
#pragma once

#include "helpers.h"

typedef struct {
    char folder[32];
    /* Of the last run. */
    char *out, *err;
    json_t *json; /* `out`, if it is JSON. */
} Program;

/* For cmocka: they make and remove the Program that a test's state points to. */
int program_set_up(void **state);
int program_tear_down(void **state);

/* Runs a shell command, with `muster` on the PATH, and asserts its exit status. */
void program_run(Program *program, int expected_status, const char *command);

/* Asserts exit status 2, the message, and that nothing went to standard output. */
void program_refuses(Program *program, const char *command, const char *part_of_message);

void program_write(const Program *program, const char *name, const void *bytes, size_t size);
