/* Opens, locks and migrates a data folder, which holds one SQLite database. */
#pragma once

#include "service/store/sql.h"

#define SQLITE_FILE_NAME "muster.db"

/* Defined in sqlite_folder.c. */

/* Creates the folder if need be, and locks it against servers. Returns a descriptor that holds the lock until it is
 * closed, or -1 on failure. */
int sqlite_lock_folder(const char *folder, MusterError *error);
bool sqlite_folder_has_database(const char *folder);
/* Does the same check for a folder that a user has named, and explains a failure. */
bool sqlite_check_folder(const char *folder, MusterError *error);

/* Defined in sqlite_driver.c. */

/* Connects to a database file in the folder, and creates the file if need be. Returns NULL on failure. */
Sql *sqlite_connect(const char *folder, const char *file_name, MusterError *error);

/* Defined in sqlite_deletion.c. */

/* Deletes a world with the smallest possible write, which leaves its other rows behind as orphans. */
bool sqlite_orphan_world(Sql *sql, int64_t key, MusterError *error);
void sqlite_sweep_orphans(Sql *sql);
/* Gives the database's free pages back to the disk. */
void sqlite_shrink(Sql *sql);

/* Defined in sqlite_schema.c. */

/* Sets the connection up, and brings the tables to this release's version. */
bool sqlite_migrate(Sql *sql, MusterError *error);
/* Checks that this release can copy the tables as they are, for callers that must change nothing. */
bool sqlite_check_version(Sql *sql, MusterError *error);
