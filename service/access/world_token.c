/* Makes, parses and verifies world tokens, whose text is muster_WORLD_ID_SECRET. A world's metadata holds only their
 * hashes. */
#include "service/access/world_token.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "muster_"
/* A token's stored value is its hash. For a seat's token, this tag and the seat's name follow. */
#define SEAT_TAG "seat:"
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

void world_token_put(LiveWorld *world, const WorldToken *token, const char *seat) {
    char entry[TOKEN_HASH_BYTES + sizeof SEAT_TAG + MUSTER_SEAT_NAME_SIZE];
    token_hash(token->text, (uint8_t *)entry);
    int length = seat ? snprintf(entry + TOKEN_HASH_BYTES, sizeof entry - TOKEN_HASH_BYTES, SEAT_TAG "%s", seat) : 0;
    live_world_put_metadata(world, METADATA_TOKEN, token->id, entry, TOKEN_HASH_BYTES + (size_t)length);
}

bool world_token_read_seat(const Blob *entry, char seat[MUSTER_SEAT_NAME_SIZE]) {
    size_t start = TOKEN_HASH_BYTES + strlen(SEAT_TAG);
    seat[0] = '\0';
    if (entry->size <= start) return entry->size == TOKEN_HASH_BYTES;
    snprintf(seat, MUSTER_SEAT_NAME_SIZE, "%.*s", (int)(entry->size - start), (const char *)entry->bytes + start);
    return seat[0] && memcmp(entry->bytes + TOKEN_HASH_BYTES, SEAT_TAG, strlen(SEAT_TAG)) == 0;
}

bool world_token_verify(Worlds *worlds, const char *text, Caller *caller) {
    LiveWorld *world = worlds_find(worlds, caller->world_id);
    Blob *stored = world ? metadata_find(live_world_committed_metadata(world), METADATA_TOKEN, caller->token_id) : NULL;
    uint8_t hash[TOKEN_HASH_BYTES];
    token_hash(text, hash);
    bool is_valid =
        stored && world_token_read_seat(stored, caller->seat) && sodium_memcmp(hash, stored->bytes, sizeof hash) == 0;
    blob_release(stored);
    live_world_release(world);
    return is_valid;
}

void caller_claim_request_id(const Caller *caller, char id[REQUEST_ID_SIZE]) {
    if (!id[0] || !caller->token_id[0]) return;
    uint8_t hash[TOKEN_HASH_BYTES];
    token_hash(id, hash);
    size_t length = (size_t)snprintf(id, REQUEST_ID_SIZE, "token %s ", caller->token_id);
    sodium_bin2hex(id + length, REQUEST_ID_SIZE - length, hash, sizeof hash);
}
