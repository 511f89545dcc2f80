/* The terrain step is the part of a move that few agents need: being thrown, sliding along an obstacle, crossing uneven
 * ground, and falling into a pit. An agent takes it when it has used up its clearance, which the step then measures
 * again. On uneven ground every agent that moves takes one, but looks for no wall or pit while its clearance lasts. */
#include "behaviour/animation.h"
#include "behaviour/life.h"
#include "behaviour/steering.h"
#include "combat/combat.h"
#include "navigation/navigation.h"

/* A thrown agent on the ground slows by this many m/s^2. The default launch then carries it about seven metres. */
static const float ground_friction = 30;
/* The clearance is this many metres short, to allow for the rounding errors of a long walk. */
static const float clearance_margin = 0.02f;
/* An agent that has landed on a cliff slides down it at this many m/s. */
static const float tumbling_speed = 5;

static DebuffState *debuff_state_of(const Agent *agent) {
    return &agent->agents->debuff_states[agent->row];
}

/* A thrown agent has no clearance. */
static bool is_clear(const Agent *agent) {
    return agent->agents->clearance[agent->row] > 0;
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

/* Returns the way down the cliff that the agent lies on, or zero if the ground there leads no lower. */
static Vec way_down(const Agent *agent) {
    const Map *map = &agent->world->terrain.map;
    Vec at = agent_position(agent);
    float near = map->cell_size / 4, stride = tumbling_speed * agent->world->tick_seconds;
    Vec fall = {map_height_at(map, (Vec){at.x - near, at.y}) - map_height_at(map, (Vec){at.x + near, at.y}),
                map_height_at(map, (Vec){at.x, at.y - near}) - map_height_at(map, (Vec){at.x, at.y + near})};
    Vec down = vec_unit(fall, (Vec){0, 0}), next = vec_along(at, down, stride);
    Mover sliding = {agent->archetype->radius, .max_slope = STEEPEST_SLOPE};
    bool leads_lower = map_slope_at(map, at) > agent->archetype->max_slope &&
                       map_height_at(map, next) < agent_ground(agent) &&
                       terrain_has_room(&agent->world->terrain, &sliding, next);
    return leads_lower ? down : (Vec){0, 0};
}

/* Returns whether the agent has come to rest on ground that is too steep, and slides on. */
static bool tumbles(const Agent *agent) {
    Mover body = body_of(agent->archetype);
    if (!agent->world->terrain.map.heights || terrain_has_room(&agent->world->terrain, &body, agent_position(agent)))
        return false;
    Vec down = way_down(agent);
    debuff_state_of(agent)->thrown_velocity = vec_scale(down, tumbling_speed);
    if (vec_equal(down, (Vec){0, 0})) defer(agent, DEFERRED_PLACEMENT, (Deferred){0});
    return !vec_equal(down, (Vec){0, 0});
}

static void slide_on_ground(const Agent *agent) {
    DebuffState *debuff_state = debuff_state_of(agent);
    agent->agents->z[agent->row] = agent_ground(agent);
    debuff_state->vz = 0;
    float speed = vec_length(debuff_state->thrown_velocity), loss = ground_friction * agent->world->tick_seconds;
    if (speed > loss) {
        debuff_state->thrown_velocity = vec_scale(debuff_state->thrown_velocity, 1 - loss / speed);
        return;
    }
    if (tumbles(agent)) return;
    debuff_state->thrown_velocity = (Vec){0, 0};
    debuff_state->blamed_team = 0;
    agent_vitals(agent)->launcher_id = MUSTER_NOBODY;
    agent->ai->is_thrown = false;
    update_desired_speed(agent);
}

/* Returns where a step that would end in a pit ends instead. No agent steps in by itself, and one that is walking
 * cannot be pushed in. Only one that stands can. */
static Vec avoid_pits(const Agent *agent, Vec from, Vec to) {
    const Terrain *terrain = &agent->world->terrain;
    const Agents *agents = agent->agents;
    NearestEdge edge = terrain_nearest_pit(terrain, to);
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

static bool has_pits(const Terrain *terrain) {
    return terrain->pits.count > 0 || terrain->map.possible_flags & CELL_PIT;
}

/* Returns whether a thrown agent's step meets the face of a cliff. */
static bool hits_cliff(const Agent *agent, Vec from, Vec to) {
    const Map *map = &agent->world->terrain.map;
    int32_t count = 1 + clamp_to_index(2 * distance(from, to) / map->cell_size, 2 * MUSTER_MAX_MAP_SIDE);
    for (int32_t i = 1; i <= count; i++) {
        Vec at = vec_along(from, vec_subtract(to, from), (float)i / (float)count);
        if (map_slope_at(map, at) > agent->archetype->max_slope &&
            map_height_at(map, at) > agent->agents->z[agent->row])
            return true;
    }
    return false;
}

/* Cliffs are no walls to a thrown agent, which may fly off them. */
static Vec fly(const Agent *agent, Vec from, Vec to, Mover *body) {
    DebuffState *debuff_state = debuff_state_of(agent);
    body->max_slope = STEEPEST_SLOPE;
    to = vec_along(to, debuff_state->thrown_velocity, agent->world->tick_seconds);
    if (!agent->world->terrain.map.heights || !hits_cliff(agent, from, to)) return to;
    debuff_state->thrown_velocity = (Vec){0, 0};
    return from;
}

/* The walk kernel has moved the agent as if the ground were plain. */
static Vec walk(const Agent *agent, Vec from, Vec to) {
    const Terrain *terrain = &agent->world->terrain;
    if (terrain->map.is_uneven) {
        Vec velocity = {agent->agents->vx[agent->row], agent->agents->vy[agent->row]};
        float extra_seconds = (map_speed_at(&terrain->map, from) - 1) * agent->world->tick_seconds;
        to = vec_along(to, velocity, extra_seconds);
        agent->agents->clearance[agent->row] -= (fabsf(velocity.x) + fabsf(velocity.y)) * fabsf(extra_seconds);
    }
    return has_pits(terrain) && !is_clear(agent) ? avoid_pits(agent, from, to) : to;
}

/* One that is steered may press against a wall for long, and must not seem to be moving all that while. */
static void lose_blocked_speed(const Agent *agent, Vec from, Vec to) {
    const Agents *agents = agent->agents;
    Vec velocity = {agents->vx[agent->row], agents->vy[agent->row]};
    Vec made_good = vec_scale(vec_subtract(to, from), 1 / (agent->world->tick_seconds * ground_speed(agent)));
    if (vec_length(made_good) > 0.99f * vec_length(velocity)) return;
    agents->vx[agent->row] = made_good.x;
    agents->vy[agent->row] = made_good.y;
}

static void move_over_terrain(const Agent *agent, Vec from) {
    const Terrain *terrain = &agent->world->terrain;
    Mover body = body_of(agent->archetype);
    Vec to = agent->ai->is_thrown ? fly(agent, from, agent_position(agent), &body)
                                  : walk(agent, from, agent_position(agent));
    to = terrain_keep_on_field(terrain, to, agent->archetype->radius);
    if (terrain->obstacles.count + terrain->map.rows > 0 && !is_clear(agent))
        to = terrain_slide(terrain, &body, from, to);
    if (vec_equal(to, agent_position(agent))) return;
    if (agent->ai->idle_task == IDLE_TASK_STEERING && !agent->ai->is_thrown) lose_blocked_speed(agent, from, to);
    agent->agents->x[agent->row] = to.x;
    agent->agents->y[agent->row] = to.y;
    /* The walk kernel tested the wake condition at another position, so it is tested again. */
    if (is_outside_seek_band(agent)) agent->agents->think_due[agent->row] = agent->tick;
}

/* Returns whether the agent is on the ground. One that walks, or slides on a slope that it could walk, keeps to it. */
static bool follow_ground(const Agent *agent, Vec from) {
    const Terrain *terrain = &agent->world->terrain;
    float *z = &agent->agents->z[agent->row], ground = agent_ground(agent);
    if (terrain->map.heights) {
        bool slides =
            *z <= terrain_height_at(terrain, from) && debuff_state_of(agent)->vz <= 0 &&
            *z - ground <= distance(from, agent_position(agent)) * agent->archetype->max_slope / SLOPE_OF_45_DEGREES;
        if (!agent->ai->is_thrown || slides) *z = ground;
    }
    bool was_above_kill_z = *z >= agent->world->scenario.kill_z;
    if (*z > ground || debuff_state_of(agent)->vz > 0) apply_gravity(agent);
    if (terrain->map.heights && was_above_kill_z && max_float(*z, ground) < agent->world->scenario.kill_z)
        defer(agent, DEFERRED_DEATH, (Deferred){.death.cause = MUSTER_DEATH_KILL_Z});
    return *z <= ground;
}

/* One that flies keeps to the height of the ground below it, and a launch only blows it along. */
static void finish_flier_step(const Agent *agent) {
    const Terrain *terrain = &agent->world->terrain;
    Vec to = vec_along(agent_position(agent), debuff_state_of(agent)->thrown_velocity, agent->world->tick_seconds);
    to = terrain_keep_on_field(terrain, to, agent->archetype->radius);
    agent->agents->x[agent->row] = to.x;
    agent->agents->y[agent->row] = to.y;
    agent->agents->z[agent->row] = agent_ground(agent);
    if (agent->ai->is_thrown) {
        slide_on_ground(agent);
        agent->agents->think_due[agent->row] = agent->tick;
    }
    agent->agents->clearance[agent->row] = agent->ai->is_thrown ? 0 : FAR;
}

/* The clearance stays above zero however near the terrain is, so that an agent that stands by a wall costs nothing. */
static float clearance_of(const Agent *agent, float to_pit) {
    const Terrain *terrain = &agent->world->terrain;
    Mover body = body_of(agent->archetype);
    float to_wall = terrain_nearest(terrain, &body, agent_position(agent)).distance - body.radius;
    return max_float(min_float(to_pit, to_wall) - clearance_margin, 1e-9f);
}

void finish_terrain_step(const Agent *agent, Vec from) {
    const Terrain *terrain = &agent->world->terrain;
    if (!is_present(agent->agents, agent->row)) {
        fall(agent);
        return;
    }
    if (agent->archetype->flies) {
        finish_flier_step(agent);
        return;
    }
    move_over_terrain(agent, from);
    bool was_thrown = agent->ai->is_thrown, is_grounded = follow_ground(agent, from);
    if (is_clear(agent)) return;
    float to_pit = has_pits(terrain) ? terrain_nearest_pit(terrain, agent_position(agent)).distance : FAR;
    if (is_grounded && to_pit < 0) {
        start_falling(agent);
        return;
    }
    if (is_grounded && was_thrown) slide_on_ground(agent);
    if (was_thrown) request_animation(agent);
    agent->agents->clearance[agent->row] = agent->ai->is_thrown ? 0 : clearance_of(agent, to_pit);
}
