/* Defines a subcommand of `muster`. Its flags are the fields of a schema: the field `maxAgents` is the flag
 * `--max-agents` and the variable MUSTER_MAX_AGENTS. A BOOL flag needs no value, and a LIST flag takes commas or may be
 * repeated. In the help, a field's `unit` is the placeholder for its value, such as "FILE". */
#pragma once

#include <stdio.h>

#include "api/json/json.h"
#include "muster/schema.h"
#include "service/protocol/fields.h"

typedef enum { CLI_DONE = 0, CLI_FAILED = 1, CLI_BAD_INPUT = 2 } CliExit;

/* The arguments that are not flags. */
typedef struct {
    const char **items;
    int32_t count;
} CliOperands;

typedef struct {
    const char *name;
    const char *operands; /* The operands as the usage line shows them, such as "[SCENARIO...]". */
    int32_t min_operands, max_operands;
    const char *summary; /* One line of help, with no full stop. */
    const char *details; /* More help, or NULL. */
    const MusterSchema *flags;
    bool reads_environment;
    /* Runs the command. `flags` is a value of its schema, decoded and checked. */
    CliExit (*run)(const void *flags, CliOperands operands);
} CliCommand;

extern const CliCommand cli_serve_command, cli_run_command, cli_matchup_command, cli_replay_command, cli_diff_command,
    cli_map_command, cli_migrate_command, cli_health_command, cli_backup_command, cli_transfer_command;

extern const MusterSchema cli_no_flags;

/* This is a row of a flag table, for a `Type` with a member `bool json`. */
#define JSON_FLAG(Type) FIELD_BOOL(Type, json, "json"), .help = "Prints the result as one JSON object."

/* Prints "muster: FILE: field: message" on standard error, and returns the exit status that suits the error. `path`
 * may be NULL. */
CliExit cli_report(const char *path, const MusterError *error);

/* Prints each warning in the array on standard error. */
void cli_report_warnings(const char *path, const json_t *warnings);

/* Prints the value and a line break, and releases it. NULL means that memory ran out. */
CliExit cli_print_json(FILE *out, json_t *json, ApiJsonStyle style);
