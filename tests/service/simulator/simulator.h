/* A seeded simulator of one server. The routes, the runner, the event buffers, the streams and the SQLite store are the
 * real ones. The clock, the schedulers and the HTTP server are replaced, so that one thread runs at a time and a seed
 * decides everything. Each life of the server is a child process, which a crash simply ends. What must outlast it, the
 * clients and all that they have been told, is in memory that the processes share. */
#pragma once

#include "service/platform/clock.h"
#include "service/service.h"

/* simulator_test.c */

/* Returns zeroed memory that all lives of the server share. */
void *share_memory_between_lives(size_t size);
_Noreturn void fail_simulation(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define CHECK(condition, ...) ((condition) ? (void)0 : fail_simulation(__VA_ARGS__))

/* event_loop.c */

void event_loop_begin_seed(uint64_t seed);
/* Returns a number from `low` to `high`, both included. */
int64_t roll(int64_t low, int64_t high);
/* Is true once in `odds` times, and never when `odds` is 0. */
bool one_in(int64_t odds);
void pass_time(int64_t nanoseconds);
/* Posts a task of the simulator's own, or moves one that is waiting. */
void run_after(Task *task, int64_t nanoseconds);
/* Runs one of the tasks that are due. If there is none, the clock first moves on to the next. */
void run_one_task(void);
void run_for(int64_t nanoseconds);
/* Faults strike only the server's code. This says whether that is what runs from now on, and returns what was so. */
bool set_in_server(bool is_in_server);
bool is_in_server(void);
/* On the loop's own thread, runs a task in place of a wait for a condition. Elsewhere it returns false. */
bool run_in_place_of_waiting(pthread_mutex_t *lock);

/* Runs the loop until the condition holds, and fails after ten minutes of the simulated clock. */
#define RUN_UNTIL(condition, ...)                                                                                      \
    for (int64_t deadline = clock_now_nanoseconds() + 600 * SECOND; !(condition); run_one_task())                      \
    CHECK(clock_now_nanoseconds() < deadline, __VA_ARGS__)

/* network.c */

typedef struct Connection Connection;

/* The client's side of one request. Both functions are called at the moment when the server hands the bytes over. */
struct Connection {
    char method[8], target[160], body[2048];
    char authorization[128], last_event_id[64];
    void (*on_message)(Connection *connection, const char *message);
    /* The status is 0 when no answer came, and when a stream ended. */
    void (*on_reply)(Connection *connection, unsigned status, const char *body);
    Exchange *exchange;
};

void connection_send(Connection *connection);
/* Leaves without an answer. Neither function is called afterwards. */
void connection_hang_up(Connection *connection);

/* faults.c */

enum { CRASH_STATUS = 86 };
#define TICK_LIMIT_NANOSECONDS SECOND

void faults_begin_seed(void);
/* Chooses which kinds of fault this life has, and how often. */
void faults_begin_life(MemoryBudget *budget);
/* Ends all faults but the tick that can never finish. */
void faults_end(void);
_Noreturn void crash(void);
void maybe_crash(void);

/* disk.c */

void disk_begin_faults(void);
void disk_end_faults(void);

/* ledger.c */

typedef enum { PLAIN, SEATED, AMBUSH, GROWER, OTHER_GROWER, WORLD_COUNT } WorldIndex;
enum { AMBUSH_TICK = 12, MOST_EPOCHS = 6, MOST_ORDERS = 64 * 64 };

extern const char *const world_ids[WORLD_COUNT];

void ledger_begin_seed(void);
/* Returns the latest moment of the world that any client has been told of. */
Moment ledger_latest(WorldIndex world);
void ledger_see_moment(WorldIndex world, Moment at);
/* Returns false when the world has had all its resets. */
bool ledger_allow_reset(WorldIndex world);
/* `text` is the tick's message, or NULL for a tick that had no events. */
void ledger_see_tick(WorldIndex world, Moment at, const char *text);
/* Returns a new order's number, which its destination spells out. */
int32_t ledger_add_order(WorldIndex world);
void ledger_acknowledge_order(int32_t number);
void ledger_find_order(WorldIndex world, int32_t number);
/* Between these two, all the world's history must be read once more. */
void ledger_begin_audit(WorldIndex world);
void ledger_end_audit(WorldIndex world);
/* Sums up all that clients have been told, to compare two runs. */
uint64_t ledger_digest(void);

/* clients.c */

void clients_begin_seed(void);
/* Starts the clients, which first send again what the last life left unanswered. */
void clients_begin_life(void);
/* Returns when each client has had an answer to its last request. */
void clients_finish(void);
bool clients_have_created(WorldIndex world);

/* readers.c */

void readers_begin_seed(void);
void readers_begin_life(void);
void readers_finish(void);
/* Reads all the history of a paused world. */
void read_whole_history(WorldIndex world);

/* audit.c */

/* Checks that each world comes back, with all that was acknowledged or seen. */
void audit_worlds(void);
