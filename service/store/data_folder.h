/* Looks after the room on a data folder's disk. Even a deletion must be written to SQLite's log before it frees
 * anything, so the server holds some of the disk in reserve, and gives that up for a deletion on a full disk. */
#pragma once

#include "service/store/sql.h"

typedef struct DataFolder DataFolder;

/* Takes over the descriptor that locks the folder. Returns NULL when memory runs out. */
DataFolder *data_folder_open(const char *path, int lock, MusterError *error);
/* Unlocks and frees the folder. It accepts NULL. */
void data_folder_close(DataFolder *folder);

/* Takes as much of the reserve as the disk has room for, and tells whether there is room to work in besides. */
bool data_folder_fill_reserve(DataFolder *folder);
void data_folder_release_reserve(DataFolder *folder);

/* Keeps the next transaction from outgrowing the disk. The caller holds the connection's lock. */
void data_folder_limit_growth(DataFolder *folder, Sql *sql);
