/* Making a new world from its scenario. */
#include "game/create.h"

#include "commands/commands.h"
#include "game/triggers.h"
#include "report/report.h"
#include "world/game.h"

static bool begin(MusterWorld *world, MusterError *error) {
    if (!game_begin(world) || !report_begin(world)) return muster_fail_memory(error);
    MusterCommand first = {.type = MUSTER_COMMAND_SPAWN, .spawns = world->scenario.spawns};
    return world_begin_change(world, error) && triggers_check(world, error) && powers_check(world, error) &&
           command_run(world, &first, error) &&
           (!world->memory.has_run_out || deadline_fail(&world->deadline, error)) &&
           (report_sample(world) || muster_fail_memory(error));
}

MusterWorld *world_create(const MusterScenario *scenario, const MusterRuntime *runtime, MusterError *error) {
    MusterWorld *world = world_create_empty(scenario, runtime, false, error);
    if (!world || begin(world, error)) return world;
    muster_world_destroy(world);
    return NULL;
}

MusterWorld *muster_world_create(const MusterScenario *scenario, const MusterRuntime *runtime, MusterError *error) {
    return check_scenario_for_world(scenario, error) ? world_create(scenario, runtime, error) : NULL;
}
