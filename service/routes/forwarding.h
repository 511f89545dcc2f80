/* In a cluster, forwarding deals with a call whose world is not on this replica. It finds the world and redirects the
 * client there, and it chooses the replica for a new world. */
#pragma once

#include "service/cluster/peers.h"
#include "service/cluster/world_lookup.h"
#include "service/routes/call.h"

struct Forwarding {
    RouteCall *call;
    WorldLocation location;
    WorldLookup lookup;
    CallStep *then;
    PeerCall forward;
    bool was_offered; /* The new world has been offered to another replica already, and is not offered again. */
};

/* Returns a reference to the world, or NULL when this replica has no such world or is handing its worlds over. */
LiveWorld *find_world_here(Service *service, const char *id);
/* Tells whether another replica sent the call, and wants this replica's own answer. */
bool call_is_forwarded(const RouteCall *call);

/* Each of the following functions hands the call on, so the caller must not touch it afterwards. */

/* Looks up a world, and leaves its location in `call->forwarding`. Then `then` follows, and may block. If the lookup
 * fails, the call ends with a 503. */
void call_locate_world(RouteCall *call, const char *id, CallStep *then);
/* Finishes the call with a 307 when its world is elsewhere, or with a 503 when it is in transit. */
void call_redirect(RouteCall *call);
/* Finishes a call whose job came just after its world left: with a 307 if the world is elsewhere by now, or else with
 * the job's refusal. */
void call_redirect_if_moved(RouteCall *call);
/* Has the call's job create the world `call->new_id`, here or on the replica with the least load. */
void call_create_in_cluster(RouteCall *call);
