/* Runs the seeds from SIMULATOR_FIRST_SEED on, SIMULATOR_SEEDS of them. With SIMULATOR_LOG=1 it shows the server's log.
 */
#include "simulator.h"

#include "service/telemetry/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { USUAL_SEED_COUNT = 40, LIVES_PER_SEED = 12, BUDGET_BYTES = 4 << 20 };

static bool shows_log;

void *share_memory_between_lives(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(memory != MAP_FAILED, "there is no memory to share");
    return memory;
}

_Noreturn void fail_simulation(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _exit(EXIT_FAILURE);
}

/* The real log allocates, so showing it would change what a seed does. */
__attribute__((format(printf, 2, 3))) void __wrap_log_line(LogLevel level, const char *format, ...);
void __wrap_log_line(LogLevel level, const char *format, ...) {
    if (!shows_log) return;
    fprintf(stderr, "%.3f %s: ", clock_now_seconds(), log_level_names.names[level]);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

static ServiceOptions choose_options(const char *folder, MemoryBudget *budget) {
    memory_budget_init(budget, BUDGET_BYTES);
    return (ServiceOptions){
        .host = "127.0.0.1",
        .data = folder,
        .thread_count = 1,
        .request_limits = {.max_body_mib = 1, .max_json_depth = 32, .max_json_values = 10000},
        .world_limits = {.max_worlds = 100,
                         .max_agents = MUSTER_DEFAULT_LIMIT,
                         .max_fx_hosts = MUSTER_DEFAULT_LIMIT,
                         .max_projectiles = MUSTER_DEFAULT_LIMIT,
                         .checkpoint_ticks = (int32_t)roll(10, 200),
                         .retain_mib = 1024,
                         .retain_epochs = MOST_EPOCHS,
                         .event_buffer_mib = 1},
        .runtime = {memory_budget_allocator(budget), .time_limit.nanoseconds = TICK_LIMIT_NANOSECONDS},
        .budget = budget,
    };
}

static void serve(bool is_last_life) {
    clients_begin_life();
    readers_begin_life();
    run_for(roll(50, 4000) * MILLISECOND);
    if (is_last_life) {
        clients_finish();
        readers_finish();
        audit_worlds();
    } else if (!one_in(4)) {
        crash();
    }
}

/* The last life has no faults. */
static void live(const char *folder, bool is_last_life) {
    MemoryBudget budget;
    ServiceOptions options = choose_options(folder, &budget);
    if (!is_last_life) faults_begin_life(&budget);
    Service service;
    MusterError error;
    set_in_server(true);
    bool is_serving = service_open(&service, &options, &error) && service_start(&service, &error);
    set_in_server(false);
    CHECK(is_serving || !is_last_life, "the server does not start: %s", error.message);
    if (is_serving) serve(is_last_life);
    set_in_server(true);
    service_close(&service);
    set_in_server(false);
    faults_end();
    CHECK(memory_budget_used_bytes(&budget) == 0, "%zu bytes of the budget were never given back",
          memory_budget_used_bytes(&budget));
}

/* Returns true in the child. The parent gets the child's exit status, once it has ended. */
static bool in_child(int *status) {
    pid_t child = fork();
    CHECK(child >= 0, "cannot start a process");
    if (child == 0) return true;
    waitpid(child, status, 0);
    if (WIFSIGNALED(*status)) fprintf(stderr, "the server ended with signal %d\n", WTERMSIG(*status));
    *status = WIFEXITED(*status) ? WEXITSTATUS(*status) : EXIT_FAILURE;
    return false;
}

static void remove_data(const char *folder) {
    for (const char **ending = (const char *[]){"", "-wal", "-shm", "-journal", NULL}; *ending; ending++) {
        char path[64];
        snprintf(path, sizeof path, "%s/muster.db%s", folder, *ending);
        unlink(path);
    }
    rmdir(folder);
}

static int run_lives(const char *folder, uint64_t seed, uint64_t *digest) {
    event_loop_begin_seed(seed);
    ledger_begin_seed();
    faults_begin_seed();
    clients_begin_seed();
    readers_begin_seed();
    int status = EXIT_SUCCESS;
    for (int life = 1; life <= LIVES_PER_SEED && (status == EXIT_SUCCESS || status == CRASH_STATUS); life++) {
        log_line(LOG_INFO, "life %d begins", life);
        if (!in_child(&status)) continue;
        live(folder, life == LIVES_PER_SEED);
        exit(EXIT_SUCCESS); /* Under the sanitizer, this looks for leaks. */
    }
    *digest = ledger_digest();
    return status;
}

/* A seed has a process of its own, so that its shared memory goes with it. */
static bool run_seed(uint64_t seed, uint64_t *digest) {
    char folder[] = "/tmp/muster-test-XXXXXX";
    CHECK(mkdtemp(folder), "cannot make a folder");
    int status = 0;
    if (in_child(&status)) _exit(run_lives(folder, seed, digest));
    remove_data(folder);
    if (status != EXIT_SUCCESS) fprintf(stderr, "^ SIMULATOR_FIRST_SEED=%" PRIu64 " SIMULATOR_SEEDS=1\n", seed);
    return status == EXIT_SUCCESS;
}

static uint64_t setting(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

int main(void) {
    shows_log = setting("SIMULATOR_LOG", 0);
    uint64_t first = setting("SIMULATOR_FIRST_SEED", 1), count = setting("SIMULATOR_SEEDS", USUAL_SEED_COUNT);
    uint64_t *digests = share_memory_between_lives(2 * sizeof *digests), failed_count = 0;
    for (uint64_t seed = first; seed < first + count; seed++) failed_count += !run_seed(seed, &digests[0]);
    printf("%" PRIu64 " of %" PRIu64 " seeds failed\n", failed_count, count);
    fflush(stdout);
    if (failed_count > 0) return EXIT_FAILURE;
    CHECK(run_seed(first + count - 1, &digests[1]) && digests[0] == digests[1], "a seed does not repeat itself");
    return EXIT_SUCCESS;
}
