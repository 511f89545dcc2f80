/* Reaction: all blows of the tick land together; then come deaths, debuffs and calls for aid. */
#include "behaviour/course.h"
#include "behaviour/errand.h"
#include "behaviour/life.h"
#include "combat/combat.h"
#include "phases/phases.h"

static void refer(MusterWorld *world, BlowRefs *refs, Blow *blow) {
    Blow **entry = ARRAY_ADD(&world->memory, refs);
    if (entry) *entry = blow;
}

static void deliver_blows(MusterWorld *world) {
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
        const BlowRefs *outgoing = &world->chunks.items[chunk].outgoing;
        for (int32_t i = 0; i < outgoing->count; i++) {
            refer(world, &chunk_of(world, outgoing->items[i]->victim_row)->incoming, outgoing->items[i]);
        }
    }
    for (int32_t i = 0; i < world->loose_blows.count; i++) {
        Blow *blow = &world->loose_blows.items[i];
        refer(world, &chunk_of(world, blow->victim_row)->incoming, blow);
        if (blow->instigator_row != NO_ROW) refer(world, &chunk_of(world, blow->instigator_row)->credits, blow);
    }
}

/* The blows on each row of a chunk. `first` means something only for the rows in `struck`. */
typedef struct {
    RowSet struck;
    Blow *first[CHUNK_ROWS];
} Victims;

static void put_in_front(Victims *victims, Blow *blow) {
    Blow **first = &victims->first[(uint32_t)blow->victim_row % CHUNK_ROWS];
    blow->next = row_set_has(&victims->struck, blow->victim_row) ? *first : NULL;
    *first = blow;
    row_set_add(&victims->struck, blow->victim_row);
}

static void land_blows(MusterWorld *world, int32_t index) {
    Chunk *chunk = &world->chunks.items[index];
    Victims victims;
    victims.struck = (RowSet){0};
    for (int32_t i = chunk->incoming.count - 1; i >= 0; i--) put_in_front(&victims, chunk->incoming.items[i]);
    for (int32_t i = chunk->blows.count - 1; i >= 0; i--) {
        if (chunk_of(world, chunk->blows.items[i].victim_row) == chunk) put_in_front(&victims, &chunk->blows.items[i]);
    }
    int32_t rows[CHUNK_ROWS];
    int32_t count = row_set_take(&victims.struck, index * CHUNK_ROWS, rows);
    for (int32_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            prefetch(&world->agents.minds[rows[i + LOOK_AHEAD]], sizeof(Mind));
            prefetch(&world->agents.vitals[rows[i + LOOK_AHEAD]], sizeof(Vitals));
        }
        Agent victim = agent_at(world, rows[i]);
        take_blows(&victim, victims.first[rows[i] % CHUNK_ROWS]);
    }
}

static void meet_doom(const Agent *agent, int cause) {
    if (!is_alive(agent->mind)) return;
    int32_t launcher_id = agent_vitals(agent)->launcher_id;
    die(agent, cause,
        cause == MUSTER_DEATH_KILL_Z           ? launcher_id
        : cause == MUSTER_DEATH_SUICIDE_ATTACK ? agent_id(agent)
                                               : MUSTER_NOBODY);
}

static void react_chunk(void *argument, int32_t index) {
    MusterWorld *world = argument;
    const Chunk *chunk = &world->chunks.items[index];
    if (chunk->blows.count + chunk->incoming.count > 0) land_blows(world, index);
    const Notes *doomed = &chunk->notes[NOTE_DOOMED];
    for (int32_t i = 0; i < doomed->count; i++) {
        Agent agent = agent_at(world, doomed->items[i].row);
        meet_doom(&agent, doomed->items[i].death.cause);
    }
}

typedef struct {
    Search search;
    MusterWorld *world;
    int32_t ally;
} Call;

static void answer_call(Search *search, int32_t row, float distance_squared) {
    const Call *call = (const Call *)search;
    const MusterReinforceConfig *config = &kind_of(call->world, row)->config->reinforce;
    if (!config->enable || distance_squared > square((float)config->radius) || row == call->ally) return;
    Agent agent = agent_at(call->world, row);
    if (!is_present(agent.all, row) || !is_free_to_reinforce(&agent)) return;
    begin_reinforcing(&agent, call->ally);
    choose_course(&agent, agent.tick + 1);
}

static void call_for_aid(MusterWorld *world) {
    const Notes *hurt = gather_notes(world, NOTE_HURT);
    for (int32_t i = 0; i < hurt->count && !must_give_up_at(world, i); i++) {
        int32_t row = hurt->items[i].row;
        uint32_t allies = 1U << tag_team(world->agents.tag[row]);
        Call call = {{position_of(&world->agents, row), square(world->reinforce_radius), allies, answer_call, false},
                     world,
                     row};
        world->kernels->search(&world->grid, &call.search);
    }
}

void phase_react(MusterWorld *world) {
    debuffs_strike(world);
    deliver_blows(world);
    for_each_chunk(world, react_chunk);
    debuffs_renew(world);
    call_for_aid(world);
}
