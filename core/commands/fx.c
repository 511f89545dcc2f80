/* The commands that spawn, despawn and refresh FX hosts. Their events are raised in the next tick's FX phase. */
#include "commands/commands.h"
#include "world/pool.h"

static bool check_agent(const MusterWorld *world, int32_t id, const char *field, MusterError *error) {
    if (id == MUSTER_NOBODY || pool_find(world, id) != NO_ROW) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, field,
                       "there is no agent %d; give one that exists, or leave it out", id);
}

/* Returns how many hosts the request makes. That is none if it is disabled, or bound to a clip that its owner is not
 * playing. */
static int32_t quantity_of(const MusterWorld *world, const MusterFxRequest *request) {
    int32_t owner = pool_find(world, request->owner_id);
    int32_t clip = owner != NO_ROW ? world->agents.ai_states[owner].clip : request->config.bind_to_anim_index;
    return fx_plays_with_clip(&request->config, clip) ? request->config.quantity : 0;
}

/* Checks one request, and adds its hosts to `counts`, which has a running total for each pool. */
static bool check_request(const MusterWorld *world, const MusterFxRequest *request, int64_t *counts,
                          MusterError *error) {
    if (!check_agent(world, request->owner_id, "ownerId", error) ||
        !check_agent(world, request->attach_to_id, "attachToId", error)) {
        return false;
    }
    FxPoolType pool_type = pool_of_config(&request->config);
    int32_t room = world->scenario.max_fx_hosts - world->host_pools[pool_type].live_count;
    counts[pool_type] += quantity_of(world, request);
    return counts[pool_type] <= room ||
           muster_fail(error, MUSTER_LIMIT_EXCEEDED, "config.quantity",
                       "the world has room for %d more hosts (maxFxHosts is %d); ask for fewer", room,
                       world->scenario.max_fx_hosts);
}

static FxHostRequest host_request(const MusterWorld *world, const MusterFxRequest *request, FxTemplate *fx_template) {
    const double *position = request->position;
    FxHostRequest host = {fx_template,
                          pool_find(world, request->owner_id),
                          pool_find(world, request->attach_to_id),
                          .pose = {.facing = {1, 0}},
                          (float)request->launch_speed,
                          world->scalars.tick + 1};
    if (host.parent_row == NO_ROW) host.parent_row = host.owner_row;
    if (isnan(position[0])) return host;
    for (int i = 0; i < 3; i++) host.pose.position[i] = (float)position[i];
    if (!request->config.attached) host.parent_row = NO_ROW;
    return host;
}

static void add_hosts(MusterWorld *world, const MusterFxRequest *request, FxTemplate *fx_template) {
    MusterResult *result = results_add(world);
    FxHostRequest host = host_request(world, request, fx_template);
    result->count = quantity_of(world, request);
    for (int32_t i = 0; i < result->count; i++) {
        int64_t id = hosts_add(world, &host);
        if (i == 0) result->first_id = id;
    }
}

static bool reserve_hosts(MusterWorld *world, const int64_t *counts) {
    for (FxPoolType pool_type = 0; pool_type < FX_POOL_COUNT; pool_type++) {
        FxHosts *hosts = &world->host_pools[pool_type].hosts;
        if (!table_reserve(&world->memory, &hosts_layout, hosts, hosts->count + counts[pool_type])) return false;
    }
    return true;
}

static bool check_positions(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    for (int32_t i = 0; i < command->fx_requests.count; i++) {
        if (!check_on_field(world, command->fx_requests.items[i].position, "position", error))
            return muster_fail_within(error, "hosts[%d]", i);
    }
    return true;
}

static bool reserve_requests(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterFxRequest *requests = command->fx_requests.items;
    int32_t count = command->fx_requests.count;
    int64_t counts[FX_POOL_COUNT] = {0};
    for (int32_t i = 0; i < count; i++) {
        if (!check_request(world, &requests[i], counts, error)) return muster_fail_within(error, "hosts[%d]", i);
    }
    if (!results_reserve(world, count, 0, error)) return false;
    return (reserve_hosts(world, counts) && ARRAY_RESERVE_TOTAL(&world->memory, &world->spare_fx_templates, count)) ||
           muster_fail_memory(error);
}

/* All templates are made before any host is added, so that running out of memory changes nothing. */
static bool execute_requests(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterFxRequest *requests = command->fx_requests.items;
    int32_t count = command->fx_requests.count;
    FxTemplate **fx_templates = world->spare_fx_templates.items;
    int32_t made = 0;
    while (made < count && (fx_templates[made] = fx_template_for(world, &requests[made].config))) made++;
    for (int32_t i = 0; i < made; i++) {
        if (made == count) add_hosts(world, &requests[i], fx_templates[i]);
        fx_template_release(fx_templates[i]);
    }
    return made == count || muster_fail_memory(error);
}

const CommandSteps spawn_fx_steps = {check_positions, reserve_requests, execute_requests};

static bool reserve_endings(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    return results_reserve(world, 1, command->fx_host_ids.count, error);
}

static bool end_hosts(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    (void)error;
    MusterResult *result = results_add(world);
    for (int32_t i = 0; i < command->fx_host_ids.count; i++) {
        int64_t id = command->fx_host_ids.items[i];
        FxHostPool *pool = &world->host_pools[pool_of_id(id)];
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

const CommandSteps despawn_fx_steps = {.reserve = reserve_endings, end_hosts};

static bool refresh_hosts(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    (void)command, (void)error;
    for (FxPoolType pool_type = 0; pool_type < FX_POOL_COUNT; pool_type++)
        world->host_pools[pool_type].counters.needs_refresh = true;
    return true;
}

const CommandSteps refresh_fx_steps = {.execute = refresh_hosts};
