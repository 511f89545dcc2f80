/* A scene is all that a renderer needs of a world at one tick, as tables of whole numbers. A frame of version 2 says
 * how its scene differs from an earlier one, or from an empty one. docs/rendering.md has the format. */
#pragma once

#include "api/frames/frame.h"

enum { API_SCENE_VERSION = 2 };

typedef enum {
    API_SCENE_AGENTS,
    API_SCENE_STATUSES,
    API_SCENE_PROJECTILES,
    API_SCENE_CONFIGS,
    API_SCENE_HOSTS,
    API_SCENE_TABLE_COUNT
} ApiSceneTableId;

/* Its rows are by rising id. */
typedef struct {
    int32_t count, capacity, column_count;
    int64_t *ids;
    int32_t *cells; /* Each column has `capacity` of these. */
    ApiBuffer memory;
} ApiSceneTable;

/* A zeroed scene is empty. */
typedef struct {
    int32_t tick, archetype_count;
    ApiSceneTable tables[API_SCENE_TABLE_COUNT];
} ApiScene;

typedef struct {
    const ApiScene *since; /* This is NULL for a key frame. */
    ApiBuffer *out;
} ApiSceneFrame;

/* Captures the scene, and appends each of the frames that lead to it as one line of JSON. When memory runs out, it
 * returns false, leaves the scene empty and fails the buffers. */
bool api_write_scene(ApiScene *scene, const ApiViewpoint *viewpoint, const ApiFrameRequest *request,
                     const ApiSceneFrame *frames, int32_t frame_count);
void api_scene_free(ApiScene *scene);

/* capture.c fills the tables of an empty scene, and lists the config of each row of that table. The caller frees both,
 * also if this returns false because memory has run out. */
bool api_scene_capture(ApiScene *scene, const ApiViewpoint *viewpoint, const double *area, ApiBuffer *configs);

/* delta.c appends the text that turns one table into another. */
void api_scene_write_delta(ApiBuffer *out, const ApiSceneTable *since, const ApiSceneTable *table);
