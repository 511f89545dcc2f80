/* What a scene holds, and how it takes a frame. */
#pragma once

#include <jansson.h>

#include "muster/scene.h"
#include "table.h"

enum { LIST_COUNT = MUSTER_SCENE_HOSTS + 1 };

typedef struct {
    MusterSceneConfig config;
    json_t *json; /* It owns the config's assets. */
    char *text;
} OwnedConfig;

/* A zeroed scene has had no frame. */
struct MusterScene {
    bool has_frame;
    bool is_stale; /* The world has been reset since the last frame. */
    int32_t tick, old_tick, tick_rate, terrain_revision;
    double area[4];
    json_t *archetype_names, *status_names;
    Table tables[LIST_COUNT], old_tables[LIST_COUNT];
    OwnedConfig *configs; /* One for each row of their table. */
};

/* Returns false, and changes nothing, if the frame is wrong, does not follow the last one, or memory runs out. */
bool muster_scene_apply(MusterScene *scene, json_t *frame);
void muster_scene_free(MusterScene *scene);
