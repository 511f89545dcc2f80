/* A load client for any server of Server-Sent Events on loopback. It subscribes many times, POSTs 20 times a second to
 * have one message sent to all, and prints what that cost. Each message must be JSON with one list in it. */
#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "service/platform/clock.h"

#define INTERVAL_NANOSECONDS (50 * MILLISECOND)
#define TIMEOUT_NANOSECONDS (30 * SECOND)

typedef struct {
    int socket, message_count;
    bool is_greeted;
} Connection;

typedef struct {
    int server_pid, port, subscriber_count, message_count;
    int epoll, greeted_count;
    Connection publisher;
    bool awaits_reply;
    int64_t *sent_nanoseconds, *delays;
    int64_t delivered_count;
} Load;

static void require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "fan_out: %s\n", what);
    exit(1);
}

static void open_connection(const Load *load, Connection *connection) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)load->port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    connection->socket = socket(AF_INET, SOCK_STREAM, 0);
    require(connect(connection->socket, (struct sockaddr *)&address, sizeof address) == 0,
            "cannot connect; see ulimit -Hn");
    epoll_ctl(load->epoll, EPOLL_CTL_ADD, connection->socket, &(struct epoll_event){EPOLLIN, {.ptr = connection}});
}

static void read_from(Load *load, Connection *connection) {
    char bytes[16384];
    ssize_t size = read(connection->socket, bytes, sizeof bytes - 1);
    require(size > 0, "the server closed a connection");
    bytes[size] = '\0';
    if (connection == &load->publisher) {
        if (strstr(bytes, "HTTP/1.1 2")) load->awaits_reply = false;
    } else if (!connection->is_greeted) {
        connection->is_greeted = strstr(bytes, "\n\n");
        load->greeted_count += connection->is_greeted;
    } else {
        int64_t now = clock_now_nanoseconds();
        for (const char *bracket = bytes; (bracket = strchr(bracket, ']')); bracket++) {
            require(connection->message_count < load->message_count, "a message came twice");
            load->delays[load->delivered_count++] = now - load->sent_nanoseconds[connection->message_count++];
        }
    }
}

static void read_some(Load *load, int64_t deadline_nanoseconds) {
    struct epoll_event events[256];
    int count = epoll_wait(load->epoll, events, sizeof events / sizeof *events, 1);
    for (int i = 0; i < count; i++) read_from(load, events[i].data.ptr);
    require(clock_now_nanoseconds() < deadline_nanoseconds, "a message was lost, or a request refused");
}

static void subscribe(Load *load, Connection *subscribers, const char *path) {
    int64_t deadline = clock_now_nanoseconds() + TIMEOUT_NANOSECONDS;
    for (int i = 0; i < load->subscriber_count; i++) {
        open_connection(load, &subscribers[i]);
        dprintf(subscribers[i].socket, "GET %s HTTP/1.1\r\nHost: localhost\r\nAccept: text/event-stream\r\n\r\n", path);
        while (i - load->greeted_count > 200) read_some(load, deadline);
    }
    while (load->greeted_count < load->subscriber_count) read_some(load, deadline);
}

static void publish(Load *load, const char *path, const char *body) {
    int64_t start = clock_now_nanoseconds();
    int64_t deadline = start + load->message_count * INTERVAL_NANOSECONDS + TIMEOUT_NANOSECONDS;
    open_connection(load, &load->publisher);
    for (int i = 0; i < load->message_count; i++) {
        while (load->awaits_reply || clock_now_nanoseconds() < start + i * INTERVAL_NANOSECONDS)
            read_some(load, deadline);
        load->sent_nanoseconds[i] = clock_now_nanoseconds();
        load->awaits_reply = true;
        dprintf(load->publisher.socket, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n%s", path,
                strlen(body), body);
    }
    while (load->delivered_count < (int64_t)load->subscriber_count * load->message_count) read_some(load, deadline);
}

static double cpu_nanoseconds(int pid) {
    clockid_t clock;
    struct timespec time;
    require(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0, "no such process");
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static double peak_resident_kib(int pid) {
    char text[4096] = "";
    snprintf(text, sizeof text, "/proc/%d/status", pid);
    FILE *file = fopen(text, "r");
    require(file && fread(text, 1, sizeof text - 1, file) > 0, "no such process");
    fclose(file);
    return strtod(strstr(text, "VmHWM:") + strlen("VmHWM:"), NULL);
}

static int compare_delays(const void *left, const void *right) {
    return (*(const int64_t *)left > *(const int64_t *)right) - (*(const int64_t *)left < *(const int64_t *)right);
}

static int number(const char *text) {
    return (int)strtol(text, NULL, 10);
}

int main(int argc, char **argv) {
    require(argc == 8, "usage: fan_out PID PORT SUBSCRIBERS MESSAGES STREAM_PATH POST_PATH POST_BODY");
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    Load load = {number(argv[1]), number(argv[2]), number(argv[3]), number(argv[4]), .epoll = epoll_create1(0)};
    Connection *subscribers = calloc((size_t)load.subscriber_count, sizeof *subscribers);
    load.sent_nanoseconds = calloc((size_t)load.message_count, sizeof(int64_t));
    load.delays = calloc((size_t)load.subscriber_count * (size_t)load.message_count, sizeof(int64_t));
    require(subscribers && load.sent_nanoseconds && load.delays, "out of memory");

    double idle_kib = peak_resident_kib(load.server_pid);
    subscribe(&load, subscribers, argv[5]);
    double cpu_before = cpu_nanoseconds(load.server_pid);
    publish(&load, argv[6], argv[7]);
    double cpu = cpu_nanoseconds(load.server_pid) - cpu_before;
    int64_t count = load.delivered_count;
    qsort(load.delays, (size_t)count, sizeof(int64_t), compare_delays);
    printf("{\"messages\":%lld,\"cpuNs\":%.0f,\"p50Ms\":%.2f,\"p99Ms\":%.2f,\"kibEach\":%.1f}\n", (long long)count,
           cpu / (double)count, (double)load.delays[count / 2] / 1e6, (double)load.delays[count * 99 / 100] / 1e6,
           (peak_resident_kib(load.server_pid) - idle_kib) / load.subscriber_count);
    free(subscribers);
    free(load.sent_nanoseconds);
    free(load.delays);
    return 0;
}
