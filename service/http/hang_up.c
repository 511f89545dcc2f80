#include "service/http/hang_up.h"

#include "service/http/internal.h"

#include <sys/socket.h>

/* The watcher takes it for the client's hang-up, and has the stream closed. */
void exchange_hang_up(Exchange *exchange) {
    shutdown(exchange->socket, SHUT_RDWR);
}
