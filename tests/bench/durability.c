/* What durability costs, over HTTP: durability [SCENARIO [TICKS [PAIRS]]]
 *
 * Prints a durable world's time against the same world's in memory, a fork in ticks, the time from a crash to the
 * first answer, and a small world's step against /healthz. */
#include "service/platform/clock.h"
#include "tests/service/harness/harness.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PAIRS = 99 };

static int compare(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static void report(const char *name, double *values, int count, const char *target) {
    qsort(values, (size_t)count, sizeof *values, compare);
    printf("  %-38s %9.2f  %.2f to %.2f%s\n", name, values[count / 2], values[0], values[count - 1], target);
}

/* The world runs flat out, as one that cannot keep up does. Returns the seconds that a tick took. */
static double time_ticks(Server *server, const char *scenario, bool is_durable, int ticks) {
    create_from(server, "w", scenario,
                is_durable ? "{'speed': 1000000, 'durable': true}" : "{'speed': 1000000, 'durable': false}");
    OpenRequest *pending = open_stream(server, format(server, "w/events?types=outcome&toTick=%d", ticks), NULL);
    double start = clock_now_seconds();
    post(server, "w:run", "");
    await_message(pending, "end");
    double seconds = clock_now_seconds() - start;
    close_request(pending);
    return seconds / ticks;
}

static double time_fork(Server *server) {
    post(server, "w:pause", "");
    double start = clock_now_seconds();
    post(server, "w:fork", "{'id': 'fork'}");
    double seconds = clock_now_seconds() - start;
    send_json(server, "DELETE", "fork", NULL);
    return seconds;
}

static double time_recovery(Server *server, int ticks) {
    int tick = (int)integer_at(post(server, "w:run", ""), "tick");
    AWAIT(tick_of(server, "w") >= tick + ticks);
    server_kill(server);
    double start = clock_now_seconds();
    server_start(server);
    hash_of(server, "w");
    return clock_now_seconds() - start;
}

static double time_requests(Server *server, const char *method, const char *path, int count) {
    double start = clock_now_seconds();
    for (int i = 0; i < count; i++) assert_int_equal(send_json(server, method, path, NULL).status, 200);
    return clock_now_seconds() - start;
}

static void measure_round_trips(Server *server, int count, int pairs) {
    double in_memory[MOST_PAIRS], durable[MOST_PAIRS];
    create_from(server, "light", DUEL, "{'durable': false}");
    create_from(server, "stored", DUEL, "{}");
    for (int i = 0; i < pairs; i++) {
        double health = time_requests(server, "GET", "/healthz", count);
        in_memory[i] = time_requests(server, "POST", "light:step", count) / health;
        durable[i] = time_requests(server, "POST", "stored:step", count) / health;
    }
    report("a duel's step / healthz, in memory", in_memory, pairs, "");
    report("a duel's step / healthz, durable", durable, pairs, "");
}

int main(int argc, char **argv) {
    const char *scenario = argc > 1 ? argv[1] : "tests/scenarios/brawl-100k.json";
    int ticks = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 600, pairs = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 3;
    if (ticks < 1 || pairs < 1 || pairs > MOST_PAIRS) {
        fputs("Usage: durability [SCENARIO [TICKS [PAIRS]]]\n", stderr);
        return 2;
    }
    Server *server = server_open("");
    double slowdowns[MOST_PAIRS], forks[MOST_PAIRS], recoveries[MOST_PAIRS];
    for (int i = 0; i < pairs; i++) {
        double in_memory = time_ticks(server, scenario, false, ticks);
        send_json(server, "DELETE", "w", NULL);
        double durable = time_ticks(server, scenario, true, ticks);
        slowdowns[i] = durable / in_memory;
        forks[i] = time_fork(server) / durable;
        recoveries[i] = time_recovery(server, ticks * (i + 1) / pairs);
        send_json(server, "DELETE", "w", NULL);
    }
    report("a durable tick / a tick in memory", slowdowns, pairs, "; goal: 1.15 at most");
    report("a fork of the present / a tick", forks, pairs, "; goal: under 10");
    report("seconds from a crash to an answer", recoveries, pairs, "; goal: under 5");
    measure_round_trips(server, ticks * 3, pairs);
    server_close(server);
    return 0;
}
