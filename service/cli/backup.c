/* Implements `muster backup`, which copies one moment of a live server's data into a new data folder. */
#include "service/cli/command.h"
#include "service/store/postgres.h"
#include "service/store/sql_copy.h"
#include "service/store/sqlite.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* The file has this name until it is whole, so that a backup that was cut short cannot be taken for a finished one. */
#define PARTIAL_NAME SQLITE_FILE_NAME ".partial"

static Sql *open_source(const char *place, MusterError *error) {
    bool is_postgres = is_postgres_url(place);
    Sql *sql =
        is_postgres
            ? postgres_connect((PostgresOptions){place, postgres_make_client(), "backup", .shows_details = true}, error)
            : sqlite_connect(place, SQLITE_FILE_NAME, error);
    if (sql && (is_postgres ? postgres_check_version : sqlite_check_version)(sql, error)) return sql;
    sql_close(sql);
    return NULL;
}

static void remove_partial(int folder) {
    const char *const names[] = {PARTIAL_NAME, PARTIAL_NAME "-wal", PARTIAL_NAME "-shm", PARTIAL_NAME "-journal"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(names); i++) unlinkat(folder, names[i], 0);
}

/* Without the write-ahead log, all the data is in the one file once it is committed. */
static bool leave_out_log(Sql *sql, MusterError *error) {
    sql_lock(sql);
    sql_script(sql, "PRAGMA journal_mode = DELETE");
    return sql_unlock(sql, error);
}

static bool write_backup(Sql *source, const char *folder, int lock, CopyReport *report, MusterError *error) {
    if (sqlite_folder_has_database(folder))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "%s holds data already; name a new folder", folder);
    remove_partial(lock);
    Sql *target = sqlite_connect(folder, PARTIAL_NAME, error);
    bool ok = target && sqlite_migrate(target, error) && leave_out_log(target, error) &&
              sql_copy(source, target, report, error);
    sql_close(target);
    if (ok && (renameat(lock, PARTIAL_NAME, lock, SQLITE_FILE_NAME) != 0 || fsync(lock) != 0))
        ok = muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot write to %s: %m", folder);
    remove_partial(lock);
    return ok;
}

/* No message quotes an operand until it is known not to be a URL, which may hold a password. */
static bool check_operands(const char *place, const char *folder, MusterError *error) {
    if (!folder[0] || resembles_database(folder) || (resembles_database(place) && !is_postgres_url(place))) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                           "give a data folder or a postgresql:// URL, and then a new folder");
    }
    return is_postgres_url(place) || sqlite_check_folder(place, error);
}

static CliExit back_up(const void *flags, CliOperands operands) {
    (void)flags;
    const char *place = operands.items[0], *folder = operands.items[1];
    MusterError error;
    CopyReport report = {0};
    Sql *source = check_operands(place, folder, &error) ? open_source(place, &error) : NULL;
    int lock = source ? sqlite_lock_folder(folder, &error) : -1;
    bool ok = lock >= 0 && write_backup(source, folder, lock, &report, &error);
    if (lock >= 0) close(lock);
    sql_close(source);
    if (!ok) return cli_report(NULL, &error);
    printf("Backed up %" PRId64 " world%s to %s.\n", report.world_count, report.world_count == 1 ? "" : "s", folder);
    return CLI_DONE;
}

const CliCommand cli_backup_command = {
    .name = "backup",
    .operands = "DATA FOLDER",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Copies a live server's data into a new data folder",
    .details = "DATA is what the server has as --data: a folder or a postgresql:// URL. To restore, serve the new "
               "folder, or transfer it into PostgreSQL.",
    .flags = &cli_no_flags,
    .run = back_up,
};
