/* The C client of Muster. This header sends requests, and includes the others: stream.h follows a world, receiver.h has
 * the callbacks for its events, and scene.h what to draw.
 *
 * Lengths are in metres, with x east, y north and z up. Each function that can fail returns false or NULL, and fills in
 * `error` unless that is NULL. A client serves one thread at a time, and its calls wait for their answer. */
#pragma once

#include "muster/stream.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* `token` may be NULL. Both texts are copied. Returns NULL if memory runs out. */
MusterClient *muster_client_create(const char *url, const char *token);
void muster_client_destroy(MusterClient *client);
/* A request that gets no answer, or a 502, 503 or 504, is sent again for this long, by default 10 s. It is applied
 * once.
 */
void muster_client_set_retry_seconds(MusterClient *client, double seconds);

/* Calls any route, as in ("POST", "/v1/worlds/demo:step", "{\"ticks\": 5}"). `body` may be NULL. Returns the reply's
 * JSON, which lasts until the client's next call. */
const char *muster_client_call(MusterClient *client, const char *method, const char *path, const char *body,
                               MusterClientError *error);

enum { MUSTER_WORLD_ID_SIZE = 64 };

/* Makes a world from a scenario's JSON, and gives its id. */
bool muster_client_create_world(MusterClient *client, const char *scenario, char id[MUSTER_WORLD_ID_SIZE],
                                MusterClientError *error);
bool muster_client_run(MusterClient *client, const char *world, MusterClientError *error);
bool muster_client_pause(MusterClient *client, const char *world, MusterClientError *error);
bool muster_client_step(MusterClient *client, const char *world, int32_t ticks, MusterClientError *error);

typedef struct {
    const char *archetype; /* NULL is `default`. */
    int32_t team, count;
    float at[2];
    float facing_degrees;
} MusterSpawnRequest;

/* The new agents' ids count up from `*first_id`, which may be NULL. */
bool muster_client_spawn(MusterClient *client, const char *world, const MusterSpawnRequest *spawn, int32_t *first_id,
                         MusterClientError *error);
bool muster_client_despawn(MusterClient *client, const char *world, const int32_t *agents, int32_t count,
                           MusterClientError *error);

typedef enum {
    MUSTER_DO_STOP,
    MUSTER_DO_HOLD,
    MUSTER_DO_MOVE_TO,
    MUSTER_DO_ATTACK_MOVE,
    MUSTER_DO_PATROL,
    MUSTER_DO_ATTACK_GROUND,
    MUSTER_DO_ATTACK,
    MUSTER_DO_FOLLOW,
    MUSTER_DO_STEER,
    MUSTER_DO_CAST,
    MUSTER_DO_PLAY_ANIMATION,
} MusterOrderKind;

/* An order ignores the members that its kind does not use. For formations and selectors, use muster_client_call. */
typedef struct {
    MusterOrderKind kind;
    float to[2];         /* The goal. For STEER it is the direction. */
    int32_t target_id;   /* For ATTACK and FOLLOW. A CAST with 0 here is aimed at `to`. */
    const char *ability; /* For CAST. */
    int32_t clip;        /* For PLAY_ANIMATION. */
    bool queue;          /* It waits for the agents' earlier orders. */
} MusterOrderRequest;

/* Returns how many of the agents took the order, or -1 on failure. */
int32_t muster_client_order(MusterClient *client, const char *world, const int32_t *agents, int32_t count,
                            const MusterOrderRequest *order, MusterClientError *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
