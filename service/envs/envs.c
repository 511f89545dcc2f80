/* Keeps the envs in an array under one lock. An env that is deleted while a request has it is freed at its release. */
#include "service/envs/envs.h"

#include "api/env/description.h"
#include "service/platform/clock.h"
#include "service/protocol/owned_id.h"

#include <inttypes.h>
#include <stdlib.h>

static void destroy(ServedEnv *served) {
    if (!served) return;
    mirror_close(&served->mirror);
    muster_env_destroy(served->env);
    free(served);
}

void envs_free(Envs *envs) {
    for (int32_t i = 0; i < envs->all.count; i++) destroy(envs->all.items[i]);
    free((void *)envs->all.items);
    envs->all.items = NULL;
    envs->all.count = 0;
}

/* Takes an env out of the registry. Returns it if the caller is to destroy it, which it does outside the lock. */
static ServedEnv *take_out(Envs *envs, int32_t index) {
    ServedEnv *served = envs->all.items[index];
    envs->all.items[index] = envs->all.items[--envs->all.count];
    served->is_deleted = true;
    return served->is_claimed ? NULL : served;
}

int32_t envs_expire(Envs *envs) {
    ServedEnv *expired[MAX_ENVS];
    int32_t expired_count = 0;
    int64_t now = clock_now_nanoseconds();
    pthread_mutex_lock(&envs->lock);
    for (int32_t i = envs->all.count - 1; i >= 0; i--) {
        const ServedEnv *served = envs->all.items[i];
        if (!served->is_claimed && now - served->released_nanoseconds > served->idle_seconds * SECOND)
            expired[expired_count++] = take_out(envs, i);
    }
    int32_t count = envs->all.count;
    pthread_mutex_unlock(&envs->lock);
    for (int32_t i = 0; i < expired_count; i++) destroy(expired[i]);
    return count;
}

static json_t *describe(const ServedEnv *served) {
    json_t *head = json_pack("{so so si}", "id", json_sprintf("%" PRId64, served->id), "name",
                             json_sprintf("envs/%" PRId64, served->id), "idleSeconds", served->idle_seconds);
    return api_json_merge(head, api_describe_env(served->env));
}

bool request_key_check(const RequestKey *first, const RequestKey *again, Reply *reply) {
    return first->fingerprint == again->fingerprint || reply_request_id_reused(reply);
}

/* The caller holds the lock. */
static bool answer_early(const Envs *envs, const RequestKey *creation, int64_t *id, Reply *reply) {
    for (int32_t i = 0; i < envs->all.count; i++) {
        const ServedEnv *served = envs->all.items[i];
        if (!request_key_repeats(&served->creation, creation)) continue;
        if (!request_key_check(&served->creation, creation, reply)) return true;
        *id = served->id;
        reply_json(reply, describe(served));
        return true;
    }
    return envs->all.count == MAX_ENVS &&
           !reply_fail(reply, STATUS_EXHAUSTED, "", "the server has %d envs already; delete one", MAX_ENVS);
}

bool envs_answer_early(Envs *envs, const RequestKey *creation, int64_t *id, Reply *reply) {
    pthread_mutex_lock(&envs->lock);
    bool is_answered = answer_early(envs, creation, id, reply);
    pthread_mutex_unlock(&envs->lock);
    return is_answered;
}

int64_t envs_add(Envs *envs, MusterEnv *env, int32_t idle_seconds, const RequestKey *creation, json_t *warnings,
                 Reply *reply) {
    ServedEnv *served = malloc(sizeof *served);
    if (!served) {
        muster_env_destroy(env);
        return reply_no_memory(reply);
    }
    *served =
        (ServedEnv){generate_owned_id(), env, idle_seconds, *creation, .released_nanoseconds = clock_now_nanoseconds()};
    json_t *json = describe(served);
    if (json_array_size(warnings) > 0) json = api_json_set(json, "warnings", json_incref(warnings));
    reply_json(reply, json);
    int64_t id = 0;
    pthread_mutex_lock(&envs->lock);
    bool is_added = reply->status == STATUS_OK && !answer_early(envs, creation, &id, reply) &&
                    (ARRAY_PUSH(&envs->all, served) || reply_no_memory(reply));
    if (is_added) id = served->id;
    pthread_mutex_unlock(&envs->lock);
    if (!is_added) destroy(served);
    return id;
}

/* Returns the env's index, or -1. The caller holds the lock. */
static int32_t find(const Envs *envs, int64_t id, Reply *reply) {
    for (int32_t i = 0; i < envs->all.count; i++) {
        if (envs->all.items[i]->id == id) return i;
    }
    reply_fail(reply, STATUS_NOT_FOUND, "",
               "there is no such env; one lasts until its server stops, or it has been unused for its idleSeconds");
    return -1;
}

void envs_describe(Envs *envs, int64_t id, Reply *reply) {
    pthread_mutex_lock(&envs->lock);
    int32_t index = find(envs, id, reply);
    if (index >= 0) reply_json(reply, describe(envs->all.items[index]));
    pthread_mutex_unlock(&envs->lock);
}

json_t *envs_list(Envs *envs, int64_t after_id) {
    json_t *by_id = json_object();
    pthread_mutex_lock(&envs->lock);
    for (int32_t i = 0; i < envs->all.count; i++) {
        if (envs->all.items[i]->id <= after_id) continue;
        json_t *json = describe(envs->all.items[i]);
        by_id = api_json_set(by_id, json_string_value(json_object_get(json, "id")), json);
    }
    pthread_mutex_unlock(&envs->lock);
    return by_id;
}

bool envs_delete(Envs *envs, int64_t id, Reply *reply) {
    pthread_mutex_lock(&envs->lock);
    int32_t index = find(envs, id, reply);
    ServedEnv *unused = index >= 0 ? take_out(envs, index) : NULL;
    pthread_mutex_unlock(&envs->lock);
    destroy(unused);
    return index >= 0;
}

/* A retry that overtakes its first try gets a 503, which clients send again. */
static bool try_to_claim(ServedEnv *served, const RequestKey *claimant, Reply *reply) {
    if (served->is_claimed) {
        return reply_fail(reply, request_key_repeats(&served->claimant, claimant) ? STATUS_UNAVAILABLE : STATUS_ABORTED,
                          "", "the env is busy with an earlier request; send one at a time");
    }
    served->claimant = *claimant;
    return served->is_claimed = true;
}

ServedEnv *envs_claim(Envs *envs, int64_t id, const RequestKey *claimant, Reply *reply) {
    pthread_mutex_lock(&envs->lock);
    int32_t index = find(envs, id, reply);
    ServedEnv *served =
        index >= 0 && try_to_claim(envs->all.items[index], claimant, reply) ? envs->all.items[index] : NULL;
    pthread_mutex_unlock(&envs->lock);
    return served;
}

void envs_release(Envs *envs, ServedEnv *served) {
    pthread_mutex_lock(&envs->lock);
    served->is_claimed = false;
    served->released_nanoseconds = clock_now_nanoseconds();
    bool is_deleted = served->is_deleted;
    pthread_mutex_unlock(&envs->lock);
    if (is_deleted) destroy(served);
}
