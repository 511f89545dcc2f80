/* Moving an agent through its stages of life. Each stage ends a fixed time after it began, so the `life_due` timer is
 * all that it needs. */
#include "behaviour/life.h"

#include "behaviour/animation.h"
#include "behaviour/sleep.h"
#include "behaviour/steering.h"
#include "world/statuses.h"

static void enter_stage(const Agent *agent, LifeStage stage) {
    agent->ai->life = (uint8_t)stage;
    agent_vitals(agent)->life_tick = agent->tick;
}

/* Returns the tick in which the agent's present stage ends, or NEVER_TICK. */
static int32_t end_of_stage(const Agent *agent) {
    const CompiledArchetype *archetype = agent->archetype;
    int32_t began = agent_vitals(agent)->life_tick;
    switch (agent->ai->life) {
    case LIFE_SPAWNED: return began;
    case LIFE_HIDDEN: return began + archetype->appear_delay_ticks;
    case LIFE_APPEARING: return began + archetype->appear_ticks;
    case LIFE_ACTIVE: return archetype->life_ticks < 0 ? NEVER_TICK : began + archetype->life_ticks;
    default: return began + archetype->corpse_ticks;
    }
}

void remove_from_play(const Agent *agent) {
    AiState *ai = agent->ai;
    if (is_present(agent->agents, agent->row)) row_set_add(&agent->chunk->moved, agent->row);
    agent->agents->tag[agent->row] &= ~TAG_PRESENT;
    agent->agents->target_row[agent->row] = NO_ROW;
    ai->target_id = MUSTER_NOBODY;
    ai->swing = MUSTER_SWING_IDLE;
    ai->chase = CHASE_NONE;
    ai->idle_task = IDLE_TASK_NONE;
    ai->order = NO_ORDER;
    ai->montage_end_tick = 0;
    ai->is_casting = false;
    halt(agent);
}

static void leave_team(const Agent *agent) {
    TeamDelta *delta = chunk_team_delta(agent->chunk, agent_team(agent));
    delta->alive--;
    delta->health -= agent_vitals(agent)->health;
    defer(agent, DEFERRED_DEPARTURE, (Deferred){0});
    statuses_clear(agent);
    remove_from_play(agent);
}

static void await_death_effects(const Agent *agent, int32_t killer_team) {
    agent->agents->debuff_states[agent->row].blamed_team =
        (uint8_t)(killer_team == MUSTER_NO_TEAM ? 0 : killer_team + 1);
    agent->ai->has_just_died = true;
    agent->agents->effect_due[agent->row] = agent->tick + 1;
    defer(agent, DEFERRED_LAST_WORD, (Deferred){0});
}

void die(const Agent *agent, int cause, int32_t instigator_id, int32_t killer_team) {
    const Agents *agents = agent->agents;
    DebuffState *debuff_state = &agents->debuff_states[agent->row];
    raise_event(agent, MUSTER_EVENT_DEATH, cause, instigator_id);
    cue_fx(agent, FX_CUE_DEATH);
    chunk_team_delta(agent->chunk, agent_team(agent))->dead++;
    if (cause == MUSTER_DEATH_KILL_Z && killer_team != MUSTER_NO_TEAM && agent_enemies(agent) >> killer_team & 1)
        chunk_team_delta(agent->chunk, killer_team)->fall_kills++;
    leave_team(agent);
    enter_stage(agent, LIFE_CORPSE);
    if (agent->archetype->has_death_effects) await_death_effects(agent, killer_team);
    if (agent->ai->is_thrown) {
        agent->ai->is_thrown = false;
        debuff_state->thrown_velocity = (Vec){0, 0};
        debuff_state->vz = 0;
        agents->z[agent->row] = min_float(agents->z[agent->row], agent_ground(agent));
    }
    agents->clearance[agent->row] = FAR;
    agents->life_due[agent->row] = end_of_stage(agent);
    agents->animation_due[agent->row] = agent->tick;
}

/* The row stays readable until the end of the tick, for the FX hosts that are attached to it. */
static void recycle(const Agent *agent) {
    raise_event(agent, MUSTER_EVENT_POOL, MUSTER_POOL_RECYCLE, MUSTER_NOBODY);
    if (is_alive(agent->ai)) leave_team(agent);
    agent->ai->life = LIFE_NONE;
    agent->agents->clearance[agent->row] = FAR;
    agent->agents->animation_due[agent->row] = NEVER_TICK;
    defer(agent, DEFERRED_RECYCLE, (Deferred){0});
}

static void enter_next_stage(const Agent *agent) {
    switch (agent->ai->life) {
    case LIFE_SPAWNED:
        raise_event(agent, MUSTER_EVENT_POOL, MUSTER_POOL_SPAWN, MUSTER_NOBODY);
        enter_stage(agent, LIFE_HIDDEN);
        break;
    case LIFE_HIDDEN:
        raise_event(agent, MUSTER_EVENT_APPEAR, 0, MUSTER_NOBODY);
        cue_fx(agent, FX_CUE_APPEAR);
        enter_stage(agent, LIFE_APPEARING);
        request_animation(agent);
        break;
    default:
        enter_stage(agent, LIFE_ACTIVE);
        agent->agents->tag[agent->row] |= TAG_PRESENT;
        agent->agents->clearance[agent->row] = terrain_is_empty(&agent->world->terrain) ? FAR * FAR : 0;
        agent->chunk->has_newcomers = true;
        if (agent->archetype->regenerates) agent->agents->effect_due[agent->row] = agent->tick;
        if (agent->archetype->config->sleep.enable) fall_asleep(agent);
        break;
    }
}

void advance_life(const Agent *agent) {
    AiState *ai = agent->ai;
    if (ai->life == LIFE_SPAWNED) enter_next_stage(agent);
    if (ai->is_despawning || (ai->life == LIFE_CORPSE && end_of_stage(agent) <= agent->tick)) {
        recycle(agent);
        return;
    }
    while (ai->life < LIFE_ACTIVE && end_of_stage(agent) <= agent->tick) enter_next_stage(agent);
    agent->agents->life_due[agent->row] = end_of_stage(agent);
    if (ai->life == LIFE_ACTIVE && end_of_stage(agent) <= agent->tick) {
        defer(agent, DEFERRED_DEATH, (Deferred){.death.cause = MUSTER_DEATH_OUT_OF_LIFE_SPAN});
    }
    if (is_present(agent->agents, agent->row)) row_set_add(&agent->chunk->needs_replan, agent->row);
}
