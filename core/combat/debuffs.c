/* Slows and damage over time. They are kept in one list of the world, from which each tick hands them to the chunks of
 * their victims. */
#include "behaviour/animation.h"
#include "behaviour/steering.h"
#include "combat/combat.h"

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

/* Damage over time needs no visit between its segments. */
static int32_t chunk_to_visit(MusterWorld *world, int32_t index) {
    const Debuff *debuff = &world->debuffs.items[index];
    bool is_due = debuff->due_tick <= world->scalars.tick;
    if (!atomic_load_explicit(&world->is_slow_ending, memory_order_relaxed) && is_due && debuff->is_slow)
        world->is_slow_ending = true;
    int32_t row = is_due || debuff->is_slow ? row_of(world, debuff->victim) : NO_ROW;
    return row == NO_ROW ? NO_BUCKET : row / CHUNK_ROWS;
}

void debuffs_hand_out(MusterWorld *world) {
    atomic_store_explicit(&world->is_slow_ending, false, memory_order_relaxed);
    buckets_fill(world, &world->buckets, chunk_count(world), world->debuffs.count, chunk_to_visit);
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

void debuffs_deal_damage(MusterWorld *world, int32_t chunk) {
    Bucket own = bucket_at(&world->buckets, chunk);
    for (int32_t i = 0; i < own.count; i++) {
        if (i + LOOK_AHEAD < own.count) prefetch(&world->debuffs.items[own.indices[i + LOOK_AHEAD]], sizeof(Debuff));
        Debuff *debuff = &world->debuffs.items[own.indices[i]];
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
static void end_debuffs(MusterWorld *world, Bucket own) {
    for (int32_t i = 0; i < own.count; i++) {
        const Debuff *debuff = &world->debuffs.items[own.indices[i]];
        if (debuff->due_tick <= world->scalars.tick) debuff_count(world, debuff, -1);
        if (debuff->is_slow && world->is_slow_ending) apply_slow(world, debuff, true);
    }
    for (int32_t i = 0; world->is_slow_ending && i < own.count; i++) {
        const Debuff *debuff = &world->debuffs.items[own.indices[i]];
        if (debuff->is_slow && debuff->due_tick > world->scalars.tick) apply_slow(world, debuff, false);
    }
}

void debuffs_update(MusterWorld *world, int32_t chunk) {
    end_debuffs(world, bucket_at(&world->buckets, chunk));
    const Debuffs *added = &world->chunks.items[chunk].new_debuffs;
    for (int32_t i = 0; i < added->count; i++) {
        const Debuff *debuff = &added->items[i];
        debuff_count(world, debuff, 1);
        if (debuff->is_slow) apply_slow(world, debuff, false);
    }
}

static int32_t bucket_if_lasting(MusterWorld *world, int32_t index) {
    return world->debuffs.items[index].due_tick > world->scalars.tick ? 0 : NO_BUCKET;
}

/* The next list has the debuffs that last, and then the new ones by their victims' ids. */
typedef struct {
    const MusterWorld *world;
    Bucket lasting;
    const DeferredRefs *started;
    Debuffs *next;
} Renewal;

static void renew_part(void *argument, int32_t part) {
    const Renewal *renewal = argument;
    const MusterWorld *world = renewal->world;
    for (int32_t i = part * CHUNK_ROWS; i < min_int((part + 1) * CHUNK_ROWS, renewal->next->count); i++) {
        if (i < renewal->lasting.count) {
            renewal->next->items[i] = world->debuffs.items[renewal->lasting.indices[i]];
        } else {
            const Deferred *work = renewal->started->items[i - renewal->lasting.count];
            renewal->next->items[i] = chunk_of(world, work->row)->new_debuffs.items[work->debuff.index];
        }
    }
}

void debuffs_collect(MusterWorld *world) {
    if (!buckets_fill(world, &world->buckets, 1, world->debuffs.count, bucket_if_lasting)) return;
    Debuffs *next = &world->spare_debuffs, last = world->debuffs;
    Renewal renewal = {world, bucket_at(&world->buckets, 0), gather_deferred(world, DEFERRED_DEBUFF), next};
    if (!ARRAY_RESERVE_TOTAL(&world->memory, next, (int64_t)renewal.lasting.count + renewal.started->count)) return;
    next->count = renewal.lasting.count + renewal.started->count;
    run_in_parallel(world, (next->count + CHUNK_ROWS - 1) / CHUNK_ROWS, renew_part, &renewal);
    world->debuffs = *next;
    *next = last;
}
