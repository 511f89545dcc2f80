/* The command that changes the archetypes of a live world. Its agents follow the new settings from the next tick on. */
#include "world/archetypes.h"
#include "commands/commands.h"
#include "navigation/buildings.h"
#include "navigation/navigation.h"
#include "world/teams.h"

/* Fits an agent to its changed archetype. Its life timer is made due, so that it plans again in the next tick. */
static void follow_archetype(const Agent *agent, bool has_new_body) {
    Vitals *vitals = agent_vitals(agent);
    agent->agents->life_due[agent->row] = 0;
    if (!is_alive(agent->ai)) return;
    if (vitals->health > agent->archetype->max_health) {
        point_sum_add(&agent->world->teams[agent_team(agent)].health, agent->archetype->max_health - vitals->health);
        vitals->health = agent->archetype->max_health;
    }
    if (!has_new_body) return;
    move_agent_to_free_place(agent);
    forget_route(agent, 0);
    if (is_present(agent->agents, agent->row)) agent->agents->clearance[agent->row] = 0;
}

static bool check_fits(MusterWorld *world, const MusterArchetypeList *archetypes, MusterError *error) {
    for (int32_t i = 0; i < archetypes->count; i++) {
        Vec place = vec_scale(world->size, 0.5f);
        Mover body = {.radius = (float)archetypes->items[i].collider.radius,
                      .max_slope = slope_of_degrees(archetypes->items[i].move.max_slope)};
        if (move_to_free_place(world, &body, &place)) continue;
        if (world->memory.has_run_out) return deadline_fail(&world->deadline, error);
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "collider.radius",
                    "fits nowhere between the obstacles; make it smaller");
        return muster_fail_within(error, "archetypes.%s", archetypes->items[i].name);
    }
    return true;
}

bool command_set_archetypes(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    Mover old_bodies[MUSTER_MAX_ARCHETYPES] = {0};
    for (int32_t i = 0; i < world->scenario.archetypes.count; i++) old_bodies[i] = body_of(&world->archetypes[i]);
    uint64_t old_hash = world_scenario_hash(world);

    MusterArchetypeList merged = {0};
    bool is_set = check_fits(world, &command->archetypes, error) &&
                  archetypes_merge(&merged, &world->scenario.archetypes, &command->archetypes, error) &&
                  world_adopt_archetypes(world, &merged, error);
    archetypes_free(&merged);
    /* A change to local FX alone must not even wake an agent, because peers that lack it must stay in step. */
    if (!is_set || world_scenario_hash(world) == old_hash) return is_set;

    for (int32_t row = 0; row < world->agents.count && !should_abort_at(world, row); row++) {
        if (world->agents.id[row] == 0) continue;
        Agent agent = agent_at(world, row);
        const Mover *old = &old_bodies[tag_archetype(world->agents.tag[row])];
        follow_archetype(&agent,
                         agent.archetype->radius != old->radius || agent.archetype->max_slope != old->max_slope);
    }
    buildings_add_missing(world);
    return true;
}
