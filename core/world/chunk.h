/* A chunk is a fixed run of CHUNK_ROWS rows, and the unit of parallel work. All that its agents produce in a tick is
 * kept with it, so workers share nothing, and the order of merging does not depend on which worker did what. */
#pragma once

#include "world/agents.h"
#include "world/deferred.h"
#include "world/outbox.h"
#include "world/row_set.h"

/* A pending hit is one agent's damage to another. A swing, projectile or debuff records it, the react phase applies it
 * to the victim, and the report phase credits it to the instigator. */
typedef struct PendingHit {
    MusterHit result; /* Events report this record. Its damage and health are filled in when the hit lands. */
    int32_t victim_row, instigator_row; /* `instigator_row` is NO_ROW if the instigator has been recycled. */
    float falloff;                      /* A splash scales the damage by this factor, from 0 to 1. */
    uint16_t archetype;                 /* The index of the instigator's archetype. */
    uint8_t team;                       /* The instigator's team. */
    bool has_landed;                    /* This stays false if an earlier hit of the tick killed the victim. */
    struct PendingHit *next;            /* The next hit on the same victim. */
} PendingHit;

typedef ARRAY(PendingHit) PendingHits;
typedef ARRAY(PendingHit *) PendingHitRefs;

/* A team delta is what one chunk adds to a team's totals in one tick. */
typedef struct {
    int32_t alive, dead, kills;
    int64_t health, damage, score; /* These are in MUSTER_POINTs. */
} TeamDelta;

typedef struct {
    Outbox outbox;
    DeferredList deferred[DEFERRED_TYPE_COUNT];
    PendingHits hits;          /* The hits that this chunk's agents deal with their swings. */
    PendingHitRefs incoming;   /* The hits on this chunk's agents from other chunks, projectiles and debuffs. */
    PendingHitRefs credits;    /* The hits that its agents' projectiles and debuffs deal. */
    PendingHitRefs outgoing;   /* Those of `hits` whose victims are in other chunks. */
    RowSet needs_replan;       /* These agents must choose a move mode before this tick's move phase. */
    RowSet changed_statistics; /* These agents raise a `statisticsChange` event in this tick. */
    RowSet moved;              /* These agents walked, were pushed or left play since the grid's last update. */
    RowSet needs_relocation;   /* These agents have left their grid cell, or the bounds of their strip. */
    int64_t shift_count;       /* Relocating them would shift about this many of the grid's entries. */
    bool has_newcomers;        /* Some agents have become present, and are not in the grid yet. */
    uint32_t changed_teams;    /* Bit i is set when `team_deltas[i]` is in use. */
    TeamDelta team_deltas[MUSTER_TEAM_COUNT];
} Chunk;

static inline TeamDelta *chunk_team_delta(Chunk *chunk, int32_t team) {
    chunk->changed_teams |= 1U << team;
    return &chunk->team_deltas[team];
}

/* Empties the lists that last one tick, and keeps their memory. */
void chunk_clear(Chunk *chunk);
void chunk_free(Memory *memory, Chunk *chunk);
