/* An FX host is a pooled entity that owns one visual effect. A world has two pools, networked and local. They share no
 * id, slot or random draw, so local FX cannot change what peers compare. */
#pragma once

#include "fx/template.h"
#include "world/agents.h"

struct Projectile;

typedef enum { HOST_GONE, HOST_DELAYED, HOST_ACTIVE } FxHostState;

/* An attached host's position is computed from its parent's when it is read, so following costs a tick nothing. */
typedef struct {
    int64_t id;               /* The id stays when the host is gone, so that the table stays sorted. */
    int64_t paired_entity;    /* The id of the pooled entity that the renderer switches on for this host. */
    int64_t fx_template_hash; /* Snapshots store this in place of the pointer. */
    FxTemplate *fx_template;
    AgentHandle owner, parent; /* `parent.id` is MUSTER_NOBODY unless the host is attached. */
    int32_t projectile_id;     /* The host is attached to this projectile. It is 0 for none. */
    MusterPose requested_at;   /* The parent had this pose when the host was requested. */
    MusterPose left_at;        /* This pose stands in for the parent's while the host is not attached. */
    float trail[3];            /* A trailing host is at this position, in metres. */
    float launch_speed;
    int32_t spawn_tick; /* It became active in this tick. */
    uint16_t owner_archetype;
    uint8_t owner_team;
    uint8_t status;     /* The host ends with its owner's status of this index, counted from 1. It is 0 for none. */
    uint8_t state;      /* The state is an FxHostState. */
    uint8_t end_reason; /* The reason is a MusterFxEndReason. */
    bool is_ending;     /* The host ends at its due tick, even if it has not spawned. */
    bool is_pooled;     /* The host reused an idle slot. */
} FxHost;

typedef struct {
    union {
        ArrayHeader header;
        struct {
            int32_t count, capacity;
        };
    };
    FxHost *items; /* The hosts are sorted by rising id. */
    int32_t *due;  /* Each host spawns in this tick if it is delayed, and otherwise ends. */
} FxHosts;

/* An idle slot is the entity of a host that has ended. A new host may reuse it until `expiry_tick`. */
typedef struct {
    int64_t paired_entity;
    int32_t expiry_tick;
} IdleSlot;

typedef struct {
    int64_t next_id, next_paired_entity, skipped; /* `skipped` counts the hosts that the world's limit prevented. */
    bool needs_refresh;                           /* The next tick raises REFRESH for every active host. */
} FxPoolCounters;

typedef struct {
    FxHosts hosts;
    ARRAY(IdleSlot) idle; /* The slot that has been idle longest comes first. */
    FxPoolCounters counters;
    int32_t live_count, attached_count, trailing_count, riding_count; /* The last counts those on projectiles. */
} FxHostPool;

typedef enum { FX_POOL_NETWORKED, FX_POOL_LOCAL, FX_POOL_COUNT } FxPoolType;

extern const TableLayout hosts_layout;

static inline FxPoolType pool_of_config(const MusterFxConfig *config) {
    return config->lockstep_networked ? FX_POOL_NETWORKED : FX_POOL_LOCAL;
}
static inline FxPoolType pool_of_id(int64_t id) {
    return id & MUSTER_LOCAL_HOST_BIT ? FX_POOL_LOCAL : FX_POOL_NETWORKED;
}

typedef struct {
    FxTemplate *fx_template;
    int32_t owner_row, parent_row; /* Either may be NO_ROW. */
    MusterPose pose;               /* The host takes this pose if it has no parent. */
    float launch_speed;
    int32_t tick; /* The config's delay counts from this tick. */
    int32_t projectile_id, status;
} FxHostRequest;

void host_pool_init(FxHostPool *pool, FxPoolType pool_type);
void host_pool_free(Memory *memory, FxHostPool *pool);

/* Returns a new reference to a template of that config, or NULL if memory runs out. A recent one is reused. */
FxTemplate *fx_template_for(MusterWorld *world, const MusterFxConfig *config);

/* Adds a delayed host to its pool, which must have room for it, and returns its id. */
int64_t hosts_add(MusterWorld *world, const FxHostRequest *request);
/* Makes the host end when the FX phase next runs its pool. */
void hosts_end_soon(FxHostPool *pool, int32_t index, MusterFxEndReason reason);
/* Marks the host as gone, and makes its entity an idle slot. */
void hosts_remove(MusterWorld *world, FxHostPool *pool, int32_t index);
/* Adds a host to the pool's counts if `change` is 1, or takes it out if `change` is -1. */
void hosts_count(FxHostPool *pool, const FxHost *host, int32_t change);
/* Removes the rows of hosts that are gone, once they are more than a quarter of the table. */
void hosts_compact(FxHostPool *pool);

/* Returns the index of the first host with at least that id, whether or not it is gone. */
int32_t hosts_seek(const FxHosts *hosts, int64_t id);
/* Returns the index of the host with that id, or NO_ROW if there is none or it is gone. */
int32_t hosts_find(const FxHosts *hosts, int64_t id);

/* Defined in pose.c. */

/* Returns the pose of one who stands on the ground there. */
MusterPose pose_at(const MusterWorld *world, Vec point, Vec facing);
MusterPose pose_of(const Agents *agents, int32_t row);
MusterPose pose_of_projectile(const struct Projectile *projectile);
/* Computes where the host belongs, which is its parent's position plus its rotated offset. */
void host_place(const MusterWorld *world, const FxHost *host, float place[3]);
MusterFxHost host_view(const MusterWorld *world, const FxHost *host);
MusterFxEvent host_event(const MusterWorld *world, const FxHost *host, uint8_t operation);
