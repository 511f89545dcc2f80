/* Keeps the reserve in a file without a name, which no backup copies and which goes when the process ends. */
#include "service/store/data_folder.h"

#include "service/platform/clock.h"
#include "service/store/sqlite.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { RESERVE_BYTES = 32 << 20, DISK_PER_RESERVE = 8, RESERVE_PER_LOG = 8 };
enum { WORKING_ROOM_BYTES = 256 << 10, PAGE_BYTES = 4096 };
#define AMPLE_BYTES (INT64_C(4) << 30) /* The largest write fits twice, with room to spare. */

typedef struct {
    int64_t free_bytes;
    int64_t reserve_bytes; /* How large the reserve should be on a disk of this size. */
} DiskRoom;

struct DataFolder {
    int lock;
    int reserve; /* The file that holds the reserve, or -1 when it could not be made. */
    int64_t reserved_bytes;
    bool is_limited; /* The database has been given a largest size. */
};

DataFolder *data_folder_open(const char *path, int lock, MusterError *error) {
    DataFolder *folder = malloc(sizeof *folder);
    if (!folder) {
        close(lock);
        muster_fail_memory(error);
        return NULL;
    }
    char name[PATH_MAX + 32];
    snprintf(name, sizeof name, "%s/reserve-XXXXXX", path);
    *folder = (DataFolder){lock, .reserve = mkostemp(name, O_CLOEXEC)};
    if (folder->reserve >= 0) unlink(name);
    return folder;
}

void data_folder_close(DataFolder *folder) {
    if (!folder) return;
    if (folder->reserve >= 0) close(folder->reserve);
    close(folder->lock);
    free(folder);
}

/* A disk that does not tell its size counts as ample. */
static DiskRoom measure_room(const DataFolder *folder) {
    struct statvfs disk;
    if (fstatvfs(folder->lock, &disk) != 0 || disk.f_blocks == 0) return (DiskRoom){AMPLE_BYTES, RESERVE_BYTES};
    int64_t size_bytes = (int64_t)(disk.f_blocks * disk.f_frsize);
    return (DiskRoom){(int64_t)(disk.f_bavail * disk.f_frsize),
                      min_int64(RESERVE_BYTES, size_bytes / DISK_PER_RESERVE)};
}

bool data_folder_fill_reserve(DataFolder *folder) {
    DiskRoom room = measure_room(folder);
    int64_t more = min_int64(room.reserve_bytes - folder->reserved_bytes, room.free_bytes);
    if (more > 0 && posix_fallocate(folder->reserve, folder->reserved_bytes, more) == 0) {
        folder->reserved_bytes += more;
        room.free_bytes -= more;
    }
    return room.free_bytes >= WORKING_ROOM_BYTES;
}

void data_folder_release_reserve(DataFolder *folder) {
    if (ftruncate(folder->reserve, 0) == 0) folder->reserved_bytes = 0;
}

/* A commit needs room in the log, and later as much again in the database. If the second were lacking, the log could
 * never be emptied. So on a disk that is nearly full the database may grow by half of what is free, and the log is
 * kept short enough for the reserve to take it in. */
void data_folder_limit_growth(DataFolder *folder, Sql *sql) {
    DiskRoom room = measure_room(folder);
    if (room.free_bytes >= AMPLE_BYTES && !folder->is_limited) return;
    struct stat database;
    if (fstatat(folder->lock, SQLITE_FILE_NAME, &database, 0) != 0) return;
    folder->is_limited = room.free_bytes < AMPLE_BYTES;
    int64_t most_pages = folder->is_limited ? (database.st_size + room.free_bytes / 2) / PAGE_BYTES : INT32_MAX;
    char script[128];
    snprintf(script, sizeof script, "PRAGMA max_page_count = %" PRId64 "; PRAGMA wal_autocheckpoint = %" PRId64,
             most_pages, room.reserve_bytes / RESERVE_PER_LOG / PAGE_BYTES + 1);
    sql_script(sql, script);
}
