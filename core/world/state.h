/* All that a world holds. The first part is its state; the rest is derived from that, or lasts one tick. */
#pragma once

#include "config/spawn.h"
#include "fx/hosts.h"
#include "kernels/kernels.h"
#include "rules/rules.h"
#include "support/patience.h"
#include "terrain/roadmap.h"
#include "world/chunk.h"

typedef struct {
    int32_t tick;
    int32_t next_agent_id, next_projectile_id;
    MusterOutcome outcome;
    int64_t skipped_agents, skipped_projectiles;
    int32_t unsorted_rows; /* Added since the rows were last sorted by place. */
} Facts;

/* A sum of points that may pass what 64 bits hold. */
typedef struct {
    int64_t whole;
    int32_t millionths; /* From 0 up to MUSTER_POINT. */
} Total;

typedef struct {
    bool has_played;
    int32_t alive;
    int64_t dead, kills;
    Total health, damage, score;
} Team;

typedef struct {
    int32_t id;
    Handle instigator, target;
    Vec position, direction;
    float z, vz;
    float way_left; /* To the place where a ballistic one lands. */
    int32_t end_tick;
    int32_t pierced_count; /* Its part of the world's `pierced`. */
    uint16_t kind;
    uint8_t team, motion;
} Projectile;

/* A slow, or a stack of damage over time. */
typedef struct {
    int64_t damage_left;
    Handle victim, instigator;
    int32_t due_tick, interval_ticks;
    int32_t segments_left;
    float strength;
    bool is_slow;
    uint8_t team;
} Debuff;

typedef ARRAY(int32_t) Ids;
typedef ARRAY(Projectile) Projectiles;
typedef ARRAY(Debuff) Debuffs;

enum { RECENT_EFFECTS = 64 };

struct MusterWorld {
    MusterScenario scenario;
    MusterSpawnList waves; /* `at_tick` is the next time, and `times` what is left. */
    Facts facts;
    Team teams[MUSTER_TEAM_COUNT];
    Agents agents;
    Ids free_slots;
    Projectiles projectiles; /* By rising id. */
    Ids pierced;             /* Whom each projectile has hit so far, in the projectiles' order. */
    Debuffs debuffs;
    HostPool host_pools[POOL_COUNT];

    const Rules *rules; /* The row for `scenario.rules`. */
    Vec size;
    float tick_seconds;
    Kind *kinds; /* One for each of the scenario's archetypes. */
    const char **kind_names;
    float reinforce_radius; /* The largest of any kind; negative if none reinforces. */
    Terrain terrain;
    Roadmaps roadmaps;
    Grid grid;
    Ids row_of_slot;
    ARRAY(Handle) roster;                   /* By rising id. Some may be stale. */
    Effect *recent_effects[RECENT_EFFECTS]; /* By hash, so that requests with one config share it. */

    ARRAY(Chunk) chunks;
    Blows loose_blows; /* Of projectiles and debuffs. */
    ARRAY(MusterGroup) groups;
    Outbox fx_outbox;
    PageStock pages;
    MusterEvents events;
    Notes notes, spare_notes;
    Ids spare_ids;
    ARRAY(Effect *) spare_effects;
    ARRAY(int64_t) lookout_room;
    ARRAY(MusterResult) results;
    ARRAY(MusterRejection) rejections;

    Memory memory;
    Patience patience;
    MusterParallelFor parallel_for;
    const Kernels *kernels;
    bool is_spoiled;
};

static inline int32_t world_ticks(const MusterWorld *world, double seconds) {
    return ticks_of_seconds(seconds, world->scenario.tick_rate);
}

static inline const Kind *kind_of(const MusterWorld *world, int32_t row) {
    return &world->kinds[tag_kind(world->agents.tag[row])];
}

static inline int32_t row_of(const MusterWorld *world, Handle handle) {
    if (handle.slot < 0 || handle.slot >= world->row_of_slot.count) return NO_ROW;
    int32_t row = world->row_of_slot.items[handle.slot];
    return row != NO_ROW && world->agents.id[row] == handle.id ? row : NO_ROW;
}

static inline bool must_give_up(MusterWorld *world) {
    return patience_is_over(&world->patience, &world->memory);
}

/* For a loop whose steps are mostly cheaper than asking. */
static inline bool must_give_up_at(MusterWorld *world, int32_t step) {
    return step % 32 == 0 && must_give_up(world);
}

static inline int32_t chunk_count(const MusterWorld *world) {
    return (world->agents.count + CHUNK_ROWS - 1) / CHUNK_ROWS;
}
static inline Range chunk_rows(const MusterWorld *world, int32_t chunk) {
    return (Range){chunk * CHUNK_ROWS, min_int((chunk + 1) * CHUNK_ROWS, world->agents.count)};
}
static inline Chunk *chunk_of(const MusterWorld *world, int32_t row) {
    return &world->chunks.items[(uint32_t)row / CHUNK_ROWS];
}

static inline void run_in_parallel(const MusterWorld *world, int32_t count, MusterTask *task, void *argument) {
    if (count > 1 && world->parallel_for.run) {
        world->parallel_for.run(world->parallel_for.context, count, task, argument);
    } else {
        for (int32_t index = 0; index < count; index++) task(argument, index);
    }
}

/* `task` is given the world, and the index of a chunk. */
static inline void for_each_chunk(MusterWorld *world, MusterTask *task) {
    run_in_parallel(world, chunk_count(world), task, world);
}

bool has_notes(const MusterWorld *world, NoteType type);
/* Gathers the notes of one type from all chunks, by rising id. They last until the next call. */
const Notes *gather_notes(MusterWorld *world, NoteType type);

/* An empty world at tick 0 with a checked copy of the scenario, whose archetypes keep their order. */
MusterWorld *world_create_empty(const MusterScenario *scenario, const MusterRuntime *runtime, MusterError *error);
bool world_check_sound(const MusterWorld *world, MusterError *error);
/* Starts a command or a step: gives up the last tick's events, and refuses if the world is spoiled. */
bool world_begin_change(MusterWorld *world, MusterError *error);
