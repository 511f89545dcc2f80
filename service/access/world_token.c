#include "service/access/world_token.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "muster_"
enum { ID_BYTES = TOKEN_ID_SIZE / 2, SECRET_BYTES = TOKEN_SEED_BYTES - ID_BYTES };

void token_hash(const char *token, uint8_t hash[TOKEN_HASH_BYTES]) {
    crypto_generichash(hash, TOKEN_HASH_BYTES, (const uint8_t *)token, strlen(token), NULL, 0);
}

WorldToken world_token_make(const char *world_id, const uint8_t seed[TOKEN_SEED_BYTES]) {
    WorldToken token;
    char id[TOKEN_ID_SIZE], secret[2 * SECRET_BYTES + 1];
    sodium_bin2hex(id, sizeof id, seed, ID_BYTES);
    sodium_bin2hex(secret, sizeof secret, seed + ID_BYTES, SECRET_BYTES);
    memcpy(token.id, id, sizeof id);
    snprintf(token.text, sizeof token.text, PREFIX "%s_%s_%s", world_id, id, secret);
    return token;
}

bool world_token_parse(const char *text, Caller *caller) {
    int end = 0;
    return sscanf(text, PREFIX "%63[a-z0-9-]_%16[a-f0-9]_%n", caller->world_id, caller->token_id, &end) == 2 && end > 0;
}

bool world_token_is_valid(Worlds *worlds, const char *text, const Caller *caller) {
    LiveWorld *world = worlds_find(worlds, caller->world_id);
    Blob *stored = world ? roster_find(&world->roster, ENTRY_TOKEN, caller->token_id) : NULL;
    uint8_t hash[TOKEN_HASH_BYTES];
    token_hash(text, hash);
    bool is_valid = stored && stored->size == sizeof hash && sodium_memcmp(hash, stored->bytes, sizeof hash) == 0;
    blob_release(stored);
    live_world_release(world);
    return is_valid;
}
