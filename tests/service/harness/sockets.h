/* Speaks HTTP by hand, for tests that must decide what each connection sends and when. */
#pragma once

#include "harness.h"

int socket_connect(int port);
void socket_send(int client, const char *text);
bool socket_has_input(int client, int milliseconds);
/* Each of these reads no further than it must, and fails the test after a minute. */
const char *socket_read_head(Server *server, int client);
/* Returns the headers and the body of a response that has a Content-Length. */
const char *socket_read_response(Server *server, int client);
