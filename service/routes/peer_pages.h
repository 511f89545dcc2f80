/* A list that spans a cluster is put together from pages: each other replica is asked for the same page of what it has
 * itself, which covers its part of the whole page. */
#pragma once

#include "service/cluster/peers.h"
#include "service/routes/call.h"

/* Start with it zeroed. */
typedef struct {
    ARRAY(PeerCall) questions;
    atomic_int unanswered_count;
    RouteCall *call;
    CallStep *then;
} PeerPages;

/* Tells whether the call wants the whole cluster's list, and not just this server's. */
bool call_lists_cluster(const RouteCall *call);

/* Adds a replica to those that will be asked, unless it is among them. `url` must outlast `pages`. Returns false, with
 * the reason in the call's reply, when memory runs out. */
bool peer_pages_add(PeerPages *pages, RouteCall *call, const char *url);
/* Hands the call on. `then` follows once every replica has answered or timed out, and may block. */
void peer_pages_fetch(PeerPages *pages, RouteCall *call, CallStep *then);

bool peer_pages_has_answer(const PeerPages *pages, const char *url);
/* Returns the items under `key` of all pages as a new object, keyed by their `id`, or NULL when memory runs out.
 * Unless `has_more` is NULL, it is set to true when some replica has a next page. */
json_t *peer_pages_items(const PeerPages *pages, const char *key, bool *has_more);

void peer_pages_free(PeerPages *pages);
