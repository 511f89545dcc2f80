/* Copying a tick's events into one block of memory that needs nothing of the world. The block holds a header with one
 * span for each type, the groups, the records, the attacks' results and the archetypes' names. */
#include "fx/template.h"
#include "muster/events.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    MusterEvents events;
    MusterEventSpan spans[MUSTER_EVENT_TYPE_COUNT];
} EventsHeader;

static size_t aligned(size_t size) {
    return (size + 7) / 8 * 8;
}

static size_t span_bytes(const MusterEventSpan *span) {
    return (size_t)span->count * muster_event_kinds[span->type].record_size;
}

size_t muster_events_size(const MusterEvents *events) {
    size_t size =
        sizeof(EventsHeader) + MUSTER_EVENT_TYPE_COUNT * aligned(1) + (size_t)events->group_count * sizeof(MusterGroup);
    for (int32_t i = 0; i < events->span_count; i++) {
        const MusterEventSpan *span = &events->spans[i];
        size += span_bytes(span);
        for (int32_t j = 0; span->type == MUSTER_EVENT_ATTACK && j < span->count; j++) {
            size += (size_t)((const MusterAttackEvent *)span->records)[j].result_count * sizeof(MusterHit);
        }
    }
    for (int32_t i = 0; i < events->archetype_count; i++)
        size += sizeof(char *) + strlen(events->archetype_names[i]) + 1;
    return size;
}

static void *put(char **cursor, const void *bytes, size_t size) {
    void *place = *cursor;
    if (size > 0) memcpy(place, bytes, size);
    *cursor += size;
    return place;
}

static void put_records(EventsHeader *header, char **cursor, const MusterEvents *events) {
    MusterEventSpan *merged = NULL;
    for (int32_t i = 0; i < events->span_count; i++) {
        const MusterEventSpan *span = &events->spans[i];
        if (!merged || merged->type != span->type) {
            *cursor = (char *)header + aligned((size_t)(*cursor - (char *)header));
            merged = &header->spans[header->events.span_count++];
            *merged = (MusterEventSpan){span->type, 0, *cursor};
        }
        put(cursor, span->records, span_bytes(span));
        merged->count += span->count;
    }
    *cursor = (char *)header + aligned((size_t)(*cursor - (char *)header));
}

/* Makes copied records own what they point to. An attack's results are copied, and an FX template is retained. */
static void adopt_references(const MusterEventSpan *span, char **cursor) {
    for (int32_t i = 0; span->type == MUSTER_EVENT_ATTACK && i < span->count; i++) {
        MusterAttackEvent *attack = (MusterAttackEvent *)span->records + i;
        attack->results = put(cursor, attack->results, (size_t)attack->result_count * sizeof(MusterHit));
    }
    for (int32_t i = 0; span->type == MUSTER_EVENT_FX && i < span->count; i++) {
        fx_template_retain(fx_template_of(((const MusterFxEvent *)span->records)[i].host.config));
    }
}

MusterEvents *muster_events_copy(const MusterEvents *events) {
    EventsHeader *header = malloc(muster_events_size(events));
    if (!header) return NULL;
    header->events = *events;
    header->events.spans = header->spans;
    header->events.span_count = 0;
    char *cursor = (char *)(header + 1);
    header->events.groups = put(&cursor, events->groups, (size_t)events->group_count * sizeof(MusterGroup));
    put_records(header, &cursor, events);
    for (int32_t i = 0; i < header->events.span_count; i++) adopt_references(&header->spans[i], &cursor);
    const char **names = put(&cursor, events->archetype_names, (size_t)events->archetype_count * sizeof *names);
    for (int32_t i = 0; i < events->archetype_count; i++) names[i] = put(&cursor, names[i], strlen(names[i]) + 1);
    header->events.archetype_names = names;
    return &header->events;
}

void release_fx_templates_of(const MusterEvents *events) {
    for (int32_t i = events->span_count - 1; i >= 0 && events->spans[i].type == MUSTER_EVENT_FX; i--) {
        const MusterFxEvent *records = events->spans[i].records;
        for (int32_t j = 0; j < events->spans[i].count; j++)
            fx_template_release(fx_template_of(records[j].host.config));
    }
}

void muster_events_free(MusterEvents *copy) {
    if (copy) release_fx_templates_of(copy);
    free(copy);
}
