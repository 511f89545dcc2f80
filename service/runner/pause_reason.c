/* Stores why the server paused a world, and shows that for as long as the world stays paused at the same tick. */
#include "api/json/json.h"
#include "service/runner/turn.h"
#include "service/telemetry/log.h"

#include <stdio.h>
#include <string.h>

#define PAUSE_NAME "pause"

/* The entry's value is this struct, with little-endian numbers. */
typedef struct {
    int32_t epoch, tick;
    char reason[384];
} StoredPause;

void pause_for(LiveWorld *world, const char *reason) {
    log_line(LOG_ERROR, "world %s is paused at tick %d: %s", world->id, world->now.tick, reason);
    live_world_set_running(world, false);
    StoredPause stored = {.epoch = world->now.epoch, .tick = world->now.tick};
    snprintf(stored.reason, sizeof stored.reason, "%s", reason);
    live_world_put_metadata(world, METADATA_RUNNER, PAUSE_NAME, &stored, sizeof stored);
}

void forget_pause_reason(LiveWorld *world) {
    if (live_world_metadata(world, METADATA_RUNNER, PAUSE_NAME))
        live_world_delete_metadata(world, METADATA_RUNNER, PAUSE_NAME);
}

static json_t *add_reason(json_t *json, const Blob *value, Moment at) {
    StoredPause stored;
    if (!value || value->size != sizeof stored) return json;
    memcpy(&stored, value->bytes, sizeof stored);
    if (stored.epoch != at.epoch || stored.tick != at.tick) return json;
    stored.reason[sizeof stored.reason - 1] = '\0';
    replace_invalid_utf8(stored.reason);
    return api_json_set(json, "pauseReason", json_string(stored.reason));
}

json_t *add_pause_reason(json_t *json, LiveWorld *world, Moment at) {
    return add_reason(json, live_world_metadata(world, METADATA_RUNNER, PAUSE_NAME), at);
}

json_t *add_committed_pause_reason(json_t *json, LiveWorld *world, Moment at) {
    Blob *value = metadata_find(&world->metadata, METADATA_RUNNER, PAUSE_NAME);
    json = add_reason(json, value, at);
    blob_release(value);
    return json;
}
