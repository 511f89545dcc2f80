/* Statistics and animation: attackers learn what their blows did, and everyone shows what has become of them. */
#include "behaviour/animation.h"
#include "phases/phases.h"
#include "world/view.h"

static void credit(MusterWorld *world, Chunk *chunk, const Blow *blow) {
    int32_t row = blow->instigator_row;
    if (!blow->has_landed || blow->hit.damage_dealt == 0 || world->agents.minds[row].life == LIFE_NONE) return;
    Vitals *vitals = &world->agents.vitals[row];
    vitals->damage = add_saturating(vitals->damage, blow->hit.damage_dealt);
    if (blow->hit.is_kill) {
        vitals->kills += vitals->kills < INT32_MAX;
        vitals->score = add_saturating(vitals->score, kind_of(world, blow->victim_row)->score);
    }
    row_set_add(&chunk->changed_statistics, row);
}

/* The blows are done with, so the hits of those that landed are packed into their own array, for the events to point
 * to. */
static void give_results(Chunk *chunk) {
    const Notes *swings = &chunk->notes[NOTE_SWING];
    MusterHit *next = (MusterHit *)chunk->blows.items;
    for (int32_t i = 0; i < swings->count; i++) {
        const Note *note = &swings->items[i];
        MusterAttackEvent *event = note->swing.event;
        int32_t first = note->swing.first_hit;
        event->results = next;
        for (int32_t blow = first; blow < first + note->swing.hit_count; blow++) {
            if (!chunk->blows.items[blow].has_landed) continue;
            memmove(next++, &chunk->blows.items[blow].hit, sizeof *next);
            event->result_count++;
        }
    }
}

static void credit_blows(MusterWorld *world, Chunk *chunk) {
    for (int32_t i = 0; i < chunk->blows.count; i++) {
        if (i + LOOK_AHEAD < chunk->blows.count)
            prefetch(&world->agents.vitals[chunk->blows.items[i + LOOK_AHEAD].instigator_row], sizeof(Vitals));
        credit(world, chunk, &chunk->blows.items[i]);
    }
    for (int32_t i = 0; i < chunk->credits.count; i++) credit(world, chunk, chunk->credits.items[i]);
    give_results(chunk);
}

static void report_chunk(void *argument, int32_t index) {
    MusterWorld *world = argument;
    Chunk *chunk = &world->chunks.items[index];
    credit_blows(world, chunk);

    int32_t rows[CHUNK_ROWS];
    int32_t count = row_set_take(&chunk->changed_statistics, index * CHUNK_ROWS, rows);
    for (int32_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) prefetch(&world->agents.vitals[rows[i + LOOK_AHEAD]], sizeof(Vitals));
        Agent agent = agent_at(world, rows[i]);
        MusterStatisticsEvent *event =
            raise_record(&agent, MUSTER_EVENT_STATISTICS_CHANGE, sizeof *event, 0, MUSTER_NOBODY);
        if (event) event->statistics = statistics_of(world, rows[i]);
    }
    count = list_due_rows(world, world->agents.animation_due, index, rows);
    for (int32_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count) prefetch(&world->agents.minds[rows[i + LOOK_AHEAD]], sizeof(Mind));
        Agent agent = agent_at(world, rows[i]);
        animate(&agent);
    }
}

void phase_report(MusterWorld *world) {
    for_each_chunk(world, report_chunk);
}
