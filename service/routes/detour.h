/* In a cluster, the way of a call whose world is not on this replica. */
#pragma once

#include "service/cluster/peers.h"
#include "service/cluster/search.h"
#include "service/routes/call.h"

struct Detour {
    Call *call;
    Place place;
    Search search;
    CallStep *then;
    PeerCall forward;
    bool was_offered; /* A new world was offered to another replica, which did not take it. */
};

/* Held for the caller. NULL when this replica has no such world, or is handing its worlds over. */
LiveWorld *find_world_here(Service *service, const char *id);
/* Whether another replica sent it, and wants this one's own answer. */
bool call_is_forwarded(const Call *call);

/* Each hands the call on. */

/* Leaves the world's place in the call's detour. `then` follows, and may block; or the call ends with a 503. */
void call_seek(Call *call, const char *id, CallStep *then);
/* For a place that is elsewhere or in transit: finishes with a 307 or a 503. */
void call_send_on(Call *call);
/* For a job that came just too late: finishes with a 307 if its world is elsewhere by now, or else with its refusal. */
void call_chase(Call *call);
/* Has the call's job found `call->new_id`, here or on the replica with the least load. */
void call_place(Call *call);
