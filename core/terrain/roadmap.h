/* The ways around terrain for circles of one radius.
 *
 * A shortest way is straight except where it rounds a shape, so it is enough to know the corners and which of them see
 * each other. A flow field says, for each corner, which one comes next on the way to a goal. Both grow with the number
 * of shapes, never with the field's area, and both are functions of the terrain alone: no result depends on which of
 * them happen to be in memory. */
#pragma once

#include "support/patience.h"
#include "terrain/terrain.h"

enum { AT_ANCHOR = UINT16_MAX - 1 }; /* In place of a next corner: the field's goal itself. */

typedef struct {
    Vec position, outward;
    float grazing;  /* A way rounds this corner only if its direction's part along `outward` is at most this. */
    int32_t region; /* Equal for corners that are joined by some way. */
    float room;     /* How much farther along `outward` a crowd can round it. */
    int32_t first_link;
} Corner;

typedef struct {
    float cost; /* FAR where there is no way. */
    uint16_t next;
} Flow;

typedef struct {
    Vec anchor;
    Flow *flows; /* NULL in an empty entry. */
} FlowField;

typedef struct {
    float radius;
    ARRAY(Corner) corners; /* And one past the last, for its `first_link`. */
    ARRAY(uint16_t) links;
    ARRAY(FlowField) fields; /* A hash table of `capacity` entries. */
} Roadmap;

typedef struct {
    ARRAY(Roadmap) roadmaps;
    size_t field_bytes;
} Roadmaps;

/* These two only look, so workers may call them. NULL when it is not made yet. */
const Roadmap *roadmaps_find(const Roadmaps *roadmaps, float radius);
const Flow *roadmap_find_field(const Roadmap *roadmap, Vec anchor);

/* These two make what is missing, and may drop older fields to stay within their bound. False without memory or time.
 */
bool roadmaps_add(Memory *memory, Patience *patience, Roadmaps *roadmaps, const Terrain *terrain, float radius);
bool roadmaps_add_field(Memory *memory, Roadmaps *roadmaps, const Terrain *terrain, float radius, Vec anchor);

void roadmaps_free(Memory *memory, Roadmaps *roadmaps);
void roadmap_drop_fields(Memory *memory, Roadmap *roadmap);
