/* The part of a step that few agents need: being thrown, meeting an obstacle, and falling into a pit. */
#include "behaviour/animation.h"
#include "behaviour/life.h"
#include "behaviour/steering.h"
#include "combat/combat.h"

/* In m/s^2. The default launch then carries its victim about seven metres. */
static const float ground_friction = 30;
/* Kept in hand against the rounding of a long walk. */
static const float clearance_margin = 0.02f;

static Afflictions *afflictions_of(const Agent *agent) {
    return &agent->all->afflictions[agent->row];
}

static void rise_or_drop(const Agent *agent) {
    float seconds = agent->world->tick_seconds, pull = (float)agent->world->scenario.gravity * seconds;
    agent->all->z[agent->row] += (afflictions_of(agent)->vz - pull / 2) * seconds;
    afflictions_of(agent)->vz -= pull;
}

static void fall(const Agent *agent) {
    rise_or_drop(agent);
    mind_animation(agent);
    if (agent->all->z[agent->row] < agent->world->scenario.kill_z) {
        leave_note(agent, NOTE_DOOMED, (Note){.death.cause = MUSTER_DEATH_KILL_Z});
    }
}

static void start_falling(const Agent *agent) {
    withdraw(agent);
    agent->mind->is_thrown = true;
    afflictions_of(agent)->thrown_velocity = (Vec){0, 0};
    agent->all->clearance[agent->row] = 0;
    fall(agent);
}

static void slide_on_ground(const Agent *agent) {
    Afflictions *afflictions = afflictions_of(agent);
    agent->all->z[agent->row] = afflictions->vz = 0;
    float speed = vec_length(afflictions->thrown_velocity), loss = ground_friction * agent->world->tick_seconds;
    if (speed > loss) {
        afflictions->thrown_velocity = vec_scale(afflictions->thrown_velocity, 1 - loss / speed);
        return;
    }
    afflictions->thrown_velocity = (Vec){0, 0};
    agent_vitals(agent)->launcher_id = MUSTER_NOBODY;
    agent->mind->is_thrown = false;
    refresh_pace(agent);
}

/* Nobody steps into a pit of their own accord, and a walker keeps its footing in a crowd. Only one who stands can be
 * pushed in. */
static Vec shy_from_pits(const Agent *agent, Vec from, Vec to) {
    const Terrain *terrain = &agent->world->terrain;
    const Agents *all = agent->all;
    Nearest edge = shapes_nearest(&terrain->pits, to);
    if (edge.distance >= 0 || terrain_has_pit_at(terrain, from)) return to;
    if (all->pace[agent->row] > 0) {
        Vec on_edge = terrain_keep_on_field(terrain, vec_along(to, edge.outward, clearance_margin - edge.distance),
                                            agent->kind->radius);
        return distance_squared(on_edge, to) <= distance_squared(from, to) && !terrain_has_pit_at(terrain, on_edge)
                   ? on_edge
                   : from;
    }
    Vec step = vec_scale((Vec){all->vx[agent->row], all->vy[agent->row]}, agent->world->tick_seconds);
    all->vx[agent->row] = all->vy[agent->row] = 0;
    return vec_subtract(to, step);
}

static void move_over_terrain(const Agent *agent, Vec from) {
    const Terrain *terrain = &agent->world->terrain;
    Vec to = agent_position(agent);
    if (agent->mind->is_thrown) {
        to = vec_along(to, afflictions_of(agent)->thrown_velocity, agent->world->tick_seconds);
    } else if (terrain->pits.count > 0) {
        to = shy_from_pits(agent, from, to);
    }
    to = terrain_keep_on_field(terrain, to, agent->kind->radius);
    if (terrain->obstacles.count > 0) to = terrain_slide(terrain, from, to, agent->kind->radius);
    if (vec_equal(to, agent_position(agent))) return;
    agent->all->x[agent->row] = to.x;
    agent->all->y[agent->row] = to.y;
    /* The kernel judged its alarms by another position. */
    if (is_aim_alarming(agent)) agent->all->think_due[agent->row] = agent->tick;
}

void finish_stride(const Agent *agent, Vec from) {
    const Terrain *terrain = &agent->world->terrain;
    float *clearance = &agent->all->clearance[agent->row];
    if (!is_present(agent->all, agent->row)) {
        fall(agent);
        return;
    }
    move_over_terrain(agent, from);
    bool was_thrown = agent->mind->is_thrown;
    if (agent->all->z[agent->row] > 0 || afflictions_of(agent)->vz > 0) rise_or_drop(agent);
    bool is_grounded = agent->all->z[agent->row] <= 0;
    float to_pit = shapes_nearest(&terrain->pits, agent_position(agent)).distance;
    if (is_grounded && to_pit < 0) {
        start_falling(agent);
        return;
    }
    if (is_grounded && was_thrown) slide_on_ground(agent);
    if (was_thrown) mind_animation(agent);
    float to_obstacle = shapes_nearest(&terrain->obstacles, agent_position(agent)).distance - agent->kind->radius;
    /* Above zero however near, so that one who stands still by a wall costs nothing. */
    *clearance = agent->mind->is_thrown ? 0 : max_float(min_float(to_pit, to_obstacle) - clearance_margin, 1e-9f);
}
