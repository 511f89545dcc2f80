#include "tests/fuzz/fuzz.h"

#include "api/events/writer.h"
#include "api/frames/scene.h"
#include "api/views/observation.h"
#include "api/views/views.h"
#include "service/platform/files.h"
#include "service/platform/memory_budget.h"

#include <stdlib.h>

#define SAMPLE "tests/fixtures/v1/world.snapshot"
enum { BUDGET_BYTES = 4 << 20, MOST_OF_EACH = 100, MOST_READINGS = 60, TICKS = 6, LISTED = 8 };

/* A clock that makes the same input run out of time at the same place. */
static int64_t count_readings(void *context) {
    (void)context;
    static int64_t readings;
    return readings++;
}

MusterRuntime fuzz_runtime(void) {
    static MemoryBudget budget = {.limit_bytes = BUDGET_BYTES};
    return (MusterRuntime){memory_budget_allocator(&budget), .time_limit = {count_readings, MOST_READINGS, NULL}};
}

static void lower(int32_t *limit) {
    if (*limit == MUSTER_UNSET || *limit > MOST_OF_EACH) *limit = MOST_OF_EACH;
}

MusterWorld *fuzz_create_world(MusterScenario *scenario) {
    lower(&scenario->max_agents);
    lower(&scenario->max_fx_hosts);
    lower(&scenario->max_projectiles);
    MusterRuntime runtime = fuzz_runtime();
    MusterError error = {0};
    MusterWorld *world = muster_world_create(scenario, &runtime, &error);
    if (!world) fuzz_check_error(&error);
    return world;
}

MusterWorld *fuzz_sample_world(void) {
    static MusterWorld *sample;
    MusterRuntime runtime = fuzz_runtime();
    MusterError error;
    if (!sample) {
        ApiBuffer bytes = {0};
        REQUIRE(file_read(SAMPLE, FILE_MAX_BYTES, &bytes, &error));
        sample = muster_world_load((const uint8_t *)bytes.bytes, bytes.size, &runtime, &error);
        api_buffer_free(&bytes);
    }
    MusterWorld *copy = sample ? muster_world_clone(sample, &runtime, &error) : NULL;
    REQUIRE(copy);
    return copy;
}

/* Empties the buffer. */
static void require_json(ApiBuffer *text) {
    json_t *json = text->failed ? NULL : json_loadb(text->bytes, text->size, 0, NULL);
    REQUIRE(json || text->failed);
    json_decref(json);
    api_buffer_free(text);
}

static void require_view(json_t *view) {
    REQUIRE(view);
    json_decref(view);
}

static void write_events(const MusterEvents *events) {
    ApiBuffer text = {0};
    for (int32_t i = 0; i < events->span_count; i++) {
        const MusterEventSpan *span = &events->spans[i];
        api_write_event(&text, events, span->type, muster_span_event(span, span->count - 1));
        require_json(&text);
    }
}

static void write_views(const MusterWorld *world) {
    const MusterScenario *scenario = muster_world_scenario(world);
    MusterSummary summary = muster_world_summary(world);
    require_view(api_view_world(&(ApiWorldStatus){.id = "fuzz", .speed = 1}, scenario, &summary));
    MusterAgent agents[LISTED];
    MusterProjectile projectiles[LISTED];
    MusterFxHost hosts[LISTED];
    for (int32_t i = muster_world_agents(world, 0, agents, LISTED); i-- > 0;)
        require_view(api_view_agent(&agents[i], scenario));
    for (int32_t i = muster_world_projectiles(world, 0, projectiles, LISTED); i-- > 0;)
        require_view(api_view_projectile(&projectiles[i]));
    for (int32_t i = muster_world_fx_hosts(world, 0, hosts, LISTED); i-- > 0;)
        require_view(api_view_fx_host(&hosts[i]));

    ApiBuffer text = {0};
    api_write_observation(&text, world, &(ApiObservationRequest){0}, NULL);
    require_json(&text);
    api_write_frame(&text, &(ApiViewpoint){.world = world}, &(ApiFrameRequest){.max_agents = LISTED});
    require_json(&text);
    ApiScene scene;
    api_write_scene(&scene, &(ApiViewpoint){.world = world}, &(ApiFrameRequest){.max_agents = LISTED},
                    &(ApiSceneFrame){NULL, &text}, 1);
    api_scene_free(&scene);
    require_json(&text);
}

/* NULL when memory runs out, which is the only excuse. */
static MusterWorld *reload(const MusterWorld *world) {
    MusterRuntime runtime = fuzz_runtime();
    MusterSnapshot snapshot = {0};
    MusterError error;
    REQUIRE(muster_world_save(world, MUSTER_SNAPSHOT_CHECKPOINT, &snapshot, &error));
    MusterWorld *copy = muster_world_load(snapshot.bytes, snapshot.size, &runtime, &error);
    if (!copy && error.status != MUSTER_OUT_OF_MEMORY && error.status != MUSTER_TIMED_OUT) {
        fprintf(stderr, "a checkpoint does not load: %s: %s\n", error.field, error.message);
        abort();
    }
    free(snapshot.bytes);
    return copy;
}

static bool step(MusterWorld *world) {
    const MusterEvents *events = muster_world_step(world, &(MusterError){0});
    if (events) write_events(events);
    return events;
}

void fuzz_exercise_world(MusterWorld *world) {
    if (!world) return;
    for (int tick = 0; tick < TICKS && step(world); tick++) continue;
    if (!muster_world_is_spoiled(world)) {
        write_views(world);
        MusterWorld *copy = reload(world);
        if (copy && step(copy) && step(world)) REQUIRE(muster_world_hash(copy) == muster_world_hash(world));
        if (copy) muster_world_destroy(copy);
    }
    muster_world_destroy(world);
}
