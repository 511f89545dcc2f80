/* Commands for FX hosts. */
#include "commands/commands.h"
#include "config/value_hash.h"
#include "world/pool.h"

static bool check_agent(const MusterWorld *world, int32_t id, const char *field, MusterError *error) {
    if (id == MUSTER_NOBODY || pool_find(world, id) != NO_ROW) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, field,
                       "there is no agent %d; give one that exists, or leave it out", id);
}

static int32_t quantity_of(const MusterWorld *world, const MusterFxRequest *request) {
    int32_t owner = pool_find(world, request->owner_id);
    int32_t clip = owner != NO_ROW ? world->agents.minds[owner].clip : request->config.bind_to_anim_index;
    return effect_plays_with(&request->config, clip) ? request->config.quantity : 0;
}

static bool check_request(const MusterWorld *world, const MusterFxRequest *request, int64_t *counts,
                          MusterError *error) {
    if (!check_agent(world, request->owner_id, "ownerId", error) ||
        !check_agent(world, request->attach_to_id, "attachToId", error) ||
        !check_on_field(world, request->position, "position", error)) {
        return false;
    }
    PoolTag tag = pool_of_config(&request->config);
    int32_t room = world->scenario.max_fx_hosts - world->host_pools[tag].live_count;
    counts[tag] += quantity_of(world, request);
    return counts[tag] <= room || muster_fail(error, MUSTER_LIMIT_EXCEEDED, "config.quantity",
                                              "the world has room for %d more hosts (maxFxHosts is %d); ask for fewer",
                                              room, world->scenario.max_fx_hosts);
}

/* A new reference to an effect of that config, shared with a recent request if there was one. */
static Effect *effect_for(MusterWorld *world, const MusterFxConfig *config) {
    int64_t hash = (int64_t)value_hash(&muster_fx_config_schema, config);
    Effect **recent = &world->recent_effects[(uint64_t)hash % RECENT_EFFECTS];
    if (!*recent || (*recent)->hash != hash) {
        effect_release(*recent);
        *recent = effect_create(config);
    }
    return *recent ? effect_retain(*recent) : NULL;
}

static HostRequest host_request(const MusterWorld *world, const MusterFxRequest *request, Effect *effect) {
    const double *position = request->position;
    HostRequest host = {effect,
                        pool_find(world, request->owner_id),
                        pool_find(world, request->attach_to_id),
                        .pose = {.facing = {1, 0}},
                        (float)request->launch_speed,
                        world->facts.tick + 1};
    if (host.parent_row == NO_ROW) host.parent_row = host.owner_row;
    if (isnan(position[0])) return host;
    for (int i = 0; i < 3; i++) host.pose.position[i] = (float)position[i];
    if (!request->config.attached) host.parent_row = NO_ROW;
    return host;
}

static void add_hosts(MusterWorld *world, const MusterFxRequest *request, Effect *effect) {
    MusterResult *result = results_add(world);
    HostRequest host = host_request(world, request, effect);
    result->count = quantity_of(world, request);
    for (int32_t i = 0; i < result->count; i++) {
        int64_t id = hosts_add(world, &host);
        if (i == 0) result->first_id = id;
    }
}

static bool reserve_hosts(MusterWorld *world, const int64_t *counts) {
    for (PoolTag tag = 0; tag < POOL_COUNT; tag++) {
        Hosts *hosts = &world->host_pools[tag].hosts;
        if (!table_reserve(&world->memory, &hosts_layout, hosts, hosts->count + counts[tag])) return false;
    }
    return true;
}

bool command_spawn_fx(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterFxRequest *requests = command->fx_requests.items;
    int32_t count = command->fx_requests.count;
    int64_t counts[POOL_COUNT] = {0};
    for (int32_t i = 0; i < count; i++) {
        if (!check_request(world, &requests[i], counts, error)) return muster_fail_within(error, "hosts[%d]", i);
    }
    if (!results_reserve(world, count, 0, error)) return false;
    if (!reserve_hosts(world, counts) || !ARRAY_RESERVE(&world->memory, &world->spare_effects, count))
        return muster_fail_memory(error);

    Effect **effects = world->spare_effects.items;
    int32_t made = 0;
    while (made < count && (effects[made] = effect_for(world, &requests[made].config))) made++;
    for (int32_t i = 0; i < made; i++) {
        if (made == count) add_hosts(world, &requests[i], effects[i]);
        effect_release(effects[i]);
    }
    return made == count || muster_fail_memory(error);
}

bool command_despawn_fx(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    if (!results_reserve(world, 1, command->fx_host_ids.count, error)) return false;
    MusterResult *result = results_add(world);
    for (int32_t i = 0; i < command->fx_host_ids.count; i++) {
        int64_t id = command->fx_host_ids.items[i];
        HostPool *pool = &world->host_pools[pool_of_id(id)];
        int32_t index = hosts_find(&pool->hosts, id);
        if (index == NO_ROW || pool->hosts.items[index].is_ending) {
            results_reject(world, id, index == NO_ROW ? MUSTER_REJECT_NOT_FOUND : MUSTER_REJECT_DESPAWNING);
        } else {
            hosts_end_soon(pool, index, MUSTER_FX_END_DESPAWNED);
            result->count++;
        }
    }
    return true;
}

bool command_refresh_fx(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    (void)command, (void)error;
    for (PoolTag tag = 0; tag < POOL_COUNT; tag++) world->host_pools[tag].facts.needs_refresh = true;
    return true;
}
