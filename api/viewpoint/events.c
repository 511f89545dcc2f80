/* This file makes a seat's copy of a tick's events. It keeps the events of the agents that the seat sees after the
 * tick, removes what they would reveal of hidden agents, and sorts each type by id. The world's own order, also among a
 * splash's victims, would be a leak: it follows the agents' rows, which hidden agents help to arrange. */
#include "api/viewpoint/viewpoint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const MusterEvent *event;
    int64_t rank;
} RankedEvent;

/* A builder writes into scratch arrays that could each hold the whole tick, so it checks no bounds. */
typedef struct {
    const ApiViewpoint *viewpoint;
    char *end;
    MusterHit *results; /* The next result of an attack is copied here. */
    RankedEvent *ranked;
} SeatEventBuilder;

static bool is_seen(const ApiViewpoint *viewpoint, MusterEventType type, const MusterEvent *event) {
    if (type == MUSTER_EVENT_FX) return true; /* These are filtered later, all together. */
    if (type == MUSTER_EVENT_TERRAIN || api_viewpoint_owns(viewpoint, event->team)) return true;
    if (type == MUSTER_EVENT_TRIGGER) return !((const MusterTriggerEvent *)event)->is_secret;
    if (type == MUSTER_EVENT_COUNTER) return api_viewpoint_sides_with(viewpoint, event->team);
    if (type == MUSTER_EVENT_STATISTICS_CHANGE) return false;
    if (type == MUSTER_EVENT_TRANSFORM &&
        api_viewpoint_owns(viewpoint, ((const MusterTransformEvent *)event)->previous_team))
        return true; /* A seat hears that it has lost an agent, who may have been its only eyes there. */
    if (type == MUSTER_EVENT_POOL && event->state == MUSTER_POOL_RECYCLE)
        return muster_sight_covers(viewpoint->sight, event->position[0], event->position[1]);
    return api_viewpoint_sees(viewpoint, event->unique_id);
}

/* A hit's location and direction would point at a hidden attacker, so they are removed along with its id. */
static void redact_hit(const ApiViewpoint *viewpoint, MusterHit *hit, const float victim_position[3]) {
    bool is_shot = hit->causer_kind == MUSTER_CAUSER_PROJECTILE;
    hit->causer_id = is_shot ? MUSTER_NOBODY : api_viewpoint_visible_id(viewpoint, hit->causer_id);
    if (api_viewpoint_sees(viewpoint, hit->instigator_id)) return;
    hit->instigator_id = MUSTER_NOBODY;
    memset(hit->direction, 0, sizeof hit->direction);
    memcpy(hit->location, victim_position, sizeof hit->location);
}

static int compare_victims(const void *left_hit, const void *right_hit) {
    int32_t left = ((const MusterHit *)left_hit)->damaged_id, right = ((const MusterHit *)right_hit)->damaged_id;
    return (left > right) - (left < right);
}

static void redact_attack(SeatEventBuilder *builder, MusterAttackEvent *attack) {
    MusterHit *first = builder->results;
    for (int32_t i = 0; i < attack->result_count; i++) {
        if (api_viewpoint_sees(builder->viewpoint, attack->results[i].damaged_id))
            *builder->results++ = attack->results[i];
    }
    attack->projectile_id = MUSTER_NOBODY;
    attack->results = first;
    attack->result_count = (int32_t)(builder->results - first);
    qsort(first, (size_t)attack->result_count, sizeof *first, compare_victims);
}

static void redact_ability(const ApiViewpoint *viewpoint, MusterAbilityEvent *event) {
    if (!muster_sight_covers(viewpoint->sight, event->to[0], event->to[1])) event->to[0] = event->to[1] = NAN;
}

static void redact(SeatEventBuilder *builder, MusterEventType type, MusterEvent *event) {
    event->slot = MUSTER_NOBODY;
    if (!builder->viewpoint->sight) return;
    event->other_id = api_viewpoint_visible_id(builder->viewpoint, event->other_id);
    if (type == MUSTER_EVENT_HIT) redact_hit(builder->viewpoint, &((MusterHitEvent *)event)->hit, event->position);
    if (type == MUSTER_EVENT_ATTACK) redact_attack(builder, (MusterAttackEvent *)event);
    if (type == MUSTER_EVENT_ABILITY) redact_ability(builder->viewpoint, (MusterAbilityEvent *)event);
}

static int compare_ranks(const void *left_event, const void *right_event) {
    int64_t left = ((const RankedEvent *)left_event)->rank, right = ((const RankedEvent *)right_event)->rank;
    return (left > right) - (left < right);
}

static int32_t rank_visible(const SeatEventBuilder *builder, const MusterEvents *events, MusterEventType type) {
    int32_t count = 0;
    for (const MusterEventSpan *span = events->spans; span < events->spans + events->span_count; span++) {
        for (int32_t i = 0; span->type == type && i < span->count; i++) {
            const MusterEvent *event = muster_span_event(span, i);
            if (!is_seen(builder->viewpoint, type, event)) continue;
            builder->ranked[count] = (RankedEvent){event, (int64_t)event->unique_id * (INT64_C(1) << 32) + count};
            count++;
        }
    }
    if (type != MUSTER_EVENT_FX) qsort(builder->ranked, (size_t)count, sizeof(RankedEvent), compare_ranks);
    return count;
}

static MusterEventSpan build_span(SeatEventBuilder *builder, const MusterEvents *events, MusterEventType type) {
    size_t size = muster_event_kinds[type].record_size;
    char *records = builder->end;
    int32_t count = rank_visible(builder, events, type);
    for (int32_t i = 0; i < count; i++)
        redact(builder, type, memcpy(records + (size_t)i * size, builder->ranked[i].event, size));
    if (type == MUSTER_EVENT_FX && builder->viewpoint->sight)
        count = api_viewpoint_filter_fx(builder->viewpoint, (MusterFxEvent *)records, count);
    builder->end += ((size_t)count * size + 7) / 8 * 8;
    return (MusterEventSpan){type, count, records};
}

static MusterEvents *build_events(SeatEventBuilder *builder, const MusterEvents *events) {
    MusterEventSpan spans[MUSTER_EVENT_TYPE_COUNT];
    MusterEvents seen = {events->tick, .spans = spans, .archetype_names = events->archetype_names,
                         .archetype_count = events->archetype_count, .outcome = events->outcome};
    for (int32_t place = 0; events->count > 0 && place < MUSTER_EVENT_TYPE_COUNT; place++) {
        MusterEventSpan span = build_span(builder, events, muster_event_type_at(place));
        if (span.count > 0) spans[seen.span_count++] = span;
        seen.count += span.count;
    }
    return muster_events_copy(&seen);
}

MusterEvents *api_seat_events(const MusterWorld *world, const char *seat, const MusterEvents *events) {
    if (events->count == 0) return build_events(NULL, events);
    ApiViewpoint viewpoint;
    if (!api_viewpoint_open(&viewpoint, world, seat)) return NULL;
    size_t size = muster_events_size(events);
    char *records = malloc(size);
    MusterHit *results = malloc(size);
    RankedEvent *ranked = malloc(((size_t)events->count + 1) * sizeof *ranked);
    MusterEvents *seen = records && results && ranked
                             ? build_events(&(SeatEventBuilder){&viewpoint, records, results, ranked}, events)
                             : NULL;
    free(records);
    free(results);
    free(ranked);
    api_viewpoint_close(&viewpoint);
    return seen;
}
