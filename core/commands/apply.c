/* The entry point for every change to a world. It checks a command against its schema, runs its steps, and collects
 * its results. */
#include "commands/commands.h"

static bool reseed(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    (void)error;
    world->scenario.seed = command->seed;
    return true;
}

static const CommandSteps *const steps_by_type[MUSTER_COMMAND_TYPE_COUNT] = {
    [MUSTER_COMMAND_SPAWN] = &spawn_steps,
    [MUSTER_COMMAND_ORDER] = &order_steps,
    [MUSTER_COMMAND_DESPAWN] = &despawn_steps,
    [MUSTER_COMMAND_SET_ARCHETYPES] = &set_archetypes_steps,
    [MUSTER_COMMAND_SPAWN_FX] = &spawn_fx_steps,
    [MUSTER_COMMAND_DESPAWN_FX] = &despawn_fx_steps,
    [MUSTER_COMMAND_REFRESH_FX] = &refresh_fx_steps,
    [MUSTER_COMMAND_RESEED] = &(const CommandSteps){.execute = reseed},
    [MUSTER_COMMAND_SET_RULES] = &set_rules_steps,
    [MUSTER_COMMAND_EDIT_TERRAIN] = &edit_terrain_steps,
    [MUSTER_COMMAND_APPLY] = &apply_steps,
    [MUSTER_COMMAND_USE_POWER] = &use_power_steps,
    [MUSTER_COMMAND_DECLARE_OUTCOME] = &declare_outcome_steps,
    [MUSTER_COMMAND_RECORD_LATENESS] = &record_lateness_steps,
};

bool command_check(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const CommandSteps *steps = steps_by_type[command->type];
    return !steps->check || steps->check(world, command, error);
}

bool command_run(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    const CommandSteps *steps = steps_by_type[command->type];
    world->results.count = world->rejections.count = 0;
    return command_check(world, command, error) && (!steps->reserve || steps->reserve(world, command, error)) &&
           steps->execute(world, command, error);
}

static bool check_schema(const MusterWorld *world, const MusterCommand *command, MusterError *error) {
    if ((uint32_t)command->type >= MUSTER_COMMAND_TYPE_COUNT) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "type",
                           "is %d, which is no command; give a MusterCommandType", (int)command->type);
    }
    const MusterSchema *schema = muster_command_schema(command->type);
    return muster_value_check(schema, command, error) &&
           muster_value_check_rules(schema, command, world->scenario.rules, error);
}

MusterResults muster_world_results(const MusterWorld *world) {
    return (MusterResults){world->results.items, world->results.count};
}

bool muster_world_apply(MusterWorld *world, const MusterCommand *command, MusterResults *results, MusterError *error) {
    if (!world_begin_change(world, error) || !check_schema(world, command, error) ||
        !command_run(world, command, error))
        return false;
    world->is_spoiled = world->memory.has_run_out;
    if (world->is_spoiled) return deadline_fail(&world->deadline, error);
    if (results) *results = muster_world_results(world);
    return true;
}

bool results_reserve(MusterWorld *world, int64_t results, int64_t rejections, MusterError *error) {
    return (ARRAY_RESERVE_TOTAL(&world->memory, &world->results, results) &&
            ARRAY_RESERVE_TOTAL(&world->memory, &world->rejections, rejections)) ||
           muster_fail_memory(error);
}

MusterResult *results_add(MusterWorld *world) {
    MusterResult *result = &world->results.items[world->results.count++];
    *result = (MusterResult){.first_id = MUSTER_NOBODY};
    return result;
}

void results_reject(MusterWorld *world, int64_t id, MusterRejectReason reason) {
    MusterResult *result = &world->results.items[world->results.count - 1];
    MusterRejection *rejection = &world->rejections.items[world->rejections.count++];
    *rejection = (MusterRejection){id, reason};
    if (result->rejected_count++ == 0) result->rejected = rejection;
}

bool check_on_field(const MusterWorld *world, const double point[2], const char *field, MusterError *error) {
    const double *size = world->scenario.size;
    if (isnan(point[0]) || (point[0] >= 0 && point[1] >= 0 && point[0] <= size[0] && point[1] <= size[1])) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, field,
                       "[%g, %g] is off the field; stay within [0, 0] to [%g, %g]", point[0], point[1], size[0],
                       size[1]);
}
