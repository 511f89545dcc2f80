/* Closes a stream from the server's side, by shutting its socket down. */
#include "service/http/hang_up.h"

#include "service/http/internal.h"

#include <sys/socket.h>

/* The stream monitor sees the shutdown as it sees a client's hang-up, and has the stream closed. */
void exchange_hang_up(Exchange *exchange) {
    shutdown(exchange->socket, SHUT_RDWR);
}
