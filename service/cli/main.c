/* The entry point of the `muster` program picks a command, reads its flags and runs it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "api/support/names.h"
#include "api/support/version.h"
#include "service/cli/flags.h"

const MusterSchema cli_no_flags = {.name = "NoFlags", .size = 1};

static const CliCommand *const commands[] = {
    &cli_serve_command, &cli_run_command,     &cli_matchup_command, &cli_replay_command, &cli_diff_command,
    &cli_map_command,   &cli_migrate_command, &cli_health_command,  &cli_backup_command, &cli_transfer_command,
};

static void print_usage(FILE *out) {
    fputs("Usage: muster COMMAND [FLAGS]\n\nMuster hosts mass-battle worlds, and streams their events.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < MUSTER_COUNT_OF(commands); i++)
        fprintf(out, "  %-8s %-14s %s\n", commands[i]->name, commands[i]->operands, commands[i]->summary);
    fputs("\n`muster COMMAND --help` lists a command's flags, and `muster --version` prints the version.\n"
          "Exit status: 0 done, 1 the job failed, 2 bad flags or input.\n",
          out);
}

static const CliCommand *find_command(const char *name) {
    for (size_t i = 0; i < MUSTER_COUNT_OF(commands); i++)
        if (strcmp(commands[i]->name, name) == 0) return commands[i];
    return NULL;
}

static CliExit refuse_command(const char *name) {
    MusterSuggestion suggestion = {.typed = name};
    for (size_t i = 0; i < MUSTER_COUNT_OF(commands); i++) muster_suggestion_offer(&suggestion, commands[i]->name);
    muster_suggestion_offer(&suggestion, "--help");
    muster_suggestion_offer(&suggestion, "--version");
    fprintf(stderr, "muster: \"%s\" is an unknown command", api_excerpt(name).text);
    if (suggestion.best) fprintf(stderr, "; did you mean \"%s\"?", suggestion.best);
    fputs("\nSee `muster --help`.\n", stderr);
    return CLI_BAD_INPUT;
}

static CliExit run_command(const CliCommand *command, int argument_count, char **arguments) {
    void *flags = calloc(1, command->flags->size);
    CliOperands operands = {.items = calloc((size_t)argument_count + 1, sizeof *operands.items)};
    MusterError error;
    CliExit status;
    if (!flags || !operands.items) {
        muster_fail_memory(&error);
        status = cli_report(NULL, &error);
    } else if (cli_parse_flags(command, argument_count, arguments, flags, &operands, &error)) {
        status = command->run(flags, operands);
        muster_value_free(command->flags, flags);
    } else {
        status = cli_report(NULL, &error);
        fprintf(stderr, "See `muster %s --help`.\n", command->name);
    }
    free(operands.items);
    free(flags);
    return status;
}

static CliExit help(const char *name) {
    const CliCommand *command = name ? find_command(name) : NULL;
    if (name && !command) return refuse_command(name);
    if (command)
        cli_print_help(stdout, command);
    else
        print_usage(stdout);
    return CLI_DONE;
}

static CliExit dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return CLI_BAD_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "version") == 0) {
        printf("muster %s\n", api_version());
        return CLI_DONE;
    }
    if (strcmp(argv[1], "help") == 0 || cli_asks_for_help(1, argv + 1)) return help(argv[2]);
    const CliCommand *command = find_command(argv[1]);
    if (!command) return refuse_command(argv[1]);
    return cli_asks_for_help(argc - 2, argv + 2) ? help(argv[1]) : run_command(command, argc - 2, argv + 2);
}

int main(int argc, char **argv) {
    CliExit status = dispatch(argc, argv);
    if (status != CLI_DONE || (fflush(stdout) == 0 && !ferror(stdout))) return (int)status;
    fprintf(stderr, "muster: cannot write to standard output: %s\n", strerror(errno));
    return CLI_FAILED;
}
