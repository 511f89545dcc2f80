/* The drain ends a tick. It lines up the event queues, type by type and chunk by chunk, and returns recycled agents to
 * the pool. */
#include "phases/phases.h"
#include "world/pool.h"
#include "world/teams.h"

static int64_t drain_queues(MusterWorld *world) {
    int64_t total = 0;
    uint32_t used_types = world->fx_outbox.used_types;
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++)
        used_types |= world->chunks.items[chunk].outbox.used_types;
    for (int32_t place = 0; used_types && place < MUSTER_EVENT_TYPE_COUNT; place++) {
        MusterEventType type = muster_event_type_at(place);
        if (!(used_types >> type & 1)) continue;
        int64_t count = 0;
        for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) {
            if (chunk + LOOK_AHEAD < chunk_count(world))
                outbox_prefetch(&world->chunks.items[chunk + LOOK_AHEAD].outbox, type);
            count += outbox_drain(&world->chunks.items[chunk].outbox, &world->pages, type);
        }
        count += outbox_drain(&world->fx_outbox, &world->pages, type);
        world->report.event_counts[type] += count;
        total += count;
    }
    return total;
}

void phase_drain(MusterWorld *world) {
    int64_t count = drain_queues(world);
    world->events = (MusterEvents){
        .tick = world->scalars.tick,
        .count = count,
        .spans = world->pages.spans.items,
        .span_count = world->pages.spans.count,
        .archetype_names = world->archetype_names,
        .archetype_count = world->scenario.archetypes.count,
        .groups = world->groups.items,
        .group_count = world->groups.count,
        .outcome = outcome_of(world),
    };
    const DeferredRefs *recycled = gather_deferred(world, DEFERRED_RECYCLE);
    for (int32_t i = 0; i < recycled->count; i++) pool_free(world, recycled->items[i]->row);
    for (int32_t chunk = 0; chunk < chunk_count(world); chunk++) chunk_clear(&world->chunks.items[chunk]);
    world->command_hits.count = 0;
}
