/* A compiled archetype is an archetype in the form that a tick needs: floats, ticks and cosines in place of doubles,
 * seconds and degrees. */
#pragma once

#include "muster/scenario.h"
#include "support/arithmetic.h"

typedef struct FxTemplate FxTemplate;

/* An FX cue is a moment in the life of an agent or its projectile for which its archetype has a list of FX. */
typedef enum {
    FX_CUE_APPEAR,
    FX_CUE_SLEEP,
    FX_CUE_PATROL,
    FX_CUE_ATTACK,
    FX_CUE_HIT,
    FX_CUE_DEATH,
    FX_CUE_PROJECTILE,
    FX_CUE_IMPACT,
    FX_CUE_COUNT,
} FxCue;

typedef struct {
    /* The kernels read this first group, from the copy in world/traits.h. */
    float radius;       /* The collider's radius, in metres. */
    float inverse_mass; /* This is 0 for an archetype that cannot be moved. */
    float speed_change; /* The velocity changes by at most this many m/s in one tick. */
    Vec turn;      /* The cosine and sine of the largest turn in one tick. The cosine is -2 if any turn is possible. */
    float range;   /* The attack's reach between the circles' edges, in metres. */
    int32_t layer; /* The index of the grid layer that holds its agents. */

    const MusterArchetype *config;
    uint32_t events;                /* Bit i is set when its agents raise events of MusterEventType i. */
    uint32_t fx_cues;               /* Bit i is set when FxCue i has any FX. */
    float speed, acceptance_radius; /* These are in m/s and in metres. */
    uint16_t max_slope;             /* Ground that is steeper than this Slope is a wall. */
    /* The trace's radius is in metres. An enemy is in view, or may be swung at, when the cosine
     * of its angle from the facing is at least `view_cosine` or `aim_cosine`. */
    float trace_radius, view_cosine, aim_cosine;
    int32_t scan_ticks, aim_ticks, hit_ticks, swing_ticks, cooldown_ticks, flinch_ticks;
    int32_t appear_delay_ticks, appear_ticks, life_ticks, corpse_ticks; /* A negative `life_ticks` is unlimited. */
    int64_t max_health, score;                                          /* Both are in MUSTER_POINTs. */
    float leash; /* A chase ends this many metres from where it began. It is 0 for no limit. */
    bool has_debuffs, retaliates, seeks, attacks_while_moving;
    int64_t max_shield, max_energy; /* Both are in MUSTER_POINTs. */
    int32_t ability_keys[MUSTER_MAX_ABILITIES];
    int32_t target_relation; /* It attacks those in this MusterRelation to itself. */
    /* Where `attack.targets` goes by relation and type alone, bit i is set if it keeps archetype i. Otherwise, or in a
     * world of over 64 archetypes, `asks_selector` is set. */
    uint64_t target_types;
    bool asks_selector;
    bool flies, regenerates, has_abilities, has_gauges, has_death_effects;
    bool swings_plainly;                     /* It has no way of walking, casting or being provoked during a swing. */
    bool needs_clear_line;                   /* Terrain can stop its blows or shots. */
    MusterClip default_clip;                 /* This clip plays in a state for which the archetype lists none. */
    FxTemplate **fx_templates[FX_CUE_COUNT]; /* Each cue has one template for each config of its list. */
} CompiledArchetype;

/* State names an ability by a key, which is never 0, so that it still means the same after a change of archetype. */
int32_t ability_key(const char *name);
/* Returns the index of the archetype's ability with that key, or -1. */
int32_t find_ability(const CompiledArchetype *archetype, int32_t key);

/* Returns the archetype's `fx` list for a cue. */
const MusterFxList *fx_cue_configs(const MusterArchetype *archetype, FxCue cue);

/* `archetype` must outlive the compiled one. This returns false if memory runs out, and the result must still be
 * freed. */
bool compiled_archetype_init(CompiledArchetype *compiled, const MusterArchetype *archetype, int32_t tick_rate);
void compiled_archetype_free(CompiledArchetype *compiled);
