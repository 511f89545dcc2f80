/* Implements `muster transfer`, which copies a data folder's worlds into PostgreSQL. */
#include "service/cli/command.h"
#include "service/store/postgres.h"
#include "service/store/sql_copy.h"
#include "service/store/sqlite.h"

#include <inttypes.h>
#include <unistd.h>

static bool copy_folder(const char *folder, const char *url, CopyReport *report, MusterError *error) {
    PostgresOptions options = {url, postgres_make_client(), "transfer", .shows_details = true};
    Sql *source = sqlite_connect(folder, SQLITE_FILE_NAME, error);
    Sql *target = source && sqlite_check_version(source, error) ? postgres_connect(options, error) : NULL;
    bool ok = target && postgres_migrate(target, error) && sql_copy(source, target, report, error);
    sql_close(target);
    sql_close(source);
    return ok;
}

/* No message quotes an operand until it is known not to be the URL, which may hold a password. */
static bool check_operands(const char *folder, const char *url, MusterError *error) {
    if (resembles_database(folder) || !is_postgres_url(url))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "give a data folder, and then a postgresql:// URL");
    return sqlite_check_folder(folder, error);
}

static CliExit transfer(const void *flags, CliOperands operands) {
    (void)flags;
    const char *folder = operands.items[0], *url = operands.items[1];
    MusterError error;
    int lock = check_operands(folder, url, &error) ? sqlite_lock_folder(folder, &error) : -1;
    if (lock < 0) return cli_report(NULL, &error);
    CopyReport report;
    bool ok = copy_folder(folder, url, &report, &error);
    close(lock);
    if (!ok) return cli_report(NULL, &error);
    if (report.kept_own_token)
        fputs("muster: warning: the database has a generated token of its own, which stays the one to use\n", stderr);
    printf("Transferred %" PRId64 " world%s.\n", report.world_count, report.world_count == 1 ? "" : "s");
    return CLI_DONE;
}

const CliCommand cli_transfer_command = {
    .name = "transfer",
    .operands = "FOLDER URL",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Copies a data folder's worlds into PostgreSQL",
    .details = "It copies all or nothing, and leaves the folder as it is. Stop the folder's server first; the "
               "database's replicas may go on running.",
    .flags = &cli_no_flags,
    .run = transfer,
};
