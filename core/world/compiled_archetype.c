/* Compiling an archetype for one tick rate. */
#include "world/compiled_archetype.h"

#include "config/fields.h"
#include "config/value_hash.h"
#include "fx/template.h"
#include "terrain/map.h"

#include <stdlib.h>

const MusterFxList *fx_cue_configs(const MusterArchetype *archetype, FxCue cue) {
    const MusterFxList *lists[FX_CUE_COUNT] = {
        [FX_CUE_APPEAR] = &archetype->appear.fx,
        [FX_CUE_SLEEP] = &archetype->sleep.fx,
        [FX_CUE_PATROL] = &archetype->patrol.fx,
        [FX_CUE_ATTACK] = &archetype->attack.fx,
        [FX_CUE_HIT] = &archetype->hit.fx,
        [FX_CUE_DEATH] = &archetype->death.fx,
        [FX_CUE_PROJECTILE] = &archetype->projectile.fx,
        [FX_CUE_IMPACT] = &archetype->projectile.impact_fx,
    };
    return lists[cue];
}

double muster_attack_period(const MusterAttackConfig *attack, int32_t tick_rate) {
    int32_t ticks = ticks_of_seconds(attack->min_aim_time, tick_rate) + ticks_of_seconds(attack->duration, tick_rate) +
                    ticks_of_seconds(attack->cooldown, tick_rate);
    return (double)max_int(ticks, 1) / tick_rate;
}

/* Returns the least dot product of two unit vectors that are within `degrees` of each other, less a margin for their
 * rounding. */
static float cosine_within(double degrees) {
    return degrees >= 180 ? -2 : direction_of_degrees(degrees).x - 1e-6f;
}

static bool make_fx_templates(CompiledArchetype *compiled, FxCue cue) {
    const MusterFxList *configs = fx_cue_configs(compiled->config, cue);
    if (configs->count == 0) return true;
    compiled->fx_templates[cue] = calloc((size_t)configs->count, sizeof(FxTemplate *));
    if (!compiled->fx_templates[cue]) return false;
    compiled->fx_cues |= 1U << cue;
    for (int32_t i = 0; i < configs->count; i++) {
        compiled->fx_templates[cue][i] = fx_template_create(&configs->items[i]);
        if (!compiled->fx_templates[cue][i]) return false;
    }
    return true;
}

int32_t ability_key(const char *name) {
    return (int32_t)(text_hash(name) >> 33) | 1;
}

int32_t find_ability(const CompiledArchetype *archetype, int32_t key) {
    for (int32_t i = 0; i < MUSTER_MAX_ABILITIES && key != 0; i++) {
        if (archetype->ability_keys[i] == key) return i;
    }
    return -1;
}

static void compile_gameplay(CompiledArchetype *compiled, const MusterArchetype *archetype) {
    const MusterSelector *targets = archetype->attack.targets.items;
    compiled->swings_plainly =
        archetype->abilities.count == 0 && !archetype->attack.while_moving && !archetype->trace.retaliate;
    compiled->target_relation = targets && targets->relation != MUSTER_UNSET ? targets->relation : MUSTER_ENEMY;
    compiled->max_shield = to_points(archetype->shield.max);
    compiled->max_energy = to_points(archetype->energy.max);
    for (int32_t i = 0; i < archetype->abilities.count; i++)
        compiled->ability_keys[i] = ability_key(archetype->abilities.items[i].name);
    compiled->has_abilities = archetype->abilities.count > 0;
    compiled->has_gauges = compiled->has_abilities || compiled->max_shield + compiled->max_energy > 0;
    compiled->regenerates = archetype->health.regen + archetype->shield.regen + archetype->energy.regen > 0;
    compiled->has_death_effects = archetype->death.effects.count > 0;
}

bool compiled_archetype_init(CompiledArchetype *compiled, const MusterArchetype *archetype, int32_t tick_rate) {
    const MusterAttackConfig *attack = &archetype->attack;
    const MusterDebuffsConfig *debuffs = &archetype->debuffs;
    double turn_degrees = archetype->move.turn_speed / tick_rate, life_span = archetype->death.life_span;
    *compiled = (CompiledArchetype){
        .radius = (float)archetype->collider.radius,
        .inverse_mass = archetype->move.speed > 0 ? (float)(1 / archetype->collider.mass) : 0,
        .speed_change = (float)(archetype->move.acceleration / tick_rate),
        .turn = turn_degrees < 180 ? direction_of_degrees(turn_degrees) : (Vec){-2, 0},
        .config = archetype,
        .events = archetype->events,
        .speed = (float)archetype->move.speed,
        .acceptance_radius = max_float((float)archetype->move.acceptance_radius, 0.01f),
        .max_slope = slope_of_degrees(archetype->move.max_slope),
        .range = (float)attack->range,
        .trace_radius = (float)archetype->trace.radius,
        .view_cosine = cosine_within(archetype->trace.angle / 2),
        .aim_cosine = cosine_within(attack->angle_tolerance),
        .scan_ticks = max_int(1, ticks_of_seconds(archetype->trace.cooldown, tick_rate)),
        .aim_ticks = ticks_of_seconds(attack->min_aim_time, tick_rate),
        .hit_ticks = ticks_of_seconds(attack->time_of_hit, tick_rate),
        .swing_ticks = ticks_of_seconds(attack->duration, tick_rate),
        .cooldown_ticks = ticks_of_seconds(attack->cooldown, tick_rate),
        .flinch_ticks = ticks_of_seconds(archetype->hit.anim_length, tick_rate),
        .appear_delay_ticks = ticks_of_seconds(archetype->appear.delay, tick_rate),
        .appear_ticks = ticks_of_seconds(archetype->appear.duration, tick_rate),
        .life_ticks = life_span < 0 ? -1 : ticks_of_seconds(life_span, tick_rate),
        .corpse_ticks = max_int(1, ticks_of_seconds(archetype->death.despawn_delay, tick_rate)),
        .max_health = to_points(archetype->health.max),
        .score = to_points(archetype->score),
        .leash = (float)archetype->chase.leash,
        .retaliates = archetype->trace.retaliate,
        .seeks = archetype->trace.seek,
        .attacks_while_moving = attack->while_moving,
        .flies = archetype->move.flying,
        .needs_clear_line = !archetype->move.flying && (attack->mode != MUSTER_MODE_PROJECTILE ||
                                                        archetype->projectile.motion != MUSTER_BALLISTIC),
        .has_debuffs = debuffs->launch.enable || debuffs->slow.enable || debuffs->damage_over_time.enable,
    };
    compile_gameplay(compiled, archetype);
    muster_field_init(&clip_item, &compiled->default_clip);
    for (FxCue cue = 0; cue < FX_CUE_COUNT; cue++) {
        if (!make_fx_templates(compiled, cue)) return false;
    }
    return true;
}

void compiled_archetype_free(CompiledArchetype *compiled) {
    for (FxCue cue = 0; cue < FX_CUE_COUNT; cue++) {
        if (!compiled->fx_templates[cue]) continue;
        int32_t count = fx_cue_configs(compiled->config, cue)->count;
        for (int32_t i = 0; i < count; i++) fx_template_release(compiled->fx_templates[cue][i]);
        free(compiled->fx_templates[cue]);
    }
}
