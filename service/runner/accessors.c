/* Shows the code outside this folder the parts of a world that it may read. */
#include "service/runner/internal.h"

const char *live_world_id(const LiveWorld *world) {
    return world->id;
}

int64_t live_world_key(const LiveWorld *world) {
    return world->key;
}

bool live_world_is_durable(const LiveWorld *world) {
    return world->is_durable;
}

EventBuffer *live_world_event_buffer(const LiveWorld *world) {
    return world->event_buffer;
}

WorldMetadata *live_world_committed_metadata(LiveWorld *world) {
    return &world->metadata;
}

bool live_world_has_metadata(const LiveWorld *world) {
    return atomic_load(&world->is_open);
}

const MusterWorld *live_world_state(const LiveWorld *world) {
    return world->state;
}

const MusterScenario *live_world_scenario(const LiveWorld *world) {
    return muster_world_scenario(world->state);
}

const WorldRecord *live_world_record(const LiveWorld *world) {
    return &world->record;
}

Moment live_world_now(const LiveWorld *world) {
    return world->now;
}

bool live_world_has_late_commands(const LiveWorld *world) {
    return world->has_late_commands;
}

bool live_world_is_advancing(const LiveWorld *world) {
    return world->advancing;
}

MusterWorld *live_world_clone(const LiveWorld *world, ForkPoint *point, MusterError *error) {
    *point = (ForkPoint){world->now, world->record.first_tick, world->has_late_commands, world->recovery_cost};
    return muster_world_clone(world->state, &world->worlds->runtime, error);
}
