/* A world token gives access to one world, as a viewer or as a seat. Its text names its world and its own id, so that
 * its hash is found without a search. */
#pragma once

#include "service/runner/live_world.h"

enum { TOKEN_HASH_BYTES = 32, TOKEN_ID_SIZE = 17, WORLD_TOKEN_SIZE = 160, TOKEN_SEED_BYTES = 32 };

typedef struct {
    char id[TOKEN_ID_SIZE];
    char text[WORLD_TOKEN_SIZE];
} WorldToken;

/* Who a request comes from, by its world token. A zeroed caller is the server's owner. */
typedef struct {
    char world_id[WORLD_ID_SIZE];
    char token_id[TOKEN_ID_SIZE];
    char seat[MUSTER_SEAT_NAME_SIZE]; /* The seat that the caller plays, or empty for a caller who sees everything. */
} Caller;

void token_hash(const char *token, uint8_t hash[TOKEN_HASH_BYTES]);

/* Makes a token. The same seed gives the same token. */
WorldToken world_token_make(const char *world_id, const uint8_t seed[TOKEN_SEED_BYTES]);
/* Tells whether the text has the form of a world token, and if so fills in the world and token id that it claims. */
bool world_token_parse(const char *text, Caller *caller);
/* Checks a parsed token against its world's stored hash, and fills in the caller's seat. */
bool world_token_verify(Worlds *worlds, const char *text, Caller *caller);

/* Stores a token's hash, on the world's turn. `seat` is NULL for a viewer. */
void world_token_put(LiveWorld *world, const WorldToken *token, const char *seat);
/* Reads the seat from a token's stored value, or an empty name for a viewer. Returns false for a value of a form that
 * this release does not know. */
bool world_token_read_seat(const Blob *entry, char seat[MUSTER_SEAT_NAME_SIZE]);

/* Rewrites the requestId of a token's holder so that it cannot collide with another caller's. The server's owner keeps
 * its ids as they are. */
void caller_claim_request_id(const Caller *caller, char id[REQUEST_ID_SIZE]);
