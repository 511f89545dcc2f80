/* Agents' cues come first, by id, and then those of projectiles, in the order in which they happened. */
#include "fx/cues.h"

#include "muster/bisect.h"
#include "world/statuses.h"

/* Adds the config's `quantity` of hosts, or as many as the world's limit allows. */
static void request_hosts(MusterWorld *world, FxHostRequest request) {
    const MusterFxConfig *config = &request.fx_template->config;
    FxHostPool *pool = &world->host_pools[pool_of_config(config)];
    int32_t count = min_int(config->quantity, max_int(world->scenario.max_fx_hosts - pool->live_count, 0));
    pool->counters.skipped += config->quantity - count;
    if (!table_reserve(&world->memory, &hosts_layout, &pool->hosts, (int64_t)pool->hosts.count + count)) return;
    for (int32_t i = 0; i < count; i++) hosts_add(world, &request);
}

void request_fx(MusterWorld *world, const MusterFxConfig *config, FxHostRequest request) {
    int32_t clip =
        request.owner_row != NO_ROW ? world->agents.ai_states[request.owner_row].clip : config->bind_to_anim_index;
    if (!fx_plays_with_clip(config, clip)) return;
    request.fx_template = fx_template_for(world, config);
    request.tick = max_int(request.tick, world->scalars.tick);
    if (request.fx_template) request_hosts(world, request);
    world->memory.has_run_out |= !request.fx_template;
    fx_template_release(request.fx_template);
}

static void start_listed_fx(MusterWorld *world, const Deferred *work) {
    FxHostRequest request = {
        .owner_row = work->row, .parent_row = work->listed_fx.parent_row, .status = work->listed_fx.status};
    if (request.status && !find_held_status(world, work->row, request.status - 1)) return;
    if (request.parent_row == NO_ROW)
        request.pose = pose_at(world, gauges_of(world, work->row)->cast_to, facing_of(&world->agents, work->row));
    for (int32_t i = 0; i < work->listed_fx.configs->count; i++)
        request_fx(world, &work->listed_fx.configs->items[i], request);
}

static void end_status_fx(FxHostPool *pool, const DeferredRefs *ends) {
    for (int32_t index = 0; index < pool->hosts.count; index++) {
        const FxHost *host = &pool->hosts.items[index];
        if (!host->status) continue;
        for (int32_t end = MUSTER_BISECT(i, 0, ends->count, ends->items[i]->id < host->owner.id);
             end < ends->count && ends->items[end]->id == host->owner.id; end++) {
            if (ends->items[end]->listed_fx.status == host->status)
                hosts_end_soon(pool, index, MUSTER_FX_END_DESPAWNED);
        }
    }
}

static void update_listed_fx(MusterWorld *world) {
    const DeferredRefs *ends = gather_deferred(world, DEFERRED_STATUS_FX_END);
    for (int pool = 0; pool < FX_POOL_COUNT && ends->count > 0; pool++) end_status_fx(&world->host_pools[pool], ends);
    const DeferredRefs *starts = gather_deferred(world, DEFERRED_LISTED_FX);
    for (int32_t i = 0; i < starts->count; i++) start_listed_fx(world, starts->items[i]);
}

PREFETCHER fetch_owner(const Agents *agents, int32_t row) {
    prefetch_for_event(agents, row);
    __builtin_prefetch(agents->face_x + row);
    __builtin_prefetch(agents->face_y + row);
    __builtin_prefetch(&agents->ai_states[row].clip);
}

/* Requests hosts for each FX that the owner's archetype lists for the cue. */
static void start_agent_fx(MusterWorld *world, const Deferred *work) {
    Agent owner = agent_at(world, work->row);
    FxCue cue = work->fx.cue;
    int32_t clip = work->fx.clip >= 0 ? work->fx.clip : owner.ai->clip;
    int32_t target = cue == FX_CUE_ATTACK ? row_of(world, owner.ai->swing_target) : NO_ROW;
    for (int32_t i = 0; i < fx_cue_configs(owner.archetype->config, cue)->count; i++) {
        FxHostRequest request = {owner.archetype->fx_templates[cue][i], work->row, work->row, .tick = owner.tick};
        if (!fx_plays_with_clip(&request.fx_template->config, clip)) continue;
        bool is_at_target = request.fx_template->config.spawn_origin == MUSTER_AT_TARGET && cue == FX_CUE_ATTACK;
        if (is_at_target && target != NO_ROW) {
            request.parent_row = target;
        } else if (is_at_target && owner.ai->order == MUSTER_ORDER_ATTACK_GROUND) {
            request.parent_row = NO_ROW;
            request.pose = pose_at(world, agent_nav(&owner)->ordered_to, facing_of(owner.agents, owner.row));
        }
        request_hosts(world, request);
    }
}

static void start_projectile_fx(MusterWorld *world, const Projectile *projectile, FxCue cue) {
    const CompiledArchetype *archetype = &world->archetypes[projectile->archetype];
    for (int32_t i = 0; i < fx_cue_configs(archetype->config, cue)->count; i++) {
        FxHostRequest request = {archetype->fx_templates[cue][i],
                                 row_of(world, projectile->instigator),
                                 NO_ROW,
                                 pose_of_projectile(projectile),
                                 .tick = world->scalars.tick,
                                 .projectile_id = cue == FX_CUE_PROJECTILE ? projectile->id : 0};
        if (request.fx_template->config.enable) request_hosts(world, request);
    }
}

/* `ends` are the reports of the flights that are over, by rising id. */
static void detach_from_spent(FxHostPool *pool, const FlightReport *ends, int32_t count) {
    for (int32_t index = 0; index < pool->hosts.count && pool->riding_count > 0; index++) {
        FxHost *host = &pool->hosts.items[index];
        if (!host->projectile_id) continue;
        int32_t found = MUSTER_BISECT(i, 0, count, ends[i].projectile.id < host->projectile_id);
        if (found == count || ends[found].projectile.id != host->projectile_id) continue;
        host->left_at = pose_of_projectile(&ends[found].projectile);
        if (host->fx_template->config.despawn_when_no_parent) {
            hosts_end_soon(pool, index, MUSTER_FX_END_NO_PARENT);
        } else {
            host->projectile_id = 0;
            pool->riding_count--;
        }
    }
}

void start_cued_fx(MusterWorld *world) {
    const DeferredRefs *cues = gather_deferred(world, DEFERRED_FX_CUE);
    for (int32_t i = 0; i < cues->count; i++) {
        if (i + LOOK_AHEAD < cues->count) fetch_owner(&world->agents, cues->items[i + LOOK_AHEAD]->row);
        start_agent_fx(world, cues->items[i]);
    }
    update_listed_fx(world);
    FlightReport *reports = world->flight_reports.items;
    int32_t end_count = 0;
    for (int32_t i = 0; i < world->flight_reports.count; i++) {
        if (reports[i].moment == FLIGHT_ENDED) {
            reports[end_count++] = reports[i];
        } else {
            start_projectile_fx(world, &reports[i].projectile,
                                reports[i].moment == FLIGHT_FIRED ? FX_CUE_PROJECTILE : FX_CUE_IMPACT);
        }
    }
    for (int pool = 0; pool < FX_POOL_COUNT && end_count > 0; pool++)
        detach_from_spent(&world->host_pools[pool], reports, end_count);
    world->flight_reports.count = 0;
}
