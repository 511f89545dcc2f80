/* A world's report says what has happened in it, by team and archetype. It is bounded however long the world runs,
 * counts whatever events an archetype raises, and changes no result. All amounts are in MUSTER_POINTs. */
#pragma once

#include "muster/world.h"

enum {
    MUSTER_MAX_ENGAGEMENTS = 16384, /* Further ones are left out, but still count in their cohorts. */
    MUSTER_MAX_SAMPLE_TIMES = 200,
    MUSTER_DEATH_GRID_SIDE = 64, /* The longer side of the field has this many square cells. */
    MUSTER_MAX_TRACKS = MUSTER_TEAM_COUNT * (2 + MUSTER_MAX_COUNTERS) + MUSTER_EVENT_TYPE_COUNT,
};

/* A cohort is the agents of one team and archetype, and its key holds both. What a team does by no agent, such as a
 * power, has the archetype MUSTER_NOBODY, and what nobody does has that team too. */
static inline int32_t muster_cohort_team(int32_t key) {
    return (key >> 16) - 1;
}
static inline int32_t muster_cohort_archetype(int32_t key) {
    return (key & 0xFFFF) - 1;
}

typedef struct {
    int32_t key;
    int64_t spawned, alive, lost, despawned, kills; /* A transform changes only `alive`, of two cohorts. */
    int64_t damage_dealt, friendly_damage, damage_taken, shield_dealt, shield_taken, healing, healed;
} MusterCohort;

/* An engagement is what one cohort has done to another. */
typedef struct {
    int32_t source, victim;
    int64_t kills, damage, shield_damage, healing;
} MusterEngagement;

typedef enum { MUSTER_TRACK_ALIVE, MUSTER_TRACK_DAMAGE, MUSTER_TRACK_EVENTS, MUSTER_TRACK_COUNTER } MusterTrackKind;

/* A sample is the value of one track at one tick. One that would be 0 is left out. Damage and events are totals so far,
 * and a counter is what it has gained since its first value. */
typedef struct {
    int64_t value;
    int32_t tick;
    uint8_t kind, team, index; /* The index is that of the counter, or the type of the events, which have no team. */
} MusterSample;

typedef struct {
    int32_t key; /* This is (team * MUSTER_DEATH_GRID_SIDE + row) * MUSTER_DEATH_GRID_SIDE + column. */
    int64_t count;
} MusterDeathCell;

/* Samples are taken at `first_tick` and then at each `interval`, which doubles whenever there would be too many. */
typedef struct {
    int32_t first_tick, interval;
} MusterReportClock;

/* The lists are sorted by their keys, and the samples by tick. They last until the world's next command or step. */
typedef struct {
    MusterReportClock clock;
    const MusterCohort *cohorts;
    const MusterEngagement *engagements;
    const MusterSample *samples; /* Each is from the end of its tick, before that tick's commands. */
    const MusterDeathCell *death_cells;
    int32_t cohort_count, engagement_count, sample_count, death_cell_count;
} MusterReport;

MusterReport muster_world_report(const MusterWorld *world);
/* Takes the samples of this moment, and returns how many there are. */
int32_t muster_world_sample(const MusterWorld *world, MusterSample samples[MUSTER_MAX_TRACKS]);
/* Has the report start again from now, with the living as its spawned. Returns false if memory runs out. */
bool muster_world_restart_report(MusterWorld *world);
