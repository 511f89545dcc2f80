/* A kind is an archetype made ready for the tick: floats, ticks and cosines in place of seconds and degrees. */
#pragma once

#include "muster/scenario.h"
#include "support/arithmetic.h"

typedef struct Effect Effect;

typedef enum { ON_APPEAR, ON_SLEEP, ON_PATROL, ON_ATTACK, ON_HIT, ON_DEATH, TRIGGER_COUNT } Trigger;

typedef struct {
    /* What the kernels read. */
    float radius;
    float inverse_mass; /* 0 for the immovable. */
    float speed_change; /* The most in one tick. */
    Vec turn;           /* The cosine and sine of the most that it turns in one tick. */
    int32_t layer;      /* Of the grid. */

    const MusterArchetype *config;
    uint32_t events;
    uint32_t triggers; /* Bit i is set when Trigger i has effects. */
    float speed, acceptance_radius;
    float range, trace_radius, view_cosine, aim_cosine;
    int32_t scan_ticks, aim_ticks, hit_ticks, swing_ticks, cooldown_ticks, flinch_ticks;
    int32_t appear_delay_ticks, appear_ticks, life_ticks /* negative: unlimited */, corpse_ticks;
    int64_t max_health, score;
    bool has_debuffs;
    MusterClip default_clip;
    Effect **effects[TRIGGER_COUNT]; /* One for each config of the trigger's list. */
} Kind;

const MusterFxList *trigger_configs(const MusterArchetype *archetype, Trigger trigger);

/* `archetype` must outlive the kind. After a failure the kind is still fit to be freed. */
bool kind_init(Kind *kind, const MusterArchetype *archetype, int32_t tick_rate);
void kind_free(Kind *kind);
