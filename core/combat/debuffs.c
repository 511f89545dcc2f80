/* Launches, slows and damage over time. A launch changes its victim at once. The other two last, so they are kept in
 * one list of the world, which is updated on one thread. */
#include "behaviour/animation.h"
#include "behaviour/steering.h"
#include "combat/combat.h"
#include "crowd/station.h"

MusterLaunchConfig launch(const Agent *victim, const PendingHit *hit, MusterLaunchConfig config) {
    double share = victim->archetype->speed > 0 ? 1 - victim->archetype->config->defence.immunity.launch : 0;
    float speed = (float)(config.speed * share),
          up_speed = victim->archetype->flies ? 0 : (float)(config.up_speed * share);
    if (speed == 0 && up_speed == 0) return (MusterLaunchConfig){0};

    const Agents *agents = victim->agents;
    DebuffState *debuff_state = &agents->debuff_states[victim->row];
    debuff_state->thrown_velocity = vec_scale(direction_of_hit(hit), speed);
    if (up_speed > 0) debuff_state->vz = up_speed;
    if (victim->world->rules->keeps_team_details)
        debuff_state->blamed_team = hit->team == MUSTER_NO_TEAM ? 0 : hit->team + 1;
    agent_vitals(victim)->launcher_id = hit->result.instigator_id;
    take_station_if_holding(victim);
    victim->ai->is_thrown = true;
    agents->vx[victim->row] = agents->vy[victim->row] = agents->clearance[victim->row] = 0;
    update_desired_speed(victim);
    return (MusterLaunchConfig){true, speed, up_speed};
}

/* A charge and the weapon's own launch add up. */
static void launch_by_weapon(const Agent *victim, PendingHit *hit) {
    MusterLaunchConfig config =
        hit->debuffs && hit->debuffs->launch.enable ? hit->debuffs->launch : (MusterLaunchConfig){0};
    if (hit->approach_speed > 0) config.speed += hit->damage->charge.launch * closing_speed(victim, hit);
    config = launch(victim, hit, config);
    hit->result.debuffs.launch_speed = (float)config.speed;
    hit->result.debuffs.launch_up_speed = (float)config.up_speed;
}

static double over_time_total(const PendingHit *hit, const MusterArchetype *victim) {
    return hit->debuffs->damage_over_time.total * (1 - victim->defence.immunity.by_type[hit->damage->type]);
}

void inflict_debuffs(const Agent *victim, PendingHit *hit) {
    const MusterArchetype *own = victim->archetype->config;
    const MusterDebuffsConfig *config = hit->debuffs;
    MusterDebuffInfo *info = &hit->result.debuffs;
    launch_by_weapon(victim, hit);
    if (!config) return;
    if (config->slow.enable && config->slow.duration > 0) {
        info->slow_strength = (float)(config->slow.strength * (1 - own->defence.immunity.slow));
        info->slow_duration = (float)config->slow.duration;
    }
    if (config->damage_over_time.enable) {
        info->over_time_total = (float)over_time_total(hit, own);
        info->over_time_interval = (float)config->damage_over_time.interval;
        info->over_time_segments = config->damage_over_time.segments;
    }
    if (info->slow_strength > 0 || info->over_time_total > 0)
        defer(victim, DEFERRED_DEBUFF, (Deferred){.landed.hit = hit});
}

static int32_t living_row(const MusterWorld *world, AgentHandle handle) {
    int32_t row = row_of(world, handle);
    return row != NO_ROW && is_alive(&world->agents.ai_states[row]) ? row : NO_ROW;
}

void debuff_count(MusterWorld *world, const Debuff *debuff, int32_t change) {
    int32_t row = row_of(world, debuff->victim);
    if (row == NO_ROW) return;
    DebuffState *debuff_state = &world->agents.debuff_states[row];
    *(debuff->is_slow ? &debuff_state->slow_stacks : &debuff_state->over_time_stacks) += change;
    /* The sum wraps instead of saturating, so that taking a stack out again is exact however many there are. */
    debuff_state->over_time_left =
        (int64_t)((uint64_t)debuff_state->over_time_left + (uint64_t)(change * debuff->damage_left));
}

/* Records the hit of one segment of damage over time, and schedules the next. */
static void strike_segment(MusterWorld *world, Debuff *debuff, int32_t victim) {
    const Agents *agents = &world->agents;
    int64_t damage = debuff->damage_left / debuff->segments_left;
    debuff_count(world, debuff, -1);
    debuff->damage_left -= damage;
    debuff_count(world, debuff, 1);
    if (--debuff->segments_left > 0) debuff->due_tick += debuff->interval_ticks;
    PendingHit *hit = ARRAY_ADD(&world->memory, &world->indirect_hits);
    if (!hit) return;
    *hit = (PendingHit){
        .result = {.damage_dealt = damage,
                   .damaged_id = debuff->victim.id,
                   .instigator_id = debuff->instigator.id,
                   .causer_id = debuff->instigator.id,
                   .causer_kind = MUSTER_CAUSER_DEBUFF,
                   .location = {agents->x[victim], agents->y[victim], agents->z[victim]}},
        .victim_row = victim,
        .instigator_row = row_of(world, debuff->instigator),
        .archetype = debuff->archetype,
        .team = debuff->team,
        .origin = FROM_DEBUFF,
    };
}

void debuffs_deal_damage(MusterWorld *world) {
    for (int32_t i = 0; i < world->debuffs.count; i++) {
        Debuff *debuff = &world->debuffs.items[i];
        if (debuff->due_tick > world->scalars.tick || debuff->is_slow) continue;
        int32_t victim = living_row(world, debuff->victim);
        if (victim != NO_ROW) strike_segment(world, debuff, victim);
    }
}

/* Multiplies a slow into its victim's speed or, with `lifts`, restores that victim's full speed. */
static void apply_slow(MusterWorld *world, const Debuff *slow, bool lifts) {
    int32_t row = living_row(world, slow->victim);
    if (row == NO_ROW) return;
    Agent victim = agent_at(world, row);
    victim.ai->slow = lifts ? 0 : 1 - (1 - victim.ai->slow) * (1 - slow->strength);
    update_desired_speed(&victim);
    request_animation(&victim);
}

static void apply_all_slows(MusterWorld *world, bool lifts) {
    for (int32_t i = 0; i < world->debuffs.count; i++) {
        if (world->debuffs.items[i].is_slow) apply_slow(world, &world->debuffs.items[i], lifts);
    }
}

/* Removes the debuffs that have run out. A slow's factor cannot be divided out again exactly, so when any slow ends,
 * all remaining slows are applied afresh. */
static void end_debuffs(MusterWorld *world) {
    Debuffs *debuffs = &world->debuffs;
    bool has_slow_ended = false;
    int32_t kept = 0;
    for (int32_t i = 0; i < debuffs->count; i++) {
        const Debuff *debuff = &debuffs->items[i];
        if (debuff->due_tick > world->scalars.tick) {
            debuffs->items[kept++] = *debuff;
            continue;
        }
        debuff_count(world, debuff, -1);
        if (debuff->is_slow) apply_slow(world, debuff, true);
        has_slow_ended |= debuff->is_slow;
    }
    debuffs->count = kept;
    if (!has_slow_ended) return;
    apply_all_slows(world, true);
    apply_all_slows(world, false);
}

static void start(MusterWorld *world, const PendingHit *hit, Debuff debuff) {
    Debuff *entry = ARRAY_ADD(&world->memory, &world->debuffs);
    if (!entry) return;
    debuff.victim = handle_of(&world->agents, hit->victim_row);
    debuff.instigator = instigator_of_hit(world, hit);
    debuff.team = hit->team;
    debuff.archetype = hit->archetype;
    debuff.due_tick = world->scalars.tick + debuff.interval_ticks;
    *entry = debuff;
    debuff_count(world, entry, 1);
    if (debuff.is_slow) apply_slow(world, entry, false);
}

static void start_debuffs_of(MusterWorld *world, const PendingHit *hit) {
    const MusterDebuffInfo *info = &hit->result.debuffs;
    if (info->slow_strength > 0) {
        int32_t ticks = world_ticks(world, hit->debuffs->slow.duration);
        start(world, hit, (Debuff){.is_slow = true, .strength = info->slow_strength, .interval_ticks = ticks});
    }
    if (info->over_time_total > 0) {
        start(world, hit,
              (Debuff){
                  .damage_left = to_points(over_time_total(hit, archetype_of(world, hit->victim_row)->config)),
                  .segments_left = info->over_time_segments,
                  .interval_ticks = max_int(1, world_ticks(world, hit->debuffs->damage_over_time.interval)),
              });
    }
}

void debuffs_update(MusterWorld *world) {
    end_debuffs(world);
    const DeferredList *debuffed = gather_deferred(world, DEFERRED_DEBUFF);
    for (int32_t i = 0; i < debuffed->count; i++) start_debuffs_of(world, debuffed->items[i].landed.hit);
}
