/* A chunk is a fixed run of CHUNK_ROWS rows, and the unit of parallel work. All that its agents produce in a tick is
 * kept with it, so workers share nothing, and the order of merging does not depend on which worker did what. */
#pragma once

#include "muster/report.h"
#include "world/agents.h"
#include "world/debuff.h"
#include "world/deferred.h"
#include "world/outbox.h"
#include "world/projectile.h"
#include "world/row_set.h"

/* One instigator's hits on one victim land in this order. */
typedef enum {
    FROM_SWING,
    FROM_PROJECTILE,
    FROM_DEBUFF,
    FROM_ABILITY,
    FROM_DEATH,
    FROM_STATUS,
    FROM_COMMAND
} HitOrigin;

/* A pending hit is the one way in which anything lands on an agent. A weapon, debuff or effect records it with all that
 * it will do, the react phase applies it to the victim, and the credit phase credits it to the instigator. */
typedef struct PendingHit {
    MusterHit result; /* Events report this record. Its damage and health are filled in when the hit lands. */
    /* Each of these three may be NULL. A segment of damage over time has none, and its damage is in `result`. */
    const MusterDamageConfig *damage;
    const MusterDebuffsConfig *debuffs;
    const MusterEffect *effect; /* An effect other than damage. If it has a place, that is the result's location. */
    double power;               /* The damage before armour, or the healing, is multiplied by this. */
    int32_t victim_row, instigator_row; /* `instigator_row` is NO_ROW if there is none, or it has been recycled. */
    float falloff;                      /* A splash scales the damage by this factor, from 0 to 1. */
    float approach_speed;               /* One who charges came on at this many m/s. */
    uint16_t archetype;                 /* The instigator's archetype, counted from 1, or 0. */
    uint8_t team;                       /* The instigator's team, or MUSTER_NO_TEAM. */
    uint8_t origin;                     /* HitOrigin */
    uint8_t strike;                     /* The number of this hit among those of its swing, from 0. */
    bool has_landed;                    /* Its damage was applied, which it is not once the victim is dead. */
    struct PendingHit *next;            /* The next hit on the same victim. */
} PendingHit;

/* A candidate is an agent that a selector picks. Lower scores come first. */
typedef struct {
    double score;
    int32_t id, row;
} Candidate;

typedef ARRAY(int32_t) Ids;
typedef ARRAY(Candidate) Candidates;
typedef ARRAY(PendingHit) PendingHits;
typedef ARRAY(PendingHit *) PendingHitRefs;

/* A transfer takes a hit to the chunk of its victim or, for the credit, of its instigator. */
typedef struct {
    PendingHit *hit;
    int32_t row;
    bool is_credit;
} HitTransfer;

/* A team delta is what one chunk adds to a team's totals in one tick. */
typedef struct {
    int32_t alive, dead, kills, friendly_kills, fall_kills;
    int64_t health, damage, score, friendly_damage, shield_damage, healing; /* These are in MUSTER_POINTs. */
} TeamDelta;

typedef struct {
    Outbox outbox;
    DeferredList deferred[DEFERRED_TYPE_COUNT];
    uint32_t deferred_types; /* Bit i is set if the list of type i has any. */
    PendingHits hits; /* The hits that this chunk's agents deal with their swings, projectiles, abilities and deaths. */
    PendingHits status_hits;     /* The hits that they take from their statuses and debuffs. */
    Candidates candidates;       /* Those whom one agent's selector picks. */
    PendingHitRefs incoming;     /* The hits on this chunk's agents from other chunks and from commands. */
    PendingHitRefs credits;      /* The hits that its agents deal in any other way. */
    ARRAY(HitTransfer) outgoing; /* These of its hits concern other chunks. */
    Ids pierced;                 /* The ids that its agents' projectiles have hit so far. */
    FlightReports flight_reports;
    Debuffs new_debuffs;       /* This tick's hits have started these on its agents. */
    RowSet needs_replan;       /* These agents must choose a move mode before this tick's move phase. */
    RowSet changed_statistics; /* These agents raise a `statisticsChange` event in this tick. */
    RowSet moved;              /* These agents walked, were pushed or left play since the grid's last update. */
    RowSet needs_relocation;   /* These agents have left their grid cell. */
    int64_t shift_count;       /* Relocating them would shift about this many of the grid's entries. */
    bool has_newcomers;        /* Some agents have become present, and are not in the grid yet. */
    bool is_all_active;        /* It is known that none of its agents has yet to appear. */
    uint32_t changed_teams;    /* Bit i is set when `team_deltas[i]` is in use. */
    TeamDelta team_deltas[MUSTER_TEAM_COUNT];
    ARRAY(MusterEngagement) engagements; /* What this tick's hits have done to its agents, for the report. */
    uint8_t engagement_hints[256];       /* Each is an index into those, by a hash of two cohorts. */
    MusterEngagement lost_engagement;    /* When memory has run out, hits are added here. */
} Chunk;

static inline TeamDelta *chunk_team_delta(Chunk *chunk, int32_t team) {
    chunk->changed_teams |= 1U << team;
    return &chunk->team_deltas[team];
}

/* Empties the lists that last one tick, and keeps their memory. */
void chunk_clear(Chunk *chunk);
void chunk_free(Memory *memory, Chunk *chunk);
