/* A world's shapes are its scenario's, less those that edits have removed, and plus those that they have added. */
#include "world/edited_terrain.h"

#include "config/value_hash.h"
#include "muster/bisect.h"

#include <stdlib.h>

static int32_t scenario_shape_count(const MusterWorld *world) {
    return world->scenario.obstacles.count + world->scenario.pits.count;
}

static int32_t row_of_added(const TerrainEdits *edits, int32_t id) {
    return MUSTER_BISECT(i, 0, edits->added_shapes.count, edits->added_shapes.items[i].id < id);
}

static ShapeView view_of(const AddedShape *added) {
    ShapeView view = {{{NAN, NAN, NAN, NAN}, {NAN, NAN, NAN}, added->name[0] ? (char *)added->name : NULL},
                      added->is_pit};
    if (added->is_circle) memcpy(view.config.circle, added->numbers, sizeof view.config.circle);
    if (!added->is_circle) memcpy(view.config.rect, added->numbers, sizeof view.config.rect);
    return view;
}

ShapeView shape_with_id(const MusterWorld *world, int32_t id) {
    const MusterScenario *scenario = &world->scenario;
    if (id < scenario->obstacles.count) return (ShapeView){scenario->obstacles.items[id], false};
    if (id < scenario_shape_count(world))
        return (ShapeView){scenario->pits.items[id - scenario->obstacles.count], true};
    return view_of(&world->edits.added_shapes.items[row_of_added(&world->edits, id)]);
}

static uint32_t group_of_name(const char *name) {
    return (uint32_t)text_hash(name);
}

static ShapeTree *tree_of(MusterWorld *world, bool is_pit) {
    return is_pit ? &world->terrain.pits : &world->terrain.obstacles;
}

static void link_shape(MusterWorld *world, int32_t id) {
    ShapeView view = shape_with_id(world, id);
    Shape shape = shape_from(&view.config);
    shape_tree_add(tree_of(world, view.is_pit), shape_key(spatial_group(&shape), id), shape, EVERY_TAG);
    if (view.config.name)
        shape_tree_add(&world->edits.names, shape_key(group_of_name(view.config.name), id), shape, EVERY_TAG);
}

static void unlink_shape(MusterWorld *world, int32_t id) {
    ShapeView view = shape_with_id(world, id);
    Shape shape = shape_from(&view.config);
    shape_tree_remove(tree_of(world, view.is_pit), shape_key(spatial_group(&shape), id));
    if (view.config.name) shape_tree_remove(&world->edits.names, shape_key(group_of_name(view.config.name), id));
}

static int32_t count_named(const MusterShapeList *list) {
    int32_t count = 0;
    for (int32_t i = 0; i < list->count; i++) count += list->items[i].name != NULL;
    return count;
}

static bool reserve_trees(MusterWorld *world, int32_t obstacles, int32_t pits, int32_t named) {
    Memory *memory = &world->memory;
    return shape_tree_reserve(memory, &world->terrain.obstacles, obstacles) &&
           shape_tree_reserve(memory, &world->terrain.pits, pits) &&
           shape_tree_reserve(memory, &world->edits.names, named);
}

bool load_scenario_shapes(MusterWorld *world, MusterError *error) {
    const MusterShapeList *obstacles = &world->scenario.obstacles, *pits = &world->scenario.pits;
    if (!reserve_trees(world, obstacles->count, pits->count, count_named(obstacles) + count_named(pits)))
        return muster_fail_memory(error);
    for (int32_t id = 0; id < scenario_shape_count(world); id++) link_shape(world, id);
    return true;
}

typedef struct {
    MusterWorld *world;
    const MusterShape *pattern;
    bool is_pit;
    Ids *ids;
} ShapeSearch;

static bool agrees(const double *pattern, const double *numbers, size_t count) {
    for (size_t i = 0; i < count && !isnan(pattern[0]); i++) {
        if (pattern[i] != numbers[i]) return false;
    }
    return true;
}

static void add_if_alike(void *context, int32_t id) {
    const ShapeSearch *search = context;
    const MusterShape *pattern = search->pattern;
    ShapeView view = shape_with_id(search->world, id);
    if (view.is_pit != search->is_pit || (pattern->name && strcmp(pattern->name, view.config.name) != 0) ||
        !agrees(pattern->rect, view.config.rect, 4) || !agrees(pattern->circle, view.config.circle, 3))
        return;
    int32_t *place = ARRAY_ADD(&search->world->memory, search->ids);
    if (place) *place = id;
}

void find_shapes_like(MusterWorld *world, const MusterShape *pattern, bool is_pit, Ids *ids) {
    ShapeSearch search = {world, pattern, is_pit, ids};
    if (pattern->name) {
        shape_tree_list_group(&world->edits.names, group_of_name(pattern->name), add_if_alike, &search);
    } else {
        Shape shape = shape_from(pattern);
        shape_tree_list_group(tree_of(world, is_pit), spatial_group(&shape), add_if_alike, &search);
    }
}

bool shapes_reserve(MusterWorld *world, const MusterShapeLists *added, int32_t removed_count) {
    TerrainEdits *edits = &world->edits;
    return reserve_trees(world, added->obstacles.count, added->pits.count,
                         count_named(&added->obstacles) + count_named(&added->pits)) &&
           ARRAY_RESERVE_TOTAL(&world->memory, &edits->added_shapes,
                               edits->added_shapes.count + added->obstacles.count + added->pits.count) &&
           ARRAY_RESERVE_TOTAL(&world->memory, &edits->removed_shapes, edits->removed_shapes.count + removed_count);
}

void shapes_add(MusterWorld *world, const MusterShape *config, bool is_pit) {
    AddedShape *added = &world->edits.added_shapes.items[world->edits.added_shapes.count++];
    *added = (AddedShape){scenario_shape_count(world) + world->scalars.added_shape_count++, is_pit,
                          .is_circle = isnan(config->rect[0])};
    if (added->is_circle) memcpy(added->numbers, config->circle, sizeof config->circle);
    if (!added->is_circle) memcpy(added->numbers, config->rect, sizeof config->rect);
    if (config->name) memcpy(added->name, config->name, strlen(config->name));
    link_shape(world, added->id);
}

void shapes_remove(MusterWorld *world, const Ids *ids) {
    TerrainEdits *edits = &world->edits;
    for (int32_t i = 0; i < ids->count; i++) unlink_shape(world, ids->items[i]);
    int32_t next = 0;
    for (; next < ids->count && ids->items[next] < scenario_shape_count(world); next++)
        edits->removed_shapes.items[edits->removed_shapes.count++] = ids->items[next];
    if (next == ids->count) return;
    int32_t kept = row_of_added(edits, ids->items[next]);
    for (int32_t row = kept; row < edits->added_shapes.count; row++) {
        if (next < ids->count && edits->added_shapes.items[row].id == ids->items[next]) {
            next++;
        } else {
            edits->added_shapes.items[kept++] = edits->added_shapes.items[row];
        }
    }
    edits->added_shapes.count = kept;
}

static bool relink_removed(MusterWorld *world) {
    const TerrainEdits *edits = &world->edits;
    bool *is_gone = calloc((size_t)scenario_shape_count(world) + 1, sizeof *is_gone), is_sound = is_gone;
    world->memory.has_run_out |= !is_gone;
    for (int32_t i = 0; is_sound && i < edits->removed_shapes.count; i++) {
        int32_t id = edits->removed_shapes.items[i];
        is_sound = id < scenario_shape_count(world) && !is_gone[id];
        if (is_sound) is_gone[id] = true;
        if (is_sound) unlink_shape(world, id);
    }
    free(is_gone);
    return is_sound;
}

static bool relink_added(MusterWorld *world) {
    int32_t least_id = scenario_shape_count(world);
    const AddedShape *all = world->edits.added_shapes.items;
    for (int32_t i = 0; i < world->edits.added_shapes.count; i++) {
        if (all[i].id < least_id || all[i].id - scenario_shape_count(world) >= world->scalars.added_shape_count)
            return false;
        least_id = all[i].id + 1;
    }
    for (int32_t i = 0; i < world->edits.added_shapes.count; i++) {
        ShapeView view = view_of(&all[i]);
        if (((const char *)all[i].name)[MUSTER_SHAPE_NAME_SIZE - 1] ||
            !muster_value_check(&shape_schema, &view.config, &(MusterError){0}) ||
            !reserve_trees(world, !view.is_pit, view.is_pit, view.config.name != NULL))
            return false;
        link_shape(world, all[i].id);
    }
    return true;
}

bool terrain_edits_relink(MusterWorld *world) {
    const TerrainEdits *edits = &world->edits;
    if (edits->added_shapes.count + edits->removed_shapes.count + edits->blocks.count == 0) return true;
    return world->rules->has_buildings && relink_removed(world) && relink_added(world) && cells_relink(world);
}

void terrain_edits_free(Memory *memory, TerrainEdits *edits) {
    ARRAY_FREE(memory, &edits->added_shapes);
    ARRAY_FREE(memory, &edits->removed_shapes);
    ARRAY_FREE(memory, &edits->blocks);
    ARRAY_FREE(memory, &edits->row_of_block);
    shape_tree_free(memory, &edits->names);
}
