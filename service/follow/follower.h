/* A follower keeps a world in lockstep with its leader, a world on another server. It asks for the leader's journal,
 * applies it and asks again, and holds no thread while it waits. */
#pragma once

#include "service/follow/leader.h"

typedef struct {
    Worlds *worlds;
    Outbound *outbound;
    size_t max_reply_bytes;
    pthread_mutex_t lock;
    Ring all;
} Followers;

/* Call followers_stop and followers_free even after a failure; both also accept a zeroed struct. */
bool followers_start(Followers *followers, Worlds *worlds, OutboundRule rule, size_t max_reply_bytes,
                     MusterError *error);
/* Ends all followers, each of which soon releases its world. Call this once the worlds have stopped. */
void followers_stop(Followers *followers);
void followers_free(Followers *followers);

/* Starts a follower for a world whose record has a leader, or is about to. The follower ends when the world does.
 * Returns false when memory runs out. */
bool followers_add(Followers *followers, LiveWorld *world);
