/* Launches, slows and damage over time. A launch changes its victim at once. The other two last, so they are kept in
 * one list of the world, from which each tick hands them to the chunks of their victims. */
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

static void add_debuff(const Agent *victim, const PendingHit *hit, Debuff debuff) {
    Debuffs *added = &victim->chunk->new_debuffs;
    Debuff *entry = ARRAY_ADD(&victim->world->memory, added);
    if (!entry) return;
    debuff.victim = handle_of(victim->agents, victim->row);
    debuff.instigator = instigator_of_hit(victim->world, hit);
    debuff.team = hit->team;
    debuff.archetype = hit->archetype;
    debuff.due_tick = victim->tick + debuff.interval_ticks;
    *entry = debuff;
    defer(victim, DEFERRED_DEBUFF, (Deferred){.debuff.index = added->count - 1});
}

static void inflict_slow(const Agent *victim, PendingHit *hit) {
    const MusterSlowConfig *config = &hit->debuffs->slow;
    MusterDebuffInfo *info = &hit->result.debuffs;
    info->slow_strength = (float)(config->strength * (1 - victim->archetype->config->defence.immunity.slow));
    info->slow_duration = (float)config->duration;
    int32_t ticks = world_ticks(victim->world, config->duration);
    if (info->slow_strength > 0)
        add_debuff(victim, hit, (Debuff){.is_slow = true, .strength = info->slow_strength, .interval_ticks = ticks});
}

static void inflict_damage_over_time(const Agent *victim, PendingHit *hit) {
    const MusterDamageOverTimeConfig *config = &hit->debuffs->damage_over_time;
    MusterDebuffInfo *info = &hit->result.debuffs;
    double total = config->total * (1 - victim->archetype->config->defence.immunity.by_type[hit->damage->type]);
    info->over_time_total = (float)total;
    info->over_time_interval = (float)config->interval;
    info->over_time_segments = config->segments;
    int32_t ticks = max_int(1, world_ticks(victim->world, config->interval));
    if (info->over_time_total > 0)
        add_debuff(victim, hit, (Debuff){to_points(total), .segments_left = config->segments, .interval_ticks = ticks});
}

void inflict_debuffs(const Agent *victim, PendingHit *hit) {
    launch_by_weapon(victim, hit);
    if (!hit->debuffs) return;
    if (hit->debuffs->slow.enable && hit->debuffs->slow.duration > 0) inflict_slow(victim, hit);
    if (hit->debuffs->damage_over_time.enable) inflict_damage_over_time(victim, hit);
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

void debuffs_hand_out(MusterWorld *world) {
    bool ends_slow = false;
    for (int32_t i = 0; i < world->debuffs.count; i++) {
        const Debuff *debuff = &world->debuffs.items[i];
        bool is_due = debuff->due_tick <= world->scalars.tick;
        ends_slow |= is_due && debuff->is_slow;
        if (!is_due && !debuff->is_slow) continue;
        int32_t row = row_of(world, debuff->victim);
        int32_t *entry = row == NO_ROW ? NULL : ARRAY_ADD(&world->memory, &chunk_of(world, row)->debuffs);
        if (entry) *entry = i;
    }
    world->is_slow_ending = ends_slow;
}

/* Records the hit of one segment of damage over time, and schedules the next. */
static void strike_segment(MusterWorld *world, Debuff *debuff, int32_t victim) {
    const Agents *agents = &world->agents;
    int64_t damage = debuff->damage_left / debuff->segments_left;
    debuff_count(world, debuff, -1);
    debuff->damage_left -= damage;
    debuff_count(world, debuff, 1);
    if (--debuff->segments_left > 0) debuff->due_tick += debuff->interval_ticks;
    PendingHit *hit = ARRAY_ADD(&world->memory, &chunk_of(world, victim)->status_hits);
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

void debuffs_deal_damage(MusterWorld *world, const Chunk *chunk) {
    for (int32_t i = 0; i < chunk->debuffs.count; i++) {
        Debuff *debuff = &world->debuffs.items[chunk->debuffs.items[i]];
        int32_t victim = debuff->is_slow ? NO_ROW : living_row(world, debuff->victim);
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

/* Takes the debuffs that have run out from their victims. A slow's factor cannot be divided out again exactly, so when
 * any slow ends, all are lifted and the remaining ones applied afresh. */
static void end_debuffs(MusterWorld *world, const Ids *indices) {
    for (int32_t i = 0; i < indices->count; i++) {
        const Debuff *debuff = &world->debuffs.items[indices->items[i]];
        if (debuff->due_tick <= world->scalars.tick) debuff_count(world, debuff, -1);
        if (debuff->is_slow && world->is_slow_ending) apply_slow(world, debuff, true);
    }
    for (int32_t i = 0; world->is_slow_ending && i < indices->count; i++) {
        const Debuff *debuff = &world->debuffs.items[indices->items[i]];
        if (debuff->is_slow && debuff->due_tick > world->scalars.tick) apply_slow(world, debuff, false);
    }
}

void debuffs_update(MusterWorld *world, const Chunk *chunk) {
    end_debuffs(world, &chunk->debuffs);
    for (int32_t i = 0; i < chunk->new_debuffs.count; i++) {
        const Debuff *debuff = &chunk->new_debuffs.items[i];
        debuff_count(world, debuff, 1);
        if (debuff->is_slow) apply_slow(world, debuff, false);
    }
}

void debuffs_collect(MusterWorld *world) {
    Debuffs *debuffs = &world->debuffs;
    int32_t kept = 0;
    for (int32_t i = 0; i < debuffs->count; i++) {
        debuffs->items[kept] = debuffs->items[i];
        kept += debuffs->items[i].due_tick > world->scalars.tick;
    }
    debuffs->count = kept;
    const DeferredRefs *started = gather_deferred(world, DEFERRED_DEBUFF);
    if (!ARRAY_RESERVE_TOTAL(&world->memory, debuffs, (int64_t)kept + started->count)) return;
    for (int32_t i = 0; i < started->count; i++) {
        const Deferred *work = started->items[i];
        debuffs->items[debuffs->count++] = chunk_of(world, work->row)->new_debuffs.items[work->debuff.index];
    }
}
