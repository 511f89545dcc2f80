/* Tokens for one world. Each names its world and its own id, so that its hash is found at once. */
#pragma once

#include "service/runner/live_world.h"

enum { TOKEN_HASH_BYTES = 32, TOKEN_ID_SIZE = 17, WORLD_TOKEN_SIZE = 160, TOKEN_SEED_BYTES = 32 };

typedef struct {
    char id[TOKEN_ID_SIZE];
    char text[WORLD_TOKEN_SIZE];
} WorldToken;

/* Whom a world token stands for. All zero is the server's owner. */
typedef struct {
    char world_id[WORLD_ID_SIZE];
    char token_id[TOKEN_ID_SIZE];
    char seat[MUSTER_SEAT_NAME_SIZE]; /* Empty for one who sees all. */
} Caller;

void token_hash(const char *token, uint8_t hash[TOKEN_HASH_BYTES]);

/* The same seed gives the same token. */
WorldToken world_token_make(const char *world_id, const uint8_t seed[TOKEN_SEED_BYTES]);
/* Whether the text has the form of one, and if so, whom it claims to stand for. */
bool world_token_parse(const char *text, Caller *caller);
/* Whether the claim is true. It fills in the seat. */
bool world_token_verify(Worlds *worlds, const char *text, Caller *caller);

/* On the world's turn. `seat` is NULL for a viewer. */
void world_token_put(LiveWorld *world, const WorldToken *token, const char *seat);
/* Of a token's entry; empty for a viewer. False for an entry of a kind that this release does not know. */
bool world_token_read_seat(const Blob *entry, char seat[MUSTER_SEAT_NAME_SIZE]);

/* Turns a token's requestId into one that no other caller has. The server's owner keeps its own. */
void caller_claim_request_id(const Caller *caller, char id[REQUEST_ID_SIZE]);
