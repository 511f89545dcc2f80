/* What happens to an agent by itself, on its effect timer: regeneration, the effects and ends of its statuses, and the
 * effects of its death. */
#include "behaviour/delivery.h"
#include "combat/combat.h"
#include "world/statuses.h"

/* Adds one tick's part of a rate, up to the most, and returns what it added. The parts of any second sum to the rate.
 */
static int64_t refill(const Agent *agent, int64_t *points, int64_t most, double rate) {
    if (*points >= most) return 0;
    int64_t whole = to_points(rate), ticks = agent->world->scenario.tick_rate, phase = agent->tick % ticks;
    int64_t gain = whole * (phase + 1) / ticks - whole * phase / ticks;
    if (gain > most - *points) gain = most - *points;
    *points += gain;
    return gain;
}

static int32_t shield_tick(const Agent *agent) {
    return gauges_of(agent->world, agent->row)->hurt_tick +
           world_ticks(agent->world, agent->archetype->config->shield.regen_delay) + 1;
}

void regenerate(const Agent *agent) {
    const CompiledArchetype *archetype = agent->archetype;
    const MusterArchetype *config = archetype->config;
    if (config->health.regen > 0)
        chunk_team_delta(agent->chunk, agent_team(agent))->health +=
            refill(agent, &agent_vitals(agent)->health, archetype->max_health, config->health.regen);
    if (!archetype->has_gauges) return;
    Gauges *gauges = gauges_of(agent->world, agent->row);
    refill(agent, &gauges->energy, archetype->max_energy, config->energy.regen);
    if (agent->tick >= shield_tick(agent)) refill(agent, &gauges->shield, archetype->max_shield, config->shield.regen);
}

static int32_t regeneration_due(const Agent *agent) {
    const CompiledArchetype *archetype = agent->archetype;
    const MusterArchetype *config = archetype->config;
    if (!archetype->regenerates || !is_present(agent->agents, agent->row)) return NEVER_TICK;
    if (config->health.regen > 0 && agent_vitals(agent)->health < archetype->max_health) return agent->tick + 1;
    if (!archetype->has_gauges) return NEVER_TICK;
    const Gauges *gauges = gauges_of(agent->world, agent->row);
    if (config->energy.regen > 0 && gauges->energy < archetype->max_energy) return agent->tick + 1;
    return config->shield.regen > 0 && gauges->shield < archetype->max_shield ? shield_tick(agent) : NEVER_TICK;
}

void statuses_deliver(const Agent *agent) {
    MusterWorld *world = agent->world;
    for (int32_t i = 0; i < statuses_per_agent(world); i++) {
        HeldStatus *held = &statuses_of(world, agent->row)[i];
        if (held->stacks == 0 || held->effects_tick > agent->tick) continue;
        const MusterStatusConfig *config = config_of_status(world, held);
        held->effects_tick = agent->tick + status_interval(world, config);
        Delivery delivery = {&agent->chunk->status_hits,
                             &config->effects,
                             {held->source.id, row_of(world, held->source), held->team, held->archetype - 1},
                             FROM_STATUS,
                             agent_position(agent),
                             held->away,
                             agent_position(agent),
                             .strength = 1,
                             .stacks = held->stacks};
        deliver_effects(world, &delivery, agent->row);
    }
}

void statuses_expire(const Agent *agent) {
    for (int32_t i = 0; agent->ai->has_statuses && i < statuses_per_agent(agent->world); i++) {
        HeldStatus *held = &statuses_of(agent->world, agent->row)[i];
        if (held->stacks == 0 || held->end_tick > agent->tick) continue;
        status_remove(agent, held);
        follow_statuses(agent);
    }
    agent->agents->effect_due[agent->row] =
        agent->ai->has_just_died ? agent->tick + 1 : min_int(statuses_due(agent), regeneration_due(agent));
}

void death_effects_deliver(const Agent *corpse) {
    const MusterDeathConfig *config = &corpse->archetype->config->death;
    Delivery delivery = delivery_of(corpse, &config->effects, FROM_DEATH);
    corpse->ai->has_just_died = false;
    if (config->select.items && config->select.items->relation != MUSTER_SELF) {
        deliver_to_selected(corpse, delivery, config->select.items);
    } else {
        deliver_effects(corpse->world, &delivery, corpse->row);
    }
}
