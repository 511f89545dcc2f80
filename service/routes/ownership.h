/* Matchups and envs live in the memory of the replica that made them. In a cluster the directory records that replica
 * under a name made from the id, and under another made from the requestId of the creation. */
#pragma once

#include "service/routes/call.h"

/* `kind` is such as "matchup". These two may block. Each returns false, with a 307 or a 503 in the call's reply. */

/* Succeeds unless the request may have been begun on another replica. */
bool call_claim_request_id(RouteCall *call);
bool call_claim_ownership(RouteCall *call, const char *kind, int64_t id);

/* Finishes a call for the item in its path. If its reply is a 404 and another replica has the item, it redirects. */
void call_finish_or_redirect(RouteCall *call, const char *kind);
