/* The C client's reading of a stream: its Server-Sent Events, frames and payloads. */
#include "api/clients/c/src/bindings.h"
#include "api/clients/c/src/sse.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

typedef struct {
    Bindings bindings;
    MusterScene scene;
} Reading;

static void sample(void *user, const MusterScene *scene) {
    (void)user;
    double tick = muster_scene_tick(scene) - 0.5;
    for (int32_t i = 0; i < muster_scene_count(scene, MUSTER_SCENE_AGENTS); i++) {
        MusterSceneAgent agent = muster_scene_agent(scene, i, tick);
        assert(agent.progress >= 0 && agent.progress <= 1 && muster_scene_archetype_name(scene, agent.archetype));
        assert(muster_scene_find(scene, MUSTER_SCENE_AGENTS, scene->tables[MUSTER_SCENE_AGENTS].ids[i]) == i);
    }
    for (int32_t i = 0; i < muster_scene_count(scene, MUSTER_SCENE_STATUSES); i++) muster_scene_status(scene, i);
    for (int32_t i = 0; i < muster_scene_count(scene, MUSTER_SCENE_PROJECTILES); i++)
        muster_scene_projectile(scene, i, tick);
    for (int32_t i = 0; i < muster_scene_count(scene, MUSTER_SCENE_HOSTS); i++)
        assert(muster_scene_host(scene, i, tick).config->json[0] == '{');
}

static bool on_message(void *context, const char *id, const char *data, size_t size) {
    (void)id;
    Reading *reading = context;
    json_t *message = json_loadb(data, size, 0, NULL);
    muster_bindings_deliver(&reading->bindings, &reading->scene, message, data);
    json_decref(message);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Reading reading = {0};
    SseParser parser = {on_message, .context = &reading};
    muster_bindings_add(&reading.bindings, &(MusterReceiver){.on_frame = sample}, NULL, NULL, 0);
    muster_sse_feed(&parser, (const char *)bytes, size / 2);
    muster_sse_feed(&parser, (const char *)bytes + size / 2, size - size / 2);
    muster_sse_clear(&parser);
    muster_bindings_free(&reading.bindings);
    muster_scene_free(&reading.scene);
    return 0;
}
