/* Copying a world's terrain, as edits have left it, into the form that a scenario has. */
#include "world/edited_terrain.h"

#include <stdlib.h>

static bool append_shape(MusterTerrain *terrain, ShapeView view) {
    MusterShapeList *list = view.is_pit ? &terrain->pits : &terrain->obstacles;
    return muster_value_copy(&shape_schema, &list->items[list->count++], &view.config);
}

static bool make_room(MusterShapeList *list, int32_t count) {
    *list = (MusterShapeList){calloc((size_t)count + 1, sizeof *list->items), .given = true};
    return list->items;
}

static bool copy_shapes(const MusterWorld *world, MusterTerrain *terrain) {
    const TerrainEdits *edits = &world->edits;
    int32_t first_count = world->scenario.obstacles.count + world->scenario.pits.count;
    bool *is_gone = calloc((size_t)first_count + 1, sizeof *is_gone);
    bool ok = is_gone && make_room(&terrain->obstacles, world->terrain.obstacles.count) &&
              make_room(&terrain->pits, world->terrain.pits.count);
    for (int32_t i = 0; ok && i < edits->removed_shapes.count; i++) is_gone[edits->removed_shapes.items[i]] = true;
    for (int32_t id = 0; ok && id < first_count; id++)
        ok = is_gone[id] || append_shape(terrain, shape_with_id(world, id));
    for (int32_t i = 0; ok && i < edits->added_shapes.count; i++)
        ok = append_shape(terrain, shape_with_id(world, edits->added_shapes.items[i].id));
    free(is_gone);
    return ok;
}

static char *row_as_text(const Map *map, int32_t row) {
    size_t first = (size_t)row * (size_t)map->columns, size = 1;
    for (int32_t column = 0; column < map->columns; column++)
        size += strlen(map_kind_of(map, first + (size_t)column)->character);
    char *text = malloc(size), *end = text;
    for (int32_t column = 0; text && column < map->columns; column++)
        end = stpcpy(end, map_kind_of(map, first + (size_t)column)->character);
    return text;
}

static bool write_rows(const Map *map, MusterMapRows *rows) {
    for (int32_t i = 0; i < rows->count; i++) free(rows->items[i]);
    free((void *)rows->items);
    *rows = (MusterMapRows){calloc((size_t)map->rows, sizeof *rows->items), .given = true};
    while (rows->items && rows->count < map->rows &&
           (rows->items[rows->count] = row_as_text(map, map->rows - 1 - rows->count)))
        rows->count++;
    return rows->count == map->rows;
}

bool muster_world_terrain(const MusterWorld *world, MusterTerrain *terrain) {
    muster_value_init(&muster_terrain_schema, terrain);
    terrain->revision = world->scalars.terrain_revision;
    memcpy(terrain->size, world->scenario.size, sizeof terrain->size);
    if (copy_shapes(world, terrain) && muster_value_copy(&muster_map_schema, &terrain->map, &world->scenario.map) &&
        (world->edits.blocks.count == 0 || write_rows(&world->terrain.map, &terrain->map.rows)))
        return true;
    muster_value_free(&muster_terrain_schema, terrain);
    return false;
}
