/* Keeps worlds in lockstep with their leaders. A follower asks, applies what it is told, and asks again; it holds no
 * thread while it waits. */
#pragma once

#include "service/follow/leader.h"

typedef struct {
    Worlds *worlds;
    Outbound *outbound;
    size_t max_reply_bytes;
    pthread_mutex_t lock;
    Ring all;
} Followers;

/* Takes up the stored worlds that have a leader. Call the other two even after a failure, and on one that is all zero.
 */
bool followers_start(Followers *followers, Worlds *worlds, OutboundRule rule, size_t max_reply_bytes,
                     MusterError *error);
/* Once the worlds have stopped: each follower soon lets go of its world. */
void followers_stop(Followers *followers);
void followers_free(Followers *followers);

/* For a world whose record has a leader, or is about to. It ends when the world does. False without memory. */
bool followers_add(Followers *followers, LiveWorld *world);
