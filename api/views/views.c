/* This file builds the views of a world and of the things in it. shapes.c describes the same JSON, and must change with
 * it. */
#include "api/views/views.h"

#include "api/codec/encode.h"
#include "api/json/json.h"

static json_t *view_name(const MusterEnum *names, int32_t index) {
    return json_string(names->names[index]);
}

json_t *api_view_team_list(uint32_t teams) {
    json_t *list = json_array();
    for (; teams; teams &= teams - 1) list = api_json_append(list, json_integer(__builtin_ctz(teams)));
    return list;
}

json_t *api_view_outcome(const MusterOutcome *outcome) {
    if (outcome->tick == 0) return json_null();
    json_t *view = json_object();
    view = api_json_set(view, "winner", outcome->winner == MUSTER_NOBODY ? json_null() : json_integer(outcome->winner));
    if (outcome->has_alliances) view = api_json_set(view, "winners", api_view_team_list(outcome->winners));
    view = api_json_set(view, "tick", json_integer(outcome->tick));
    return api_json_set(view, "reason", view_name(&muster_outcome_reason_names, outcome->reason));
}

static json_t *view_team(int32_t index, const MusterTeam *team, bool has_details) {
    json_t *view = api_json_set(json_object(), "team", json_integer(index));
    view = api_json_set(view, "alive", json_integer(team->alive));
    view = api_json_set(view, "dead", json_integer(team->dead));
    view = api_json_set(view, "health", json_real(team->health));
    view = api_json_set(view, "kills", json_integer(team->kills));
    view = api_json_set(view, "damage", json_real(team->damage));
    view = api_json_set(view, "score", json_real(team->score));
    if (!has_details) return view;
    view = api_json_set(view, "friendlyKills", json_integer(team->friendly_kills));
    view = api_json_set(view, "friendlyDamage", json_real(team->friendly_damage));
    view = api_json_set(view, "damageTaken", json_real(team->damage_taken));
    view = api_json_set(view, "fallKills", json_integer(team->fall_kills));
    view = api_json_set(view, "shieldDamage", json_real(team->shield_damage));
    return api_json_set(view, "healing", json_real(team->healing));
}

static json_t *view_counters(const MusterWorld *world, int32_t team) {
    const MusterCounterAmounts *counters = &muster_world_scenario(world)->counters;
    json_t *view = json_object();
    for (int32_t i = 0; i < counters->count; i++)
        view = api_json_set(view, counters->items[i].name, json_real(muster_world_counter(world, i, team)));
    return view;
}

static json_t *view_powers(const MusterWorld *world, int32_t team) {
    const MusterScenario *scenario = muster_world_scenario(world);
    json_t *view = json_object();
    for (int32_t i = 0; i < scenario->powers.count; i++) {
        if (muster_power_is_for(&scenario->powers.items[i], team))
            view = api_json_set(view, scenario->powers.items[i].name,
                                json_integer(muster_world_power_ready_tick(world, i, team)));
    }
    return view;
}

json_t *api_add_game_to_teams(json_t *owner, const MusterWorld *world) {
    const MusterScenario *scenario = muster_world_scenario(world);
    json_t *teams = json_object_get(owner, "teams");
    bool ok = true;
    for (size_t i = 0; i < json_array_size(teams); i++) {
        json_t *view = json_array_get(teams, i);
        int32_t team = (int32_t)json_integer_value(json_object_get(view, "team"));
        if (scenario->counters.count > 0) ok &= json_object_set_new(view, "counters", view_counters(world, team)) == 0;
        if (scenario->powers.count > 0)
            ok &= json_object_set_new(view, "powerReadyTicks", view_powers(world, team)) == 0;
    }
    if (!ok) json_decref(owner);
    return ok ? owner : NULL;
}

json_t *api_view_teams(const MusterSummary *summary) {
    json_t *teams = json_array();
    for (int32_t i = 0; i < MUSTER_TEAM_COUNT; i++)
        if (summary->teams[i].has_played)
            teams = api_json_append(teams, view_team(i, &summary->teams[i], summary->has_team_details));
    return teams;
}

static json_t *view_skipped(const MusterSummary *summary) {
    json_t *view = api_json_set(json_object(), "agents", json_integer(summary->skipped_agents));
    view = api_json_set(view, "fxHosts", json_integer(summary->skipped_fx_hosts));
    return api_json_set(view, "projectiles", json_integer(summary->skipped_projectiles));
}

json_t *api_view_world(const ApiWorldStatus *status, const MusterScenario *scenario, const MusterSummary *summary) {
    int32_t fx_host_count = summary->networked_fx_hosts.active + summary->local_fx_hosts.active;
    json_t *view = api_json_set(json_object(), "id", json_string(status->id));
    view = api_json_set(view, "description", json_string(status->description ? status->description : ""));
    view = api_json_set(view, "epoch", json_integer(status->epoch));
    view = api_json_set(view, "tick", json_integer(summary->tick));
    view = api_json_set(view, "running", json_boolean(status->running));
    view = api_json_set(view, "speed", json_real(status->speed));
    view = api_json_set(view, "rules", json_integer(scenario->rules));
    view = api_json_set(view, "tickRate", json_integer(scenario->tick_rate));
    view = api_json_set(view, "seed", json_integer(scenario->seed));
    view = api_json_set(view, "size", json_pack("[f,f]", scenario->size[0], scenario->size[1]));
    view = api_json_set(view, "terrainRevision", json_integer(summary->terrain_revision));
    view = api_json_set(view, "outcome", api_view_outcome(&summary->outcome));
    view = api_json_set(view, "teams", api_view_teams(summary));
    view = api_json_set(view, "agentCount", json_integer(summary->living_count));
    view = api_json_set(view, "fxHostCount", json_integer(fx_host_count));
    return api_json_set(view, "skipped", view_skipped(summary));
}

static json_t *view_pool(const MusterPool *pool) {
    return json_pack("{s:i,s:i}", "active", pool->active, "idle", pool->idle);
}

static json_t *view_host_pool(const MusterPool *pool) {
    json_t *expiry = pool->next_expiry_tick ? json_integer(pool->next_expiry_tick) : json_null();
    return api_json_set(view_pool(pool), "nextExpiryTick", expiry);
}

json_t *api_view_pools(const MusterSummary *summary) {
    json_t *view = api_json_set(json_object(), "agents", view_pool(&summary->agents));
    view = api_json_set(view, "networkedFxHosts", view_host_pool(&summary->networked_fx_hosts));
    return api_json_set(view, "localFxHosts", view_host_pool(&summary->local_fx_hosts));
}

json_t *api_view_hash(int32_t tick, uint64_t hash) {
    return api_json_set(json_pack("{s:i}", "tick", tick), "hash", api_json_hash(hash));
}

static json_t *view_debuffs(const MusterDebuffs *debuffs) {
    json_t *view = api_json_set(json_object(), "isLaunched", json_boolean(debuffs->is_launched));
    view = api_json_set(view, "slowStacks", json_integer(debuffs->slow_stacks));
    view = api_json_set(view, "speedFactor", api_json_float(debuffs->speed_factor));
    view = api_json_set(view, "damageOverTimeStacks", json_integer(debuffs->over_time_stacks));
    return api_json_set(view, "damageOverTimeLeft", api_json_points(debuffs->over_time_left));
}

static json_t *view_statistics(const MusterStatistics *statistics) {
    json_t *view = api_json_set(json_object(), "totalDamage", api_json_points(statistics->total_damage));
    view = api_json_set(view, "totalDamageTaken", api_json_points(statistics->total_damage_taken));
    view = api_json_set(view, "totalKills", json_integer(statistics->total_kills));
    view = api_json_set(view, "totalScore", api_json_points(statistics->total_score));
    return api_json_set(view, "totalTime", api_json_float(statistics->total_time));
}

static json_t *view_statuses(const MusterAgent *agent, const MusterScenario *scenario) {
    json_t *list = json_array();
    for (const MusterHeldStatus *held = agent->statuses; held < agent->statuses + agent->status_count; held++) {
        json_t *view =
            json_pack("{s:s,s:i}", "name", scenario->statuses.items[held->index].name, "stacks", held->stacks);
        list = api_json_append(
            list, api_json_set(view, "endTick", held->end_tick ? json_integer(held->end_tick) : json_null()));
    }
    return list;
}

static json_t *view_cooldowns(const MusterAgent *agent, const MusterArchetype *archetype) {
    json_t *list = json_array();
    for (int32_t i = 0; i < archetype->abilities.count; i++)
        list = api_json_append(list, json_pack("{s:s,s:i}", "name", archetype->abilities.items[i].name, "readyTick",
                                               agent->ability_ready_ticks[i]));
    return list;
}

/* Each of these is shown only where the scenario has a use for it. */
static json_t *with_gameplay(json_t *view, const MusterAgent *agent, const MusterScenario *scenario) {
    const MusterArchetype *archetype = &scenario->archetypes.items[agent->archetype];
    if (archetype->shield.max > 0) view = api_json_set(view, "shield", api_json_points(agent->shield));
    if (archetype->energy.max > 0) view = api_json_set(view, "energy", api_json_points(agent->energy));
    if (scenario->statuses.count > 0) view = api_json_set(view, "statuses", view_statuses(agent, scenario));
    if (archetype->abilities.count > 0) view = api_json_set(view, "cooldowns", view_cooldowns(agent, archetype));
    return view;
}

json_t *api_view_agent(const MusterAgent *agent, const MusterScenario *scenario) {
    bool has_order = agent->order.type != MUSTER_UNSET;
    json_t *view = api_json_set(json_object(), "uniqueId", json_integer(agent->unique_id));
    view = api_json_set(view, "slot", json_integer(agent->slot));
    view = api_json_set(view, "team", json_integer(agent->team));
    view = api_json_set(view, "archetype", json_string(scenario->archetypes.items[agent->archetype].name));
    view = api_json_set(view, "alive", json_boolean(agent->alive));
    view = api_json_set(view, "position", api_json_floats(agent->position, 3));
    view = api_json_set(view, "velocity", api_json_floats(agent->velocity, 3));
    view = api_json_set(view, "facing", api_json_float(agent->facing));
    view = api_json_set(view, "health", api_json_points(agent->health));
    view = with_gameplay(view, agent, scenario);
    view = api_json_set(view, "targetId", json_integer(agent->target_id));
    view = api_json_set(view, "order", has_order ? api_encode(&muster_order_schema, &agent->order) : json_null());
    if (agent->queued_orders > 0) view = api_json_set(view, "queuedOrders", json_integer(agent->queued_orders));
    view = api_json_set(view, "animState", view_name(&muster_anim_state_names, agent->anim_state));
    view = api_json_set(view, "attackState", view_name(&muster_swing_state_names, agent->swing_state));
    view = api_json_set(view, "readyTick", json_integer(agent->ready_tick));
    view = api_json_set(view, "receiver", json_null());
    view = api_json_set(view, "debuffs", view_debuffs(&agent->debuffs));
    return api_json_set(view, "statistics", view_statistics(&agent->statistics));
}

json_t *api_view_projectile(const MusterProjectile *projectile) {
    json_t *view = api_json_set(json_object(), "id", json_integer(projectile->id));
    view = api_json_set(view, "instigatorId", json_integer(projectile->instigator_id));
    view = api_json_set(view, "team", json_integer(projectile->team));
    view = api_json_set(view, "position", api_json_floats(projectile->position, 3));
    return api_json_set(view, "velocity", api_json_floats(projectile->velocity, 3));
}

static json_t *view_transform(const MusterTransform *transform) {
    json_t *view = api_json_set(json_object(), "translation", api_json_floats(transform->translation, 3));
    view = api_json_set(view, "rotation", api_json_floats(transform->rotation, 4));
    return api_json_set(view, "scale", api_json_floats(transform->scale, 3));
}

static json_t *view_components(const MusterFxHost *host) {
    MusterFxComponent components[2];
    int32_t count = host->is_active ? muster_fx_components(host, components) : 0;
    json_t *list = json_array();
    for (int32_t i = 0; i < count; i++) {
        json_t *view = api_json_set(json_object(), "id", json_integer(components[i].id));
        view = api_json_set(view, "system", view_name(&muster_fx_system_names, components[i].system));
        list = api_json_append(list, api_json_set(view, "asset", json_string(components[i].asset)));
    }
    return list;
}

json_t *api_view_fx_host(const MusterFxHost *host) {
    MusterFxTransforms transforms = muster_fx_transforms(host);
    json_t *view = api_json_set(json_object(), "id", json_integer(host->id));
    view = api_json_set(view, "state", json_string(host->is_active ? "ACTIVE" : "DELAYED"));
    view = api_json_set(view, "ownerId", json_integer(host->owner_id));
    view = api_json_set(view, "attachToId", json_integer(host->attach_to_id));
    if (host->projectile_id) view = api_json_set(view, "attachToProjectileId", json_integer(host->projectile_id));
    view = api_json_merge(view, api_encode(&muster_fx_config_schema, host->config));
    view = api_json_set(view, "spawnTransform", view_transform(&transforms.spawn));
    view = api_json_set(view, "spawnEventParentTransform", view_transform(&transforms.spawn_event_parent));
    view = api_json_set(view, "spawnEventWorldTransform", view_transform(&transforms.spawn_event_world));
    view = api_json_set(view, "initialRelativeTransform", view_transform(&transforms.initial_relative));
    view = api_json_set(view, "launchSpeed", api_json_float(host->launch_speed));
    view = api_json_set(view, "isPooled", json_boolean(host->is_pooled));
    view = api_json_set(view, "pairedFxEntity", json_integer(host->paired_fx_entity));
    view = api_json_set(view, "pairedFxEntityActive", json_boolean(host->is_active));
    return api_json_set(view, "components", view_components(host));
}
