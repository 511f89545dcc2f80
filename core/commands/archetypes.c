/* The command that changes the archetypes of a live world. Its agents follow the new settings from the next tick on. */
#include "world/archetypes.h"
#include "commands/commands.h"
#include "navigation/buildings.h"
#include "navigation/navigation.h"
#include "world/gauges.h"
#include "world/teams.h"

/* This is what agents need to know of an archetype as it was. */
typedef struct {
    Mover body;
    int32_t ability_keys[MUSTER_MAX_ABILITIES];
} OldArchetype;

/* Fits an agent to its changed archetype. Its life timer is made due, so that it plans again in the next tick. */
static void follow_archetype(const Agent *agent, const OldArchetype *old) {
    Vitals *vitals = agent_vitals(agent);
    agent->agents->life_due[agent->row] = 0;
    if (agent->world->has_effect_timers) agent->agents->effect_due[agent->row] = 0;
    agent->ai->has_just_died &= agent->archetype->has_death_effects;
    if (!is_alive(agent->ai)) return;
    if (vitals->health > agent->archetype->max_health) {
        point_sum_add(&agent->world->teams[agent_team(agent)].health, agent->archetype->max_health - vitals->health);
        vitals->health = agent->archetype->max_health;
    }
    gauges_refit(agent->world, agent->row, old->ability_keys);
    Mover body = body_of(agent->archetype);
    if (body.radius == old->body.radius && body.max_slope == old->body.max_slope && body.flies == old->body.flies)
        return;
    move_agent_to_free_place(agent);
    forget_route(agent, 0);
    if (is_present(agent->agents, agent->row)) agent->agents->clearance[agent->row] = 0;
}

static bool check_fits(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const MusterArchetypeList *archetypes = &command->archetypes;
    for (int32_t i = 0; i < archetypes->count; i++) {
        Vec place = vec_scale(world->size, 0.5f);
        Mover body = {.radius = (float)archetypes->items[i].collider.radius,
                      .max_slope = slope_of_degrees(archetypes->items[i].move.max_slope),
                      .flies = archetypes->items[i].move.flying};
        if (move_to_free_place(world, &body, &place)) continue;
        if (world->memory.has_run_out) return deadline_fail(&world->deadline, error);
        muster_refuse(error, "collider.radius", "fits nowhere between the obstacles; make it smaller");
        return muster_fail_within(error, "archetypes.%s", archetypes->items[i].name);
    }
    return true;
}

static bool check_names(const MusterWorld *world, const MusterArchetypeList *archetypes, MusterError *error) {
    MusterScenario changed = world->scenario;
    changed.archetypes = *archetypes;
    if (!muster_scenario_check_names(&changed, (MusterNameScope){.scenario = &changed}, error)) return false;
    /* A snapshot with such an effect would be refused when it is loaded. */
    return applications_fit(&world->schedule, &changed) ||
           muster_refuse(error, "archetypes",
                         "lack an ability that an effect of the next tick names; keep it, or run a tick first");
}

static bool set_archetypes(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    OldArchetype old[MUSTER_MAX_ARCHETYPES];
    for (int32_t i = 0; i < world->scenario.archetypes.count; i++) {
        old[i].body = body_of(&world->archetypes[i]);
        memcpy(old[i].ability_keys, world->archetypes[i].ability_keys, sizeof old[i].ability_keys);
    }
    uint64_t old_hash = world_scenario_hash(world);

    MusterArchetypeList merged = {0};
    bool is_set = archetypes_merge(&merged, &world->scenario.archetypes, &command->archetypes, error) &&
                  check_names(world, &merged, error) && world_adopt_archetypes(world, &merged, error);
    archetypes_free(&merged);
    /* A change to local FX alone must not even wake an agent, because peers that lack it must stay in step. */
    if (!is_set || world_scenario_hash(world) == old_hash) return is_set;

    for (int32_t row = 0; row < world->agents.count && !should_abort_at(world, row); row++) {
        if (world->agents.id[row] == 0) continue;
        Agent agent = agent_at(world, row);
        follow_archetype(&agent, &old[tag_archetype(world->agents.tag[row])]);
    }
    buildings_add_missing(world);
    return true;
}

const CommandSteps set_archetypes_steps = {check_fits, .execute = set_archetypes};
