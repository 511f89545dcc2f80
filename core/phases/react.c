/* The react phase. All hits of the tick land together, each in its victim's chunk. Deaths, debuffs, calls for
 * reinforcements and the effects that need one thread follow. */
#include "behaviour/life.h"
#include "combat/combat.h"
#include "commands/commands.h"
#include "phases/phases.h"

static void add_reference(MusterWorld *world, PendingHitRefs *refs, PendingHit *hit) {
    PendingHit **entry = ARRAY_ADD(&world->memory, refs);
    if (entry) *entry = hit;
}

static PendingHitRefs *list_of(MusterWorld *world, HitTransfer transfer) {
    Chunk *chunk = chunk_of(world, transfer.row);
    return transfer.is_credit ? &chunk->credits : &chunk->incoming;
}

/* A worker may add to the lists of its own chunk alone, so it leaves the rest for one thread to hand on, with no
 * `sender`. */
static void send_hit(MusterWorld *world, Chunk *sender, HitTransfer transfer) {
    if (!sender || sender == chunk_of(world, transfer.row)) {
        add_reference(world, list_of(world, transfer), transfer.hit);
        return;
    }
    HitTransfer *entry = ARRAY_ADD(&world->memory, &sender->outgoing);
    if (entry) *entry = transfer;
}

/* A hit that its instigator did not record goes to the instigator's chunk, for the credit. */
static void send_credit(MusterWorld *world, Chunk *sender, PendingHit *hit) {
    if (hit->instigator_row != NO_ROW && !hit->effect)
        send_hit(world, sender, (HitTransfer){hit, hit->instigator_row, true});
}

static void prepare_hits(void *argument, int32_t index) {
    MusterWorld *world = argument;
    Chunk *chunk = &world->chunks.items[index];
    debuffs_deal_damage(world, index);
    for (int32_t i = 0; i < chunk->hits.count; i++) {
        PendingHit *hit = &chunk->hits.items[i];
        if (chunk_of(world, hit->victim_row) != chunk)
            send_hit(world, chunk, (HitTransfer){hit, hit->victim_row, false});
    }
    for (int32_t i = 0; i < chunk->status_hits.count; i++) send_credit(world, chunk, &chunk->status_hits.items[i]);
}

/* Hands each hit from outside a chunk to the chunk of its victim. */
static void deliver_hits(MusterWorld *world) {
    for_each_chunk(world, prepare_hits);
    for (int32_t index = 0; index < chunk_count(world); index++) {
        const Chunk *chunk = &world->chunks.items[index];
        for (int32_t i = 0; i < chunk->outgoing.count; i++) send_hit(world, NULL, chunk->outgoing.items[i]);
    }
    for (int32_t i = 0; i < world->command_hits.count; i++) {
        PendingHit *hit = &world->command_hits.items[i];
        send_hit(world, NULL, (HitTransfer){hit, hit->victim_row, false});
        send_credit(world, NULL, hit);
    }
}

/* This holds a linked list of hits for each row of a chunk. `first` is initialised only for the rows in `struck`. */
typedef struct {
    RowSet struck;
    PendingHit *first[CHUNK_ROWS];
} HitsByVictim;

static void put_in_front(HitsByVictim *victims, PendingHit *hit) {
    PendingHit **first = &victims->first[(uint32_t)hit->victim_row % CHUNK_ROWS];
    hit->next = row_set_has(&victims->struck, hit->victim_row) ? *first : NULL;
    *first = hit;
    row_set_add(&victims->struck, hit->victim_row);
}

PREFETCHER fetch_victim(const Agents *agents, const PendingHit *hit, int32_t row) {
    prefetch_for_event(agents, row);
    prefetch(hit, sizeof *hit);
    prefetch(&agents->ai_states[row], sizeof(AiState));
    prefetch(&agents->vitals[row], sizeof(Vitals));
    __builtin_prefetch(&agents->debuff_states[row]);
}

static void land_hits(MusterWorld *world, int32_t index) {
    Chunk *chunk = &world->chunks.items[index];
    HitsByVictim victims;
    victims.struck = (RowSet){0};
    for (int32_t i = chunk->status_hits.count - 1; i >= 0; i--) put_in_front(&victims, &chunk->status_hits.items[i]);
    for (int32_t i = chunk->incoming.count - 1; i >= 0; i--) put_in_front(&victims, chunk->incoming.items[i]);
    for (int32_t i = chunk->hits.count - 1; i >= 0; i--) {
        if (chunk_of(world, chunk->hits.items[i].victim_row) == chunk) put_in_front(&victims, &chunk->hits.items[i]);
    }
    int32_t rows[CHUNK_ROWS];
    int32_t count = row_set_take(&victims.struck, index * CHUNK_ROWS, rows);
    for (int32_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            fetch_victim(&world->agents, victims.first[rows[i + LOOK_AHEAD] % CHUNK_ROWS], rows[i + LOOK_AHEAD]);
        Agent victim = agent_at(world, rows[i]);
        apply_hits(&victim, victims.first[rows[i] % CHUNK_ROWS]);
    }
}

/* Kills an agent whose death was deferred, unless a hit has killed it already. */
static void apply_deferred_death(const Agent *agent, int cause) {
    if (!is_alive(agent->ai)) return;
    int32_t launcher_team = agent->agents->debuff_states[agent->row].blamed_team - 1;
    if (cause == MUSTER_DEATH_KILL_Z) {
        die(agent, cause, agent_vitals(agent)->launcher_id, launcher_team >= 0 ? launcher_team : MUSTER_NO_TEAM);
    } else if (cause == MUSTER_DEATH_SUICIDE_ATTACK) {
        die(agent, cause, agent_id(agent), agent_team(agent));
    } else {
        die(agent, cause, MUSTER_NOBODY, MUSTER_NO_TEAM);
    }
}

/* This comes after the hits, so that a status which is renewed in its last tick goes on without a break. */
static void expire_statuses(MusterWorld *world, int32_t chunk) {
    int32_t rows[CHUNK_ROWS];
    int32_t count = list_due_rows(world, world->agents.effect_due, chunk, rows);
    for (int32_t i = 0; i < count; i++) {
        Agent agent = agent_at(world, rows[i]);
        statuses_expire(&agent);
    }
}

static void react_chunk(void *argument, int32_t index) {
    MusterWorld *world = argument;
    const Chunk *chunk = &world->chunks.items[index];
    if (chunk->hits.count + chunk->status_hits.count + chunk->incoming.count > 0) land_hits(world, index);
    const DeferredList *deaths = &chunk->deferred[DEFERRED_DEATH];
    for (int32_t i = 0; i < deaths->count; i++) {
        Agent agent = agent_at(world, deaths->items[i].row);
        apply_deferred_death(&agent, deaths->items[i].death.cause);
    }
    if (world->has_effect_timers) expire_statuses(world, index);
    debuffs_update(world, index);
}

void phase_react(MusterWorld *world) {
    debuffs_hand_out(world);
    deliver_hits(world);
    for_each_chunk(world, react_chunk);
    debuffs_collect(world);
    call_reinforcements(world);
    apply_deferred_effects(world);
}
