/* A chunk is a fixed run of rows: the unit of parallel work. All that its agents produce in a tick is kept with it, so
 * workers share nothing, and the order of merging does not depend on who did the work. */
#pragma once

#include "world/agents.h"
#include "world/deferred.h"
#include "world/outbox.h"
#include "world/row_set.h"

/* One agent striking another, from the swing or impact until the credit. */
typedef struct Blow {
    MusterHit hit;
    int32_t victim_row, instigator_row;
    float falloff;
    uint16_t kind; /* The instigator's. */
    uint8_t team;
    bool has_landed;
    struct Blow *next; /* On the same victim. */
} Blow;

typedef ARRAY(Blow) Blows;
typedef ARRAY(Blow *) BlowRefs;

/* A change in a team's totals. */
typedef struct {
    int32_t alive, dead, kills;
    int64_t health, damage, score;
} Tally;

typedef struct {
    Outbox outbox;
    Notes notes[NOTE_TYPE_COUNT];
    Blows blows;       /* That its agents strike. */
    BlowRefs incoming; /* On its agents, from elsewhere. */
    BlowRefs credits;  /* Of its agents' projectiles and debuffs. */
    BlowRefs outgoing; /* Those of `blows` that are on agents elsewhere. */
    RowSet stirred;    /* Who need a new course before they move. */
    RowSet changed_statistics;
    RowSet restless, displaced; /* See spatial/update.c. The first lasts from one tick to the next. */
    int64_t shift_count;
    bool has_newcomers; /* Who are not in the grid yet. */
    uint32_t tallied_teams;
    Tally tallies[MUSTER_TEAM_COUNT];
} Chunk;

static inline Tally *chunk_tally(Chunk *chunk, int32_t team) {
    chunk->tallied_teams |= 1U << team;
    return &chunk->tallies[team];
}

void chunk_clear(Chunk *chunk);
void chunk_free(Memory *memory, Chunk *chunk);
