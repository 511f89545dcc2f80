/* Keeping a world's report. Workers add to their chunks, and one serial step collects that in each tick. */
#pragma once

#include "world/agent.h"

static inline int32_t cohort_key(int32_t team, int32_t archetype) {
    return (team + 1) << 16 | (archetype + 1);
}

static inline int32_t cohort_of_tag(int32_t tag) {
    return cohort_key(tag_team(tag), tag_archetype(tag));
}

/* Starts the report from the world as it is. Returns false if memory runs out. */
bool report_begin(MusterWorld *world);
/* Returns whether a loaded report is in order, and names only what the scenario has. */
bool report_is_sound(const MusterWorld *world);

/* No worker may be running for these three. The first makes room for the cohorts of that many new agents. */
bool report_reserve(MusterWorld *world, int64_t agents);
void report_spawns(MusterWorld *world, int32_t key, int32_t count);
void report_transfer(MusterWorld *world, int32_t from_key, int32_t to_key);

MusterEngagement *add_chunk_engagement(const Agent *victim, int32_t source_key, int32_t victim_key, uint8_t *hint);

/* Returns where to add what a hit has done. The hint mostly finds the chunk's entry for these two cohorts. Where it
 * does not, a second entry does no harm. */
static inline MusterEngagement *report_engagement(const Agent *victim, const PendingHit *hit) {
    int32_t source_key = hit->team == MUSTER_NO_TEAM ? 0 : cohort_key(hit->team, hit->archetype - 1),
            victim_key = cohort_of_tag(victim->agents->tag[victim->row]);
    Chunk *chunk = victim->chunk;
    uint8_t *hint =
        &chunk->engagement_hints[((uint32_t)source_key * 0x9E3779B1U + (uint32_t)victim_key * 0x85EBCA6BU) >> 24];
    MusterEngagement *entry = *hint < chunk->engagements.count ? &chunk->engagements.items[*hint] : NULL;
    return entry && entry->source == source_key && entry->victim == victim_key
               ? entry
               : add_chunk_engagement(victim, source_key, victim_key, hint);
}

/* Adds the chunks' engagements and departures of this tick to the report. */
void report_collect(MusterWorld *world);
/* Samples the state at the end of a tick, if it is time to. The first sample may be taken again. Returns false if
 * memory runs out. */
bool report_sample(MusterWorld *world);
