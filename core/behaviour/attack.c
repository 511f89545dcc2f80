/* A swing keeps only its state and the tick in which it began. The end of each state follows from those and the
 * archetype, so an agent need not think in between. */
#include "behaviour/attack.h"

#include "behaviour/animation.h"
#include "behaviour/strike.h"
#include "world/modifiers.h"
#include "world/reach.h"

static MusterAttackEvent *raise_attack(const Agent *agent, int state) {
    MusterAttackEvent *event =
        raise_record(agent, MUSTER_EVENT_ATTACK, sizeof *event, state, agent->ai->swing_target.id);
    if (!event) return NULL;
    event->projectile_id = MUSTER_NOBODY;
    event->result_count = 0;
    event->results = NULL;
    return event;
}

void stop_aiming(const Agent *agent, int state) {
    if (agent->ai->swing != MUSTER_SWING_AIMING) return;
    agent->ai->swing = MUSTER_SWING_IDLE;
    raise_attack(agent, state);
}

static int32_t ticks_for(const Agent *agent, int32_t ticks) {
    return hastened(agent->world, agent->row, ticks);
}

static Vec walking_velocity(const Agent *agent) {
    return (Vec){agent->agents->vx[agent->row], agent->agents->vy[agent->row]};
}

/* One that charges strikes at once, and is carried on by its speed. */
static bool is_charging(const Agent *agent) {
    const MusterArchetype *config = agent->archetype->config;
    if (!config->damage.charge.enable || config->attack.mode == MUSTER_MODE_PROJECTILE) return false;
    float speed = vec_length(walking_velocity(agent));
    return speed > 0 && speed >= config->damage.charge.min_speed;
}

static void start_aiming(const Agent *agent, int32_t earliest_tick) {
    AiState *ai = agent->ai;
    ai->swing = MUSTER_SWING_AIMING;
    ai->swing_tick = max_int(agent->tick + ticks_for(agent, agent->archetype->aim_ticks), earliest_tick);
    ai->swing_target = attacks_ground(agent) ? (AgentHandle){MUSTER_NOBODY, MUSTER_NOBODY}
                                             : handle_of(agent->agents, agent_target(agent));
    if (!agent->archetype->attacks_while_moving && !is_charging(agent))
        agent->agents->vx[agent->row] = agent->agents->vy[agent->row] = 0;
    raise_attack(agent, MUSTER_ATTACK_AIMING);
}

static bool faces_target(const Agent *agent) {
    if (agent->archetype->attacks_while_moving && is_marching(agent)) return true;
    Vec delta = vec_subtract(aim_point(agent), agent_position(agent));
    return vec_dot(delta, facing_of(agent->agents, agent->row)) >= agent->archetype->aim_cosine * vec_length(delta);
}

/* Records the hits of a melee or suicide attack, on the ground if `target` is NO_ROW. `event` is NULL if the archetype
 * raises no `attack` events. */
static void strike_target(const Agent *agent, int32_t target, MusterAttackEvent *event) {
    bool is_suicide = agent->archetype->config->attack.mode == MUSTER_MODE_SUICIDE;
    Strike strike = {delivery_of(agent, &agent->archetype->config->attack.effects, FROM_SWING), agent->archetype,
                     agent_id(agent), is_charging(agent) ? walking_velocity(agent) : (Vec){0, 0}};
    if (!is_suicide) strike.delivery.aim = target == NO_ROW ? aim_point(agent) : position_of(agent->agents, target);
    int32_t first = agent->chunk->hits.count;
    strike_land(agent->world, &strike, target);
    if (event) defer(agent, DEFERRED_SWING, (Deferred){.swing = {event, first, agent->chunk->hits.count - first}});
}

/* The FX go with the swing's own clip, which one that has only just begun has yet to draw. */
static void cue_attack_fx(const Agent *agent) {
    bool has_clip = agent->ai->animation == MUSTER_ANIM_ATTACKING && !has_unshown_swing(agent);
    cue_fx_with_clip(agent, FX_CUE_ATTACK, has_clip ? agent->ai->clip : -1);
}

/* A swing at the ground misses if its order has been replaced. */
static bool lands(const Agent *agent, int32_t target) {
    float tolerance = (float)agent->archetype->config->attack.range_tolerance;
    if (is_disarmed(agent->world, agent->row)) return false;
    if (agent->ai->swing_target.id == MUSTER_NOBODY)
        return attacks_ground(agent) && has_ground_in_reach(agent, tolerance);
    return is_present(agent->agents, target) && is_within_reach(agent, target, tolerance) && may_target(agent, target);
}

/* Carries out the moment of HIT. The swing misses if its target is gone, is behind terrain, or has moved beyond the
 * range's tolerance. */
static void deliver(const Agent *agent) {
    const MusterAttackConfig *config = &agent->archetype->config->attack;
    MusterAttackEvent *event = raise_attack(agent, MUSTER_ATTACK_HIT);
    AgentHandle aimed_at = agent->ai->swing_target;
    int32_t target = aimed_at.id == agent->ai->target_id ? agent_target(agent) : row_of(agent->world, aimed_at);
    if (config->fx_at == MUSTER_FX_AT_HIT) cue_attack_fx(agent);
    if (config->mode == MUSTER_MODE_SUICIDE)
        defer(agent, DEFERRED_DEATH, (Deferred){.death.cause = MUSTER_DEATH_SUICIDE_ATTACK});
    if (!lands(agent, target)) return;
    if (config->mode == MUSTER_MODE_PROJECTILE) {
        defer(agent, DEFERRED_SHOT, (Deferred){.shot = {event, .target_row = target}});
    } else {
        strike_target(agent, target, event);
    }
}

/* Returns the tick in which the swing's present state ends, or NEVER_TICK if it has not begun. */
static int32_t end_of_state(const Agent *agent) {
    const CompiledArchetype *archetype = agent->archetype;
    int32_t begin = agent->ai->swing_tick;
    switch (agent->ai->swing) {
    case MUSTER_SWING_WINDING_UP: return begin + ticks_for(agent, archetype->hit_ticks);
    case MUSTER_SWING_FOLLOWING_THROUGH: return begin + ticks_for(agent, archetype->swing_ticks);
    case MUSTER_SWING_COOLING: return begin + ticks_for(agent, archetype->swing_ticks + archetype->cooldown_ticks);
    default: return NEVER_TICK;
    }
}

/* Moves the swing through every state whose time has passed, which may be several in one tick. */
static void advance_swing(const Agent *agent) {
    AiState *ai = agent->ai;
    while (end_of_state(agent) <= agent->tick) {
        if (ai->swing == MUSTER_SWING_WINDING_UP) {
            ai->swing = MUSTER_SWING_FOLLOWING_THROUGH;
            deliver(agent);
            if (agent->archetype->config->attack.mode == MUSTER_MODE_SUICIDE) return;
        } else if (ai->swing == MUSTER_SWING_FOLLOWING_THROUGH) {
            ai->swing = MUSTER_SWING_COOLING;
            raise_attack(agent, MUSTER_ATTACK_COOLING);
        } else {
            ai->swing = MUSTER_SWING_IDLE;
            raise_attack(agent, MUSTER_ATTACK_COMPLETE);
        }
    }
}

static bool is_hindered(const Agent *agent) {
    return agent->ai->is_casting || is_disarmed(agent->world, agent->row);
}

static bool is_ready_to_aim(const Agent *agent) {
    return agent->ai->swing == MUSTER_SWING_IDLE && agent->archetype->config->attack.enable && !is_hindered(agent);
}

static void begin_swing(const Agent *agent) {
    AiState *ai = agent->ai;
    ai->swing = MUSTER_SWING_WINDING_UP;
    ai->swing_tick = agent->tick;
    raise_attack(agent, MUSTER_ATTACK_BEGIN);
    if (agent->world->rules->animates_each_swing) agent->agents->animation_due[agent->row] = agent->tick;
    if (agent->archetype->config->attack.fx_at == MUSTER_FX_AT_BEGIN) cue_attack_fx(agent);
    if (!is_charging(agent)) return;
    ai->swing = MUSTER_SWING_FOLLOWING_THROUGH;
    deliver(agent);
}

void attack(const Agent *agent) {
    AiState *ai = agent->ai;
    advance_swing(agent);
    if (ai->swing == MUSTER_SWING_AIMING && is_hindered(agent)) stop_aiming(agent, MUSTER_ATTACK_INVALID_TARGET);
    if (!is_ready_to_aim(agent) && ai->swing != MUSTER_SWING_AIMING) return;
    if (!has_target_in_reach(agent)) {
        stop_aiming(agent, MUSTER_ATTACK_OUT_OF_RANGE);
        return;
    }
    if (ai->swing == MUSTER_SWING_IDLE) start_aiming(agent, agent->tick);
    if (ai->swing_tick > agent->tick || !faces_target(agent)) return;
    begin_swing(agent);
    advance_swing(agent);
    /* A swing that takes no time is over already. The next one may aim, but begins in the next tick. */
    if (ai->swing == MUSTER_SWING_IDLE) start_aiming(agent, agent->tick + 1);
}

int32_t attack_due(const Agent *agent, bool is_in_reach) {
    if (agent->ai->swing == MUSTER_SWING_AIMING) return agent->ai->swing_tick;
    return is_in_reach && is_ready_to_aim(agent) ? agent->tick : end_of_state(agent);
}
