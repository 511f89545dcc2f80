/* Reads a command's arguments and environment into its flags, and describes those flags. */
#pragma once

#include <stdio.h>

#include "service/cli/command.h"

/* Parses the arguments. `operands->items` must have room for all of them. On failure the error's field is the flag or
 * variable at fault, and `flags` needs no freeing. */
bool cli_parse_flags(const CliCommand *command, int argument_count, char *const *arguments, void *flags,
                     CliOperands *operands, MusterError *error);

/* Tells whether `--help` or `-h` is among the flags. */
bool cli_asks_for_help(int argument_count, char *const *arguments);

typedef struct {
    char text[64];
} CliName;

CliName cli_flag_name(const MusterField *field);     /* Returns a name such as --max-agents. */
CliName cli_variable_name(const MusterField *field); /* Returns a name such as MUSTER_MAX_AGENTS. */

void cli_print_help(FILE *out, const CliCommand *command);
