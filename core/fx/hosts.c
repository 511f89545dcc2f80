/* The table of FX hosts: adding, ending and finding them. */
#include "fx/hosts.h"

#include "config/value_hash.h"
#include "muster/bisect.h"
#include "world/bounds.h"
#include "world/state.h"

#define HOST(member, label) RECORD_COLUMN(FxHosts, items, FxHost, member, label)

static const TableColumn columns[] = {
    {HOST(id, "id"), LONG_COUNTER},
    {HOST(state, "state"), UP_TO(HOST_ACTIVE)},
    {HOST(fx_template_hash, "config")},
    {HOST(paired_entity, "pairedFxEntity"), LONG_COUNTER},
    {HOST(owner.id, "ownerId"), ID},
    {HOST(owner.slot, "ownerSlot"), ID},
    {HOST(owner_archetype, "ownerArchetype")},
    {HOST(owner_team, "ownerTeam")},
    {HOST(parent.id, "attachToId"), ID},
    {HOST(parent.slot, "attachToSlot"), ID},
    {HOST(projectile_id, "projectileId"), .is_optional = true, COUNTER},
    {HOST(status, "status"), .is_optional = true},
    {HOST(requested_at.position[0], "requestedX"), COORDINATE},
    {HOST(requested_at.position[1], "requestedY"), COORDINATE},
    {HOST(requested_at.position[2], "requestedZ"), QUANTITY},
    {HOST(requested_at.facing[0], "requestedFacingX"), UNIT},
    {HOST(requested_at.facing[1], "requestedFacingY"), UNIT},
    {HOST(left_at.position[0], "leftX"), COORDINATE},
    {HOST(left_at.position[1], "leftY"), COORDINATE},
    {HOST(left_at.position[2], "leftZ"), QUANTITY},
    {HOST(left_at.facing[0], "leftFacingX"), UNIT},
    {HOST(left_at.facing[1], "leftFacingY"), UNIT},
    {HOST(trail[0], "trailX"), COORDINATE},
    {HOST(trail[1], "trailY"), COORDINATE},
    {HOST(trail[2], "trailZ"), QUANTITY},
    {HOST(launch_speed, "launchSpeed")},
    {HOST(spawn_tick, "spawnTick"), .role = REPORTED, TICK},
    {HOST(end_reason, "endReason"), UP_TO(MUSTER_FX_END_DESPAWNED)},
    {HOST(is_ending, "isEnding")},
    {HOST(is_pooled, "isPooled")},
    {ARRAY_COLUMN(FxHosts, due, "dueTick")},
};
const TableLayout hosts_layout = {columns, MUSTER_COUNT_OF(columns)};

void host_pool_init(FxHostPool *pool, FxPoolType pool_type) {
    int64_t first_id = pool_type == FX_POOL_LOCAL ? MUSTER_LOCAL_HOST_BIT : 1;
    *pool = (FxHostPool){.counters = {.next_id = first_id, .next_paired_entity = first_id}};
}

void host_pool_free(Memory *memory, FxHostPool *pool) {
    for (int32_t i = 0; i < pool->hosts.count; i++) fx_template_release(pool->hosts.items[i].fx_template);
    table_free(memory, &hosts_layout, &pool->hosts);
    ARRAY_FREE(memory, &pool->idle);
}

void hosts_count(FxHostPool *pool, const FxHost *host, int32_t change) {
    pool->live_count += change;
    if (host->parent.id != MUSTER_NOBODY) pool->attached_count += change;
    if (host->projectile_id) pool->riding_count += change;
    if (fx_template_trails(host->fx_template)) pool->trailing_count += change;
}

FxTemplate *fx_template_for(MusterWorld *world, const MusterFxConfig *config) {
    int64_t hash = (int64_t)value_hash(&muster_fx_config_schema, config);
    FxTemplate **recent = &world->recent_fx_templates[(uint64_t)hash % RECENT_FX_TEMPLATES];
    if (!*recent || (*recent)->hash != hash) {
        fx_template_release(*recent);
        *recent = fx_template_create(config);
    }
    return *recent ? fx_template_retain(*recent) : NULL;
}

static int64_t take_id(int64_t *next) {
    int64_t id = *next;
    *next = muster_next_host_id(id);
    return id;
}

int64_t hosts_add(MusterWorld *world, const FxHostRequest *request) {
    static const AgentHandle nobody = {MUSTER_NOBODY, MUSTER_NOBODY};
    const Agents *agents = &world->agents;
    const MusterFxConfig *config = &request->fx_template->config;
    FxHostPool *pool = &world->host_pools[pool_of_config(config)];
    bool has_owner = request->owner_row != NO_ROW, has_parent = request->parent_row != NO_ROW;
    bool is_pooled = pool->idle.count > 0;
    MusterPose pose = has_parent ? pose_of(agents, request->parent_row) : request->pose;
    FxHost *host = &pool->hosts.items[pool->hosts.count];
    *host = (FxHost){
        .id = take_id(&pool->counters.next_id),
        .paired_entity = is_pooled ? pool->idle.items[--pool->idle.count].paired_entity
                                   : take_id(&pool->counters.next_paired_entity),
        .fx_template_hash = request->fx_template->hash,
        .fx_template = fx_template_retain(request->fx_template),
        .owner = has_owner ? handle_of(agents, request->owner_row) : nobody,
        .parent = has_parent && config->attached ? handle_of(agents, request->parent_row) : nobody,
        .projectile_id = request->projectile_id,
        .status = (uint8_t)request->status,
        .requested_at = pose,
        .left_at = pose,
        .launch_speed = request->launch_speed,
        .owner_archetype = has_owner ? (uint16_t)tag_archetype(agents->tag[request->owner_row]) : MUSTER_NO_ARCHETYPE,
        .owner_team = has_owner ? (uint8_t)tag_team(agents->tag[request->owner_row]) : MUSTER_NO_TEAM,
        .state = HOST_DELAYED,
        .is_pooled = is_pooled,
    };
    pool->hosts.due[pool->hosts.count++] = request->tick + world_ticks(world, config->delay);
    hosts_count(pool, host, 1);
    return host->id;
}

void hosts_end_soon(FxHostPool *pool, int32_t index, MusterFxEndReason reason) {
    FxHost *host = &pool->hosts.items[index];
    if (!host->is_ending) host->end_reason = (uint8_t)reason;
    host->is_ending = true;
    pool->hosts.due[index] = 0;
}

void hosts_remove(MusterWorld *world, FxHostPool *pool, int32_t index) {
    FxHost *host = &pool->hosts.items[index];
    IdleSlot *slot = ARRAY_ADD(&world->memory, &pool->idle);
    int32_t expiry_tick = world->scalars.tick + world_ticks(world, world->scenario.pool_idle_life_span);
    if (slot) *slot = (IdleSlot){host->paired_entity, expiry_tick};
    hosts_count(pool, host, -1);
    fx_template_release(host->fx_template);
    *host = (FxHost){.id = host->id, .parent = {MUSTER_NOBODY, MUSTER_NOBODY}};
    pool->hosts.due[index] = NEVER_TICK;
}

void hosts_compact(FxHostPool *pool) {
    FxHosts *hosts = &pool->hosts;
    if (hosts->count - pool->live_count <= hosts->count / 4) return;
    int32_t kept = 0;
    for (int32_t i = 0; i < hosts->count; i++) {
        if (hosts->items[i].state == HOST_GONE) continue;
        hosts->items[kept] = hosts->items[i];
        hosts->due[kept++] = hosts->due[i];
    }
    hosts->count = kept;
}

int32_t hosts_seek(const FxHosts *hosts, int64_t id) {
    return MUSTER_BISECT(i, 0, hosts->count, hosts->items[i].id < id);
}

int32_t hosts_find(const FxHosts *hosts, int64_t id) {
    int32_t index = hosts_seek(hosts, id);
    bool exists = index < hosts->count && hosts->items[index].id == id && hosts->items[index].state != HOST_GONE;
    return exists ? index : NO_ROW;
}
