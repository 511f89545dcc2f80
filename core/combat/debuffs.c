/* Launches, slows and damage over time. */
#include "behaviour/animation.h"
#include "behaviour/steering.h"
#include "combat/combat.h"

static void launch(const Agent *victim, const MusterLaunchConfig *config, MusterHit *hit) {
    double share = victim->kind->speed > 0 ? 1 - victim->kind->config->defence.immunity.launch : 0;
    float speed = (float)(config->speed * share), up_speed = (float)(config->up_speed * share);
    if (speed + up_speed == 0) return;
    hit->debuffs.launch_speed = speed;
    hit->debuffs.launch_up_speed = up_speed;

    const Agents *all = victim->all;
    Afflictions *afflictions = &all->afflictions[victim->row];
    afflictions->thrown_velocity = (Vec){hit->direction[0] * speed, hit->direction[1] * speed};
    if (up_speed > 0) afflictions->vz = up_speed;
    agent_vitals(victim)->launcher_id = hit->instigator_id;
    victim->mind->is_thrown = true;
    all->vx[victim->row] = all->vy[victim->row] = all->clearance[victim->row] = 0;
    refresh_pace(victim);
}

static double over_time_total(const MusterArchetype *attacker, const MusterArchetype *victim) {
    return attacker->debuffs.damage_over_time.total * (1 - victim->defence.immunity.by_type[attacker->damage.type]);
}

void inflict_debuffs(const Agent *victim, Blow *blow) {
    const MusterArchetype *attacker = victim->world->kinds[blow->kind].config, *own = victim->kind->config;
    const MusterDebuffsConfig *config = &attacker->debuffs;
    MusterDebuffInfo *info = &blow->hit.debuffs;
    if (config->launch.enable) launch(victim, &config->launch, &blow->hit);
    if (config->slow.enable && config->slow.duration > 0) {
        info->slow_strength = (float)(config->slow.strength * (1 - own->defence.immunity.slow));
        info->slow_duration = (float)config->slow.duration;
    }
    if (config->damage_over_time.enable) {
        info->over_time_total = (float)over_time_total(attacker, own);
        info->over_time_interval = (float)config->damage_over_time.interval;
        info->over_time_segments = config->damage_over_time.segments;
    }
    if (info->slow_strength > 0 || info->over_time_total > 0)
        leave_note(victim, NOTE_AFFLICTED, (Note){.debuff.blow = blow});
}

static int32_t living_row(const MusterWorld *world, Handle handle) {
    int32_t row = row_of(world, handle);
    return row != NO_ROW && is_alive(&world->agents.minds[row]) ? row : NO_ROW;
}

void debuff_count(MusterWorld *world, const Debuff *debuff, int32_t change) {
    int32_t row = row_of(world, debuff->victim);
    if (row == NO_ROW) return;
    Afflictions *afflictions = &world->agents.afflictions[row];
    *(debuff->is_slow ? &afflictions->slow_stacks : &afflictions->over_time_stacks) += change;
    /* Wrapping, so that taking a stack out again is exact however many there are. */
    afflictions->over_time_left =
        (int64_t)((uint64_t)afflictions->over_time_left + (uint64_t)(change * debuff->damage_left));
}

static void strike_segment(MusterWorld *world, Debuff *debuff, int32_t victim) {
    const Agents *agents = &world->agents;
    int64_t damage = debuff->damage_left / debuff->segments_left;
    debuff_count(world, debuff, -1);
    debuff->damage_left -= damage;
    debuff_count(world, debuff, 1);
    if (--debuff->segments_left > 0) debuff->due_tick += debuff->interval_ticks;
    Blow *blow = ARRAY_ADD(&world->memory, &world->loose_blows);
    if (!blow) return;
    *blow = (Blow){
        .hit = {.damage_dealt = damage,
                .damaged_id = debuff->victim.id,
                .instigator_id = debuff->instigator.id,
                .causer_id = debuff->instigator.id,
                .causer_kind = MUSTER_CAUSER_DEBUFF,
                .location = {agents->x[victim], agents->y[victim], agents->z[victim]}},
        .victim_row = victim,
        .instigator_row = row_of(world, debuff->instigator),
        .team = debuff->team,
    };
}

void debuffs_strike(MusterWorld *world) {
    for (int32_t i = 0; i < world->debuffs.count; i++) {
        Debuff *debuff = &world->debuffs.items[i];
        if (debuff->due_tick > world->facts.tick || debuff->is_slow) continue;
        int32_t victim = living_row(world, debuff->victim);
        if (victim != NO_ROW) strike_segment(world, debuff, victim);
    }
}

/* Lays a slow on its victim, or with `lifts` clears all of that victim's. */
static void apply_slow(MusterWorld *world, const Debuff *slow, bool lifts) {
    int32_t row = living_row(world, slow->victim);
    if (row == NO_ROW) return;
    Agent victim = agent_at(world, row);
    victim.mind->slow = lifts ? 0 : 1 - (1 - victim.mind->slow) * (1 - slow->strength);
    refresh_pace(&victim);
    mind_animation(&victim);
}

static void apply_all_slows(MusterWorld *world, bool lifts) {
    for (int32_t i = 0; i < world->debuffs.count; i++) {
        if (world->debuffs.items[i].is_slow) apply_slow(world, &world->debuffs.items[i], lifts);
    }
}

/* A factor cannot be divided out again exactly, so when a slow ends, the products are made anew. */
static void end_debuffs(MusterWorld *world) {
    Debuffs *debuffs = &world->debuffs;
    bool has_slow_ended = false;
    int32_t kept = 0;
    for (int32_t i = 0; i < debuffs->count; i++) {
        const Debuff *debuff = &debuffs->items[i];
        if (debuff->due_tick > world->facts.tick) {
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

static void start(MusterWorld *world, const Blow *blow, Debuff debuff) {
    Debuff *entry = ARRAY_ADD(&world->memory, &world->debuffs);
    if (!entry) return;
    debuff.victim = handle_of(&world->agents, blow->victim_row);
    debuff.instigator.id = blow->hit.instigator_id;
    debuff.instigator.slot = blow->instigator_row == NO_ROW ? MUSTER_NOBODY : world->agents.slot[blow->instigator_row];
    debuff.team = blow->team;
    debuff.due_tick = world->facts.tick + debuff.interval_ticks;
    *entry = debuff;
    debuff_count(world, entry, 1);
    if (debuff.is_slow) apply_slow(world, entry, false);
}

static void start_debuffs_of(MusterWorld *world, const Blow *blow) {
    const MusterArchetype *attacker = world->kinds[blow->kind].config;
    const MusterDebuffInfo *info = &blow->hit.debuffs;
    if (info->slow_strength > 0) {
        int32_t ticks = world_ticks(world, attacker->debuffs.slow.duration);
        start(world, blow, (Debuff){.is_slow = true, .strength = info->slow_strength, .interval_ticks = ticks});
    }
    if (info->over_time_total > 0) {
        start(world, blow,
              (Debuff){
                  .damage_left = to_points(over_time_total(attacker, kind_of(world, blow->victim_row)->config)),
                  .segments_left = info->over_time_segments,
                  .interval_ticks = max_int(1, world_ticks(world, attacker->debuffs.damage_over_time.interval)),
              });
    }
}

void debuffs_renew(MusterWorld *world) {
    end_debuffs(world);
    const Notes *afflicted = gather_notes(world, NOTE_AFFLICTED);
    for (int32_t i = 0; i < afflicted->count; i++) start_debuffs_of(world, afflicted->items[i].debuff.blow);
}
