/* Finding, counting and dropping the cached distance fields. */
#include "navmesh/distance_field.h"

enum { MOST_FIELD_BYTES = 48 << 20 };

static DistanceField **bucket_of(Mesh *mesh, Point anchor) {
    return &mesh->fields[((uint32_t)anchor.x * 0x9E3779B1U + (uint32_t)anchor.y * 0x85EBCA77U) /
                         (UINT32_MAX / FIELD_BUCKETS + 1)];
}

static bool suits(const MeshQuery *query, const DistanceField *field) {
    return field->widest_refused < query_width(query) && query_width(query) <= field->narrowest_passed;
}

static DistanceField *use(const MeshQuery *query, DistanceField *field) {
    if (atomic_load_explicit(&field->last_use, memory_order_relaxed) != query->cache->clock)
        atomic_store_explicit(&field->last_use, query->cache->clock, memory_order_relaxed);
    return field;
}

static void free_field(Memory *memory, MeshCache *cache, DistanceField *field) {
    cache->field_bytes -= field->counted_bytes;
    ARRAY_FREE(memory, &field->steps);
    ARRAY_FREE(memory, &field->slots);
    ARRAY_FREE(memory, &field->frontier);
    memory_free(memory, field, sizeof *field);
}

static DistanceField *add_field(MeshQuery *query, DistanceField **bucket, Location anchor) {
    DistanceField *field = query_may_build(query) ? memory_alloc(query->memory, sizeof *field) : NULL;
    query->has_failed |= !field;
    if (!field) return NULL;
    *field = (DistanceField){anchor, .last_use = query->cache->clock, .next = *bucket};
    field_begin(query, field);
    if (query->has_failed) {
        free_field(query->memory, query->cache, field);
        return NULL;
    }
    fields_note_growth(query, field);
    return *bucket = field;
}

DistanceField *fields_find(MeshQuery *query, Location anchor) {
    DistanceField **bucket = bucket_of(query->mesh, anchor.point);
    for (DistanceField *field = *bucket; field; field = field->next) {
        if (field->anchor.area == anchor.area && points_equal(field->anchor.point, anchor.point) && suits(query, field))
            return use(query, field);
    }
    return add_field(query, bucket, anchor);
}

const DistanceField *fields_find_region(const MeshQuery *query, const Area *area) {
    for (DistanceField *field = query->mesh->regions; field; field = field->next_region) {
        if (rects_touch(field->bounds, area->rect) && suits(query, field) && field_has_reached(field, area))
            return use(query, field);
    }
    return NULL;
}

void fields_note_growth(MeshQuery *query, DistanceField *field) {
    if (!query->may_build) return;
    size_t bytes = sizeof *field + (size_t)field->steps.capacity * sizeof(FieldStep) +
                   (size_t)field->slots.capacity * sizeof(EnteredArea) +
                   (size_t)field->frontier.capacity * sizeof(OpenStep);
    query->cache->field_bytes += bytes - field->counted_bytes;
    field->counted_bytes = bytes;
    if (field->frontier.count > 0 || field->is_region || fields_find_region(query, field->anchor.area)) return;
    field->is_region = true;
    field->next_region = query->mesh->regions;
    query->mesh->regions = field;
}

typedef bool FieldTest(const DistanceField *field, const void *context);

static void drop_where(Memory *memory, MeshCache *cache, Mesh *mesh, FieldTest *test, const void *context) {
    for (DistanceField **link = &mesh->regions; *link;) {
        if (test(*link, context)) {
            *link = (*link)->next_region;
        } else {
            link = &(*link)->next_region;
        }
    }
    for (int32_t i = 0; i < FIELD_BUCKETS && cache->field_bytes > 0; i++) {
        for (DistanceField **link = &mesh->fields[i], *field; (field = *link);) {
            if (test(field, context)) {
                *link = field->next;
                free_field(memory, cache, field);
            } else {
                link = &field->next;
            }
        }
    }
}

static bool touches(const DistanceField *field, const void *rect) {
    return rects_touch(field->bounds, *(const Rect *)rect);
}

void fields_drop_touching(Memory *memory, MeshCache *cache, Mesh *mesh, Rect rect) {
    drop_where(memory, cache, mesh, touches, &rect);
}

typedef struct {
    uint32_t now, most_age;
} AgeLimit;

static bool is_too_old(const DistanceField *field, const void *context) {
    const AgeLimit *limit = context;
    return limit->now - field->last_use > limit->most_age;
}

/* The fields of the last query always stay, however large they are. */
void fields_trim(Memory *memory, MeshCache *cache) {
    AgeLimit limit = {cache->clock++, 1 << 20};
    if (cache->field_bytes <= MOST_FIELD_BYTES) return;
    for (; limit.most_age > 0 && cache->field_bytes > MOST_FIELD_BYTES / 4 * 3; limit.most_age /= 2) {
        for (Mesh *mesh = cache->meshes; mesh; mesh = mesh->next) drop_where(memory, cache, mesh, is_too_old, &limit);
    }
}
