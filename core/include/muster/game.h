/* Counters, triggers and powers make a game of a battle. The schemas in core/config/game.c give each field's unit,
 * limits, default and meaning. */
#pragma once

#include "muster/effects.h"

enum { MUSTER_MAX_COUNTERS = 64, MUSTER_MAX_TRIGGERS = 1024, MUSTER_MAX_POWERS = 256 };

typedef enum {
    MUSTER_TIE_NONE,
    MUSTER_TIE_ALIVE,
    MUSTER_TIE_HEALTH,
    MUSTER_TIE_SCORE,
    MUSTER_TIE_COUNTER
} MusterTieBreak;

/* This is what each team starts with, or what a power costs. */
typedef struct {
    char *name;
    double amount;
} MusterCounterAmount;

typedef MUSTER_LIST(MusterCounterAmount) MusterCounterAmounts;

typedef MUSTER_LIST(struct MusterCondition) MusterConditions;

/* Exactly one of the members before `team` is set. */
typedef struct MusterCondition {
    int32_t tick;
    MUSTER_BOX(MusterSelector) count;
    char *counter;
    MusterConditions all, any, negated; /* The last is a box. */
    int32_t team;
    double at_least, at_most, duration;
} MusterCondition;

static inline MusterConditions muster_condition_parts(const MusterCondition *condition) {
    return condition->all.given ? condition->all : condition->any.given ? condition->any : condition->negated;
}

/* Exactly one member is set. The commands have no `type`, which follows from the member. */
typedef struct {
    MUSTER_BOX(struct MusterCommand) apply, terrain;
    MUSTER_BOX(struct MusterGroupOrder) order;
    MUSTER_BOX(struct MusterSpawn) spawn;
    MUSTER_BOX(MusterSelector) despawn;
    MUSTER_BOX(MusterCounterChange) add;
    int32_t win;
    bool draw;
} MusterAction;

typedef struct {
    char *name;
    MUSTER_BOX(MusterCondition) when;
    MUSTER_LIST(MusterAction) actions;
    double repeat;
    bool is_public;
} MusterTrigger;

typedef struct {
    char *name;
    MusterCounterAmounts cost;
    double cooldown;
    MusterIntegers teams;
    char *zone;
    double snap, clearance;
    MUSTER_BOX(MusterSelector) select;
    MusterEffectList effects;
    MusterFxList fx;
} MusterPower;

/* Returns whether a use of the power must say where. */
bool muster_power_needs_point(const MusterPower *power);
bool muster_power_is_for(const MusterPower *power, int32_t team);
