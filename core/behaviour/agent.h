/* One agent at work in a tick, and the ways in which it speaks: events and notes. */
#pragma once

#include "support/random.h"
#include "world/state.h"

typedef struct {
    MusterWorld *world;
    const Agents *all;
    const Kind *kind;
    Mind *mind;
    Chunk *chunk;
    int32_t row, tick;
} Agent;

static inline Agent agent_at(MusterWorld *world, int32_t row) {
    return (Agent){world, &world->agents,   kind_of(world, row), &world->agents.minds[row], chunk_of(world, row),
                   row,   world->facts.tick};
}

static inline int32_t agent_id(const Agent *agent) {
    return agent->all->id[agent->row];
}
static inline int32_t agent_team(const Agent *agent) {
    return tag_team(agent->all->tag[agent->row]);
}
static inline uint32_t agent_enemies(const Agent *agent) {
    return ALL_TEAMS & ~(1U << agent_team(agent));
}
static inline Vec agent_position(const Agent *agent) {
    return position_of(agent->all, agent->row);
}
static inline Vitals *agent_vitals(const Agent *agent) {
    return &agent->all->vitals[agent->row];
}
static inline Travel *agent_travel(const Agent *agent) {
    return &agent->all->travels[agent->row];
}
static inline int32_t agent_target(const Agent *agent) {
    return agent->all->target_row[agent->row];
}
static inline bool agent_has_target(const Agent *agent) {
    return agent->mind->target_id != MUSTER_NOBODY;
}

/* From AIMING to COOLING. */
static inline bool is_swinging(const Mind *mind) {
    return mind->swing != MUSTER_SWING_IDLE && mind->swing != MUSTER_SWING_COOLING;
}

static inline uint64_t agent_draw(const Agent *agent, Purpose purpose, int32_t detail) {
    return random_bits(agent->world->scenario.seed, purpose, agent_id(agent), agent->tick, detail);
}

/* The agent's next turn at a chore that all do once a period, each in a tick of its own. */
static inline int32_t agent_next_turn(const Agent *agent, int32_t period_ticks) {
    uint64_t bits = random_bits(agent->world->scenario.seed, FOR_RHYTHM, agent_id(agent), 0, 0);
    return agent->tick + period_ticks - (agent->tick + index_of_bits(bits, period_ticks)) % period_ticks;
}

/* Returns the record, whose further fields are the caller's to fill, or NULL if the agent does not raise that type. */
static inline void *raise_record(const Agent *agent, MusterEventType type, size_t size, int state, int32_t other_id) {
    if (!(agent->kind->events >> type & 1)) return NULL;
    const Agents *all = agent->all;
    int32_t row = agent->row, tag = all->tag[row];
    MusterEvent *event = outbox_add(&agent->chunk->outbox, &agent->world->pages, type, size);
    *event = (MusterEvent){
        .state = (uint8_t)state,
        .team = (uint8_t)tag_team(tag),
        .archetype = (uint16_t)tag_kind(tag),
        .unique_id = all->id[row],
        .slot = all->slot[row],
        .position = {all->x[row], all->y[row], all->z[row]},
        .other_id = other_id,
    };
    return event;
}

static inline void raise_event(const Agent *agent, MusterEventType type, int state, int32_t other_id) {
    raise_record(agent, type, sizeof(MusterEvent), state, other_id);
}

static inline void leave_note(const Agent *agent, NoteType type, Note note) {
    Note *entry = ARRAY_ADD(&agent->world->memory, &agent->chunk->notes[type]);
    note.id = agent_id(agent);
    note.row = agent->row;
    if (entry) *entry = note;
}

/* Starts the effects of one of its archetype's `fx` lists. */
static inline void trigger_effects(const Agent *agent, Trigger trigger) {
    if (!(agent->kind->triggers >> trigger & 1)) return;
    bool is_swing = trigger == ON_ATTACK && agent->mind->animation == MUSTER_ANIM_ATTACKING;
    leave_note(agent, NOTE_TRIGGER, (Note){.fx = {trigger, is_swing ? agent->mind->clip : -1}});
}
