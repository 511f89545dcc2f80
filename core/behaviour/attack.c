#include "behaviour/attack.h"

#include "behaviour/reach.h"
#include "behaviour/strike.h"

static MusterAttackEvent *raise_attack(const Agent *agent, int state) {
    MusterAttackEvent *event =
        raise_record(agent, MUSTER_EVENT_ATTACK, sizeof *event, state, agent->mind->swing_target.id);
    if (!event) return NULL;
    event->projectile_id = MUSTER_NOBODY;
    event->result_count = 0;
    event->results = NULL;
    return event;
}

void stop_aiming(const Agent *agent, int state) {
    if (agent->mind->swing != MUSTER_SWING_AIMING) return;
    agent->mind->swing = MUSTER_SWING_IDLE;
    raise_attack(agent, state);
}

static void start_aiming(const Agent *agent, int32_t earliest_tick) {
    Mind *mind = agent->mind;
    mind->swing = MUSTER_SWING_AIMING;
    mind->swing_tick = max_int(agent->tick + agent->kind->aim_ticks, earliest_tick);
    mind->swing_target = handle_of(agent->all, agent_target(agent));
    agent->all->vx[agent->row] = agent->all->vy[agent->row] = 0;
    raise_attack(agent, MUSTER_ATTACK_AIMING);
}

static bool faces_target(const Agent *agent) {
    Vec way = vec_subtract(position_of(agent->all, agent_target(agent)), agent_position(agent));
    return vec_dot(way, facing_of(agent->all, agent->row)) >= agent->kind->aim_cosine * vec_length(way);
}

static void strike_target(const Agent *agent, int32_t target, MusterAttackEvent *event) {
    bool is_suicide = agent->kind->config->attack.mode == MUSTER_MODE_SUICIDE;
    Strike strike = {
        .blows = &agent->chunk->blows,
        .kind = agent->kind,
        .instigator = {agent_id(agent), agent->row, agent_team(agent)},
        .causer_kind = MUSTER_CAUSER_AGENT,
        .causer_id = agent_id(agent),
        .source = agent_position(agent),
        .heading = facing_of(agent->all, agent->row),
        .splash_centre = position_of(agent->all, is_suicide ? agent->row : target),
    };
    int32_t first = agent->chunk->blows.count;
    strike_land(agent->world, &strike, target);
    if (event) leave_note(agent, NOTE_SWING, (Note){.swing = {event, first, strike.blows->count - first}});
}

static void deliver(const Agent *agent) {
    const MusterAttackConfig *config = &agent->kind->config->attack;
    MusterAttackEvent *event = raise_attack(agent, MUSTER_ATTACK_HIT);
    Handle aimed_at = agent->mind->swing_target;
    int32_t target = aimed_at.id == agent->mind->target_id ? agent_target(agent) : row_of(agent->world, aimed_at);
    trigger_effects(agent, ON_ATTACK);
    if (config->mode == MUSTER_MODE_SUICIDE)
        leave_note(agent, NOTE_DOOMED, (Note){.death.cause = MUSTER_DEATH_SUICIDE_ATTACK});
    if (!is_present(agent->all, target) || !is_within_reach(agent, target, (float)config->range_tolerance)) return;
    if (config->mode == MUSTER_MODE_PROJECTILE) {
        leave_note(agent, NOTE_SHOT, (Note){.shot = {event, target}});
    } else {
        strike_target(agent, target, event);
    }
}

/* The tick in which a swing that has begun passes on from its present state. */
static int32_t end_of_state(const Agent *agent) {
    const Kind *kind = agent->kind;
    int32_t begin = agent->mind->swing_tick;
    switch (agent->mind->swing) {
    case MUSTER_SWING_WINDING_UP: return begin + kind->hit_ticks;
    case MUSTER_SWING_FOLLOWING_THROUGH: return begin + kind->swing_ticks;
    case MUSTER_SWING_COOLING: return begin + kind->swing_ticks + kind->cooldown_ticks;
    default: return NEVER;
    }
}

static void carry_on_swing(const Agent *agent) {
    Mind *mind = agent->mind;
    while (end_of_state(agent) <= agent->tick) {
        if (mind->swing == MUSTER_SWING_WINDING_UP) {
            mind->swing = MUSTER_SWING_FOLLOWING_THROUGH;
            deliver(agent);
            if (agent->kind->config->attack.mode == MUSTER_MODE_SUICIDE) return;
        } else if (mind->swing == MUSTER_SWING_FOLLOWING_THROUGH) {
            mind->swing = MUSTER_SWING_COOLING;
            raise_attack(agent, MUSTER_ATTACK_COOLING);
        } else {
            mind->swing = MUSTER_SWING_IDLE;
            raise_attack(agent, MUSTER_ATTACK_COMPLETE);
        }
    }
}

static bool is_ready_to_aim(const Agent *agent) {
    return agent->mind->swing == MUSTER_SWING_IDLE && agent->kind->config->attack.enable;
}

void attack(const Agent *agent) {
    Mind *mind = agent->mind;
    carry_on_swing(agent);
    if (!is_ready_to_aim(agent) && mind->swing != MUSTER_SWING_AIMING) return;
    if (!has_target_in_reach(agent)) {
        stop_aiming(agent, MUSTER_ATTACK_OUT_OF_RANGE);
        return;
    }
    if (mind->swing == MUSTER_SWING_IDLE) start_aiming(agent, agent->tick);
    if (mind->swing_tick > agent->tick || !faces_target(agent)) return;
    mind->swing = MUSTER_SWING_WINDING_UP;
    mind->swing_tick = agent->tick;
    raise_attack(agent, MUSTER_ATTACK_BEGIN);
    carry_on_swing(agent);
    /* A swing that takes no time is over already. The next one may aim, but begins in the next tick. */
    if (mind->swing == MUSTER_SWING_IDLE) start_aiming(agent, agent->tick + 1);
}

int32_t attack_due(const Agent *agent, bool is_in_reach) {
    if (agent->mind->swing == MUSTER_SWING_AIMING) return agent->mind->swing_tick;
    return is_in_reach && is_ready_to_aim(agent) ? agent->tick : end_of_state(agent);
}
