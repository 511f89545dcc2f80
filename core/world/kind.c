#include "world/kind.h"

#include "config/fields.h"
#include "fx/effect.h"

#include <stdlib.h>

const MusterFxList *trigger_configs(const MusterArchetype *archetype, Trigger trigger) {
    const MusterFxList *lists[TRIGGER_COUNT] = {
        [ON_APPEAR] = &archetype->appear.fx, [ON_SLEEP] = &archetype->sleep.fx, [ON_PATROL] = &archetype->patrol.fx,
        [ON_ATTACK] = &archetype->attack.fx, [ON_HIT] = &archetype->hit.fx,     [ON_DEATH] = &archetype->death.fx,
    };
    return lists[trigger];
}

/* The least dot product of two unit vectors that are within `degrees`, with room for their rounding. */
static float cosine_within(double degrees) {
    return degrees >= 180 ? -2 : direction_of_degrees(degrees).x - 1e-6f;
}

static bool make_effects(Kind *kind, Trigger trigger) {
    const MusterFxList *configs = trigger_configs(kind->config, trigger);
    if (configs->count == 0) return true;
    kind->effects[trigger] = calloc((size_t)configs->count, sizeof(Effect *));
    if (!kind->effects[trigger]) return false;
    kind->triggers |= 1U << trigger;
    for (int32_t i = 0; i < configs->count; i++) {
        kind->effects[trigger][i] = effect_create(&configs->items[i]);
        if (!kind->effects[trigger][i]) return false;
    }
    return true;
}

bool kind_init(Kind *kind, const MusterArchetype *archetype, int32_t tick_rate) {
    const MusterAttackConfig *attack = &archetype->attack;
    const MusterDebuffsConfig *debuffs = &archetype->debuffs;
    double turn_degrees = archetype->move.turn_speed / tick_rate, life_span = archetype->death.life_span;
    *kind = (Kind){
        .radius = (float)archetype->collider.radius,
        .inverse_mass = archetype->move.speed > 0 ? (float)(1 / archetype->collider.mass) : 0,
        .speed_change = (float)(archetype->move.acceleration / tick_rate),
        .turn = turn_degrees < 180 ? direction_of_degrees(turn_degrees) : (Vec){-2, 0},
        .config = archetype,
        .events = archetype->events,
        .speed = (float)archetype->move.speed,
        .acceptance_radius = max_float((float)archetype->move.acceptance_radius, 0.01f),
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
        .has_debuffs = debuffs->launch.enable || debuffs->slow.enable || debuffs->damage_over_time.enable,
    };
    muster_field_init(&clip_item, &kind->default_clip);
    for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++) {
        if (!make_effects(kind, trigger)) return false;
    }
    return true;
}

void kind_free(Kind *kind) {
    for (Trigger trigger = 0; trigger < TRIGGER_COUNT; trigger++) {
        if (!kind->effects[trigger]) continue;
        int32_t count = trigger_configs(kind->config, trigger)->count;
        for (int32_t i = 0; i < count; i++) effect_release(kind->effects[trigger][i]);
        free(kind->effects[trigger]);
    }
}
