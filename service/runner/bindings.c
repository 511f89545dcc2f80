/* Stores each change of bindings as one metadata entry. An entry's name is its epoch, tick, cause and number, so
 * entries sort in the order in which they took effect. */
#include "service/runner/bindings.h"

#include "muster/bisect.h"
#include "service/runner/internal.h"

#include <stdio.h>
#include <string.h>

/* The value of a binding's entry is the receiver's name, padded with zeros, followed by little-endian ranges. */
typedef struct {
    char receiver[MUSTER_RECEIVER_NAME_SIZE];
    IdRange ranges[];
} Binding;

/* The letters make the commands that came before a tick sort before that tick's waves. */
typedef enum { BY_COMMAND = 'c', BY_WAVE = 'w', AFTER_ALL = 'z' } Cause;

static const char *name_of(char name[METADATA_NAME_SIZE], int32_t epoch, int32_t tick, Cause cause, int32_t number) {
    snprintf(name, METADATA_NAME_SIZE, "%010d-%010d-%c%010d", epoch, tick, (char)cause, number);
    return name;
}

static const Binding *binding_of(const Blob *value) {
    return (const Binding *)(const void *)value->bytes;
}

static int32_t range_count(const Blob *value) {
    return (int32_t)((value->size - sizeof(Binding)) / sizeof(IdRange));
}

static void put(LiveWorld *world, const char *name, const char *receiver, const IdRange *ranges, int32_t count) {
    if (count == 0 || (receiver[0] && !live_world_metadata(world, METADATA_RECEIVER, receiver))) return;
    char head[sizeof(Binding)] = "";
    snprintf(head, sizeof head, "%s", receiver);
    ApiBuffer value = {0};
    api_buffer_append(&value, head, sizeof head);
    api_buffer_append(&value, ranges, (size_t)count * sizeof *ranges);
    live_world_put_metadata(world, METADATA_BINDING, name, value.failed ? NULL : value.bytes, value.size);
    api_buffer_free(&value);
}

/* A tick's bindings by command are numbered from 0 with no gap, so a binary search finds the first free number. */
static int32_t next_command_number(LiveWorld *world, int32_t epoch, int32_t tick) {
    char name[METADATA_NAME_SIZE];
    return MUSTER_BISECT(number, 0, live_world_metadata_count(world, METADATA_BINDING),
                         live_world_metadata(world, METADATA_BINDING, name_of(name, epoch, tick, BY_COMMAND, number)));
}

void bindings_add(LiveWorld *world, const char *receiver, const IdRange *ranges, int32_t count) {
    char name[METADATA_NAME_SIZE];
    int32_t epoch = world->now.epoch, tick = world->now.tick + 1;
    put(world, name_of(name, epoch, tick, BY_COMMAND, next_command_number(world, epoch, tick)), receiver, ranges,
        count);
}

void bindings_add_group(LiveWorld *world, const char *receiver, int32_t first_id, int32_t count) {
    if (receiver && receiver[0] && count > 0)
        bindings_add(world, receiver, &(IdRange){first_id, first_id + count - 1}, 1);
}

void bindings_add_first_spawns(LiveWorld *world) {
    const MusterSpawnList *spawns = &muster_world_scenario(world->state)->spawns;
    int32_t next_id = 1;
    for (int32_t i = 0; i < spawns->count; i++) {
        const MusterSpawn *spawn = &spawns->items[i];
        if (spawn->at_tick > 0) continue;
        int32_t count = spawn->count != MUSTER_UNSET ? spawn->count
                        : spawn->positions.given     ? spawn->positions.count
                                                     : 1;
        bindings_add_group(world, spawn->receiver, next_id, count);
        next_id += count;
    }
}

void bindings_add_waves(LiveWorld *world, int32_t epoch, const MusterEvents *events) {
    for (int32_t i = 0; i < events->group_count; i++) {
        const MusterGroup *group = &events->groups[i];
        char name[METADATA_NAME_SIZE];
        if (!group->receiver[0] || metadata_has(&world->metadata, METADATA_BINDING,
                                                name_of(name, epoch, events->tick, BY_WAVE, group->first_id)))
            continue;
        put(world, name, group->receiver, &(IdRange){group->first_id, group->first_id + group->count - 1}, 1);
    }
}

void bindings_drop_before(WorldMetadata *metadata, int32_t epoch) {
    char name[METADATA_NAME_SIZE];
    metadata_drop_before(metadata, METADATA_BINDING, name_of(name, epoch, 0, BY_COMMAND, 0));
}

static bool binds(const Blob *value, const void *unique_id) {
    return id_ranges_hold(binding_of(value)->ranges, range_count(value), *(const int32_t *)unique_id);
}

json_t *bindings_view(LiveWorld *world, int32_t unique_id) {
    char name[METADATA_NAME_SIZE];
    Blob *value = metadata_find_last(&world->metadata, METADATA_BINDING,
                                     name_of(name, world->now.epoch, 0, BY_COMMAND, 0), binds, &unique_id);
    bool is_bound = value && metadata_has(&world->metadata, METADATA_RECEIVER, binding_of(value)->receiver);
    json_t *json = is_bound ? json_string(binding_of(value)->receiver) : json_null();
    blob_release(value);
    return json;
}

bool bound_agents_advance(BoundAgents *bound, WorldMetadata *metadata, const char *receiver, int32_t epoch,
                          int32_t tick) {
    char end[METADATA_NAME_SIZE];
    name_of(end, epoch, tick, AFTER_ALL, 0);
    if (bound->epoch != epoch || strcmp(bound->last_name, end) > 0) {
        bound->epoch = epoch;
        bound->ids.count = 0;
        name_of(bound->last_name, epoch, 0, BY_COMMAND, 0);
    }
    MetadataEntry entry = {.kind = METADATA_BINDING};
    memcpy(entry.name, bound->last_name, sizeof entry.name);
    bool ok = true;
    while (ok && metadata_next(metadata, &entry) && strcmp(entry.name, end) < 0) {
        const Binding *binding = binding_of(entry.value);
        ok = id_ranges_change(&bound->ids, binding->ranges, range_count(entry.value),
                              strcmp(binding->receiver, receiver) == 0);
        if (ok) memcpy(bound->last_name, entry.name, sizeof entry.name);
    }
    blob_release(entry.value);
    return ok;
}
