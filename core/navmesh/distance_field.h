/* A distance field holds the quickest paths from a mesh's gates to one point, its anchor. It is an A* search that
 * starts at the anchor, and is taken further whenever a walker asks from a place that it has not reached yet. So a lone
 * walker pays for one A*, and a crowd shares one search.
 *
 * Costs are whole numbers and ties go by position, so a path does not depend on how far the search had come before. */
#pragma once

#include "navmesh/mesh.h"

typedef int64_t Cost; /* A length in the mesh's units, times a pace. */
#define NO_WAY INT64_MAX
enum { TO_ANCHOR = -1 };

/* A location is a point with the area that holds it. */
typedef struct {
    Area *area;
    Point point;
} Location;

/* Each area that the search has entered has a step for each of its gates, in a row. */
typedef struct {
    Cost cost;        /* The cost from the gate to the anchor. */
    const Gate *gate; /* The path leaves `gate->beyond` through this gate. */
    int32_t next;     /* The next step of the path, or TO_ANCHOR. */
    int32_t place;    /* The step's place in the frontier, or one of these. */
} FieldStep;
enum { STEP_IS_FINAL = -1, STEP_IS_UNSEEN = -2 };

typedef struct {
    const Area *area; /* This is NULL in an empty slot. */
    int32_t first_step;
} EnteredArea;

typedef struct {
    Cost estimate;
    int32_t step;
} OpenStep;

struct DistanceField {
    Location anchor;
    /* The field holds for every diameter above the first of these and up to the second, because the search has met no
     * gap between them. */
    float widest_refused, narrowest_passed;
    Point aim; /* The search leans towards this point. */
    Rect bounds;
    ARRAY(FieldStep) steps;
    ARRAY(EnteredArea) slots; /* A hash table, which holds `area_count` areas. */
    int32_t area_count;
    ARRAY(OpenStep) frontier; /* A binary heap. */
    size_t counted_bytes;
    atomic_uint last_use;
    DistanceField *next, *next_region;
    bool is_region;
};

typedef struct {
    Cost cost;
    int32_t first_step;
} FieldWay;

/* Defined in distance_field.c. */

/* Starts the search of a field that has only its anchor. */
void field_begin(MeshQuery *query, DistanceField *field);
/* Returns the quickest way from a location to the anchor. Its cost is NO_WAY if there is none within `most_cost`. */
FieldWay field_find_way(MeshQuery *query, DistanceField *field, Location from, Cost most_cost);
/* Takes the search as far as it goes. */
void field_flood(MeshQuery *query, DistanceField *field);
/* Tells whether the search has entered an area. */
bool field_has_reached(const DistanceField *field, const Area *area);

/* Defined in field_cache.c. */

/* Returns the mover's field for an anchor, or NULL if the query has failed. */
DistanceField *fields_find(MeshQuery *query, Location anchor);
/* Returns a cached field that has reached all that the mover can from this area, or NULL. */
const DistanceField *fields_find_region(const MeshQuery *query, const Area *area);
/* Counts what a search has added to a field. */
void fields_note_growth(MeshQuery *query, DistanceField *field);
/* Drops the fields that were used longest ago, if there are too many. No query may be under way. */
void fields_trim(Memory *memory, MeshCache *cache);
void fields_drop_touching(Memory *memory, MeshCache *cache, Mesh *mesh, Rect rect);
