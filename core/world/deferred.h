/* Deferred work is what an agent leaves for a later step of the same tick, because it changes something that workers
 * share or must wait for the tick's hits. Each chunk keeps one list for each type. */
#pragma once

#include "muster/events.h"
#include "support/memory.h"
#include "world/compiled_archetype.h"

typedef enum {
    DEFERRED_ROUTE,          /* The agent's route needs something that is not cached. */
    DEFERRED_PLACEMENT,      /* The agent has come to rest where it cannot stand, and must be moved. */
    DEFERRED_SIGHT_CHECK,    /* The agent's target or leader may be out of its side's sight. */
    DEFERRED_LOOK,           /* The agent looks at its neighbours, once they have all thought. */
    DEFERRED_PATH_CHECK,     /* The agent asks the pathfinder which enemies it could get at. */
    DEFERRED_SEEK,           /* The agent needs a place at which to look for enemies. */
    DEFERRED_NEXT_ORDER,     /* The agent has done its order, and has another in its queue. */
    DEFERRED_SWING,          /* The agent's HIT event awaits the results of its hits. The payload is `swing`. */
    DEFERRED_SHOT,           /* The agent fires a projectile. The payload is `shot`. */
    DEFERRED_DEATH,          /* The agent dies, unless a hit kills it first. The payload is `death`. */
    DEFERRED_DEBUFF,         /* The agent has a new slow or damage over time. The payload is `debuff`. */
    DEFERRED_REINFORCE_CALL, /* The agent was hit, and calls for reinforcements. The payload is `call`. */
    DEFERRED_FX_CUE,         /* The agent starts the FX of a cue. The payload is `fx`. */
    DEFERRED_LISTED_FX,      /* The agent starts the FX of an ability or a status. The payload is `listed_fx`. */
    DEFERRED_STATUS_FX_END,  /* The FX of one of the agent's statuses end. The payload is `listed_fx`. */
    DEFERRED_EFFECT,         /* An effect on the agent changes what workers share. The payload is `landed`. */
    DEFERRED_LAST_WORD,      /* The agent has died, and its death effects come in the next tick. */
    DEFERRED_RECYCLE,        /* The agent's row goes back to the pool at the end of the tick. */
    DEFERRED_DEPARTURE,      /* The agent has died or been despawned, which the report must count. */
    DEFERRED_TYPE_COUNT,
} DeferredType;

typedef struct {
    int32_t id, row; /* These name the agent that deferred the work. */
    /* The type of the list that holds the item says which payload is in use, if any. */
    union {
        struct {
            MusterAttackEvent *event;
            int32_t first_hit, hit_count; /* The swing made this range of its chunk's `hits`. */
        } swing;
        struct {
            MusterAttackEvent *event; /* This HIT event gets the projectile's id. It is NULL if none was raised. */
            int32_t target_row;
            int32_t place; /* Its first projectile has this place among those of the tick. */
        } shot;
        struct {
            int32_t cause; /* The cause is a MUSTER_DEATH_ state. */
        } death;
        struct {
            const struct PendingHit *hit;
        } landed;
        struct {
            int32_t index; /* It is this one of its chunk's `new_debuffs`. */
        } debuff;
        struct {
            Vec place;
            int32_t team;
        } call;
        struct {
            const MusterFxList *configs;
            int32_t parent_row; /* This is NO_ROW for an ability that is aimed at a point. */
            int32_t status;     /* The status's index, counted from 1, or 0 for an ability. */
        } listed_fx;
        struct {
            FxCue cue;
            int32_t clip; /* The clip index of the swing that gave the cue, or -1 for whichever clip plays by then. */
        } fx;
    };
} Deferred;

typedef ARRAY(Deferred) DeferredList;
typedef ARRAY(Deferred *) DeferredRefs;

typedef struct {
    int32_t id;
    Deferred *work;
} DeferredKey;
