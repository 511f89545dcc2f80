/* A pool of FX hosts. A world has two, networked and local, which share nothing: not an id, a slot or a random draw. */
#pragma once

#include "fx/effect.h"
#include "world/agents.h"

typedef enum { HOST_GONE, HOST_DELAYED, HOST_ACTIVE } HostState;

/* While a host is attached, its place is worked out from its parent's when someone asks, so it costs a tick nothing. */
typedef struct {
    int64_t id; /* Stays when the host is gone, so that the table stays sorted. */
    int64_t paired_entity;
    int64_t effect_hash;
    Effect *effect;
    Handle owner, parent; /* `parent.id` is MUSTER_NOBODY unless it is attached. */
    MusterPose requested_at;
    MusterPose left_at; /* Stands in for the parent when it is not attached. */
    float trail[3];     /* Where it is, if it trails. */
    float launch_speed;
    uint16_t owner_kind;
    uint8_t owner_team;
    uint8_t state;
    uint8_t end_reason;
    bool is_ending; /* It ends at its due tick even if it has not begun. */
    bool is_pooled;
} Host;

typedef struct {
    union {
        Extent extent;
        struct {
            int32_t count, capacity;
        };
    };
    Host *items;  /* By rising id. */
    int32_t *due; /* When it spawns, or ends. */
} Hosts;

typedef struct {
    int64_t paired_entity;
    int32_t expiry_tick;
} IdleSlot;

typedef struct {
    int64_t next_id, next_paired_entity, skipped;
    bool needs_refresh;
} PoolFacts;

typedef struct {
    Hosts hosts;
    ARRAY(IdleSlot) idle; /* The longest idle first. */
    PoolFacts facts;
    int32_t live_count, attached_count, trailing_count;
} HostPool;

typedef enum { POOL_NETWORKED, POOL_LOCAL, POOL_COUNT } PoolTag;

extern const Layout hosts_layout;

static inline PoolTag pool_of_config(const MusterFxConfig *config) {
    return config->lockstep_networked ? POOL_NETWORKED : POOL_LOCAL;
}
static inline PoolTag pool_of_id(int64_t id) {
    return id & MUSTER_LOCAL_HOST_BIT ? POOL_LOCAL : POOL_NETWORKED;
}

typedef struct {
    Effect *effect;
    int32_t owner_row, parent_row;
    MusterPose pose; /* Used when there is no parent. */
    float launch_speed;
    int32_t tick; /* The first in which it could spawn. */
} HostRequest;

void host_pool_init(HostPool *pool, PoolTag tag);
void host_pool_free(Memory *memory, HostPool *pool);

/* The pool must have room for it. Returns its id. */
int64_t hosts_add(MusterWorld *world, const HostRequest *request);
/* It ends when its pool next runs. */
void hosts_end_soon(HostPool *pool, int32_t index, MusterFxEndReason reason);
void hosts_remove(MusterWorld *world, HostPool *pool, int32_t index);
/* Adds a host to the pool's counts (1), or takes it out of them (-1). */
void hosts_count(HostPool *pool, const Host *host, int32_t change);
/* Closes the gaps of hosts that are gone, once there are many. */
void hosts_compact(HostPool *pool);

/* The index of the first host with at least that id, gone or not. */
int32_t hosts_seek(const Hosts *hosts, int64_t id);
/* NO_ROW if there is none. */
int32_t hosts_find(const Hosts *hosts, int64_t id);

MusterPose pose_of(const Agents *agents, int32_t row);
/* Where the host belongs: its offset from its parent. */
void host_place(const MusterWorld *world, const Host *host, float place[3]);
MusterFxHost host_view(const MusterWorld *world, const Host *host);
MusterFxEvent host_event(const MusterWorld *world, const Host *host, uint8_t operation);
