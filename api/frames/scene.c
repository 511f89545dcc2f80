/* This file writes the JSON of frames of version 2. */
#include "api/frames/scene.h"

#include "api/codec/encode.h"
#include "api/frames/frame_view.h"
#include "api/json/json.h"

static const char *const table_names[API_SCENE_TABLE_COUNT] = {"agents", "statuses", "projectiles", "configs", "hosts"};

void api_scene_free(ApiScene *scene) {
    for (int32_t i = 0; i < API_SCENE_TABLE_COUNT; i++) api_buffer_free(&scene->tables[i].memory);
    *scene = (ApiScene){0};
}

/* Takes ownership of `value`, which is NULL if memory has run out. */
static void write_member(ApiBuffer *out, const char *key, json_t *value) {
    api_buffer_printf(out, ",\"%s\":", key);
    api_json_write(out, value, API_JSON_COMPACT);
    json_decref(value);
}

static void write_names(ApiBuffer *out, const MusterScenario *scenario) {
    json_t *archetypes = json_array(), *statuses = json_array();
    for (int32_t i = 0; i < scenario->archetypes.count; i++)
        archetypes = api_json_append(archetypes, json_string(scenario->archetypes.items[i].name));
    for (int32_t i = 0; i < scenario->statuses.count; i++)
        statuses = api_json_append(statuses, json_string(scenario->statuses.items[i].name));
    api_buffer_printf(out, ",\"tickRate\":%d", scenario->tick_rate);
    write_member(out, "archetypeNames", archetypes);
    write_member(out, "statusNames", statuses);
}

static void write_new_configs(ApiBuffer *out, const ApiSceneTable *since, const ApiSceneTable *table,
                              const MusterFxConfig *const *configs) {
    json_t *list = json_array();
    for (int32_t row = 0, at = 0; row < table->count; row++) {
        while (at < since->count && since->ids[at] < table->ids[row]) at++;
        if (at == since->count || since->ids[at] != table->ids[row])
            list = api_json_append(list, api_encode(&muster_fx_config_schema, configs[row]));
    }
    write_member(out, "newConfigs", list);
}

static void write_changes(const ApiSceneFrame *frame, const ApiScene *scene, const MusterWorld *world,
                          const MusterFxConfig *const *configs) {
    static const ApiScene empty;
    const ApiScene *since = frame->since ? frame->since : &empty;
    write_member(frame->out, "since", frame->since ? json_integer(since->tick) : json_null());
    api_buffer_printf(frame->out, ",\"terrainRevision\":%d", muster_world_summary(world).terrain_revision);
    if (scene->archetype_count != since->archetype_count) write_names(frame->out, muster_world_scenario(world));
    for (int32_t i = 0; i < API_SCENE_TABLE_COUNT; i++) {
        api_buffer_printf(frame->out, ",\"%s\":\"", table_names[i]);
        api_scene_write_delta(frame->out, &since->tables[i], &scene->tables[i]);
        api_buffer_append_text(frame->out, "\"");
    }
    write_new_configs(frame->out, &since->tables[API_SCENE_CONFIGS], &scene->tables[API_SCENE_CONFIGS], configs);
}

bool api_write_scene(ApiScene *scene, const ApiViewpoint *viewpoint, const ApiFrameRequest *request,
                     const ApiSceneFrame *frames, int32_t frame_count) {
    FrameView view = frame_view_of(viewpoint, request->area);
    int32_t agent_count = muster_world_body_count(view.world, view.filter);
    bool is_dense = agent_count > request->max_agents;
    ApiBuffer configs = {0};
    *scene = (ApiScene){muster_world_tick(view.world),
                        .archetype_count = muster_world_scenario(view.world)->archetypes.count};
    bool ok = is_dense || api_scene_capture(scene, viewpoint, request->area, &configs);
    for (const ApiSceneFrame *frame = frames; frame < frames + frame_count; frame++) {
        frame->out->failed |= !ok;
        if (!ok) continue;
        frame_write_head(frame->out, &view, API_SCENE_VERSION, agent_count);
        write_changes(frame, scene, view.world, (void *)configs.bytes);
        if (is_dense) frame_write_density(frame->out, &view);
        api_buffer_append_text(frame->out, "}");
    }
    api_buffer_free(&configs);
    if (!ok) api_scene_free(scene);
    return ok;
}
