/* Flow fields: Dijkstra's search over a roadmap's corners, and the bounded cache of its results. */
#include "support/random.h"
#include "terrain/roadmap.h"

#include <string.h>

enum { MOST_FIELD_BYTES = 16 << 20, SMALLEST_TABLE = 16, NOT_QUEUED = -1 };

/* A binary heap of corners by cost, which knows where each one is. */
typedef struct {
    const Flow *flows;
    int32_t *corners, *places;
    int32_t count;
} Frontier;

static void put(Frontier *frontier, int32_t place, int32_t corner) {
    frontier->corners[place] = corner;
    frontier->places[corner] = place;
}

static float cost_at(const Frontier *frontier, int32_t place) {
    return frontier->flows[frontier->corners[place]].cost;
}

static void queue_or_promote(Frontier *frontier, int32_t corner) {
    int32_t place = frontier->places[corner] == NOT_QUEUED ? frontier->count++ : frontier->places[corner];
    for (; place > 0 && cost_at(frontier, (place - 1) / 2) > frontier->flows[corner].cost; place = (place - 1) / 2) {
        put(frontier, place, frontier->corners[(place - 1) / 2]);
    }
    put(frontier, place, corner);
}

static int32_t take_cheapest(Frontier *frontier) {
    int32_t cheapest = frontier->corners[0], last = frontier->corners[--frontier->count], place = 0;
    for (int32_t child = 1; child < frontier->count; place = child, child = 2 * place + 1) {
        if (child + 1 < frontier->count && cost_at(frontier, child + 1) < cost_at(frontier, child)) child++;
        if (cost_at(frontier, child) >= frontier->flows[last].cost) break;
        put(frontier, place, frontier->corners[child]);
    }
    put(frontier, place, last);
    frontier->places[cheapest] = NOT_QUEUED;
    return cheapest;
}

static void spread(const Roadmap *roadmap, const Terrain *terrain, Vec anchor, Flow *flows, Frontier *frontier) {
    const Corner *corners = roadmap->corners.items;
    Blocker blocker = NULL;
    for (int32_t i = 0; i < roadmap->corners.count; i++) {
        bool sees = terrain_lets_walk_past(terrain, anchor, corners[i].position, roadmap->radius * SNUG, &blocker);
        flows[i] = (Flow){sees ? distance(anchor, corners[i].position) : FAR, AT_ANCHOR};
        frontier->places[i] = NOT_QUEUED;
        if (sees) queue_or_promote(frontier, i);
    }
    while (frontier->count > 0) {
        int32_t from = take_cheapest(frontier);
        for (int32_t link = corners[from].first_link; link < corners[from + 1].first_link; link++) {
            int32_t to = roadmap->links.items[link];
            float cost = flows[from].cost + distance(corners[from].position, corners[to].position);
            if (cost >= flows[to].cost) continue;
            flows[to] = (Flow){cost, (uint16_t)from};
            queue_or_promote(frontier, to);
        }
    }
}

static size_t field_size(const Roadmap *roadmap) {
    return (size_t)roadmap->corners.count * sizeof(Flow);
}

static Flow *make_field(Memory *memory, const Roadmap *roadmap, const Terrain *terrain, Vec anchor) {
    size_t count = (size_t)roadmap->corners.count;
    int32_t *scratch = memory_take(memory, 2 * count * sizeof *scratch);
    Flow *flows = scratch ? memory_take(memory, field_size(roadmap)) : NULL;
    if (flows) spread(roadmap, terrain, anchor, flows, &(Frontier){flows, scratch, scratch + count, 0});
    memory_give_back(memory, scratch, 2 * count * sizeof *scratch);
    return flows;
}

/* The anchor's entry, or the empty one where it belongs. The table is never full. */
static FlowField *entry_for(const Roadmap *roadmap, Vec anchor) {
    uint64_t bits;
    memcpy(&bits, &anchor, sizeof bits);
    for (int32_t i = index_of_bits(scramble(bits), roadmap->fields.capacity);; i = (i + 1) % roadmap->fields.capacity) {
        FlowField *entry = &roadmap->fields.items[i];
        if (!entry->flows || vec_equal(entry->anchor, anchor)) return entry;
    }
}

const Flow *roadmap_find_field(const Roadmap *roadmap, Vec anchor) {
    return roadmap->fields.count > 0 ? entry_for(roadmap, anchor)->flows : NULL;
}

static bool make_room_for_entry(Memory *memory, Roadmap *roadmap) {
    if (2 * roadmap->fields.count < roadmap->fields.capacity) return true;
    Roadmap grown = {0};
    if (!ARRAY_RESERVE(memory, &grown.fields, max_int(SMALLEST_TABLE, 2 * roadmap->fields.capacity))) return false;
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
        memory_give_back(memory, roadmap->fields.items[i].flows, field_size(roadmap));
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
    Flow *flows = make_room_for_entry(memory, roadmap) ? make_field(memory, roadmap, terrain, anchor) : NULL;
    if (!flows) return false;
    *entry_for(roadmap, anchor) = (FlowField){anchor, flows};
    roadmap->fields.count++;
    roadmaps->field_bytes += field_size(roadmap) + 4 * sizeof(FlowField);
    return true;
}
