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
} Caller;

void token_hash(const char *token, uint8_t hash[TOKEN_HASH_BYTES]);

/* The same seed gives the same token. */
WorldToken world_token_make(const char *world_id, const uint8_t seed[TOKEN_SEED_BYTES]);
/* Whether the text has the form of one, and if so, whom it claims to stand for. */
bool world_token_parse(const char *text, Caller *caller);
bool world_token_is_valid(Worlds *worlds, const char *text, const Caller *caller);
