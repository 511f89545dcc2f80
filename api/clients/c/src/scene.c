/* Applies frames to a scene, and samples it. The columns are in the order of the format. */
#include "payloads.h"
#include "scene_state.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { X, Y, Z, FACING };
enum {
    TEAM = FACING + 1,
    ARCHETYPE,
    LIFE,
    HEALTH,
    SHIELD,
    DEBUFFS,
    ANIMATION,
    CLIP,
    CLIP_TICK,
    CLIP_MILLISECONDS,
    AGENT_COLUMNS
};
enum { VELOCITY = Z + 1, SHOT_TEAM = VELOCITY + 3, SHOT_ARCHETYPE, SHOT_COLUMNS };
enum { CONFIG = FACING + 1, SPAWN_TICK, OWNER, PARENT, PROJECTILE, LAUNCH_SPEED, HOST_COLUMNS };
enum { FRAME_VERSION = 2, UNITS_PER_METRE = 256, STEPS_PER_TURN = 256, IDS_PER_AGENT = 256, FULL_SHARE = 255 };

static const struct {
    const char *key;
    int32_t column_count;
} lists[LIST_COUNT] = {
    {"agents", AGENT_COLUMNS}, {"statuses", 1}, {"projectiles", SHOT_COLUMNS}, {"configs", 0}, {"hosts", HOST_COLUMNS}};

static void free_configs(OwnedConfig *configs, int32_t count) {
    for (int32_t i = 0; configs && i < count; i++) {
        json_decref(configs[i].json);
        free(configs[i].text);
    }
    free(configs);
}

static bool own_config(OwnedConfig *owned, int64_t id, json_t *json) {
    owned->json = json_incref(json);
    owned->text = json_is_object(json) ? json_dumps(json, JSON_COMPACT) : NULL;
    muster_payload_read_config(json, &owned->config);
    owned->config.id = id;
    owned->config.json = owned->text;
    return owned->text;
}

/* A key frame has the JSON of every config, and a delta that of the new ones. Returns NULL on failure. */
static OwnedConfig *read_configs(const MusterScene *scene, const Table *table, bool is_key, const json_t *listed) {
    OwnedConfig *configs = calloc((size_t)table->count + 1, sizeof *configs);
    size_t next = 0;
    for (int32_t row = 0; configs && row < table->count; row++) {
        int32_t old_row = is_key ? NO_ROW : table->old_rows[row];
        json_t *json = old_row == NO_ROW ? json_array_get(listed, next++) : scene->configs[old_row].json;
        if (own_config(&configs[row], table->ids[row], json)) continue;
        free_configs(configs, table->count);
        return NULL;
    }
    return configs;
}

static bool read_tables(Table *tables, const MusterScene *scene, TableBase base, const json_t *frame) {
    for (int32_t i = 0; i < LIST_COUNT; i++) {
        const char *text = json_string_value(json_object_get(frame, lists[i].key));
        if (!muster_table_read(&tables[i], &scene->tables[i], lists[i].column_count, base, text)) return false;
    }
    const Table *hosts = &tables[MUSTER_SCENE_HOSTS];
    for (int32_t row = 0; row < hosts->count; row++) {
        int32_t config = table_cell(hosts, CONFIG, row);
        if (config < 0 || config >= tables[MUSTER_SCENE_CONFIGS].count) return false;
    }
    return true;
}

static void keep_if_given(json_t **kept, const json_t *frame, const char *key) {
    json_t *given = json_incref(json_object_get(frame, key));
    if (!given) return;
    json_decref(*kept);
    *kept = given;
}

static void free_tables(Table *tables) {
    for (int32_t i = 0; i < LIST_COUNT; i++) muster_table_free(&tables[i]);
}

bool muster_scene_apply(MusterScene *scene, json_t *frame) {
    MusterScene next = *scene;
    int version = 0;
    json_t *since;
    if (json_unpack(frame, "{si si so si s[FFFF] s?i}", "version", &version, "tick", &next.tick, "since", &since,
                    "terrainRevision", &next.terrain_revision, "area", &next.area[0], &next.area[1], &next.area[2],
                    &next.area[3], "tickRate", &next.tick_rate) != 0 ||
        version != FRAME_VERSION || next.tick_rate <= 0)
        return false;
    bool is_key = json_is_null(since), is_fresh = scene->is_stale || !scene->has_frame;
    if (!is_key && (is_fresh || json_integer_value(since) != scene->tick)) return false;
    for (int32_t i = 0; i < LIST_COUNT; i++) {
        next.old_tables[i] = scene->tables[i];
        next.tables[i] = (Table){0};
    }
    bool ok = read_tables(next.tables, scene,
                          is_fresh ? TABLE_NEW_EPOCH
                          : is_key ? TABLE_KEY
                                   : TABLE_DELTA,
                          frame) &&
              (next.configs = read_configs(scene, &next.tables[MUSTER_SCENE_CONFIGS], is_key,
                                           json_object_get(frame, "newConfigs")));
    free_tables(ok ? scene->old_tables : next.tables);
    if (!ok) return false;
    free_configs(scene->configs, scene->tables[MUSTER_SCENE_CONFIGS].count);
    keep_if_given(&next.archetype_names, frame, "archetypeNames");
    keep_if_given(&next.status_names, frame, "statusNames");
    next.old_tick = is_fresh ? next.tick : scene->tick;
    next.has_frame = true;
    next.is_stale = false;
    *scene = next;
    return true;
}

void muster_scene_free(MusterScene *scene) {
    free_configs(scene->configs, scene->tables[MUSTER_SCENE_CONFIGS].count);
    free_tables(scene->tables);
    free_tables(scene->old_tables);
    json_decref(scene->archetype_names);
    json_decref(scene->status_names);
    *scene = (MusterScene){0};
}

int32_t muster_scene_tick(const MusterScene *scene) {
    return scene->has_frame ? scene->tick : -1;
}

int32_t muster_scene_tick_rate(const MusterScene *scene) {
    return scene->tick_rate;
}

int32_t muster_scene_terrain_revision(const MusterScene *scene) {
    return scene->terrain_revision;
}

const double *muster_scene_area(const MusterScene *scene) {
    return scene->area;
}

static const char *name_at(const json_t *names, int32_t index) {
    const char *name = json_string_value(json_array_get(names, (size_t)index));
    return name ? name : "";
}

const char *muster_scene_archetype_name(const MusterScene *scene, int32_t archetype) {
    return name_at(scene->archetype_names, archetype);
}

const char *muster_scene_status_name(const MusterScene *scene, int32_t status) {
    return name_at(scene->status_names, status);
}

int32_t muster_scene_count(const MusterScene *scene, MusterSceneList list) {
    return scene->tables[list].count;
}

int32_t muster_scene_find(const MusterScene *scene, MusterSceneList list, int64_t id) {
    return muster_table_find(&scene->tables[list], id);
}

const int64_t *muster_scene_entered(const MusterScene *scene, MusterSceneList list, int32_t *count) {
    *count = scene->tables[list].entered_count;
    return scene->tables[list].entered;
}

const int64_t *muster_scene_left(const MusterScene *scene, MusterSceneList list, int32_t *count) {
    *count = scene->tables[list].left_count;
    return scene->tables[list].left;
}

static const Table *table_with(const MusterScene *scene, MusterSceneList list, int32_t row) {
    assert(row >= 0 && row < scene->tables[list].count);
    return &scene->tables[list];
}

/* Returns how many ticks before the last frame the sample is. */
static double lag_of(const MusterScene *scene, double tick) {
    return fmax(fmin(scene->tick - tick, (double)scene->tick - scene->old_tick), 0);
}

/* A facing turns the shorter way. */
static float blend(const MusterScene *scene, MusterSceneList list, int32_t column, int32_t row, double tick) {
    const Table *table = &scene->tables[list];
    double now = table_cell(table, column, row), lag = lag_of(scene, tick);
    if (lag > 0 && table->old_rows[row] != NO_ROW) {
        double change = now - table_cell(&scene->old_tables[list], column, table->old_rows[row]);
        now -= (column == FACING ? remainder(change, STEPS_PER_TURN) : change) * lag /
               ((double)scene->tick - scene->old_tick);
    }
    return (float)(column == FACING ? now * 2 * M_PI / STEPS_PER_TURN : now / UNITS_PER_METRE);
}

static float progress_of(const MusterScene *scene, const Table *agents, int32_t row, double tick) {
    int32_t animation = table_cell(agents, ANIMATION, row);
    double seconds = fmax(tick - table_cell(agents, CLIP_TICK, row), 0) / scene->tick_rate;
    double plays = seconds * 1000 / fmax(table_cell(agents, CLIP_MILLISECONDS, row), 1);
    bool loops = animation <= MUSTER_ANIMATION_SLEEPING || animation == MUSTER_ANIMATION_FALLING;
    return (float)(loops ? fmod(plays, 1) : fmin(plays, 1));
}

MusterSceneAgent muster_scene_agent(const MusterScene *scene, int32_t index, double tick) {
    const Table *table = table_with(scene, MUSTER_SCENE_AGENTS, index);
    int32_t debuffs = table_cell(table, DEBUFFS, index);
    MusterSceneAgent agent = {
        .id = (int32_t)table->ids[index],
        .team = table_cell(table, TEAM, index),
        .archetype = table_cell(table, ARCHETYPE, index),
        .life = (MusterAgentLife)table_cell(table, LIFE, index),
        .facing = blend(scene, MUSTER_SCENE_AGENTS, FACING, index, tick),
        .health = (float)table_cell(table, HEALTH, index) / FULL_SHARE,
        .shield = (float)table_cell(table, SHIELD, index) / FULL_SHARE,
        .is_launched = debuffs & 1,
        .is_slowed = debuffs & 2,
        .has_damage_over_time = debuffs & 4,
        .animation = (MusterAnimation)table_cell(table, ANIMATION, index),
        .clip = table_cell(table, CLIP, index),
        .progress = progress_of(scene, table, index, tick),
    };
    for (int axis = X; axis <= Z; axis++) agent.position[axis] = blend(scene, MUSTER_SCENE_AGENTS, axis, index, tick);
    return agent;
}

MusterSceneStatus muster_scene_status(const MusterScene *scene, int32_t index) {
    const Table *table = table_with(scene, MUSTER_SCENE_STATUSES, index);
    int64_t id = table->ids[index];
    return (MusterSceneStatus){(int32_t)(id / IDS_PER_AGENT), (int32_t)(id % IDS_PER_AGENT),
                               table_cell(table, 0, index)};
}

int32_t muster_scene_stacks(const MusterScene *scene, int32_t agent_id, int32_t status) {
    int32_t row = muster_scene_find(scene, MUSTER_SCENE_STATUSES, (int64_t)agent_id * IDS_PER_AGENT + status);
    return row == NO_ROW ? 0 : muster_scene_status(scene, row).stacks;
}

/* It is traced back along its velocity, which needs no earlier row, and so also works under fog. */
MusterSceneProjectile muster_scene_projectile(const MusterScene *scene, int32_t index, double tick) {
    const Table *table = table_with(scene, MUSTER_SCENE_PROJECTILES, index);
    MusterSceneProjectile shot = {(int32_t)table->ids[index], table_cell(table, SHOT_TEAM, index),
                                  .archetype = table_cell(table, SHOT_ARCHETYPE, index)};
    float seconds = (float)(lag_of(scene, tick) / scene->tick_rate);
    for (int axis = X; axis <= Z; axis++) {
        shot.velocity[axis] = (float)table_cell(table, VELOCITY + axis, index) / UNITS_PER_METRE;
        shot.position[axis] = (float)table_cell(table, axis, index) / UNITS_PER_METRE - shot.velocity[axis] * seconds;
    }
    return shot;
}

const MusterSceneConfig *muster_scene_config(const MusterScene *scene, int32_t index) {
    table_with(scene, MUSTER_SCENE_CONFIGS, index);
    return &scene->configs[index].config;
}

MusterSceneHost muster_scene_host(const MusterScene *scene, int32_t index, double tick) {
    const Table *table = table_with(scene, MUSTER_SCENE_HOSTS, index);
    MusterSceneHost host = {
        .id = table->ids[index],
        .config = muster_scene_config(scene, table_cell(table, CONFIG, index)),
        .facing = blend(scene, MUSTER_SCENE_HOSTS, FACING, index, tick),
        .age = (float)((tick - table_cell(table, SPAWN_TICK, index)) / scene->tick_rate),
        .owner_id = table_cell(table, OWNER, index),
        .attach_to_id = table_cell(table, PARENT, index),
        .projectile_id = table_cell(table, PROJECTILE, index),
        .launch_speed = (float)table_cell(table, LAUNCH_SPEED, index) / UNITS_PER_METRE,
    };
    for (int axis = X; axis <= Z; axis++) host.position[axis] = blend(scene, MUSTER_SCENE_HOSTS, axis, index, tick);
    return host;
}
