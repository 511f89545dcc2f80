/* The command that changes the archetypes of a live world. Its agents follow the new settings from the next tick on. */
#include "world/archetypes.h"
#include "behaviour/navigation.h"
#include "commands/commands.h"
#include "config/value_hash.h"
#include "world/teams.h"

static void fit_into_terrain(const Agent *agent) {
    Vec place = agent_position(agent);
    if (!terrain_place(&agent->world->terrain, &place, agent->archetype->radius)) return;
    agent->agents->x[agent->row] = place.x;
    agent->agents->y[agent->row] = place.y;
}

/* Fits an agent to its changed archetype. Its life timer is made due, so that it plans again in the next tick. */
static void follow_archetype(const Agent *agent, bool has_new_radius) {
    Vitals *vitals = agent_vitals(agent);
    agent->agents->life_due[agent->row] = 0;
    if (!is_alive(agent->ai)) return;
    if (vitals->health > agent->archetype->max_health) {
        point_sum_add(&agent->world->teams[agent_team(agent)].health, agent->archetype->max_health - vitals->health);
        vitals->health = agent->archetype->max_health;
    }
    if (!has_new_radius) return;
    fit_into_terrain(agent);
    forget_route(agent, 0);
    if (is_present(agent->agents, agent->row)) agent->agents->clearance[agent->row] = 0;
}

static bool check_fits(const MusterWorld *world, const MusterArchetypeList *archetypes, MusterError *error) {
    for (int32_t i = 0; i < archetypes->count; i++) {
        Vec place = vec_scale(world->size, 0.5f);
        if (terrain_place(&world->terrain, &place, (float)archetypes->items[i].collider.radius)) continue;
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "collider.radius",
                    "fits nowhere between the obstacles; make it smaller");
        return muster_fail_within(error, "archetypes.%s", archetypes->items[i].name);
    }
    return true;
}

bool command_set_archetypes(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    float old_radii[MUSTER_MAX_ARCHETYPES] = {0};
    for (int32_t i = 0; i < world->scenario.archetypes.count; i++) old_radii[i] = world->archetypes[i].radius;
    uint64_t old_hash = value_hash(&muster_scenario_schema, &world->scenario);

    MusterArchetypeList merged = {0};
    bool is_set = check_fits(world, &command->archetypes, error) &&
                  archetypes_merge(&merged, &world->scenario.archetypes, &command->archetypes, error) &&
                  world_adopt_archetypes(world, &merged, error);
    archetypes_free(&merged);
    /* A change to local FX alone must not even wake an agent, because peers that lack it must stay in step. */
    if (!is_set || value_hash(&muster_scenario_schema, &world->scenario) == old_hash) return is_set;

    for (int32_t row = 0; row < world->agents.count && !should_abort_at(world, row); row++) {
        if (world->agents.id[row] == 0) continue;
        Agent agent = agent_at(world, row);
        follow_archetype(&agent, agent.archetype->radius != old_radii[tag_archetype(world->agents.tag[row])]);
    }
    return true;
}
