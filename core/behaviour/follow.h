/* The idle tasks of a FOLLOW order. An agent walks after its leader and ignores enemies, and once the leader stops, it
 * escorts it: it stands by, and fights whom it finds. */
#pragma once

#include "world/agent.h"

void start_following(const Agent *agent);
void start_escorting(const Agent *agent);
/* Ends the order. */
void stop_following(const Agent *agent);
/* Looks where the leader is, if that is due. */
void watch_leader(const Agent *agent);
