/* An Agent is a short-lived view of one row, which all behaviour code works through. This header also has an agent's
 * two kinds of output: events and deferred work.
 *
 * Workers run behaviour for many agents at once. So each function in this folder changes its own agent alone, and reads
 * of other agents only what nobody changes in the same phase. */
#pragma once

#include "support/prefetch.h"
#include "support/random.h"
#include "world/state.h"

typedef struct {
    MusterWorld *world;
    const Agents *agents; /* The table of all agents. It is the array pointers that are const, and not the cells. */
    const CompiledArchetype *archetype;
    AiState *ai;
    Chunk *chunk; /* The agent's events, hits and deferred work go to this chunk. */
    int32_t row, tick;
} Agent;

static inline Agent agent_at(MusterWorld *world, int32_t row) {
    return (Agent){
        .world = world,
        .agents = &world->agents,
        .archetype = archetype_of(world, row),
        .ai = &world->agents.ai_states[row],
        .chunk = chunk_of(world, row),
        .row = row,
        .tick = world->scalars.tick,
    };
}

static inline int32_t agent_id(const Agent *agent) {
    return agent->agents->id[agent->row];
}
static inline int32_t agent_team(const Agent *agent) {
    return tag_team(agent->agents->tag[agent->row]);
}
/* Returns a mask in which bit i is set if team i is hostile to the agent. */
static inline uint32_t agent_enemies(const Agent *agent) {
    return enemies_of(&agent->world->relations, agent_team(agent));
}
/* Returns the mask of the agent's own side. */
static inline uint32_t agent_allies(const Agent *agent) {
    return agent->world->relations.allies[agent_team(agent)];
}
static inline bool is_friend_of(const Agent *agent, int32_t row) {
    return agent_allies(agent) >> team_of(agent->world, row) & 1;
}
/* Those who fly touch only each other. */
static inline bool could_touch(const Agent *agent, int32_t row) {
    return row != agent->row && is_present(agent->agents, row) &&
           archetype_of(agent->world, row)->flies == agent->archetype->flies;
}
static inline Vec agent_position(const Agent *agent) {
    return position_of(agent->agents, agent->row);
}
/* Returns the height of the ground under the agent. */
static inline float agent_ground(const Agent *agent) {
    return terrain_height_at(&agent->world->terrain, agent_position(agent));
}
static inline Vitals *agent_vitals(const Agent *agent) {
    return &agent->agents->vitals[agent->row];
}
static inline NavState *agent_nav(const Agent *agent) {
    return &agent->agents->nav_states[agent->row];
}
static inline Progress *agent_progress(const Agent *agent) {
    return &agent->agents->progress[agent->row];
}
static inline Station *agent_station(const Agent *agent) {
    return &agent->agents->stations[agent->row];
}
/* Read these only if `has_options` is set, which spares most agents a miss of the cache. */
static inline OrderOptions *agent_options(const Agent *agent) {
    return &agent->agents->order_states[agent->row].options;
}
static inline int32_t *agent_steer_flags(const Agent *agent) {
    return &agent->agents->steer_flags[agent->row];
}
/* Returns the row of the agent's target, or NO_ROW. */
static inline int32_t agent_target(const Agent *agent) {
    return agent->agents->target_row[agent->row];
}
static inline bool agent_has_target(const Agent *agent) {
    return agent->ai->target_id != MUSTER_NOBODY;
}

static inline bool is_manual(const Agent *agent) {
    return agent->world->manual_teams && agent->world->manual_teams >> agent_team(agent) & 1;
}

/* Returns whether the agent may act unasked. One of a manual team may only under an order that leaves that to it. */
static inline bool has_initiative(const Agent *agent) {
    enum { OPEN_ORDERS = 1 << MUSTER_ORDER_ATTACK_MOVE | 1 << MUSTER_ORDER_HOLD | 1 << MUSTER_ORDER_PATROL };
    return !is_manual(agent) || OPEN_ORDERS >> agent->ai->order & 1;
}

/* A cast or an order can outlast a change of archetype that takes the agent's abilities away. */
static inline bool may_cast(const Agent *agent) {
    return agent->archetype->has_abilities || agent->ai->is_casting || agent->ai->order == MUSTER_ORDER_CAST;
}

/* Returns whether a swing has started aiming, and has not yet reached its cooldown. */
static inline bool is_swinging(const AiState *ai) {
    return ai->swing != MUSTER_SWING_IDLE && ai->swing != MUSTER_SWING_COOLING;
}

/* Returns random bits that depend on the agent, the tick, the stream and `detail`. */
static inline uint64_t agent_random(const Agent *agent, RandomStream stream, int32_t detail) {
    return random_bits(agent->world->scenario.seed, stream, agent_id(agent), agent->tick, detail);
}

/* Returns the next tick for something that the agent does once in each period. Each agent has a random phase, which
 * spreads the work of a crowd over the period. */
static inline int32_t next_staggered_tick(const Agent *agent, int32_t period_ticks) {
    uint64_t bits = random_bits(agent->world->scenario.seed, RANDOM_STAGGER, agent_id(agent), 0, 0);
    return agent->tick + period_ticks - (agent->tick + index_of_bits(bits, period_ticks)) % period_ticks;
}

/* Prefetches what any event reads of its agent. */
PREFETCHER prefetch_for_event(const Agents *agents, int32_t row) {
    const void *const cells[] = {agents->id + row, agents->slot + row, agents->tag + row,
                                 agents->x + row,  agents->y + row,    agents->z + row};
    for (size_t i = 0; i < MUSTER_COUNT_OF(cells); i++) __builtin_prefetch(cells[i]);
}

/* Raises an event with a record of `size` bytes, and fills in its MusterEvent. Returns the record for the caller to
 * complete, or NULL if the agent's archetype does not raise that type. */
static inline void *raise_record(const Agent *agent, MusterEventType type, size_t size, int state, int32_t other_id) {
    if (!(agent->archetype->events >> type & 1)) return NULL;
    const Agents *agents = agent->agents;
    int32_t row = agent->row, tag = agents->tag[row];
    MusterEvent *event = outbox_add(&agent->chunk->outbox, &agent->world->pages, type, size);
    *event = (MusterEvent){
        .state = (uint8_t)state,
        .team = (uint8_t)tag_team(tag),
        .archetype = (uint16_t)tag_archetype(tag),
        .unique_id = agents->id[row],
        .slot = agents->slot[row],
        .position = {agents->x[row], agents->y[row], agents->z[row]},
        .other_id = other_id,
    };
    return event;
}

static inline void raise_event(const Agent *agent, MusterEventType type, int state, int32_t other_id) {
    raise_record(agent, type, sizeof(MusterEvent), state, other_id);
}

/* The rest of the field is zeroed, so that a record's bytes do not depend on what its page held before. */
static inline void copy_name(char field[MUSTER_NAME_SIZE], const char *name) {
    memset(field, 0, MUSTER_NAME_SIZE);
    memcpy(field, name, strlen(name) + 1);
}

/* Adds work to the chunk's list of that type. The caller gives the payload, and this fills in the id and row. */
static inline void defer(const Agent *agent, DeferredType type, Deferred work) {
    Deferred *entry = ARRAY_ADD(&agent->world->memory, &agent->chunk->deferred[type]);
    work.id = agent_id(agent);
    work.row = agent->row;
    if (entry) *entry = work;
    agent->chunk->deferred_types |= 1U << type;
}

/* Asks the FX phase to start the FX that the agent's archetype lists for the cue, and that go with the clip. A clip of
 * -1 stands for whichever plays by then. */
static inline void cue_fx_with_clip(const Agent *agent, FxCue cue, int32_t clip) {
    if (agent->archetype->fx_cues >> cue & 1) defer(agent, DEFERRED_FX_CUE, (Deferred){.fx = {cue, clip}});
}

static inline void cue_fx(const Agent *agent, FxCue cue) {
    cue_fx_with_clip(agent, cue, -1);
}
