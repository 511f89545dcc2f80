/* Changing a world's shapes and cells, and keeping the trees, the map and the stored edits in step. */
#pragma once

#include "config/fields.h"
#include "world/state.h"

/* A view of one shape. Its name points into the world, and lasts until the next edit. */
typedef struct {
    MusterShape config;
    bool is_pit;
} ShapeView;

bool load_scenario_shapes(MusterWorld *world, MusterError *error);
/* Applies the stored edits of a loaded or cloned world. Returns false if they are impossible, or memory runs out. */
bool terrain_edits_relink(MusterWorld *world);
void terrain_edits_free(Memory *memory, TerrainEdits *edits);

/* The shape must exist. */
ShapeView shape_with_id(const MusterWorld *world, int32_t id);
/* Appends the ids of the obstacles or pits that have the pattern's name and geometry, as far as it gives those. */
void find_shapes_like(MusterWorld *world, const MusterShape *pattern, bool is_pit, Ids *ids);

bool shapes_reserve(MusterWorld *world, const MusterShapeLists *added, int32_t removed_count);
/* These two need room to be reserved. `ids` are sorted, and none comes twice. */
void shapes_add(MusterWorld *world, const MusterShape *config, bool is_pit);
void shapes_remove(MusterWorld *world, const Ids *ids);

bool cells_reserve(MusterWorld *world, int64_t more_blocks);
/* Row 0 is the lowest one. Room must be reserved. */
void cells_set(MusterWorld *world, int32_t column, int32_t row, int32_t kind);
bool cells_relink(MusterWorld *world);
