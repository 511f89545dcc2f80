/* Two or three replicas on one database, behind nginx with the gateway's own configuration. */
#pragma once

#include "database.h"

typedef struct {
    const char *url; /* Of the database. */
    int count;
    Server *replicas[3];
    Server *gateway;
} Replicas;

/* For cmocka: replicas whose flags are the test's initial state. They and the gateway bring the token `sesame`. */
int with_replicas(void **state);
int with_three_replicas(void **state);
int without_replicas(void **state);
#define CLUSTER_TEST(test, flags) cmocka_unit_test_prestate_setup_teardown(test, with_replicas, without_replicas, flags)
#define CLUSTER_OF_THREE_TEST(test, flags)                                                                             \
    cmocka_unit_test_prestate_setup_teardown(test, with_three_replicas, without_replicas, flags)
#define ADMIN "Authorization: Bearer sesame"

/* The one that answers for the world by itself, once one does. */
Server *owner_of(const Replicas *cluster, const char *id);
/* Of a cluster of two. */
Server *other_than(const Replicas *cluster, const Server *replica);
/* From a file, on this very replica. */
void create_on(Server *replica, const char *id, const char *path, const char *changes);
/* Sends it again while it gets a 503 or no answer, and asserts a 200. */
json_t *post_until_answered(Server *server, const char *path, const char *body);

/* A subscriber that does as an EventSource does: it comes back when its stream closes, but not after an error. */
typedef struct {
    Server *server;
    const char *path;
    OpenRequest *pending;
    json_t *messages;
} Spectator;

Spectator spectator_open(Server *server, const char *path);
/* Reads on until it has an event of this tick or a later one. */
void spectator_read_to(Spectator *spectator, int tick);
/* Pauses the world, reads the rest, and asserts that it has had just the events that the world's replay makes. */
void spectator_assert_whole(Spectator *spectator, const char *id);
