#include "service/access/access.h"

#include "service/base/address.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define TOKEN_SETTING "token-hash"

static void hash_token(const char *token, uint8_t hash[TOKEN_HASH_BYTES]) {
    crypto_generichash(hash, TOKEN_HASH_BYTES, (const uint8_t *)token, strlen(token), NULL, 0);
}

void access_set_token(Access *access, const char *token) {
    access->needs_token = true;
    hash_token(token, access->token_hash);
}

static bool generate_token(Access *access, Store *store, char token[GENERATED_TOKEN_SIZE], MusterError *error) {
    uint8_t secret[GENERATED_TOKEN_SIZE / 2];
    randombytes_buf(secret, sizeof secret);
    sodium_bin2hex(token, GENERATED_TOKEN_SIZE, secret, sizeof secret);
    access_set_token(access, token);
    if (!store) return true;
    Blob *hash = blob_copy(access->token_hash, TOKEN_HASH_BYTES);
    bool ok = hash ? store->methods->write_setting(store, TOKEN_SETTING, hash, error) : muster_fail_memory(error);
    blob_release(hash);
    return ok;
}

bool access_use_stored_token(Access *access, Store *store, char token[GENERATED_TOKEN_SIZE], MusterError *error) {
    token[0] = '\0';
    Blob *hash = NULL;
    if (store && !store->methods->read_setting(store, TOKEN_SETTING, &hash, error)) return false;
    access->needs_token = hash && hash->size == TOKEN_HASH_BYTES;
    if (access->needs_token) memcpy(access->token_hash, hash->bytes, TOKEN_HASH_BYTES);
    blob_release(hash);
    return access->needs_token || generate_token(access, store, token, error);
}

static bool is_local(const Access *access, const Authority *authority) {
    return host_is_loopback(authority->host) || strcasecmp(authority->host, access->host) == 0;
}

/* A page on another port of this machine is another site too. */
static bool is_own_origin(const Access *access, const char *origin, const Authority *host) {
    Authority authority;
    return strncasecmp(origin, "http://", 7) == 0 && authority_parse(origin + 7, &authority) &&
           is_local(access, &authority) && authority.port == host->port;
}

/* Without a token, only this stands between the server and any web page that its user opens. */
static bool check_locality(const Access *access, const Exchange *exchange, Reply *reply) {
    const char *host = exchange_header(exchange, "Host"), *origin = exchange_header(exchange, "Origin");
    Authority authority = {0};
    if (host && !(authority_parse(host, &authority) && is_local(access, &authority))) {
        return reply_fail(reply, STATUS_PERMISSION_DENIED, "Host",
                          "is not this machine; use 127.0.0.1 or localhost, or start the server with --token");
    }
    if (origin && !is_own_origin(access, origin, &authority)) {
        return reply_fail(reply, STATUS_PERMISSION_DENIED, "Origin",
                          "is another site, whose pages may not call this server");
    }
    return true;
}

static const char *bearer_token(const Exchange *exchange) {
    const char *value = exchange_header(exchange, "Authorization");
    return value && strncasecmp(value, "Bearer ", 7) == 0 ? value + 7 + strspn(value + 7, " ") : NULL;
}

bool access_check(const Access *access, const Exchange *exchange, Role role, const char *query_token, Reply *reply) {
    if (!access->needs_token) return check_locality(access, exchange, reply);
    if (role == ROLE_ANYONE) return true;
    const char *token = bearer_token(exchange);
    if (!token) token = query_token;
    uint8_t hash[TOKEN_HASH_BYTES];
    hash_token(token ? token : "", hash);
    if (token && sodium_memcmp(hash, access->token_hash, TOKEN_HASH_BYTES) == 0) return true;
    reply_fail(reply, STATUS_UNAUTHENTICATED, "", "%s; send the server's as `Authorization: Bearer TOKEN`",
               token ? "the token is wrong" : "a token is needed");
    reply->header_name = "WWW-Authenticate";
    snprintf(reply->header_value, sizeof reply->header_value, "Bearer realm=\"muster\"");
    return false;
}
