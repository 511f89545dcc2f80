#include "endpoint.h"

#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Endpoint endpoint_open(Server *server) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    return (Endpoint){listener, format(server, "http://127.0.0.1:%d/hook", ntohs(address.sin_port))};
}

Post endpoint_receive(Server *server, Endpoint endpoint) {
    enum { CAPACITY = 1 << 20 };
    assert_int_equal(listen(endpoint.socket, 8), 0);
    assert_int_equal(poll(&(struct pollfd){.fd = endpoint.socket, .events = POLLIN}, 1, 60000), 1);
    Post post = {.socket = accept4(endpoint.socket, NULL, NULL, SOCK_CLOEXEC)};
    char *text = keep(server, calloc(1, CAPACITY)), *end = NULL;
    for (size_t size = 0; !end || strlen(end + 4) < strtoul(strstr(text, "Content-Length:") + 15, NULL, 10);) {
        ssize_t count = read(post.socket, text + size, CAPACITY - 1 - size);
        assert_true(count > 0);
        size += (size_t)count;
        end = strstr(text, "\r\n\r\n");
    }
    post.id = format(server, "%.48s", strstr(text, "webhook-id: "));
    post.body = end + 4;
    post.json = keep_json(server, json_loads(post.body, 0, NULL));
    return post;
}

void endpoint_answer(Server *server, Post post, int status, const char *body) {
    const char *text = format(server, "HTTP/1.1 %d X\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n%s", status,
                              strlen(body), body);
    assert_true(send(post.socket, text, strlen(text), MSG_NOSIGNAL) > 0);
    close(post.socket);
}
