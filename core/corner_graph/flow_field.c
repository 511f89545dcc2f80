/* Flow fields. Each is the result of Dijkstra's search over a roadmap's corners, outwards from one anchor. They are
 * cached by anchor, and the whole cache is dropped when it outgrows its bound. */
#include "corner_graph/roadmap.h"
#include "support/random.h"

#include <string.h>

enum { MOST_FIELD_BYTES = 16 << 20, SMALLEST_TABLE = 16, NOT_QUEUED = -1 };

/* The open list is a binary heap of corners, ordered by cost. */
typedef struct {
    const FlowStep *flows;
    int32_t *corners, *places; /* `corners` is the heap, and `places` gives each corner's index in it, or NOT_QUEUED. */
    int32_t count;
} OpenList;

static void put(OpenList *open, int32_t place, int32_t corner) {
    open->corners[place] = corner;
    open->places[corner] = place;
}

static float cost_at(const OpenList *open, int32_t place) {
    return open->flows[open->corners[place]].cost;
}

static void queue_or_promote(OpenList *open, int32_t corner) {
    int32_t place = open->places[corner] == NOT_QUEUED ? open->count++ : open->places[corner];
    for (; place > 0 && cost_at(open, (place - 1) / 2) > open->flows[corner].cost; place = (place - 1) / 2) {
        put(open, place, open->corners[(place - 1) / 2]);
    }
    put(open, place, corner);
}

static int32_t take_cheapest(OpenList *open) {
    int32_t cheapest = open->corners[0], last = open->corners[--open->count], place = 0;
    for (int32_t child = 1; child < open->count; place = child, child = 2 * place + 1) {
        if (child + 1 < open->count && cost_at(open, child + 1) < cost_at(open, child)) child++;
        if (cost_at(open, child) >= open->flows[last].cost) break;
        put(open, place, open->corners[child]);
    }
    put(open, place, last);
    open->places[cheapest] = NOT_QUEUED;
    return cheapest;
}

/* Runs Dijkstra's search, starting from every corner that the anchor can see. */
static void spread(const Roadmap *roadmap, const Terrain *terrain, Vec anchor, FlowStep *flows, OpenList *open) {
    const Corner *corners = roadmap->corners.items;
    BlockerCache blocker = NULL;
    for (int32_t i = 0; i < roadmap->corners.count; i++) {
        bool sees =
            shapes_let_walk_past(terrain, anchor, corners[i].position, roadmap->radius * FIT_FRACTION, &blocker);
        flows[i] = (FlowStep){sees ? distance(anchor, corners[i].position) : FAR, AT_ANCHOR};
        open->places[i] = NOT_QUEUED;
        if (sees) queue_or_promote(open, i);
    }
    while (open->count > 0) {
        int32_t from = take_cheapest(open);
        for (int32_t link = corners[from].first_link; link < corners[from + 1].first_link; link++) {
            int32_t to = roadmap->links.items[link];
            float cost = flows[from].cost + distance(corners[from].position, corners[to].position);
            if (cost >= flows[to].cost) continue;
            flows[to] = (FlowStep){cost, (uint16_t)from};
            queue_or_promote(open, to);
        }
    }
}

static size_t field_size(const Roadmap *roadmap) {
    return (size_t)roadmap->corners.count * sizeof(FlowStep);
}

static FlowStep *make_field(Memory *memory, const Roadmap *roadmap, const Terrain *terrain, Vec anchor) {
    size_t count = (size_t)roadmap->corners.count;
    int32_t *scratch = memory_alloc(memory, 2 * count * sizeof *scratch);
    FlowStep *flows = scratch ? memory_alloc(memory, field_size(roadmap)) : NULL;
    if (flows) spread(roadmap, terrain, anchor, flows, &(OpenList){flows, scratch, scratch + count, 0});
    memory_free(memory, scratch, 2 * count * sizeof *scratch);
    return flows;
}

/* Returns the anchor's entry in the hash table, or the empty entry where it belongs. The table is never full. */
static FlowField *entry_for(const Roadmap *roadmap, Vec anchor) {
    uint64_t bits;
    memcpy(&bits, &anchor, sizeof bits);
    for (int32_t i = index_of_bits(mix_bits(bits), roadmap->fields.capacity);; i = (i + 1) % roadmap->fields.capacity) {
        FlowField *entry = &roadmap->fields.items[i];
        if (!entry->flows || vec_equal(entry->anchor, anchor)) return entry;
    }
}

const FlowStep *roadmap_find_field(const Roadmap *roadmap, Vec anchor) {
    return roadmap->fields.count > 0 ? entry_for(roadmap, anchor)->flows : NULL;
}

static bool make_room_for_entry(Memory *memory, Roadmap *roadmap) {
    if (2 * roadmap->fields.count < roadmap->fields.capacity) return true;
    Roadmap grown = {0};
    if (!ARRAY_RESERVE_TOTAL(memory, &grown.fields, max_int(SMALLEST_TABLE, 2 * roadmap->fields.capacity)))
        return false;
    memset(grown.fields.items, 0, (size_t)grown.fields.capacity * sizeof(FlowField));
    for (int32_t i = 0; i < roadmap->fields.capacity; i++) {
        FlowField field = roadmap->fields.items[i];
        if (field.flows) *entry_for(&grown, field.anchor) = field;
    }
    grown.fields.count = roadmap->fields.count;
    ARRAY_FREE(memory, &roadmap->fields);
    roadmap->fields = grown.fields;
    return true;
}

void roadmap_drop_fields(Memory *memory, Roadmap *roadmap) {
    for (int32_t i = 0; i < roadmap->fields.capacity; i++) {
        memory_free(memory, roadmap->fields.items[i].flows, field_size(roadmap));
    }
    ARRAY_FREE(memory, &roadmap->fields);
}

bool roadmaps_add_field(Memory *memory, Roadmaps *roadmaps, const Terrain *terrain, float radius, Vec anchor) {
    Roadmap *roadmap = (Roadmap *)roadmaps_find(roadmaps, radius);
    if (roadmaps->field_bytes > MOST_FIELD_BYTES) {
        for (int32_t i = 0; i < roadmaps->roadmaps.count; i++)
            roadmap_drop_fields(memory, &roadmaps->roadmaps.items[i]);
        roadmaps->field_bytes = 0;
    }
    FlowStep *flows = make_room_for_entry(memory, roadmap) ? make_field(memory, roadmap, terrain, anchor) : NULL;
    if (!flows) return false;
    *entry_for(roadmap, anchor) = (FlowField){anchor, flows};
    roadmap->fields.count++;
    roadmaps->field_bytes += field_size(roadmap) + 4 * sizeof(FlowField);
    return true;
}
