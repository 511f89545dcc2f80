/* Checks a request against the server's token, the metrics token and the worlds' own tokens. Only hashes of tokens are
 * kept. */
#include "service/access/access.h"

#include "service/platform/address.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define TOKEN_SETTING "token-hash"

void access_set_token(Access *access, const char *token) {
    access->needs_token = true;
    token_hash(token, access->token_hash);
}

void access_set_metrics_token(Access *access, const char *token) {
    access->has_metrics_token = true;
    token_hash(token, access->metrics_token_hash);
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

/* On a server without a token, only this check stops any web page that its user opens from calling it. */
static bool check_locality(const Access *access, const Exchange *exchange, Reply *reply) {
    const char *host = exchange_header(exchange, "Host"), *origin = exchange_header(exchange, "Origin");
    Authority authority = {0};
    if (host && !(authority_parse(host, &authority) && is_local(access, &authority))) {
        return reply_fail(reply, STATUS_PERMISSION_DENIED, "Host",
                          "is not this machine; use 127.0.0.1 or localhost, or start the server with --token");
    }
    if (origin && !is_own_origin(access, origin, &authority) && !cors_allows(&access->origins, origin)) {
        return reply_fail(reply, STATUS_PERMISSION_DENIED, "Origin",
                          "is another site, whose pages may not call this server; see --allow-origin");
    }
    return true;
}

const char *access_bearer_token(const Exchange *exchange) {
    const char *value = exchange_header(exchange, "Authorization");
    return value && strncasecmp(value, "Bearer ", 7) == 0 ? value + 7 + strspn(value + 7, " ") : NULL;
}

static bool is_token(const char *token, const uint8_t known_hash[TOKEN_HASH_BYTES]) {
    uint8_t hash[TOKEN_HASH_BYTES];
    token_hash(token, hash);
    return sodium_memcmp(hash, known_hash, TOKEN_HASH_BYTES) == 0;
}

static bool challenge(Reply *reply, const char *reason) {
    reply_fail(reply, STATUS_UNAUTHENTICATED, "", "%s; send a valid one as `Authorization: Bearer TOKEN`", reason);
    reply->header_name = "WWW-Authenticate";
    snprintf(reply->header_value, sizeof reply->header_value, "Bearer realm=\"muster\"");
    return false;
}

bool access_refuse_world_token(Reply *reply) {
    return challenge(reply, "the token is wrong, or has been deleted");
}

/* A 401 would make a client throw away a token that is good, but cannot be looked up just now. */
static bool refuse_unverified(const Access *access, const Caller *holder, Reply *reply) {
    LiveWorld *world = worlds_find(access->worlds, holder->world_id);
    bool may_be_good = world && !live_world_has_metadata(world);
    live_world_release(world);
    if (!may_be_good) return access_refuse_world_token(reply);
    return reply_fail(reply, STATUS_UNAVAILABLE, "", "the world's tokens cannot be read just now; try again later");
}

static bool check_rights(const Caller *holder, AccessRequest request, Reply *reply) {
    bool has_role = request.role == ROLE_VIEWER_OR_SEAT || request.role == (holder->seat[0] ? ROLE_SEAT : ROLE_VIEWER);
    if (!request.world_id || (has_role && strcmp(request.world_id, holder->world_id) == 0)) return true;
    if (holder->seat[0]) {
        return reply_fail(reply, STATUS_PERMISSION_DENIED, "",
                          "this token only plays seat %s of world %s: it reads its own view, gives orders and steps",
                          holder->seat, holder->world_id);
    }
    return reply_fail(reply, STATUS_PERMISSION_DENIED, "", "this token only reads world %s; use the server's token",
                      holder->world_id);
}

bool access_check(const Access *access, const Exchange *exchange, AccessRequest request, Caller *caller, Reply *reply) {
    if (!access->needs_token && !check_locality(access, exchange, reply)) return false;
    if (request.role == ROLE_ANYONE) return true;
    const char *token = access_bearer_token(exchange);
    if (!token) token = request.query_token;
    if (!token) return !access->needs_token || challenge(reply, "a token is needed");
    if (access->needs_token && is_token(token, access->token_hash)) return true;
    if (access->has_metrics_token && is_token(token, access->metrics_token_hash)) {
        return request.role == ROLE_MONITOR || reply_fail(reply, STATUS_PERMISSION_DENIED, "",
                                                          "this token only reads /metrics; use the server's token");
    }
    /* A server that needs no token still holds a world token to its role, so that a client behaves there as it will
     * elsewhere. */
    Caller holder;
    if (!world_token_parse(token, &holder)) return !access->needs_token || challenge(reply, "the token is wrong");
    if (!world_token_verify(access->worlds, token, &holder)) return refuse_unverified(access, &holder, reply);
    *caller = holder;
    return check_rights(caller, request, reply);
}
