/* A seat's events: those of the agents that it sees after the tick, type by type and by id. The world's own order,
 * also of a splash's victims, follows its rows, which hidden agents help to arrange. */
#include "api/viewpoint/viewpoint.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const MusterEvent *event;
    int64_t rank;
} Pick;

/* Writes into room that could hold the whole tick. */
typedef struct {
    const ApiViewpoint *viewpoint;
    char *end;
    MusterHit *results; /* Where the next of an attack's go. */
    Pick *picks;
} Sieve;

static bool is_seen(const ApiViewpoint *viewpoint, MusterEventType type, const MusterEvent *event) {
    if (type == MUSTER_EVENT_FX) return true; /* They are sifted later, all together. */
    if (api_viewpoint_owns(viewpoint, event->team)) return true;
    if (type == MUSTER_EVENT_STATISTICS_CHANGE) return false;
    if (type == MUSTER_EVENT_POOL && event->state == MUSTER_POOL_RECYCLE)
        return muster_sight_covers(viewpoint->sight, event->position[0], event->position[1]);
    return api_viewpoint_sees(viewpoint, event->unique_id);
}

/* Where a blow lands, and which way it goes, would point at an unseen attacker. */
static void disguise_hit(const ApiViewpoint *viewpoint, MusterHit *hit, const float victim_position[3]) {
    bool is_shot = hit->causer_kind == MUSTER_CAUSER_PROJECTILE;
    hit->causer_id = is_shot ? MUSTER_NOBODY : api_viewpoint_name(viewpoint, hit->causer_id);
    if (api_viewpoint_sees(viewpoint, hit->instigator_id)) return;
    hit->instigator_id = MUSTER_NOBODY;
    memset(hit->direction, 0, sizeof hit->direction);
    memcpy(hit->location, victim_position, sizeof hit->location);
}

static int compare_victims(const void *left_hit, const void *right_hit) {
    int32_t left = ((const MusterHit *)left_hit)->damaged_id, right = ((const MusterHit *)right_hit)->damaged_id;
    return (left > right) - (left < right);
}

static void disguise_attack(Sieve *sieve, MusterAttackEvent *attack) {
    MusterHit *first = sieve->results;
    for (int32_t i = 0; i < attack->result_count; i++) {
        if (api_viewpoint_sees(sieve->viewpoint, attack->results[i].damaged_id)) *sieve->results++ = attack->results[i];
    }
    attack->projectile_id = MUSTER_NOBODY;
    attack->results = first;
    attack->result_count = (int32_t)(sieve->results - first);
    qsort(first, (size_t)attack->result_count, sizeof *first, compare_victims);
}

static void disguise(Sieve *sieve, MusterEventType type, MusterEvent *event) {
    event->slot = MUSTER_NOBODY;
    if (!sieve->viewpoint->sight) return;
    event->other_id = api_viewpoint_name(sieve->viewpoint, event->other_id);
    if (type == MUSTER_EVENT_HIT) disguise_hit(sieve->viewpoint, &((MusterHitEvent *)event)->hit, event->position);
    if (type == MUSTER_EVENT_ATTACK) disguise_attack(sieve, (MusterAttackEvent *)event);
}

static int compare_picks(const void *left_pick, const void *right_pick) {
    int64_t left = ((const Pick *)left_pick)->rank, right = ((const Pick *)right_pick)->rank;
    return (left > right) - (left < right);
}

static int32_t pick(const Sieve *sieve, const MusterEvents *events, MusterEventType type) {
    int32_t count = 0;
    for (const MusterEventSpan *span = events->spans; span < events->spans + events->span_count; span++) {
        for (int32_t i = 0; span->type == type && i < span->count; i++) {
            const MusterEvent *event = muster_span_event(span, i);
            if (!is_seen(sieve->viewpoint, type, event)) continue;
            sieve->picks[count] = (Pick){event, (int64_t)event->unique_id * (INT64_C(1) << 32) + count};
            count++;
        }
    }
    if (type != MUSTER_EVENT_FX) qsort(sieve->picks, (size_t)count, sizeof(Pick), compare_picks);
    return count;
}

static MusterEventSpan sift(Sieve *sieve, const MusterEvents *events, MusterEventType type) {
    size_t size = muster_event_kinds[type].record_size;
    char *records = sieve->end;
    int32_t count = pick(sieve, events, type);
    for (int32_t i = 0; i < count; i++)
        disguise(sieve, type, memcpy(records + (size_t)i * size, sieve->picks[i].event, size));
    if (type == MUSTER_EVENT_FX && sieve->viewpoint->sight)
        count = api_viewpoint_sift_fx(sieve->viewpoint, (MusterFxEvent *)records, count);
    sieve->end += ((size_t)count * size + 7) / 8 * 8;
    return (MusterEventSpan){type, count, records};
}

static MusterEvents *sift_all(Sieve *sieve, const MusterEvents *events) {
    MusterEventSpan spans[MUSTER_EVENT_TYPE_COUNT];
    MusterEvents seen = {events->tick, .spans = spans, .archetype_names = events->archetype_names,
                         .archetype_count = events->archetype_count, .outcome = events->outcome};
    for (int32_t place = 0; events->count > 0 && place < MUSTER_EVENT_TYPE_COUNT; place++) {
        MusterEventSpan span = sift(sieve, events, muster_event_type_at(place));
        if (span.count > 0) spans[seen.span_count++] = span;
        seen.count += span.count;
    }
    return muster_events_copy(&seen);
}

MusterEvents *api_seat_events(const MusterWorld *world, const char *seat, const MusterEvents *events) {
    if (events->count == 0) return sift_all(NULL, events);
    ApiViewpoint viewpoint;
    if (!api_viewpoint_open(&viewpoint, world, seat)) return NULL;
    size_t size = muster_events_size(events);
    char *records = malloc(size);
    MusterHit *results = malloc(size);
    Pick *picks = malloc(((size_t)events->count + 1) * sizeof *picks);
    MusterEvents *seen =
        records && results && picks ? sift_all(&(Sieve){&viewpoint, records, results, picks}, events) : NULL;
    free(records);
    free(results);
    free(picks);
    api_viewpoint_close(&viewpoint);
    return seen;
}
