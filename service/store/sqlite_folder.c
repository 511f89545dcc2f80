/* Opens the store in a data folder, and keeps other servers out of that folder. */
#include "service/store/sql_store.h"
#include "service/store/sqlite.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool make_folders(const char *folder) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (slash[1]) mkdir(path, 0777);
        *slash = '/';
    }
    return mkdir(folder, 0700) == 0 || errno == EEXIST;
}

/* The kernel lets go of the lock when the process ends, however it ends. */
int sqlite_lock_folder(const char *folder, MusterError *error) {
    bool is_writable = make_folders(folder) && access(folder, W_OK) == 0;
    int lock = is_writable ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0) return lock;
    if (errno == EWOULDBLOCK) {
        muster_fail(error, MUSTER_FAILED_PRECONDITION, "",
                    "the data folder %s is in use by another server: stop that one, or name another folder", folder);
    } else {
        muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "cannot use the data folder %s: %m; name another", folder);
    }
    if (lock >= 0) close(lock);
    return -1;
}

bool sqlite_folder_has_database(const char *folder) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/" SQLITE_FILE_NAME, folder);
    return access(path, F_OK) == 0 || errno == EACCES;
}

Store *sqlite_store_open(const char *folder, MusterError *error) {
    int lock = sqlite_lock_folder(folder, error);
    if (lock < 0) {
        size_t length = strlen(error->message);
        snprintf(error->message + length, sizeof error->message - length, " with --data, or use --data :memory:");
        return NULL;
    }
    SqlStoreParts parts = {.folder = data_folder_open(folder, lock, error)};
    if (parts.folder) parts.writer = sqlite_connect(folder, SQLITE_FILE_NAME, error);
    if (parts.writer && sqlite_migrate(parts.writer, error)) {
        sqlite_sweep_orphans(parts.writer);
        parts.reader = sqlite_connect(folder, SQLITE_FILE_NAME, error);
    }
    return sql_store_open(parts, error);
}

bool sqlite_check_folder(const char *folder, MusterError *error) {
    return sqlite_folder_has_database(folder) ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "%s is not a data folder: it has no " SQLITE_FILE_NAME,
                       folder);
}
