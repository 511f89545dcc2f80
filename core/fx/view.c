/* The public functions that read a world's FX hosts. A listing merges the two pools by id. */
#include "world/state.h"

static const FxHost *find_host(const MusterWorld *world, int64_t id) {
    const FxHosts *hosts = &world->host_pools[pool_of_id(id)].hosts;
    int32_t index = hosts_find(hosts, id);
    return index == NO_ROW ? NULL : &hosts->items[index];
}

bool muster_world_fx_host(const MusterWorld *world, int64_t id, MusterFxHost *view) {
    const FxHost *host = find_host(world, id);
    if (host) *view = host_view(world, host);
    return host != NULL;
}

bool muster_world_fx_refresh(const MusterWorld *world, int64_t id, MusterFxEvent *event) {
    const FxHost *host = find_host(world, id);
    if (!host || host->state != HOST_ACTIVE) return false;
    *event = host_event(world, host, MUSTER_FX_REFRESH);
    return true;
}

static int64_t id_at(const FxHosts *hosts, int32_t index) {
    return index < hosts->count ? hosts->items[index].id : INT64_MAX;
}

int32_t muster_world_fx_hosts(const MusterWorld *world, int64_t after_id, MusterFxHost *views, int32_t capacity) {
    if (after_id == INT64_MAX) return 0;
    const FxHosts *pools[] = {&world->host_pools[FX_POOL_NETWORKED].hosts, &world->host_pools[FX_POOL_LOCAL].hosts};
    int32_t next[] = {hosts_seek(pools[0], after_id + 1), hosts_seek(pools[1], after_id + 1)}, count = 0;
    while (count < capacity) {
        int pool = id_at(pools[1], next[1]) < id_at(pools[0], next[0]);
        if (next[pool] == pools[pool]->count) break;
        const FxHost *host = &pools[pool]->items[next[pool]++];
        if (host->state != HOST_GONE) views[count++] = host_view(world, host);
    }
    return count;
}

uint64_t muster_fx_config_hash(const MusterFxConfig *config) {
    return (uint64_t)fx_template_of(config)->hash;
}

const MusterFxConfig *muster_world_archetype_fx(const MusterWorld *world, int32_t archetype, int32_t index) {
    const CompiledArchetype *compiled = &world->archetypes[archetype];
    for (FxCue cue = 0; cue < FX_CUE_COUNT; cue++) {
        int32_t count = fx_cue_configs(compiled->config, cue)->count;
        if (index < count) return &compiled->fx_templates[cue][index]->config;
        index -= count;
    }
    return NULL;
}
