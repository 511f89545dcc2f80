/* The command that edits the terrain. The shapes and cells change at once, and the agents react in the next tick. Its
 * one result counts the edits that the terrain has now had. */
#include "commands/commands.h"
#include "world/edited_terrain.h"

#include <stdlib.h>

enum { MOST_EVER_ADDED = 1 << 30 };

static bool find_removed(MusterWorld *world, const MusterShapeList *patterns, bool is_pit, MusterError *error) {
    Ids *ids = &world->spare_ids;
    for (int32_t i = 0; i < patterns->count; i++) {
        int32_t before = ids->count;
        find_shapes_like(world, &patterns->items[i], is_pit, ids);
        if (should_abort_at(world, i) || world->memory.has_run_out) return deadline_fail(&world->deadline, error);
        if (ids->count > before) continue;
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                    "matches no %s; give the name, rect or circle of one that the terrain has",
                    is_pit ? "pit" : "obstacle");
        return muster_fail_within(error, "remove.%s[%d]", is_pit ? "pits" : "obstacles", i);
    }
    return true;
}

static int compare_ids(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

static void sort_without_repeats(Ids *ids) {
    if (ids->count > 1) qsort(ids->items, (size_t)ids->count, sizeof *ids->items, compare_ids);
    int32_t kept = 0;
    for (int32_t i = 0; i < ids->count; i++) {
        if (kept == 0 || ids->items[kept - 1] != ids->items[i]) ids->items[kept++] = ids->items[i];
    }
    ids->count = kept;
}

/* Leaves the ids of the shapes to remove in `spare_ids`. */
static bool reserve_shapes(MusterWorld *world, const MusterTerrainEdit *edit, MusterError *error) {
    world->spare_ids.count = 0;
    if (!find_removed(world, &edit->remove.obstacles, false, error) ||
        !find_removed(world, &edit->remove.pits, true, error))
        return false;
    sort_without_repeats(&world->spare_ids);
    int32_t added = edit->add.obstacles.count + edit->add.pits.count;
    int32_t room =
        MUSTER_MAX_SHAPES - world->terrain.obstacles.count - world->terrain.pits.count + world->spare_ids.count;
    if (added > room) {
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "add",
                           "has %d shapes, but the world has room for %d more; remove some", added, room);
    }
    if (world->scalars.added_shape_count > MOST_EVER_ADDED || world->scalars.terrain_revision == INT32_MAX)
        return muster_fail(error, MUSTER_LIMIT_EXCEEDED, "", "the world has had too many edits; reset it");
    return shapes_reserve(world, &edit->add, world->spare_ids.count) || muster_fail_memory(error);
}

static bool check_patch(const Map *map, const MusterCellPatch *patch, MusterError *error) {
    if (!legend_check_rows(map->legend, &patch->rows, error)) return false;
    int32_t width = map_rows_width(&patch->rows);
    return (patch->column + width <= map->columns && patch->row + patch->rows.count <= map->rows) ||
           muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                       "reaches row %d, column %d, but the map ends at row %d, column %d; keep within it",
                       patch->row + patch->rows.count - 1, patch->column + width - 1, map->rows - 1, map->columns - 1);
}

static bool check_cells(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterTerrainEdit *edit = &command->terrain;
    const Map *map = &world->terrain.map;
    if (edit->cells.count == 0) return true;
    if (map->rows == 0) return muster_refuse(error, "cells", "needs a world with a map; add obstacles or pits instead");
    for (int32_t i = 0; i < edit->cells.count; i++) {
        if (!check_patch(map, &edit->cells.items[i], error)) return muster_fail_within(error, "cells[%d]", i);
    }
    return true;
}

static bool reserve_edit(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterTerrainEdit *edit = &command->terrain;
    int64_t blocks = 0;
    for (const MusterCellPatch *patch = edit->cells.items; patch && patch < edit->cells.items + edit->cells.count;
         patch++)
        blocks += (map_rows_width(&patch->rows) / BLOCK_SIDE + 2) * (patch->rows.count / BLOCK_SIDE + 2);
    return reserve_shapes(world, edit, error) &&
           (blocks == 0 || cells_reserve(world, blocks) || muster_fail_memory(error)) &&
           results_reserve(world, 1, 0, error);
}

static void note_change(MusterWorld *world, Box box) {
    Scalars *scalars = &world->scalars;
    box = (Box){box_clamp((Box){{0, 0}, world->size}, box.low), box_clamp((Box){{0, 0}, world->size}, box.high)};
    scalars->edited = scalars->has_new_terrain ? box_union(scalars->edited, box) : box;
    scalars->has_new_terrain = true;
    mesh_cache_invalidate(&world->memory, &world->mesh_cache, &world->terrain, box, 0);
}

static Box bounds_of(const MusterShape *config) {
    Shape shape = shape_from(config);
    return shape_bounds(&shape);
}

/* The mesh decides how to split its tiles from the new terrain, so each change is noted after it is made. */
static void remove_shapes(MusterWorld *world, Box *bounds) {
    const Ids *ids = &world->spare_ids;
    for (int32_t i = 0; i < ids->count; i++) {
        ShapeView view = shape_with_id(world, ids->items[i]);
        bounds[i] = bounds_of(&view.config);
    }
    shapes_remove(world, ids);
    for (int32_t i = 0; i < ids->count; i++) note_change(world, bounds[i]);
}

static void add_shapes(MusterWorld *world, const MusterShapeList *list, bool is_pit) {
    for (int32_t i = 0; i < list->count; i++) {
        shapes_add(world, &list->items[i], is_pit);
        note_change(world, bounds_of(&list->items[i]));
    }
}

static void apply_patch(MusterWorld *world, const MusterCellPatch *patch) {
    const Map *map = &world->terrain.map;
    int32_t top = map->rows - 1 - patch->row, column = patch->column;
    for (int32_t i = 0; i < patch->rows.count; i++) {
        column = patch->column;
        for (const char *text = patch->rows.items[i]; *text;)
            cells_set(world, column++, top - i, legend_next_kind(map->legend, &text));
    }
    CellLayer cells = map_cells(map, 0);
    note_change(world, box_union(layer_cell(&cells, patch->column, top).box,
                                 layer_cell(&cells, column - 1, top + 1 - patch->rows.count).box));
}

static bool execute_edit(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterTerrainEdit *edit = &command->terrain;
    Box *bounds = malloc(((size_t)world->spare_ids.count + 1) * sizeof *bounds);
    if (!bounds) return muster_fail_memory(error);
    remove_shapes(world, bounds);
    free(bounds);
    add_shapes(world, &edit->add.obstacles, false);
    add_shapes(world, &edit->add.pits, true);
    for (int32_t i = 0; i < edit->cells.count; i++) apply_patch(world, &edit->cells.items[i]);
    results_add(world)->count = ++world->scalars.terrain_revision;
    world->scalars.has_had_walls = true;
    world->scalars.rerouting_teams = ALL_TEAMS;
    return true;
}

const CommandSteps edit_terrain_steps = {check_cells, reserve_edit, execute_edit};
