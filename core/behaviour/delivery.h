/* A delivery turns a list of effects into pending hits: one for each effect on each subject. */
#pragma once

#include "world/agent.h"

typedef struct {
    int32_t id, row; /* The row is NO_ROW if the instigator has been recycled. */
    int32_t team,
        archetype; /* With no instigator these are MUSTER_NO_TEAM and MUSTER_NOBODY. A power has only a team. */
} Instigator;

typedef struct {
    PendingHits *hits; /* The hits are appended to this list. */
    const MusterEffectList *effects;
    Instigator instigator;
    HitOrigin origin;
    Vec from, heading; /* A hit points away from `from`, or along `heading` if its subject stands right there. */
    Vec aim;           /* A teleport leads here unless it names a place. */
    bool acts_at_aim;  /* Spawns and FX appear at the point of aim, and not at their subject. */
    double strength;   /* Damage is multiplied by this. */
    int32_t stacks;    /* Damage and healing count this many times. */
} Delivery;

static inline Instigator instigator_of(const Agent *agent) {
    return (Instigator){agent_id(agent), agent->row, agent_team(agent), tag_archetype(agent->agents->tag[agent->row])};
}

/* Appends a hit that has only its victim, its instigator and its geometry. Returns NULL if memory runs out. */
PendingHit *add_hit(MusterWorld *world, const Delivery *delivery, int32_t victim);
void deliver_effects(MusterWorld *world, const Delivery *delivery, int32_t subject);

/* Returns a delivery of the agent's own, which spreads from where it stands and is aimed there. */
Delivery delivery_of(const Agent *agent, const MusterEffectList *effects, HitOrigin origin);
/* Delivers to all whom the selector picks, seen from the agent. */
void deliver_to_selected(const Agent *agent, Delivery delivery, const MusterSelector *selector);
