/* The terrain step is the part of a move that few agents need: being thrown, sliding along an obstacle, and falling
 * into a pit. An agent takes it only when it has used up its clearance, which the step then measures again. */
#include "behaviour/animation.h"
#include "behaviour/life.h"
#include "behaviour/steering.h"
#include "combat/combat.h"

/* A thrown agent on the ground slows by this many m/s^2. The default launch then carries it about seven metres. */
static const float ground_friction = 30;
/* The clearance is this many metres short, to allow for the rounding errors of a long walk. */
static const float clearance_margin = 0.02f;

static DebuffState *debuff_state_of(const Agent *agent) {
    return &agent->agents->debuff_states[agent->row];
}

static void apply_gravity(const Agent *agent) {
    float seconds = agent->world->tick_seconds, pull = (float)agent->world->scenario.gravity * seconds;
    agent->agents->z[agent->row] += (debuff_state_of(agent)->vz - pull / 2) * seconds;
    debuff_state_of(agent)->vz -= pull;
}

static void fall(const Agent *agent) {
    apply_gravity(agent);
    request_animation(agent);
    if (agent->agents->z[agent->row] < agent->world->scenario.kill_z) {
        defer(agent, DEFERRED_DEATH, (Deferred){.death.cause = MUSTER_DEATH_KILL_Z});
    }
}

static void start_falling(const Agent *agent) {
    remove_from_play(agent);
    agent->ai->is_thrown = true;
    debuff_state_of(agent)->thrown_velocity = (Vec){0, 0};
    agent->agents->clearance[agent->row] = 0;
    fall(agent);
}

static void slide_on_ground(const Agent *agent) {
    DebuffState *debuff_state = debuff_state_of(agent);
    agent->agents->z[agent->row] = debuff_state->vz = 0;
    float speed = vec_length(debuff_state->thrown_velocity), loss = ground_friction * agent->world->tick_seconds;
    if (speed > loss) {
        debuff_state->thrown_velocity = vec_scale(debuff_state->thrown_velocity, 1 - loss / speed);
        return;
    }
    debuff_state->thrown_velocity = (Vec){0, 0};
    agent_vitals(agent)->launcher_id = MUSTER_NOBODY;
    agent->ai->is_thrown = false;
    update_desired_speed(agent);
}

/* Returns where a step that would end in a pit ends instead. No agent steps in by itself, and one that is walking
 * cannot be pushed in. Only one that stands can. */
static Vec avoid_pits(const Agent *agent, Vec from, Vec to) {
    const Terrain *terrain = &agent->world->terrain;
    const Agents *agents = agent->agents;
    NearestEdge edge = shapes_nearest(&terrain->pits, to);
    if (edge.distance >= 0 || terrain_has_pit_at(terrain, from)) return to;
    if (agents->desired_speed[agent->row] > 0) {
        Vec on_edge = terrain_keep_on_field(terrain, vec_along(to, edge.outward, clearance_margin - edge.distance),
                                            agent->archetype->radius);
        return distance_squared(on_edge, to) <= distance_squared(from, to) && !terrain_has_pit_at(terrain, on_edge)
                   ? on_edge
                   : from;
    }
    Vec step = vec_scale((Vec){agents->vx[agent->row], agents->vy[agent->row]}, agent->world->tick_seconds);
    agents->vx[agent->row] = agents->vy[agent->row] = 0;
    return vec_subtract(to, step);
}

static void move_over_terrain(const Agent *agent, Vec from) {
    const Terrain *terrain = &agent->world->terrain;
    Vec to = agent_position(agent);
    if (agent->ai->is_thrown) {
        to = vec_along(to, debuff_state_of(agent)->thrown_velocity, agent->world->tick_seconds);
    } else if (terrain->pits.count > 0) {
        to = avoid_pits(agent, from, to);
    }
    to = terrain_keep_on_field(terrain, to, agent->archetype->radius);
    if (terrain->obstacles.count > 0) to = terrain_slide(terrain, from, to, agent->archetype->radius);
    if (vec_equal(to, agent_position(agent))) return;
    agent->agents->x[agent->row] = to.x;
    agent->agents->y[agent->row] = to.y;
    /* The walk kernel tested the wake condition at another position, so it is tested again. */
    if (is_outside_seek_band(agent)) agent->agents->think_due[agent->row] = agent->tick;
}

void finish_terrain_step(const Agent *agent, Vec from) {
    const Terrain *terrain = &agent->world->terrain;
    float *clearance = &agent->agents->clearance[agent->row];
    if (!is_present(agent->agents, agent->row)) {
        fall(agent);
        return;
    }
    move_over_terrain(agent, from);
    bool was_thrown = agent->ai->is_thrown;
    if (agent->agents->z[agent->row] > 0 || debuff_state_of(agent)->vz > 0) apply_gravity(agent);
    bool is_grounded = agent->agents->z[agent->row] <= 0;
    float to_pit = shapes_nearest(&terrain->pits, agent_position(agent)).distance;
    if (is_grounded && to_pit < 0) {
        start_falling(agent);
        return;
    }
    if (is_grounded && was_thrown) slide_on_ground(agent);
    if (was_thrown) request_animation(agent);
    float to_obstacle = shapes_nearest(&terrain->obstacles, agent_position(agent)).distance - agent->archetype->radius;
    /* The clearance stays above zero however near the terrain is, so that an agent that stands by a wall costs
     * nothing. */
    *clearance = agent->ai->is_thrown ? 0 : max_float(min_float(to_pit, to_obstacle) - clearance_margin, 1e-9f);
}
