/* The end of a tick: the queues are lined up, type by type and chunk by chunk, and the recycled go back to the pool. */
#include "phases/phases.h"
#include "world/pool.h"

static int64_t drain_queues(MusterWorld *world) {
    int64_t count = 0;
    for (int32_t place = 0; muster_event_type_at(place) != MUSTER_EVENT_FX; place++) {
        MusterEventType type = muster_event_type_at(place);
        for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
            count += outbox_drain(&world->chunks.items[chunk].outbox, &world->pages, type);
        }
    }
    return count + outbox_drain(&world->fx_outbox, &world->pages, MUSTER_EVENT_FX);
}

void phase_drain(MusterWorld *world) {
    int64_t count = drain_queues(world);
    world->events = (MusterEvents){
        .tick = world->facts.tick,
        .count = count,
        .spans = world->pages.spans.items,
        .span_count = world->pages.spans.count,
        .archetype_names = world->kind_names,
        .archetype_count = world->scenario.archetypes.count,
        .groups = world->groups.items,
        .group_count = world->groups.count,
        .outcome = world->facts.outcome,
    };
    const Notes *recycled = gather_notes(world, NOTE_RECYCLED);
    for (int32_t i = 0; i < recycled->count; i++) pool_give_back(world, recycled->items[i].row);
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) chunk_clear(&world->chunks.items[chunk]);
    world->loose_blows.count = 0;
}
