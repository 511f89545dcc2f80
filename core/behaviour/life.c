#include "behaviour/life.h"

#include "behaviour/animation.h"
#include "behaviour/sleep.h"
#include "behaviour/steering.h"

static void enter_stage(const Agent *agent, Life stage) {
    agent->mind->life = (uint8_t)stage;
    agent_vitals(agent)->life_tick = agent->tick;
}

static int32_t end_of_stage(const Agent *agent) {
    const Kind *kind = agent->kind;
    int32_t began = agent_vitals(agent)->life_tick;
    switch (agent->mind->life) {
    case LIFE_SPAWNED: return began;
    case LIFE_HIDDEN: return began + kind->appear_delay_ticks;
    case LIFE_APPEARING: return began + kind->appear_ticks;
    case LIFE_ACTIVE: return kind->life_ticks < 0 ? NEVER : began + kind->life_ticks;
    default: return began + kind->corpse_ticks;
    }
}

void withdraw(const Agent *agent) {
    Mind *mind = agent->mind;
    if (is_present(agent->all, agent->row)) row_set_add(&agent->chunk->restless, agent->row);
    agent->all->tag[agent->row] &= ~TAG_PRESENT;
    agent->all->target_row[agent->row] = NO_ROW;
    mind->target_id = MUSTER_NOBODY;
    mind->swing = MUSTER_SWING_IDLE;
    mind->chase = CHASE_NONE;
    mind->errand = ERRAND_NONE;
    mind->order = NO_ORDER;
    mind->montage_end_tick = 0;
    halt(agent);
}

static void leave_team(const Agent *agent) {
    Tally *tally = chunk_tally(agent->chunk, agent_team(agent));
    tally->alive--;
    tally->health -= agent_vitals(agent)->health;
    withdraw(agent);
}

void die(const Agent *agent, int cause, int32_t instigator_id) {
    const Agents *all = agent->all;
    Afflictions *afflictions = &all->afflictions[agent->row];
    raise_event(agent, MUSTER_EVENT_DEATH, cause, instigator_id);
    trigger_effects(agent, ON_DEATH);
    chunk_tally(agent->chunk, agent_team(agent))->dead++;
    leave_team(agent);
    enter_stage(agent, LIFE_CORPSE);
    if (agent->mind->is_thrown) {
        agent->mind->is_thrown = false;
        afflictions->thrown_velocity = (Vec){0, 0};
        afflictions->vz = 0;
        all->z[agent->row] = min_float(all->z[agent->row], 0);
    }
    all->clearance[agent->row] = FAR;
    all->life_due[agent->row] = end_of_stage(agent);
    all->animation_due[agent->row] = agent->tick;
}

/* The row stays readable until the end of the tick, for the FX hosts that are attached to it. */
static void recycle(const Agent *agent) {
    raise_event(agent, MUSTER_EVENT_POOL, MUSTER_POOL_RECYCLE, MUSTER_NOBODY);
    if (is_alive(agent->mind)) leave_team(agent);
    agent->mind->life = LIFE_NONE;
    agent->all->clearance[agent->row] = FAR;
    agent->all->animation_due[agent->row] = NEVER;
    leave_note(agent, NOTE_RECYCLED, (Note){0});
}

static void pass_on(const Agent *agent) {
    switch (agent->mind->life) {
    case LIFE_SPAWNED:
        raise_event(agent, MUSTER_EVENT_POOL, MUSTER_POOL_SPAWN, MUSTER_NOBODY);
        enter_stage(agent, LIFE_HIDDEN);
        break;
    case LIFE_HIDDEN:
        raise_event(agent, MUSTER_EVENT_APPEAR, 0, MUSTER_NOBODY);
        trigger_effects(agent, ON_APPEAR);
        enter_stage(agent, LIFE_APPEARING);
        mind_animation(agent);
        break;
    default:
        enter_stage(agent, LIFE_ACTIVE);
        agent->all->tag[agent->row] |= TAG_PRESENT;
        agent->all->clearance[agent->row] = terrain_is_empty(&agent->world->terrain) ? FAR * FAR : 0;
        agent->chunk->has_newcomers = true;
        if (agent->kind->config->sleep.enable) fall_asleep(agent);
        break;
    }
}

void grow_older(const Agent *agent) {
    Mind *mind = agent->mind;
    if (mind->life == LIFE_SPAWNED) pass_on(agent);
    if (mind->is_despawning || (mind->life == LIFE_CORPSE && end_of_stage(agent) <= agent->tick)) {
        recycle(agent);
        return;
    }
    while (mind->life < LIFE_ACTIVE && end_of_stage(agent) <= agent->tick) pass_on(agent);
    agent->all->life_due[agent->row] = end_of_stage(agent);
    if (mind->life == LIFE_ACTIVE && end_of_stage(agent) <= agent->tick) {
        leave_note(agent, NOTE_DOOMED, (Note){.death.cause = MUSTER_DEATH_OUT_OF_LIFE_SPAN});
    }
    if (is_present(agent->all, agent->row)) row_set_add(&agent->chunk->stirred, agent->row);
}
