/* Selectors say who, and effects say what. Statuses and abilities are made of both. The schemas in
 * core/config/selector.c and effect.c give each field's unit, limits, default and meaning. */
#pragma once

#include "muster/fx.h"

enum {
    MUSTER_MAX_ABILITIES = 8, /* An archetype has at most this many. */
    MUSTER_MAX_STATUSES = 255,
    MUSTER_MAX_STATUSES_HELD = 8, /* An agent has at most this many different ones at a time. */
    MUSTER_NAME_SIZE = 64,        /* The name of a tag, status, ability or zone fits in this, with its end. */
};

typedef enum { MUSTER_NEAREST, MUSTER_FARTHEST, MUSTER_WEAKEST, MUSTER_RANDOM } MusterSortMode;
typedef enum { MUSTER_ENEMY, MUSTER_ALLY, MUSTER_SELF, MUSTER_ANY, MUSTER_SIDE } MusterRelation;
typedef enum { MUSTER_NORMAL, MUSTER_FIRE, MUSTER_ICE, MUSTER_POISON, MUSTER_DAMAGE_TYPE_COUNT } MusterDamageType;

typedef MUSTER_LIST(char *) MusterNames;
typedef MUSTER_LIST(int32_t) MusterIntegers;

/* Every member is optional, and those that are given must all hold. */
typedef struct {
    MusterIntegers agents, teams;
    MusterNames archetypes, tags, without_tags, statuses, without_statuses;
    int32_t relation; /* MusterRelation */
    char *zone;
    double area[4], circle[3], sector[5], beam[5], cone[2], line[2];
    double radius, health_below;
    int32_t limit;
    int32_t sort_mode; /* MusterSortMode */
} MusterSelector;

typedef MUSTER_LIST(MusterSelector) MusterSelectorList;

typedef struct {
    char *tag;
    double amount;
} MusterBonus;

typedef struct {
    double length, width;
} MusterBeamConfig;

typedef struct {
    bool enable;
    double amount, launch, min_speed;
} MusterChargeConfig;

/* An effect's damage has only the first four of these, and the rest are zero. */
typedef struct {
    double amount;
    int32_t type; /* MusterDamageType */
    double percent;
    MUSTER_LIST(MusterBonus) bonus;
    double crit_probability, crit_multiplier, radius;
    bool falloff, friendly_fire;
    MUSTER_BOX(MusterBeamConfig) beam;
    double flank_multiplier, rear_multiplier;
    MusterChargeConfig charge;
} MusterDamageConfig;

typedef struct {
    bool enable;
    double speed, up_speed;
} MusterLaunchConfig;

typedef struct {
    double amount, percent;
} MusterHealConfig;

typedef struct {
    double to[2];
} MusterTeleportConfig;

/* An effect has only the first two of these. */
typedef struct {
    char *counter;
    double amount;
    int32_t team;
    MUSTER_BOX(MusterSelector) per;
} MusterCounterChange;

/* Exactly one member is set. */
typedef struct {
    MUSTER_BOX(MusterDamageConfig) damage;
    MUSTER_BOX(MusterHealConfig) heal;
    char *status, *cleanse;
    MUSTER_BOX(MusterLaunchConfig) launch;
    MUSTER_BOX(MusterTeleportConfig) teleport;
    char *transform;
    int32_t convert; /* MUSTER_NOBODY stands for the source's team. */
    MUSTER_BOX(struct MusterSpawn) spawn;
    MUSTER_BOX(MusterFxConfig) fx;
    MUSTER_BOX(MusterCounterChange) add;
} MusterEffect;

typedef MUSTER_LIST(MusterEffect) MusterEffectList;

/* These need only a place or a team, so they happen to the dead too, and for a power that picks nobody. */
static inline bool muster_effect_needs_no_subject(const MusterEffect *effect) {
    return effect->spawn.items || effect->fx.items || effect->add.items;
}

/* Each of these is a factor of what it names. */
typedef enum {
    MUSTER_MODIFIER_SPEED,
    MUSTER_MODIFIER_ATTACK_SPEED,
    MUSTER_MODIFIER_DAMAGE,
    MUSTER_MODIFIER_DAMAGE_TAKEN,
    MUSTER_MODIFIER_SIGHT,
    MUSTER_MODIFIER_COUNT,
} MusterModifier;

typedef struct {
    char *name;
    double duration;
    int32_t max_stacks;
    double interval;
    MusterEffectList effects;
    MusterFxList fx;
    bool stun, flee;
    double factors[MUSTER_MODIFIER_COUNT];
    double armor;
} MusterStatusConfig;

typedef struct {
    char *name;
    double range, cast_time, cooldown, energy;
    MUSTER_BOX(MusterSelector) select;
    MusterEffectList effects, self_effects;
    MusterFxList fx;
    bool autocast;
} MusterAbility;

extern const MusterSchema muster_selector_schema;
/* This describes one selector as the item of a box, for those who have a `select` of their own. */
extern const MusterField muster_selector_item;
