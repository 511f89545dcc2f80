/* Bots in lockstep: lockstep PORT CLIENTS ROUNDS
 *
 * Each client has a connection and a world of its own. In each round all send a step, and then all read their replies.
 * Prints the steps a second and the slowest round, and fails if a round stalls. */
#include "service/platform/clock.h"

#include <arpa/inet.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STALL_SECONDS = 5 };

static int connect_to(int port) {
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    if (connection < 0 || connect(connection, (struct sockaddr *)&address, sizeof address) != 0) err(1, "connect");
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = STALL_SECONDS}, sizeof(struct timeval));
    return connection;
}

static void post(int connection, const char *path, const char *body) {
    if (dprintf(connection, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n%s", path, strlen(body),
                body) < 0)
        err(1, "write");
}

/* A reply's body is one line of JSON. */
static void read_reply(int connection) {
    char reply[8192];
    size_t size = 0;
    do {
        ssize_t count = read(connection, reply + size, sizeof reply - 1 - size);
        if (count <= 0) errx(1, "no reply came within %d s", STALL_SECONDS);
        size += (size_t)count;
        reply[size] = '\0';
    } while (size < 2 || strcmp(reply + size - 2, "}\n") != 0);
    if (strncmp(reply, "HTTP/1.1 200", 12) != 0) errx(1, "%s", reply);
}

static int open_client(int port, int index) {
    int connection = connect_to(port);
    char scenario[128];
    snprintf(scenario, sizeof scenario, "{\"id\":\"w%d\",\"spawns\":[{\"count\":2}]}", index);
    post(connection, "/v1/worlds", scenario);
    read_reply(connection);
    return connection;
}

static double play_round(const int *clients, int count) {
    double start = clock_now_seconds();
    for (int i = 0; i < count; i++) {
        char path[64];
        snprintf(path, sizeof path, "/v1/worlds/w%d:step", i);
        post(clients[i], path, "");
    }
    for (int i = 0; i < count; i++) read_reply(clients[i]);
    return clock_now_seconds() - start;
}

int main(int argc, char **argv) {
    if (argc != 4) errx(2, "usage: lockstep PORT CLIENTS ROUNDS");
    int port = (int)strtol(argv[1], NULL, 10), count = (int)strtol(argv[2], NULL, 10),
        rounds = (int)strtol(argv[3], NULL, 10);
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    int *clients = calloc((size_t)count, sizeof *clients);
    if (!clients) errx(1, "out of memory");
    for (int i = 0; i < count; i++) clients[i] = open_client(port, i);
    double total = 0, slowest = 0;
    for (int round = 0; round < rounds; round++) {
        double seconds = play_round(clients, count);
        total += seconds;
        if (seconds > slowest) slowest = seconds;
    }
    printf("{\"stepsPerSecond\":%.0f,\"slowestMs\":%.1f}\n", (double)count * rounds / total, slowest * 1000);
    free(clients);
    return 0;
}
