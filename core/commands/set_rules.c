/* The command that moves a live world to another version of the rules. */
#include "commands/commands.h"
#include "navigation/buildings.h"
#include "navigation/navigation.h"

/* If memory runs out here the world is spoiled, which the caller finds out. */
static void change_pathfinder(MusterWorld *world) {
    roadmaps_free(&world->memory, &world->roadmaps);
    world->roadmaps = (Roadmaps){0};
    shape_tree_free(&world->memory, &world->terrain.obstacles);
    shape_tree_free(&world->memory, &world->terrain.pits);
    world->rules->pathfinder->load_shapes(world, &(MusterError){0});
    buildings_add_missing(world);
    for (int32_t row = 0; row < world->agents.count; row++) {
        if (!is_present(&world->agents, row)) continue;
        Agent agent = agent_at(world, row);
        forget_route(&agent, 0);
    }
}

/* An archetype that raised all types of event goes on raising all. */
static void add_event_types(MusterWorld *world, uint32_t event_types) {
    for (int32_t i = 0; i < world->scenario.archetypes.count; i++) {
        if (world->archetypes[i].events == world->rules->event_types)
            world->archetypes[i].events = world->scenario.archetypes.items[i].events = event_types;
    }
}

static bool check_rules(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    return rules_check_move(world->scenario.rules, command->rules, error);
}

static bool set_rules(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    (void)error;
    const Pathfinder *before = world->rules->pathfinder;
    add_event_types(world, rules_of(command->rules)->event_types);
    world->scenario.rules = command->rules;
    world->rules = rules_of(command->rules);
    if (world->rules->pathfinder != before) change_pathfinder(world);
    return true;
}

const CommandSteps set_rules_steps = {check_rules, .execute = set_rules};
