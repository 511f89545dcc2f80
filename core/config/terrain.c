/* The schemas of shapes, maps and edits of the terrain. */
#include "config/fields.h"
#include "config/legend.h"
#include "muster/command.h"

#include <math.h>

enum { HIGHEST_GROUND_METRES = 10000 };

static bool check_geometry(const MusterShape *shape, MusterError *error) {
    if (!check_box_corners(shape->rect, "rect", error)) return false;
    if (shape->circle[2] <= 0) {
        return muster_refuse(error, "circle", "has no size; give [x, y, r] with r above 0");
    }
    return !shape->name || shape->name[0] || muster_refuse(error, "name", "is empty; give a name, or leave it out");
}

static bool check_shape(const void *value, MusterError *error) {
    const MusterShape *shape = value;
    if (!isnan(shape->rect[0]) != !isnan(shape->circle[0])) return check_geometry(shape, error);
    return muster_refuse(error, "", "needs exactly one of rect [x0, y0, x1, y1] and circle [x, y, r]");
}

static bool check_shape_to_remove(const void *value, MusterError *error) {
    const MusterShape *shape = value;
    if (!isnan(shape->rect[0]) || !isnan(shape->circle[0])) return check_shape(shape, error);
    return shape->name ? check_geometry(shape, error)
                       : muster_refuse(error, "", "needs a name, a rect or a circle; give one");
}

static const MusterField shape_fields[] = {
    {PLACE(MusterShape, rect, "rect"), .help = "[x0, y0, x1, y1]"},
    {PLACE(MusterShape, circle, "circle"), .help = "[x, y, r]"},
    {TEXT(MusterShape, name, "name", MUSTER_SHAPE_NAME_SIZE - 1), .flags = MUSTER_FIELD_OPTIONAL, .min_rules = 2,
     .help = "An edit can remove it by this name, which several shapes may share."},
};
const MusterSchema shape_schema = {SCHEMA("Shape", MusterShape, shape_fields), .check = check_shape};
const MusterField shape_item = {ITEM(shape_schema)};

static bool check_zone(const void *value, MusterError *error) {
    return check_is_named(((const MusterShape *)value)->name, error) && check_shape(value, error);
}

static const MusterField zone_fields[] = {
    {TEXT(MusterShape, name, "name", MUSTER_NAME_SIZE - 1), .help = "What selectors call it."},
    {PLACE(MusterShape, rect, "rect"), .help = "[x0, y0, x1, y1]"},
    {PLACE(MusterShape, circle, "circle"), .help = "[x, y, r]"},
};
static const MusterSchema zone_schema = {SCHEMA("Zone", MusterShape, zone_fields), .check = check_zone};
const MusterField zone_item = {ITEM(zone_schema)};

static const MusterSchema shape_to_remove_schema = {SCHEMA("ShapeToRemove", MusterShape, shape_fields),
                                                    .check = check_shape_to_remove};
static const MusterField shape_to_remove_item = {ITEM(shape_to_remove_schema)};

static void derive_blocked(void *value) {
    MusterLegendEntry *entry = value;
    entry->blocked = is_usual_wall(entry->character) && !entry->pit && isnan(entry->speed);
}

static void derive_blocks_sight(void *value) {
    MusterLegendEntry *entry = value;
    entry->blocks_sight = entry->blocked;
}

static bool check_legend_entry(const void *value, MusterError *error) {
    const MusterLegendEntry *entry = value;
    const char *character = entry->character;
    if (!character || (unsigned char)character[0] < ' ' || character[character_bytes(character)])
        return muster_refuse(error, "", "is not one printable character; give one, such as ~");
    return !(entry->blocked && entry->pit) ||
           muster_refuse(error, "pit", "cannot go with blocked; keep one of the two");
}

static const MusterField legend_entry_fields[] = {
    {TEXT(MusterLegendEntry, character, "character", 64), .help = "The character that stands for these cells."},
    {BOOL(MusterLegendEntry, blocked, "blocked", false), .derive_default = derive_blocked,
     .help = "Nobody enters it. A character that is usually blocked stays so, unless it gets a speed or is a pit."},
    {BOOL(MusterLegendEntry, pit, "pit", false), .help = "An agent that is pushed over it falls."},
    {NUMBER(MusterLegendEntry, speed, "speed", 1, 0.01, 10), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "A factor of move.speed, such as 0.5 for mud or 1.5 for a road. By default it is 1."},
    {BOOL(MusterLegendEntry, blocks_sight, "blocksSight", false), .derive_default = derive_blocks_sight,
     .help = "It hides what is behind it, and if it is blocked it also stops shots. By default it equals blocked."},
};
static const MusterSchema legend_entry_schema = {SCHEMA("LegendEntry", MusterLegendEntry, legend_entry_fields),
                                                 .check = check_legend_entry};
static const MusterField legend_entry_item = {ITEM(legend_entry_schema)};

static bool check_heights(const MusterMap *map, MusterError *error) {
    int32_t rows = map_row_count(map), columns = map_column_count(map);
    if (map->heights.count != rows) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "heights",
                           "has %d rows, but the map has %d; give one height for each cell", map->heights.count, rows);
    }
    for (int32_t row = 0; row < rows; row++) {
        if (map->heights.items[row].count == columns && columns > 0) continue;
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "",
                    "row %d has %d columns, but the map has %d; give one height for each cell", row,
                    map->heights.items[row].count, columns);
        return muster_fail_within(error, "heights[%d]", row);
    }
    return true;
}

static bool check_map(const void *value, MusterError *error) {
    const MusterMap *map = value;
    if (isnan(map->cell_size)) {
        return map->rows.count + map->heights.count + map->legend.count == 0 ||
               muster_refuse(error, "cellSize", "is missing; give one, such as 1");
    }
    if (map_row_count(map) == 0) return muster_refuse(error, "rows", "is missing; give rows, heights or both");
    Legend legend;
    legend_init(&legend, map);
    if (!legend_check_rows(&legend, &map->rows, error) || (map->heights.count > 0 && !check_heights(map, error)))
        return false;
    double longest = fmax(map_row_count(map), map_column_count(map)) * map->cell_size;
    return longest <= LARGEST_FIELD_METRES ||
           muster_fail(error, MUSTER_LIMIT_EXCEEDED, "cellSize", "makes the map %g m long; keep it within %d m",
                       longest, LARGEST_FIELD_METRES);
}

static void derive_cell_size(void *value) {
    ((MusterMap *)value)->cell_size = 1;
}

static const MusterField row_item = {.name = "", .kind = MUSTER_FIELD_TEXT, .max = 4 * MUSTER_MAX_MAP_SIDE};
static const MusterField height_item = {
    .name = "", .kind = MUSTER_FIELD_NUMBER, BOUNDS(-HIGHEST_GROUND_METRES, HIGHEST_GROUND_METRES), .unit = "m"};
static const MusterField height_row_item = {
    .name = "", .kind = MUSTER_FIELD_LIST, .item = &height_item, .max = MUSTER_MAX_MAP_SIDE};

static const MusterField map_fields[] = {
    {NUMBER(MusterMap, cell_size, "cellSize", 1, 0.1, 1000), .flags = MUSTER_FIELD_OPTIONAL, .unit = "m",
     .derive_default = derive_cell_size, .help = "The side of a cell. By default it is 1."},
    {LIST(MusterMap, rows, "rows", row_item, MUSTER_MAX_MAP_SIDE),
     .help = "One character for each cell, with the top row first. '.', ' ', 'G' and 'S' are open, and '#', '@', 'O', "
             "'T' and 'W' are blocked."},
    {MAP(MusterMap, legend, "legend", legend_entry_item, MUSTER_MAX_LEGEND_ENTRIES),
     .help = "What other characters stand for."},
    {LIST(MusterMap, heights, "heights", height_row_item, MUSTER_MAX_MAP_SIDE),
     .help = "The ground's height at the centre of each cell, as a list of numbers for each row."},
};
const MusterSchema muster_map_schema = {SCHEMA("Map", MusterMap, map_fields), .check = check_map};

static const MusterField added_fields[] = {
    {LIST(MusterShapeLists, obstacles, "obstacles", shape_item, MUSTER_MAX_SHAPES), .help = "The new obstacles."},
    {LIST(MusterShapeLists, pits, "pits", shape_item, MUSTER_MAX_SHAPES), .help = "The new pits."},
};
static const MusterSchema added_schema = {SCHEMA("ShapesToAdd", MusterShapeLists, added_fields)};

static const MusterField removed_fields[] = {
    {LIST(MusterShapeLists, obstacles, "obstacles", shape_to_remove_item, MUSTER_MAX_SHAPES),
     .help = "Each removes all obstacles that have its name, or its rect or circle."},
    {LIST(MusterShapeLists, pits, "pits", shape_to_remove_item, MUSTER_MAX_SHAPES), .help = "The same for pits."},
};
static const MusterSchema removed_schema = {SCHEMA("ShapesToRemove", MusterShapeLists, removed_fields)};

static bool check_patch(const void *value, MusterError *error) {
    const MusterCellPatch *patch = value;
    if (patch->column == MUSTER_UNSET || patch->row == MUSTER_UNSET) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, patch->row == MUSTER_UNSET ? "row" : "column",
                           "is missing; give the column and row of the top left cell, counted from 0");
    }
    return patch->rows.count > 0 || muster_refuse(error, "rows", "is missing; give the new cells, such as [\"##\"]");
}

static const MusterField patch_fields[] = {
    {OPTIONAL_INT(MusterCellPatch, column, "column", 0, MUSTER_MAX_MAP_SIDE - 1),
     .help = "The column of the top left cell. Column 0 is the map's left one."},
    {OPTIONAL_INT(MusterCellPatch, row, "row", 0, MUSTER_MAX_MAP_SIDE - 1),
     .help = "The row of the top left cell. Row 0 is the map's top one."},
    {LIST(MusterCellPatch, rows, "rows", row_item, MUSTER_MAX_MAP_SIDE), .help = "The new cells, as in a map."},
};
static const MusterSchema patch_schema = {SCHEMA("CellPatch", MusterCellPatch, patch_fields), .check = check_patch};
static const MusterField patch_item = {ITEM(patch_schema)};

static bool check_edit(const void *value, MusterError *error) {
    const MusterTerrainEdit *edit = &((const MusterCommand *)value)->terrain;
    int32_t shapes =
        edit->add.obstacles.count + edit->add.pits.count + edit->remove.obstacles.count + edit->remove.pits.count;
    return shapes + edit->cells.count > 0 ||
           muster_refuse(error, "add", "is missing; give at least one of add, remove and cells");
}

static const MusterField edit_fields[] = {
    {STRUCT(MusterCommand, terrain.add, "add", added_schema), .min_rules = 2, .help = "The shapes to add."},
    {STRUCT(MusterCommand, terrain.remove, "remove", removed_schema), .min_rules = 2,
     .help = "The shapes to remove, which happens before any are added."},
    {LIST(MusterCommand, terrain.cells, "cells", patch_item, MUSTER_MAX_SHAPES), .min_rules = 2,
     .help = "Rectangles of the map to overwrite, in turn."},
};
const MusterSchema terrain_edit_schema = {SCHEMA("EditTerrainCommand", MusterCommand, edit_fields),
                                          .check = check_edit};

static const MusterField terrain_fields[] = {
    {INT(MusterTerrain, revision, "revision", 0, 0, INT32_MAX), .help = "How many edits the terrain has had."},
    {VECTOR(MusterTerrain, size, "size", 1, LARGEST_FIELD_METRES), .default_vector = {200, 200}, .unit = "m",
     .help = "The field runs from [0, 0] to here."},
    {LIST(MusterTerrain, obstacles, "obstacles", shape_item, MUSTER_MAX_SHAPES),
     .help = "The obstacles, oldest first."},
    {LIST(MusterTerrain, pits, "pits", shape_item, MUSTER_MAX_SHAPES), .help = "The pits, oldest first."},
    {STRUCT(MusterTerrain, map, "map", muster_map_schema), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "The map with its edits, if the world has one."},
};
const MusterSchema muster_terrain_schema = {SCHEMA("Terrain", MusterTerrain, terrain_fields)};
