/* This file reads a scene's tables from a world, through the caller's viewpoint. The order of each table's cells is
 * that of its columns in the format, so a new one goes last. */
#include <assert.h>
#include <stdlib.h>

#include "api/frames/frame_view.h"
#include "api/frames/scene.h"
#include "muster/bisect.h"

enum { UNITS_PER_METRE = 256, IDS_PER_AGENT = 256 };
enum { AGENT_COLUMNS = 14, STATUS_COLUMNS = 1, PROJECTILE_COLUMNS = 8, HOST_COLUMNS = 10 };
_Static_assert((int)MUSTER_MAX_STATUSES <= (int)IDS_PER_AGENT, "a status's row is named by its agent and its index");

static bool table_open(ApiSceneTable *table, int32_t capacity, int32_t column_count) {
    size_t row_bytes = sizeof *table->ids + (size_t)column_count * sizeof *table->cells;
    table->ids = (void *)api_buffer_reserve(&table->memory, (size_t)capacity * row_bytes + 1);
    if (!table->ids) return false;
    table->cells = (void *)(table->ids + capacity);
    table->capacity = capacity;
    table->column_count = column_count;
    return true;
}

static inline void add_row(ApiSceneTable *table, int64_t id, const int32_t *cells) {
    assert(table->count < table->capacity && (table->count == 0 || table->ids[table->count - 1] < id));
    for (int32_t column = 0; column < table->column_count; column++)
        table->cells[(size_t)column * (size_t)table->capacity + (size_t)table->count] = cells[column];
    table->ids[table->count++] = id;
}

static inline int32_t rounded(double value) {
    return (int32_t)clamp(value + copysign(0.5, value), -INT32_MAX, INT32_MAX);
}

static inline int32_t length_of(float metres) {
    return rounded((double)metres * UNITS_PER_METRE);
}

/* What is not quite gone stays above 0. */
static inline int32_t share_of(float share) {
    return share > 0 ? (int32_t)clamp(share * UINT8_MAX + 0.5, 1, UINT8_MAX) : 0;
}

static void add_agent(ApiSceneTable *table, const MusterFigure *figure) {
    const MusterBody *body = &figure->body;
    const int32_t cells[AGENT_COLUMNS] = {
        length_of(body->position[0]),
        length_of(body->position[1]),
        length_of(body->position[2]),
        turn_of(body->facing),
        body->team,
        body->archetype,
        figure->life,
        figure->life == MUSTER_LIFE_CORPSE ? 0 : share_of(body->health_share),
        share_of(figure->shield_share),
        figure->debuffs,
        figure->animation,
        figure->clip,
        figure->clip_tick,
        rounded(figure->clip_seconds * 1000.0),
    };
    add_row(table, body->unique_id, cells);
}

static int compare_statuses(const void *left, const void *right) {
    return ((const MusterHeldStatus *)left)->index - ((const MusterHeldStatus *)right)->index;
}

static void add_statuses(ApiSceneTable *table, const MusterWorld *world, int32_t unique_id) {
    MusterHeldStatus held[MUSTER_MAX_STATUSES_HELD];
    int32_t count = muster_world_statuses(world, unique_id, held);
    qsort(held, (size_t)count, sizeof *held, compare_statuses);
    for (int32_t i = 0; i < count; i++)
        add_row(table, (int64_t)unique_id * IDS_PER_AGENT + held[i].index, &held[i].stacks);
}

static bool capture_agents(ApiScene *scene, const ApiViewpoint *viewpoint, const double *area) {
    ApiSceneTable *agents = &scene->tables[API_SCENE_AGENTS], *statuses = &scene->tables[API_SCENE_STATUSES];
    int32_t count = 0, most_held = muster_world_scenario(viewpoint->world)->statuses.count, most_statuses = 0;
    MusterFigure *figures =
        muster_world_figures(viewpoint->world, (MusterBodyFilter){area, viewpoint->sight, true}, &count);
    if (most_held > MUSTER_MAX_STATUSES_HELD) most_held = MUSTER_MAX_STATUSES_HELD;
    for (int32_t i = 0; figures && most_held > 0 && i < count; i++)
        most_statuses += figures[i].has_statuses * most_held;
    bool ok =
        figures && table_open(agents, count, AGENT_COLUMNS) && table_open(statuses, most_statuses, STATUS_COLUMNS);
    for (int32_t i = 0; ok && i < count; i++) {
        add_agent(agents, &figures[i]);
        if (figures[i].has_statuses) add_statuses(statuses, viewpoint->world, figures[i].body.unique_id);
    }
    free(figures);
    return ok;
}

static bool capture_projectiles(ApiSceneTable *table, const ApiViewpoint *viewpoint, const double *area) {
    int32_t count = 0;
    MusterProjectile *projectiles = api_viewpoint_projectiles(viewpoint, &count);
    bool ok = projectiles && table_open(table, count, PROJECTILE_COLUMNS);
    for (int32_t i = 0; ok && i < count; i++) {
        const MusterProjectile *shot = &projectiles[i];
        if (!muster_area_holds(area, shot->position[0], shot->position[1])) continue;
        const int32_t cells[PROJECTILE_COLUMNS] = {
            length_of(shot->position[0]),
            length_of(shot->position[1]),
            length_of(shot->position[2]),
            length_of(shot->velocity[0]),
            length_of(shot->velocity[1]),
            length_of(shot->climb),
            shot->team,
            shot->archetype,
        };
        add_row(table, shot->id, cells);
    }
    free(projectiles);
    return ok;
}

/* An id must fit a double. */
static int64_t id_of_config(const MusterFxConfig *config) {
    return (int64_t)(muster_fx_config_hash(config) >> 16) + 1;
}

static int compare_configs(const void *left, const void *right) {
    int64_t left_id = id_of_config(*(const MusterFxConfig *const *)left);
    int64_t right_id = id_of_config(*(const MusterFxConfig *const *)right);
    return (left_id > right_id) - (left_id < right_id);
}

/* Those of the archetypes are always in the scene, so that they are sent once however seldom they play. */
static void list_archetype_configs(const MusterWorld *world, ApiBuffer *configs) {
    for (int32_t archetype = 0; archetype < muster_world_scenario(world)->archetypes.count; archetype++) {
        const MusterFxConfig *config;
        for (int32_t i = 0; (config = muster_world_archetype_fx(world, archetype, i)); i++)
            api_buffer_append(configs, (const void *)&config, sizeof(void *));
    }
}

static bool capture_configs(ApiSceneTable *table, ApiBuffer *configs) {
    const MusterFxConfig **listed = (void *)configs->bytes;
    int32_t count = (int32_t)(configs->size / sizeof(void *));
    if (configs->failed || !table_open(table, count, 0)) return false;
    if (count > 0) qsort((void *)listed, (size_t)count, sizeof(void *), compare_configs);
    for (int32_t i = 0; i < count; i++) {
        if (i > 0 && id_of_config(listed[i]) == table->ids[table->count - 1]) continue;
        listed[table->count] = listed[i];
        add_row(table, id_of_config(listed[i]), NULL);
    }
    return true;
}

/* Lists the active hosts in the area, and the configs that they may add to the scene. */
static void list_hosts(const ApiViewpoint *viewpoint, const double *area, ApiBuffer *hosts, ApiBuffer *configs) {
    MusterFxHost page[PAGE_ITEMS];
    const MusterFxConfig *recent[16] = {0};
    int64_t after_id = 0;
    for (int32_t count; (count = api_viewpoint_fx_hosts(viewpoint, after_id, page, PAGE_ITEMS));) {
        for (const MusterFxHost *host = page; host < page + count; host++) {
            MusterTransform place = muster_fx_transforms(host).spawn;
            if (!host->is_active || !muster_area_holds(area, place.translation[0], place.translation[1])) continue;
            api_buffer_append(hosts, host, sizeof *host);
            const MusterFxConfig **seen = &recent[(uint64_t)id_of_config(host->config) % MUSTER_COUNT_OF(recent)];
            if (*seen != host->config) api_buffer_append(configs, (const void *)&host->config, sizeof(void *));
            *seen = host->config;
        }
        after_id = page[count - 1].id;
    }
}

static void add_host(ApiSceneTable *table, const ApiSceneTable *configs, const MusterFxHost *host) {
    MusterTransform place = muster_fx_transforms(host).spawn;
    const int32_t cells[HOST_COLUMNS] = {
        length_of(place.translation[0]),
        length_of(place.translation[1]),
        length_of(place.translation[2]),
        turn_of(host->parent.facing),
        MUSTER_BISECT(i, 0, configs->count, configs->ids[i] < id_of_config(host->config)),
        host->spawn_tick,
        host->owner_id,
        host->attach_to_id,
        host->projectile_id,
        length_of(host->launch_speed),
    };
    add_row(table, host->id, cells);
}

static bool capture_hosts(ApiScene *scene, const ApiViewpoint *viewpoint, const double *area, ApiBuffer *configs) {
    ApiSceneTable *table = &scene->tables[API_SCENE_HOSTS], *config_table = &scene->tables[API_SCENE_CONFIGS];
    ApiBuffer listed = {0};
    list_archetype_configs(viewpoint->world, configs);
    list_hosts(viewpoint, area, &listed, configs);
    const MusterFxHost *hosts = (void *)listed.bytes;
    int32_t count = (int32_t)(listed.size / sizeof *hosts);
    bool ok = !listed.failed && capture_configs(config_table, configs) && table_open(table, count, HOST_COLUMNS);
    for (int32_t i = 0; ok && i < count; i++) add_host(table, config_table, &hosts[i]);
    api_buffer_free(&listed);
    return ok;
}

bool api_scene_capture(ApiScene *scene, const ApiViewpoint *viewpoint, const double *area, ApiBuffer *configs) {
    return capture_agents(scene, viewpoint, area) &&
           capture_projectiles(&scene->tables[API_SCENE_PROJECTILES], viewpoint, area) &&
           capture_hosts(scene, viewpoint, area, configs);
}
