/* The registry of a server's envs, which live only in its memory. An env serves one request at a time, which claims it
 * first. Any thread may call these functions. */
#pragma once

#include "muster/env.h"
#include "service/envs/mirror.h"

enum { MAX_ENVS = 512 };

/* This names a request, so that its retry can be told from a new one. An empty id names none. */
typedef struct {
    char id[REQUEST_ID_SIZE];
    uint64_t fingerprint;
} RequestKey;

typedef struct {
    /* These never change. */
    int64_t id;
    MusterEnv *env;
    int32_t idle_seconds;
    RequestKey creation;

    /* These belong to the request that has claimed it. */
    Mirror mirror;
    RequestKey last_change; /* The step or reset that made the present batch. */

    /* The registry's lock guards these. */
    bool is_claimed, is_deleted;
    RequestKey claimant;
    int64_t released_nanoseconds;
} ServedEnv;

/* Initialise `lock`, and leave the rest zero. */
typedef struct {
    pthread_mutex_t lock;
    ARRAY(ServedEnv *) all;
} Envs;

void envs_free(Envs *envs);
/* Deletes the envs that nobody has used for their `idle_seconds`, and returns how many are left. */
int32_t envs_expire(Envs *envs);

/* Returns true if the creation needs no work: it is a retry, which gets its env's id and description, or it is refused.
 */
bool envs_answer_early(Envs *envs, const RequestKey *creation, int64_t *id, Reply *reply);
/* Takes the env over. Returns its id with its description in `reply`, or 0 after a refusal. */
int64_t envs_add(Envs *envs, MusterEnv *env, int32_t idle_seconds, const RequestKey *creation, json_t *warnings,
                 Reply *reply);

/* Each of these three answers with a 404 for an id that names no env. */
void envs_describe(Envs *envs, int64_t id, Reply *reply);
bool envs_delete(Envs *envs, int64_t id, Reply *reply);
/* Returns NULL, with the reason in `reply`, if another request has the env. */
ServedEnv *envs_claim(Envs *envs, int64_t id, const RequestKey *claimant, Reply *reply);
void envs_release(Envs *envs, ServedEnv *served);

/* Returns the descriptions of all whose ids are above `after_id` as a new object, keyed by id, or NULL when memory runs
 * out. */
json_t *envs_list(Envs *envs, int64_t after_id);

/* Returns false, with a 400 in `reply`, if the two have one id but are different requests. */
bool request_key_check(const RequestKey *first, const RequestKey *again, Reply *reply);
static inline bool request_key_repeats(const RequestKey *first, const RequestKey *again) {
    return again->id[0] && strcmp(first->id, again->id) == 0;
}
