/* Calling as one who holds a seat. */
#pragma once

#include "harness.h"

/* The header of a new token. */
const char *take_seat(Server *server, const char *world, const char *seat);

/* Each is its namesake of harness.h, with this header in place of the server's. */
Response send_as(Server *server, const char *header, const char *method, const char *path, const char *body);
OpenRequest *open_stream_as(Server *server, const char *header, const char *path, const char *last_id);
OpenRequest *begin_post_as(Server *server, const char *header, const char *path, const char *body);

/* Asserts a 200. */
json_t *json_of(Response response);
