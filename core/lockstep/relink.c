#include "lockstep/relink.h"

#include "combat/combat.h"
#include "lockstep/wire.h"
#include "world/catalogue.h"
#include "world/pool.h"

#include <stdlib.h>

enum { UNCLAIMED = -2 };

static bool is_sound_agent(const MusterWorld *world, int32_t row) {
    const Agents *agents = &world->agents;
    const Mind *mind = &agents->minds[row];
    int32_t target = agents->target_row[row];
    bool knows_target = target == NO_ROW
                            ? mind->target_id == MUSTER_NOBODY
                            : target < agents->count && agents->id[target] == mind->target_id && mind->target_id > 0;
    return knows_target && mind->life != LIFE_NONE && agents->id[row] < world->facts.next_agent_id &&
           (mind->life == LIFE_ACTIVE ||
            (!is_present(agents, row) && agents->clearance[row] > 0 && agents->pace[row] == 0)) &&
           (!is_alive(mind) || agents->vitals[row].health <= kind_of(world, row)->max_health);
}

static bool claim_slot(Ids *row_of_slot, int32_t slot, int32_t row) {
    if (slot >= row_of_slot->count || row_of_slot->items[slot] != UNCLAIMED) return false;
    row_of_slot->items[slot] = row;
    return true;
}

static bool link_slots(MusterWorld *world) {
    Ids *rows = &world->row_of_slot;
    rows->count = world->roster.count + world->free_slots.count;
    for (int32_t slot = 0; slot < rows->count; slot++) rows->items[slot] = UNCLAIMED;
    for (int32_t i = 0; i < world->free_slots.count; i++) {
        if (!claim_slot(rows, world->free_slots.items[i], NO_ROW)) return false;
    }
    for (int32_t row = 0; row < world->agents.count; row++) {
        if (world->agents.id[row] != 0 && !claim_slot(rows, world->agents.slot[row], row)) return false;
    }
    return true;
}

static int compare_ids(const void *left, const void *right) {
    int32_t a = ((const Handle *)left)->id, b = ((const Handle *)right)->id;
    return (a > b) - (a < b);
}

static bool sort_roster(MusterWorld *world) {
    if (world->roster.count > 0) qsort(world->roster.items, (size_t)world->roster.count, sizeof(Handle), compare_ids);
    for (int32_t i = 1; i < world->roster.count; i++) {
        if (world->roster.items[i - 1].id == world->roster.items[i].id) return false;
    }
    return true;
}

static bool link_agents(MusterWorld *world) {
    Agents *agents = &world->agents;
    int32_t alive[MUSTER_TEAM_COUNT] = {0};
    for (int32_t row = 0; row < agents->count; row++) {
        if (tag_kind(agents->tag[row]) >= world->scenario.archetypes.count) return false;
        if (agents->id[row] == 0) {
            if (is_present(agents, row)) return false;
            pool_blank_row(agents, row);
            continue;
        }
        if (!is_sound_agent(world, row)) return false;
        alive[tag_team(agents->tag[row])] += is_alive(&agents->minds[row]);
        world->roster.items[world->roster.count++] = handle_of(agents, row);
    }
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        if (alive[team] != world->teams[team].alive) return false;
    }
    return sort_roster(world) && link_slots(world);
}

static bool link_projectiles(const MusterWorld *world) {
    int64_t pierced = 0;
    for (int32_t i = 0; i < world->projectiles.count; i++) {
        const Projectile *projectile = &world->projectiles.items[i];
        if (projectile->kind >= world->scenario.archetypes.count || vec_length(projectile->direction) < 0.5f)
            return false;
        pierced += projectile->pierced_count;
    }
    return pierced == world->pierced.count;
}

static bool link_debuffs(MusterWorld *world) {
    for (int32_t i = 0; i < world->debuffs.count; i++) {
        const Debuff *debuff = &world->debuffs.items[i];
        if (!debuff->is_slow && debuff->segments_left == 0) return false;
        debuff_count(world, debuff, 1);
    }
    return true;
}

static bool link_waves(const MusterWorld *world) {
    for (int32_t i = 0; i < world->waves.count; i++) {
        const MusterSpawn *wave = &world->waves.items[i];
        bool has_placement = wave->positions.given ? wave->positions.count > 0 : wave->formation != MUSTER_UNSET;
        if (!has_placement || wave->count <= 0 || wave->at_tick <= world->facts.tick) return false;
        if (find_archetype(&world->scenario.archetypes, wave->archetype) < 0) return false;
    }
    return true;
}

static bool has_sound_owner(const MusterWorld *world, const Host *host) {
    if (host->owner.id == MUSTER_NOBODY)
        return host->owner_kind == MUSTER_NO_ARCHETYPE && host->owner_team == MUSTER_NO_TEAM;
    return host->owner_kind < world->scenario.archetypes.count && host->owner_team < MUSTER_TEAM_COUNT;
}

static bool link_hosts(MusterWorld *world, PoolTag tag, const EffectSet *effects) {
    HostPool *pool = &world->host_pools[tag];
    for (int32_t i = 0; i < pool->hosts.count; i++) {
        Host *host = &pool->hosts.items[i];
        if (host->id >= pool->facts.next_id || pool_of_id(host->id) != tag || (i > 0 && host[-1].id >= host->id))
            return false;
        if (host->state == HOST_GONE) {
            if (pool->hosts.due[i] != NEVER || host->parent.id != MUSTER_NOBODY) return false;
            continue;
        }
        Effect *effect = effect_set_find(effects, host->effect_hash);
        if (!effect || pool_of_config(&effect->config) != tag || !has_sound_owner(world, host)) return false;
        if (host->parent.id != MUSTER_NOBODY && row_of(world, host->parent) == NO_ROW) return false;
        host->effect = effect_retain(effect);
        hosts_count(pool, host, 1);
    }
    return pool_of_id(pool->facts.next_id) == tag;
}

bool relink(MusterWorld *world, const EffectSet *effects, MusterError *error) {
    if (!ARRAY_RESERVE(&world->memory, &world->row_of_slot, (int64_t)world->agents.count + world->free_slots.count)) {
        return muster_fail_memory(error);
    }
    if (!link_agents(world)) return refuse_damaged(error, "its agents contradict each other");
    if (!link_projectiles(world) || !link_debuffs(world))
        return refuse_damaged(error, "a projectile or debuff is impossible");
    if (!link_waves(world)) return refuse_damaged(error, "a wave is impossible");
    return (link_hosts(world, POOL_NETWORKED, effects) && link_hosts(world, POOL_LOCAL, effects)) ||
           refuse_damaged(error, "an FX host is impossible");
}
