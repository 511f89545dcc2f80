/* The typed requests, each of which builds its JSON and calls muster_client_call. */
#include "http.h"

#include <stdio.h>

/* Takes ownership of `body`, which is NULL if it could not be made. Returns the reply, for the caller to release. */
static json_t *post(MusterClient *client, const char *world, const char *verb, json_t *body, MusterClientError *error) {
    char *path = muster_http_world_path(world, verb), *text = body ? json_dumps(body, JSON_COMPACT) : NULL;
    if (!body)
        muster_client_fail(error, 0, "INVALID_ARGUMENT",
                           "the request has a number that is not finite, or a text that is missing or not UTF-8");
    if (body && !(path && text)) muster_client_fail_memory(error);
    const char *reply = path && text ? muster_client_call(client, "POST", path, text, error) : NULL;
    json_t *json = reply ? json_loads(reply, 0, NULL) : NULL;
    if (reply && !json) muster_http_fail(error, client, CURLE_OK, 200, reply);
    json_decref(body);
    free(path);
    free(text);
    return json;
}

static bool is_done(json_t *reply) {
    bool has_come = reply != NULL;
    json_decref(reply);
    return has_come;
}

bool muster_client_create_world(MusterClient *client, const char *scenario, char id[MUSTER_WORLD_ID_SIZE],
                                MusterClientError *error) {
    const char *reply = muster_client_call(client, "POST", "/v1/worlds", scenario, error);
    if (!reply) return false;
    json_t *world = json_loads(reply, 0, NULL);
    const char *name = json_string_value(json_object_get(world, "id"));
    bool ok = name || muster_http_fail(error, client, CURLE_OK, 200, reply);
    if (name && id) snprintf(id, MUSTER_WORLD_ID_SIZE, "%s", name);
    json_decref(world);
    return ok;
}

bool muster_client_run(MusterClient *client, const char *world, MusterClientError *error) {
    return is_done(post(client, world, ":run", json_object(), error));
}

bool muster_client_pause(MusterClient *client, const char *world, MusterClientError *error) {
    return is_done(post(client, world, ":pause", json_object(), error));
}

bool muster_client_step(MusterClient *client, const char *world, int32_t ticks, MusterClientError *error) {
    return is_done(post(client, world, ":step", json_pack("{si}", "ticks", ticks), error));
}

bool muster_client_spawn(MusterClient *client, const char *world, const MusterSpawnRequest *spawn, int32_t *first_id,
                         MusterClientError *error) {
    json_t *body = json_pack("{s[{ss* si si s[ff] sf}]}", "spawns", "archetype", spawn->archetype, "team", spawn->team,
                             "count", spawn->count, "at", (double)spawn->at[0], (double)spawn->at[1], "facing",
                             (double)spawn->facing_degrees);
    json_t *reply = post(client, world, "/agents:spawn", body, error);
    if (reply && first_id) json_unpack(reply, "{s[{si}]}", "groups", "firstId", first_id);
    return is_done(reply);
}

/* Takes ownership of `object`. */
static json_t *with_agents(json_t *object, const int32_t *agents, int32_t count) {
    json_t *ids = json_array();
    bool ok = json_object_set_new(object, "agents", ids) == 0;
    for (int32_t i = 0; ok && i < count; i++) ok = json_array_append_new(ids, json_integer(agents[i])) == 0;
    if (!ok) json_decref(object);
    return ok ? object : NULL;
}

bool muster_client_despawn(MusterClient *client, const char *world, const int32_t *agents, int32_t count,
                           MusterClientError *error) {
    return is_done(post(client, world, "/agents:despawn", with_agents(json_object(), agents, count), error));
}

static json_t *encode_order(const MusterOrderRequest *order) {
    static const char *const types[] = {"STOP",   "HOLD",   "MOVE_TO", "ATTACK_MOVE", "PATROL",        "ATTACK_GROUND",
                                        "ATTACK", "FOLLOW", "STEER",   "CAST",        "PLAY_ANIMATION"};
    if ((size_t)order->kind >= sizeof types / sizeof *types) return NULL;
    MusterOrderKind kind = order->kind;
    bool is_cast = kind == MUSTER_DO_CAST,
         has_target = kind == MUSTER_DO_ATTACK || kind == MUSTER_DO_FOLLOW || (is_cast && order->target_id > 0);
    const char *type = types[kind], *ability = is_cast ? order->ability : NULL;
    if (kind == MUSTER_DO_STOP || kind == MUSTER_DO_HOLD)
        return json_pack("{ss sb}", "type", type, "queue", order->queue);
    if (has_target || kind == MUSTER_DO_PLAY_ANIMATION) {
        return json_pack("{ss sb ss* si}", "type", type, "queue", order->queue, "ability", ability,
                         has_target ? "targetId" : "animIndex", has_target ? order->target_id : order->clip);
    }
    return json_pack("{ss sb ss* s[ff]}", "type", type, "queue", order->queue, "ability", ability,
                     kind == MUSTER_DO_STEER ? "direction" : "to", (double)order->to[0], (double)order->to[1]);
}

int32_t muster_client_order(MusterClient *client, const char *world, const int32_t *agents, int32_t count,
                            const MusterOrderRequest *order, MusterClientError *error) {
    json_t *body = json_pack("{s[o]}", "orders", with_agents(encode_order(order), agents, count));
    json_t *reply = post(client, world, "/agents:command", body, error);
    int applied = 0;
    json_unpack(reply, "{s[{si}]}", "results", "applied", &applied);
    return is_done(reply) ? applied : -1;
}
