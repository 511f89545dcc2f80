/* The slows and the damage over time that a world keeps. */
#pragma once

#include "world/agents.h"

/* A debuff is one slow, or one stack of damage over time. */
typedef struct {
    int64_t damage_left; /* This much damage is still to come, in MUSTER_POINTs. */
    AgentHandle victim, instigator;
    int32_t due_tick, interval_ticks; /* At `due_tick` a slow ends, or the next segment of damage lands. */
    int32_t segments_left;
    float strength;     /* A slow takes this fraction of its victim's speed. */
    uint16_t archetype; /* The instigator's, counted from 1, or 0 if it is not known. Only the report reads it. */
    bool is_slow;
    uint8_t team; /* The instigator's team. */
} Debuff;

typedef ARRAY(Debuff) Debuffs;
