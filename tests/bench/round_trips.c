/* A bot's loop on one keep-alive connection: round_trips PORT WORLD SECONDS
 *
 * Prints the round trips in a second. Each step orders agents 1 to 64 one by one and takes an NPY observation, and the
 * world is reset at each outcome. The world `-` stands for /healthz. It speaks HTTP by hand, because the time that a
 * library spends on each request would flatter the ratio. */
#include "api/support/buffer.h"
#include "service/platform/clock.h"

#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { AGENTS = 64, MOST_REPLY_BYTES = 1 << 16 };

static int connect_to(int port) {
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    if (connection < 0 || connect(connection, (struct sockaddr *)&address, sizeof address) != 0) err(1, "connect");
    setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return connection;
}

static ApiBuffer post_request(const char *world, const char *verb, const char *body) {
    ApiBuffer request = {0};
    api_buffer_printf(&request, "POST /v1/worlds/%s:%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %zu\r\n\r\n%s",
                      world, verb, strlen(body), body);
    return request;
}

/* Each agent has a goal of its own, on the far side. */
static ApiBuffer step_request(const char *world) {
    ApiBuffer body = {0};
    api_buffer_append_text(&body, "{\"observe\":{\"format\":\"NPY\"},\"orderColumns\":{\"type\":\"ATTACK_MOVE\"");
    for (int i = 0; i < AGENTS; i++) api_buffer_printf(&body, i ? ",%d" : ",\"uniqueId\":[%d", i + 1);
    for (int i = 0; i < AGENTS; i++) api_buffer_printf(&body, i ? ",%.1f" : "],\"x\":[%.1f", 12.5 + (i & 7));
    for (int i = 0; i < AGENTS; i++) api_buffer_printf(&body, i ? ",%.1f" : "],\"y\":[%.1f", 28.5 + (i >> 3));
    api_buffer_append_text(&body, "]}}");
    char *text = api_buffer_take_text(&body);
    if (!text) errx(1, "out of memory");
    ApiBuffer request = post_request(world, "step", text);
    free(text);
    return request;
}

static bool is_whole(const char *reply, size_t size) {
    const char *blank_line = strstr(reply, "\r\n\r\n");
    const char *length = blank_line ? strstr(reply, "Content-Length:") : NULL;
    return length && size >= (size_t)(blank_line + 4 - reply) + strtoul(strchr(length, ':') + 1, NULL, 10);
}

static void round_trip(int connection, const ApiBuffer *request, char *reply) {
    if (write(connection, request->bytes, request->size) != (ssize_t)request->size) err(1, "write");
    size_t size = 0;
    do {
        ssize_t count = read(connection, reply + size, MOST_REPLY_BYTES - 1 - size);
        if (count <= 0) errx(1, "the reply was cut short");
        size += (size_t)count;
        reply[size] = '\0';
    } while (!is_whole(reply, size));
    if (strncmp(reply, "HTTP/1.1 200", 12) != 0) errx(1, "%s", reply);
}

int main(int argc, char **argv) {
    if (argc != 4) errx(2, "usage: round_trips PORT WORLD SECONDS");
    int connection = connect_to((int)strtol(argv[1], NULL, 10));
    bool is_step = strcmp(argv[2], "-") != 0;
    ApiBuffer request = is_step ? step_request(argv[2]) : (ApiBuffer){0}, reset = post_request(argv[2], "reset", "");
    if (!is_step) api_buffer_append_text(&request, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");

    char reply[MOST_REPLY_BYTES];
    double start = clock_now_seconds(), end = start + strtod(argv[3], NULL), count = 0;
    do {
        round_trip(connection, &request, reply);
        count++;
        if (is_step && !strstr(reply, "\"outcome\":null")) round_trip(connection, &reset, reply);
    } while (clock_now_seconds() < end);
    printf("%.0f\n", count / (clock_now_seconds() - start));
    api_buffer_free(&request);
    api_buffer_free(&reset);
    close(connection);
    return 0;
}
