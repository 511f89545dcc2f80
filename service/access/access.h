/* Decides who may call the server, by the request's token or, on a server that needs none, by its Host and Origin. */
#pragma once

#include "service/access/cors.h"
#include "service/access/world_token.h"

/* The least role that a route asks of its caller. The strictest is zero, so that a route cannot be left open by
 * mistake. */
typedef enum {
    ROLE_ADMIN,
    ROLE_MONITOR,
    ROLE_VIEWER,
    ROLE_SEAT,           /* A route that is open to seats must read and give orders through the caller's viewpoint. */
    ROLE_VIEWER_OR_SEAT, /* The same holds for a route with this role. */
    ROLE_ANYONE,
} Role;

enum { GENERATED_TOKEN_SIZE = 65 };

typedef struct {
    bool needs_token, has_metrics_token;
    uint8_t token_hash[TOKEN_HASH_BYTES], metrics_token_hash[TOKEN_HASH_BYTES];
    const char *host; /* The host as --host gave it. */
    OriginList origins;
    Worlds *worlds;
} Access;

void access_set_token(Access *access, const char *token);
/* Sets the token that opens the routes of ROLE_MONITOR, and no others. */
void access_set_metrics_token(Access *access, const char *token);
/* Uses the token whose hash is stored. When there is none, it generates a token, stores its hash and leaves it in
 * `token`, which is otherwise empty. `store` may be NULL. */
bool access_use_stored_token(Access *access, Store *store, char token[GENERATED_TOKEN_SIZE], MusterError *error);

typedef struct {
    Role role;
    const char *world_id;    /* Empty for a route that belongs to no world, and NULL when no route matched. */
    const char *query_token; /* The token from the query's `access_token`, or NULL. */
} AccessRequest;

/* Checks a request and identifies its caller. Returns false with a 401 or a 403 in `reply`. */
bool access_check(const Access *access, const Exchange *exchange, AccessRequest request, Caller *caller, Reply *reply);
/* Replies with the 401 for a world token that is unknown or deleted, and returns false. */
bool access_refuse_world_token(Reply *reply);
/* Returns the token in the Authorization header, or NULL when there is none. */
const char *access_bearer_token(const Exchange *exchange);
