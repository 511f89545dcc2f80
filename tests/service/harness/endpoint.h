/* A webhook's endpoint, which a test answers by hand. */
#pragma once

#include "harness.h"

typedef struct {
    int socket;
    const char *url;
} Endpoint;

typedef struct {
    int socket;
    const char *id, *body;
    json_t *json;
} Post;

/* It refuses connections until it first receives. */
Endpoint endpoint_open(Server *server);
Post endpoint_receive(Server *server, Endpoint endpoint);
void endpoint_answer(Server *server, Post post, int status, const char *body);
