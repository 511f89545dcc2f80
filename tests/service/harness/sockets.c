#include "sockets.h"

#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

int socket_connect(int port) {
    int client = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    setsockopt(client, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 60}, sizeof(struct timeval));
    return client;
}

void socket_send(int client, const char *text) {
    assert_int_equal(send(client, text, strlen(text), MSG_NOSIGNAL), strlen(text));
}

bool socket_has_input(int client, int milliseconds) {
    return poll(&(struct pollfd){.fd = client, .events = POLLIN}, 1, milliseconds) > 0;
}

static const char *read_exactly(Server *server, int client, size_t size) {
    char *text = keep(server, calloc(1, size + 1));
    if (size > 0) assert_int_equal(recv(client, text, size, MSG_WAITALL), size);
    return text;
}

const char *socket_read_head(Server *server, int client) {
    char text[4096] = "";
    const char *end;
    assert_true(socket_has_input(client, 60000));
    AWAIT(recv(client, text, sizeof text - 1, MSG_PEEK) > 0 && (end = strstr(text, "\r\n\r\n")));
    return read_exactly(server, client, (size_t)(end + 4 - text));
}

const char *socket_read_response(Server *server, int client) {
    const char *head = socket_read_head(server, client), *length = strstr(head, "Content-Length:");
    assert_non_null(length);
    return format(server, "%s%s", head, read_exactly(server, client, strtoul(strchr(length, ':') + 1, NULL, 10)));
}
