/* Implements the routes that create, list and delete a world's tokens. */
#include "service/routes/call.h"
#include "service/routes/list_page.h"
#include "service/routes/step/vote.h"

#include <sodium.h>
#include <string.h>

enum { MAX_TOKENS = 10000 };

enum { VIEWER, SEAT };

typedef struct {
    int32_t role;
    char *seat;
} TokenRequest;

static bool check_request(const void *value, MusterError *error) {
    const TokenRequest *request = value;
    if ((request->role == SEAT) == (request->seat != NULL)) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "seat", "%s",
                       request->seat ? "is for the role SEAT; give that role, or leave it out"
                                     : "is missing; name one of the scenario's `seats`");
}

static const char *const role_names[] = {"VIEWER", "SEAT"};
static const MusterEnum roles = {role_names, MUSTER_COUNT_OF(role_names)};
static const MusterField request_fields[] = {
    {FIELD(TokenRequest, role, "role", MUSTER_FIELD_ENUM), .names = &roles,
     .help = "A viewer reads all of this world. A seat plays in it, and reads its own view."},
    {FIELD_TEXT(TokenRequest, seat, "seat", MUSTER_SEAT_NAME_SIZE - 1), .help = "For SEAT: one of the scenario's."},
};
static const MusterSchema request_schema = {SCHEMA_OF("TokenRequest", TokenRequest, request_fields),
                                            .check = check_request};

static const ApiMember token_members[] = {
    {"id", API_TEXT, .help = "Names the token, and is no secret."},
    {"role", API_ENUM, .names = &roles, .help = "What it may do."},
    {"seat", API_TEXT, API_OPTIONAL, .help = "The one that it plays."},
    {"token", API_TEXT, API_OPTIONAL, .help = "Only in the reply that makes it."},
};
static const ApiShape token_shape = {"Token", "A token for one world.", API_MEMBERS(token_members)};

static json_t *view(const char *id, const char *seat) {
    return json_pack("{ss ss ss*}", "id", id, "role", role_names[seat ? SEAT : VIEWER], "seat", seat);
}

static const char *seat_asked_by(const RouteCall *call) {
    return ((const TokenRequest *)call->body)->seat;
}

/* A retry must get the same token, yet no receipt may hold it. So the token is derived from the requestId and the
 * sender's own token. */
static void seed_from_request(const RouteCall *call, uint8_t seed[TOKEN_SEED_BYTES]) {
    const char *bearer = access_bearer_token(call->exchange);
    uint8_t key[TOKEN_HASH_BYTES];
    token_hash(bearer && call->service->access.needs_token ? bearer : "", key);
    crypto_generichash_state state;
    crypto_generichash_init(&state, key, sizeof key, TOKEN_SEED_BYTES);
    int64_t world_key = live_world_key(call->world);
    crypto_generichash_update(&state, (const uint8_t *)&world_key, sizeof world_key);
    crypto_generichash_update(&state, (const uint8_t *)call->request_id, strlen(call->request_id));
    crypto_generichash_final(&state, seed, TOKEN_SEED_BYTES);
}

static JobProgress store_token(Job *job, LiveWorld *world) {
    if (live_world_metadata_count(world, METADATA_TOKEN) >= MAX_TOKENS) {
        reply_fail(&job->reply, STATUS_EXHAUSTED, "", "a world has at most %d tokens; delete one", MAX_TOKENS);
        return JOB_DONE;
    }
    RouteCall *call = call_of(job);
    const WorldToken *token = call->work;
    const char *seat = seat_asked_by(call);
    MusterError error;
    if (!api_check_seat(live_world_scenario(world), seat, &error)) {
        reply_bad_input(&job->reply, &error);
        return JOB_DONE;
    }
    world_token_put(world, token, seat);
    return call_answer(call, view(token->id, seat));
}

static void reveal(RouteCall *call) {
    const WorldToken *token = call->work;
    call_answer(call, api_json_set(view(token->id, seat_asked_by(call)), "token", json_string(token->text)));
    call_finish(call);
}

static void create(RouteCall *call) {
    static const JobType type = {JOB_CHANGES, .run = store_token};
    uint8_t seed[TOKEN_SEED_BYTES];
    randombytes_buf(seed, sizeof seed);
    if (call->request_id[0]) seed_from_request(call, seed);
    *(WorldToken *)call->work = world_token_make(call->world_id, seed);
    call_run_once_then(call, &type, reveal);
}

static const Route create_token_route = {
    {"POST", WORLD_PATH "/tokens", "createToken", "Access",
     "Makes a token that reads this world, or plays one of its seats", .body = &request_schema, .reply = &token_shape,
     .takes_request_id = true},
    .work_size = sizeof(WorldToken),
    .handle = create,
};

static json_t *view_entry(RouteCall *call, const MetadataEntry *entry) {
    (void)call;
    char seat[MUSTER_SEAT_NAME_SIZE];
    world_token_read_seat(entry->value, seat);
    return view(entry->name, seat[0] ? seat : NULL);
}

static void list(RouteCall *call) {
    call_list_metadata(call, "tokens", METADATA_TOKEN, view_entry);
}

static const ApiMember token_list[] = {{"tokens", API_SHAPE, API_LIST, .shape = &token_shape},
                                       {NEXT_PAGE_TOKEN_MEMBER}};
static const ApiShape token_list_shape = {"TokenList", "Tokens, by id.", API_MEMBERS(token_list)};

static const Route list_tokens_route = {
    {"GET", WORLD_PATH "/tokens", "listTokens", "Access", "Lists the ids of a world's tokens",
     .query = &page_query_schema, .reply = &token_list_shape},
    .handle = list,
};

static JobProgress delete_token(Job *job, LiveWorld *world) {
    RouteCall *call = call_of(job);
    if (!live_world_metadata(world, METADATA_TOKEN, call->item_name)) {
        reply_fail(&job->reply, STATUS_NOT_FOUND, "", "world %s has no token of that id", live_world_id(world));
        return JOB_DONE;
    }
    live_world_delete_metadata(world, METADATA_TOKEN, call->item_name);
    votes_check_tokens(&call->service->barriers, world);
    return call_answer(call, json_object());
}

static const Route delete_token_route = {
    {"DELETE", WORLD_PATH "/tokens/{name}", "deleteToken", "Access",
     "Deletes the token of this id, and ends its streams and waiting votes", .reply = &api_empty_shape},
    .job = {JOB_CHANGES, .run = delete_token},
};

const RouteList tokens_routes = {&create_token_route, &list_tokens_route, &delete_token_route, NULL};
