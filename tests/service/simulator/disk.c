/* Decides when the real store commits each write, and injects its faults: writes to the disk that fail, alone or for a
 * while, and crashes before, within and after a commit. The loop stands still while the store's thread works. */
#include "simulator.h"

#include <errno.h>
#include <semaphore.h>
#include <sqlite3.h>
#include <unistd.h>

enum { MOST_WRITES = 256 };

static struct { int64_t failure, outage, crash; /* Once in so many writes to the disk, or never when it is 0. */ } odds;

static int64_t outage_end;
static Store *store;
static const StoreMethods *real_methods;
static StoreWrite *queue[MOST_WRITES];
static unsigned first_write, end_write;
static sem_t is_idle;
static _Thread_local bool has_committed;

void disk_begin_faults(void) {
    odds.failure = one_in(2) ? 0 : roll(20, 500);
    odds.outage = one_in(3) ? roll(50, 500) : 0;
    odds.crash = one_in(3) ? roll(50, 1000) : 0;
}

void disk_end_faults(void) {
    odds = (__typeof__(odds)){0};
    outage_end = 0;
}

static ssize_t write_page(int file, const void *bytes, size_t size, off_t offset) {
    if (one_in(odds.crash)) {
        if (pwrite(file, bytes, (size_t)roll(0, (int64_t)size), offset) >= 0) crash();
    }
    if (one_in(odds.outage)) outage_end = clock_now_nanoseconds() + roll(1, 3000) * MILLISECOND;
    if (clock_now_nanoseconds() >= outage_end && !one_in(odds.failure)) return pwrite(file, bytes, size, offset);
    errno = one_in(2) ? ENOSPC : EIO;
    return -1;
}

/* A process that ends loses nothing that it has written, so waiting for the disk would only cost time. */
int fdatasync(int file) {
    (void)file;
    return 0;
}

static void note_commit(StoreWrite *write) {
    (void)write;
    has_committed = true;
}

int __real_sem_wait(sem_t *semaphore);
int __real_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *lock);
int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *lock);
int __wrap_pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock,
                                  const struct timespec *deadline);

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *lock) {
    if (run_in_place_of_waiting(lock)) return 0;
    if (has_committed) sem_post(&is_idle);
    has_committed = false;
    return __real_pthread_cond_wait(condition, lock);
}

/* The deadline is of the simulated clock, so the store's thread notices it only with its next write. */
int __wrap_pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *lock, clockid_t clock,
                                  const struct timespec *deadline) {
    (void)clock, (void)deadline;
    return __wrap_pthread_cond_wait(condition, lock);
}

static void commit_first_write(Task *task) {
    StoreWrite *write = queue[first_write++ % MOST_WRITES];
    if (first_write != end_write) run_after(task, roll(0, 2 * MILLISECOND));
    void (*done)(StoreWrite *) = write->done;
    write->done = note_commit;
    bool was_in_server = set_in_server(true);
    real_methods->write(store, write);
    if (!has_committed) __real_sem_wait(&is_idle);
    has_committed = false;
    if (odds.crash > 0 && one_in(20)) crash();
    done(write);
    set_in_server(was_in_server);
}

static Task commit_task = {.run = commit_first_write};

static void queue_write(Store *same_store, StoreWrite *write) {
    (void)same_store;
    CHECK(end_write - first_write < MOST_WRITES, "writes pile up");
    if (first_write == end_write) run_after(&commit_task, roll(0, one_in(30) ? SECOND : 10 * MILLISECOND));
    queue[end_write++ % MOST_WRITES] = write;
}

static void close_store(Store *same_store) {
    RUN_UNTIL(first_write == end_write, "a write is never committed");
    real_methods->close(same_store);
}

Store *__real_sqlite_store_open(const char *folder, MusterError *error);
Store *__wrap_sqlite_store_open(const char *folder, MusterError *error);

Store *__wrap_sqlite_store_open(const char *folder, MusterError *error) {
    static StoreMethods methods;
    sqlite3_vfs *files = sqlite3_vfs_find(NULL);
    CHECK(files->xSetSystemCall(files, "pwrite64", (sqlite3_syscall_ptr)write_page) == SQLITE_OK,
          "SQLite's writes cannot be replaced");
    sem_init(&is_idle, 0, 0);
    store = __real_sqlite_store_open(folder, error);
    if (!store) return NULL;
    real_methods = store->methods;
    methods = *real_methods;
    methods.write = queue_write;
    methods.close = close_store;
    store->methods = &methods;
    return store;
}
