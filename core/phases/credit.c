/* The credit phase. Attackers are credited with what their hits did, and agents raise their statistics and animation
 * events. */
#include "behaviour/animation.h"
#include "phases/phases.h"
#include "world/view.h"

static void credit(MusterWorld *world, Chunk *chunk, const PendingHit *hit) {
    int32_t row = hit->instigator_row;
    if (!hit->has_landed || hit->result.damage_dealt == 0 || row == NO_ROW ||
        world->agents.ai_states[row].life == LIFE_NONE)
        return;
    Vitals *vitals = &world->agents.vitals[row];
    vitals->damage = add_saturating(vitals->damage, hit->result.damage_dealt);
    if (hit->result.is_kill) {
        vitals->kills += vitals->kills < INT32_MAX;
        vitals->score = add_saturating(vitals->score, archetype_of(world, hit->victim_row)->score);
    }
    row_set_add(&chunk->changed_statistics, row);
}

/* Gives each swing's HIT event the results of its hits that landed. Nothing needs the chunk's pending hits any more, so
 * the results are packed into the same memory. */
static void give_results(Chunk *chunk) {
    const DeferredList *swings = &chunk->deferred[DEFERRED_SWING];
    MusterHit *next = (MusterHit *)chunk->hits.items;
    for (int32_t i = 0; i < swings->count; i++) {
        const Deferred *work = &swings->items[i];
        MusterAttackEvent *event = work->swing.event;
        int32_t first = work->swing.first_hit;
        event->results = next;
        for (int32_t hit = first; hit < first + work->swing.hit_count; hit++) {
            if (!chunk->hits.items[hit].has_landed || chunk->hits.items[hit].result.causer_kind == MUSTER_CAUSER_EFFECT)
                continue;
            memmove(next++, &chunk->hits.items[hit].result, sizeof *next);
            event->result_count++;
        }
    }
}

static void credit_hits(MusterWorld *world, Chunk *chunk) {
    for (int32_t i = 0; i < chunk->hits.count; i++) {
        if (i + 2 * LOOK_AHEAD < chunk->hits.count)
            prefetch(&chunk->hits.items[i + 2 * LOOK_AHEAD], sizeof(PendingHit));
        int32_t ahead = i + LOOK_AHEAD < chunk->hits.count ? chunk->hits.items[i + LOOK_AHEAD].instigator_row : NO_ROW;
        if (ahead != NO_ROW) {
            prefetch(&world->agents.vitals[ahead], sizeof(Vitals));
            __builtin_prefetch(&world->agents.ai_states[ahead].life);
        }
        credit(world, chunk, &chunk->hits.items[i]);
    }
    for (int32_t i = 0; i < chunk->credits.count; i++) {
        if (i + LOOK_AHEAD < chunk->credits.count) prefetch(chunk->credits.items[i + LOOK_AHEAD], sizeof(PendingHit));
        credit(world, chunk, chunk->credits.items[i]);
    }
    give_results(chunk);
}

static void credit_chunk(void *argument, int32_t index) {
    MusterWorld *world = argument;
    Chunk *chunk = &world->chunks.items[index];
    credit_hits(world, chunk);

    int32_t rows[CHUNK_ROWS];
    int32_t count = row_set_take(&chunk->changed_statistics, index * CHUNK_ROWS, rows);
    for (int32_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            prefetch_for_event(&world->agents, rows[i + LOOK_AHEAD]);
            prefetch(&world->agents.vitals[rows[i + LOOK_AHEAD]], sizeof(Vitals));
        }
        Agent agent = agent_at(world, rows[i]);
        MusterStatisticsEvent *event =
            raise_record(&agent, MUSTER_EVENT_STATISTICS_CHANGE, sizeof *event, 0, MUSTER_NOBODY);
        if (event) event->statistics = statistics_of(world, rows[i]);
    }
    count = list_due_rows(world, world->agents.animation_due, index, rows);
    for (int32_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) {
            prefetch_for_event(&world->agents, rows[i + LOOK_AHEAD]);
            prefetch(&world->agents.ai_states[rows[i + LOOK_AHEAD]], sizeof(AiState));
        }
        Agent agent = agent_at(world, rows[i]);
        animate(&agent);
    }
}

void phase_credit(MusterWorld *world) {
    for_each_chunk(world, credit_chunk);
}
