/* A roadmap is the visibility graph of the terrain, for circles of one radius.
 *
 * A shortest path is straight except where it rounds a shape, so it is enough to know the corners and which of them see
 * each other. A flow field says, for each corner, which one comes next on the path to a point called its anchor. Both
 * grow with the number of shapes, never with the field's area. Both are also functions of the terrain alone, so no
 * result depends on which of them happen to be cached. */
#pragma once

#include "corner_graph/shapes.h"
#include "support/deadline.h"

/* Building a roadmap takes time by the square of the shapes. */
enum { MOST_ROADMAP_SHAPES = 2048 };

enum { AT_ANCHOR = UINT16_MAX - 1 }; /* In place of a next corner, this means that the anchor itself comes next. */

typedef struct {
    Vec position, outward; /* `outward` is the unit vector that points away from the shape. */
    float grazing;  /* A path rounds this corner only if its direction's component along `outward` is at most this. */
    int32_t region; /* Corners that some path joins have the same region. */
    float room;     /* A crowd can round the corner up to this many metres farther along `outward`. */
    int32_t first_link; /* The corner's links run from here up to the next corner's `first_link`. */
} Corner;

typedef struct {
    float cost;    /* The length of the path to the anchor in metres, or FAR if there is none. */
    uint16_t next; /* The next corner on that path, or AT_ANCHOR. */
} FlowStep;

typedef struct {
    Vec anchor;
    FlowStep *flows; /* There is one for each corner. The pointer is NULL in an empty entry of the hash table. */
} FlowField;

typedef struct {
    float radius;            /* The roadmap is for walkers of this radius, in metres. */
    ARRAY(Corner) corners;   /* One extra item follows the last, to hold the end of its links. */
    ARRAY(uint16_t) links;   /* Each link is the index of the corner that it leads to. */
    ARRAY(FlowField) fields; /* The cached fields are a hash table of `capacity` entries, keyed by anchor. */
} Roadmap;

typedef struct {
    ARRAY(Roadmap) roadmaps;
    size_t field_bytes; /* The cached fields of all roadmaps take about this much memory. */
} Roadmaps;

/* These two only read, so workers may call them. They return NULL for what is not cached. */
const Roadmap *roadmaps_find(const Roadmaps *roadmaps, float radius);
const FlowStep *roadmap_find_field(const Roadmap *roadmap, Vec anchor);

/* These two build what is missing, on one thread. Adding a field may drop all older ones. They return false if memory
 * or time runs out. */
bool roadmaps_add(Memory *memory, Deadline *deadline, Roadmaps *roadmaps, const Terrain *terrain, float radius);
bool roadmaps_add_field(Memory *memory, Roadmaps *roadmaps, const Terrain *terrain, float radius, Vec anchor);

void roadmaps_free(Memory *memory, Roadmaps *roadmaps);
void roadmap_drop_fields(Memory *memory, Roadmap *roadmap);
