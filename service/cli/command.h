/* A subcommand of `muster`. Its flags are the fields of a schema: `maxAgents` is `--max-agents`, and in the environment
 * MUSTER_MAX_AGENTS. A BOOL needs no value. A LIST takes commas, or the flag again. In the help, a field's `unit` is
 * the placeholder of its value, such as "FILE". */
#pragma once

#include <stdio.h>

#include "api/json/json.h"
#include "muster/schema.h"

typedef enum { CLI_DONE = 0, CLI_FAILED = 1, CLI_BAD_INPUT = 2 } CliExit;

/* The arguments that are not flags. */
typedef struct {
    const char **items;
    int32_t count;
} CliOperands;

typedef struct {
    const char *name;
    const char *operands; /* For the usage line, such as "[SCENARIO...]". */
    int32_t min_operands, max_operands;
    const char *summary; /* One line, with no full stop. */
    const char *details; /* May be NULL. */
    const MusterSchema *flags;
    bool reads_environment;
    /* `flags` is a value of that schema, decoded and checked. */
    CliExit (*run)(const void *flags, CliOperands operands);
} CliCommand;

extern const CliCommand cli_serve_command, cli_run_command, cli_matchup_command, cli_replay_command, cli_diff_command,
    cli_migrate_command, cli_health_command, cli_backup_command, cli_transfer_command;

extern const MusterSchema cli_no_flags;

/* Prints "muster: FILE: field: message" on standard error, and returns the exit status that suits the error. `path`
 * may be NULL. */
CliExit cli_report(const char *path, const MusterError *error);

/* Prints each text of the array on standard error. */
void cli_report_warnings(const char *path, const json_t *warnings);

/* Prints the value and a line break, and releases it. NULL means that memory ran out. */
CliExit cli_print_json(FILE *out, json_t *json, ApiJsonStyle style);
