/* Each `link_` function checks one table against the rest, restores what is derived from it, and returns false if no
 * world could hold it. */
#include "lockstep/relink.h"

#include "combat/combat.h"
#include "lockstep/wire.h"
#include "navigation/buildings.h"
#include "report/report.h"
#include "world/archetypes.h"
#include "world/edited_terrain.h"
#include "world/game.h"
#include "world/gauges.h"
#include "world/orders.h"
#include "world/pool.h"

#include <stdlib.h>

enum { UNCLAIMED = -2 };

static bool is_valid_agent(const MusterWorld *world, int32_t row) {
    const Agents *agents = &world->agents;
    const AiState *ai = &agents->ai_states[row];
    int32_t target = agents->target_row[row];
    bool knows_target = target == NO_ROW
                            ? ai->target_id == MUSTER_NOBODY
                            : target < agents->count && agents->id[target] == ai->target_id && ai->target_id > 0;
    return knows_target && ai->life != LIFE_NONE && agents->id[row] < world->scalars.next_agent_id &&
           (ai->life == LIFE_ACTIVE ||
            (!is_present(agents, row) && agents->clearance[row] > 0 && agents->desired_speed[row] == 0)) &&
           (!is_alive(ai) || agents->vitals[row].health <= archetype_of(world, row)->max_health);
}

static bool claim_slot(Ids *row_of_slot, int32_t slot, int32_t row) {
    if (slot >= row_of_slot->count || row_of_slot->items[slot] != UNCLAIMED) return false;
    row_of_slot->items[slot] = row;
    return true;
}

/* Fills in `row_of_slot`. Every slot must be claimed exactly once, by an agent or by the free list. */
static bool link_slots(MusterWorld *world) {
    Ids *rows = &world->row_of_slot;
    rows->count = world->handles_by_id.count + world->free_slots.count;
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
    int32_t a = ((const AgentHandle *)left)->id, b = ((const AgentHandle *)right)->id;
    return (a > b) - (a < b);
}

static bool sort_handles(MusterWorld *world) {
    if (world->handles_by_id.count > 0)
        qsort(world->handles_by_id.items, (size_t)world->handles_by_id.count, sizeof(AgentHandle), compare_ids);
    for (int32_t i = 1; i < world->handles_by_id.count; i++) {
        if (world->handles_by_id.items[i - 1].id == world->handles_by_id.items[i].id) return false;
    }
    return true;
}

static bool link_agents(MusterWorld *world) {
    Agents *agents = &world->agents;
    int32_t alive[MUSTER_TEAM_COUNT] = {0};
    for (int32_t row = 0; row < agents->count; row++) {
        if (tag_archetype(agents->tag[row]) >= world->scenario.archetypes.count) return false;
        if (agents->id[row] == 0) {
            if (is_present(agents, row)) return false;
            pool_blank_row(agents, row);
            continue;
        }
        if (!is_valid_agent(world, row)) return false;
        alive[tag_team(agents->tag[row])] += is_alive(&agents->ai_states[row]);
        world->handles_by_id.items[world->handles_by_id.count++] = handle_of(agents, row);
    }
    for (int32_t team = 0; team < MUSTER_TEAM_COUNT; team++) {
        if (alive[team] != world->teams[team].alive) return false;
    }
    return sort_handles(world) && link_slots(world);
}

static bool link_projectiles(const MusterWorld *world) {
    int64_t pierced = 0;
    for (int32_t i = 0; i < world->projectiles.count; i++) {
        const Projectile *projectile = &world->projectiles.items[i];
        if (projectile->archetype >= world->scenario.archetypes.count || vec_length(projectile->direction) < 0.5f)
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
    for (int32_t i = 0; i < world->schedule.waves.count; i++) {
        const MusterSpawn *wave = &world->schedule.waves.items[i];
        bool has_placement = wave->positions.given ? wave->positions.count > 0 : wave->formation != MUSTER_UNSET;
        if (!has_placement || wave->count <= 0 || wave->at_tick <= world->scalars.tick) return false;
        if (find_archetype(&world->scenario.archetypes, wave->archetype) < 0) return false;
    }
    return true;
}

static bool has_valid_owner(const MusterWorld *world, const FxHost *host) {
    if (host->owner.id == MUSTER_NOBODY)
        return host->owner_archetype == MUSTER_NO_ARCHETYPE && host->owner_team == MUSTER_NO_TEAM;
    return host->owner_archetype < world->scenario.archetypes.count && host->owner_team < MUSTER_TEAM_COUNT;
}

static bool link_hosts(MusterWorld *world, FxPoolType pool_type, const FxTemplateSet *fx_templates) {
    FxHostPool *pool = &world->host_pools[pool_type];
    for (int32_t i = 0; i < pool->hosts.count; i++) {
        FxHost *host = &pool->hosts.items[i];
        if (host->id >= pool->counters.next_id || pool_of_id(host->id) != pool_type ||
            (i > 0 && host[-1].id >= host->id))
            return false;
        if (host->state == HOST_GONE) {
            if (pool->hosts.due[i] != NEVER_TICK || host->parent.id != MUSTER_NOBODY) return false;
            continue;
        }
        FxTemplate *fx_template = fx_template_set_find(fx_templates, host->fx_template_hash);
        if (!fx_template || pool_of_config(&fx_template->config) != pool_type || !has_valid_owner(world, host))
            return false;
        if (host->parent.id != MUSTER_NOBODY && row_of(world, host->parent) == NO_ROW) return false;
        host->fx_template = fx_template_retain(fx_template);
        hosts_count(pool, host, 1);
    }
    return pool_of_id(pool->counters.next_id) == pool_type;
}

bool relink(MusterWorld *world, const FxTemplateSet *fx_templates, MusterError *error) {
    if (!ARRAY_RESERVE_TOTAL(&world->memory, &world->row_of_slot,
                             (int64_t)world->agents.count + world->free_slots.count)) {
        return muster_fail_memory(error);
    }
    if (!link_agents(world)) return refuse_damaged(error, "its agents contradict each other");
    if (!slot_tables_are_sound(world)) return refuse_damaged(error, "a status, shield or ability is impossible");
    if (!link_projectiles(world) || !link_debuffs(world))
        return refuse_damaged(error, "a projectile or debuff is impossible");
    if (!terrain_edits_relink(world) || !buildings_relink(world))
        return world->memory.has_run_out ? muster_fail_memory(error)
                                         : refuse_damaged(error, "its terrain is impossible");
    if (!queues_are_sound(world))
        return world->memory.has_run_out ? muster_fail_memory(error)
                                         : refuse_damaged(error, "a queue of orders is impossible");
    if (!game_is_sound(world) || !applications_fit(&world->schedule, &world->scenario))
        return refuse_damaged(error, "a counter, power or trigger is impossible");
    /* A snapshot of older rules or of an older release has no report, which then starts here. */
    if (world->report.clock.interval == 0 && !report_begin(world)) return muster_fail_memory(error);
    if (!report_is_sound(world)) return refuse_damaged(error, "its report is impossible");
    if (!link_waves(world)) return refuse_damaged(error, "a wave is impossible");
    return (link_hosts(world, FX_POOL_NETWORKED, fx_templates) && link_hosts(world, FX_POOL_LOCAL, fx_templates)) ||
           refuse_damaged(error, "an FX host is impossible");
}
