/* A data folder, which holds one SQLite database. */
#pragma once

#include "service/store/sql.h"

#define SQLITE_FILE_NAME "muster.db"

/* sqlite_folder.c */

/* Makes the folder if need be, and locks it against servers until the result is closed. -1 on failure. */
int sqlite_lock_folder(const char *folder, MusterError *error);
bool sqlite_folder_has_database(const char *folder);
/* The same, for a folder that a user has named. */
bool sqlite_check_folder(const char *folder, MusterError *error);

/* sqlite_driver.c */

/* To a file of the folder, which is made if need be. NULL on failure. */
Sql *sqlite_connect(const char *folder, const char *file_name, MusterError *error);

/* sqlite_schema.c */

/* Sets the connection up, and brings the tables to this release's version. */
bool sqlite_migrate(Sql *sql, MusterError *error);
/* For those who must change nothing: whether the tables are of this release's version. */
bool sqlite_check_version(Sql *sql, MusterError *error);
