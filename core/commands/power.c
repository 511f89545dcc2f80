/* The command that uses a power. Nothing that can refuse it depends on what its team cannot see, but for the world's
 * limits. */
#include "commands/commands.h"
#include "fx/cues.h"
#include "navigation/buildings.h"
#include "world/game.h"
#include "world/teams.h"

/* A use is the command with its defaults filled in. */
typedef struct {
    const MusterPower *power;
    int32_t team, *ready_tick;
    Vec aim; /* The aim is NaN if none was given. */
} Use;

static float snapped(float coordinate, double size) {
    return size > 0 ? (float)((floor(coordinate / size) + 0.5) * size) : coordinate;
}

static Use use_of(const MusterWorld *world, const MusterPowerUse *given) {
    int32_t index = find_power(&world->scenario, given->name), team = given->team == MUSTER_UNSET ? 0 : given->team;
    const MusterPower *power = &world->scenario.powers.items[index];
    Vec aim = vec_from(given->at);
    if (!isnan(aim.x))
        aim =
            terrain_keep_on_field(&world->terrain, (Vec){snapped(aim.x, power->snap), snapped(aim.y, power->snap)}, 0);
    return (Use){power, team, &world->power_ready_ticks.items[index * MUSTER_TEAM_COUNT + team], aim};
}

static Selection selection_of(Use use) {
    return (Selection){use.power->select.items, {MUSTER_NOBODY, use.team, use.aim}, .is_between_ticks = true};
}

static bool check_config(const MusterWorld *world, const MusterPower *power, MusterError *error) {
    Selection selection = selection_of((Use){.power = power});
    return (!power->select.items || check_selection(world, &selection, "select", error)) &&
           check_effect_places(world, &power->effects, true, error);
}

bool powers_check(const MusterWorld *world, MusterError *error) {
    for (int32_t i = 0; i < world->scenario.powers.count; i++) {
        const MusterPower *power = &world->scenario.powers.items[i];
        if (!check_config(world, power, error)) return muster_fail_within(error, "powers.%s", power->name);
    }
    return true;
}

bool muster_world_check_power(const MusterWorld *world, const MusterPowerUse *given, MusterError *error) {
    MusterNameScope scope = {.scenario = &world->scenario};
    if (!muster_value_check_names(&muster_power_use_schema, given, scope, error) ||
        !check_on_field(world, given->at, "at", error))
        return false;
    Use use = use_of(world, given);
    if (!muster_power_is_for(use.power, use.team))
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "team", "%d does not have the power %s; use one of its own",
                           use.team, given->name);
    return !isnan(use.aim.x) || !muster_power_needs_point(use.power) ||
           muster_refuse(error, "at", "is missing; give the point as [x, y]");
}

static bool check_use(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    return muster_world_check_power(world, &command->power, error);
}

static bool check_means(const MusterWorld *world, Use use, MusterError *error) {
    if (*use.ready_tick > world->scalars.tick)
        return muster_fail(error, MUSTER_FAILED_PRECONDITION, "cooldown",
                           "%s is not ready until tick %d; wait for that", use.power->name, *use.ready_tick);
    for (int32_t i = 0; i < use.power->cost.count; i++) {
        const MusterCounterAmount *cost = &use.power->cost.items[i];
        int64_t value = counter_of(world, cost->name, use.team)->value;
        if (value < to_points(cost->amount))
            return muster_fail(error, MUSTER_FAILED_PRECONDITION, "cost",
                               "%s costs %.15g %s, but team %d has %.15g; wait for more", use.power->name, cost->amount,
                               cost->name, use.team, (double)value / MUSTER_POINT);
    }
    return true;
}

static bool check_place(const MusterWorld *world, Use use, MusterError *error) {
    if (!is_in_zone(world, use.power->zone, use.aim))
        return muster_fail(error, MUSTER_FAILED_PRECONDITION, "at", "is outside the zone %s; aim within it",
                           use.power->zone);
    Mover body = {(float)use.power->clearance, STEEPEST_SLOPE, true, .buildings = buildings_known_to(world, use.team)};
    return body.radius == 0 || terrain_has_room(&world->terrain, &body, use.aim) ||
           muster_fail(error, MUSTER_FAILED_PRECONDITION, "at",
                       "is within %g m of a wall, pit or building; choose a free place", use.power->clearance);
}

static bool reserve_spawns(MusterWorld *world, Use use, MusterError *error) {
    int64_t agents = 0;
    for (int32_t i = 0; i < use.power->effects.count; i++) {
        const MusterSpawn *config = use.power->effects.items[i].spawn.items;
        if (!config) continue;
        MusterSpawn spawn = spawn_of_effect(config, use.team, use.aim, 0);
        agents += spawn.count;
        if (!group_reserve(world, &spawn.order, spawn.count)) return muster_fail_memory(error);
    }
    if (agents > room_for_agents(world))
        return muster_fail(error, MUSTER_FAILED_PRECONDITION, "",
                           "the world is at its limit of agents; wait for some to go");
    return spawns_reserve(world, agents) || muster_fail_memory(error);
}

static bool reserve_use(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    Use use = use_of(world, &command->power);
    Selection selection = selection_of(use);
    return outcome_check_not_final(world, error) && check_means(world, use, error) && check_place(world, use, error) &&
           (use.power->select.items ? application_reserve(world, &selection, &use.power->effects, error)
                                    : reserve_spawns(world, use, error));
}

static void start_fx(MusterWorld *world, Use use, const MusterFxConfig *config) {
    FxHostRequest request = {.owner_row = NO_ROW,
                             .parent_row = NO_ROW,
                             .pose = pose_at(world, use.aim, (Vec){1, 0}),
                             .tick = world->scalars.tick + 1};
    request_fx(world, config, request);
}

static void apply_at_point(MusterWorld *world, Use use, const MusterEffect *effect) {
    if (effect->add.items) counter_add(world, effect->add.items->counter, use.team, effect->add.items->amount, 1);
    if (effect->fx.items) start_fx(world, use, effect->fx.items);
    if (!effect->spawn.items) return;
    MusterSpawn spawn = spawn_of_effect(effect->spawn.items, use.team, use.aim, 0);
    spawn_group(world, &spawn, spawn.count, world->scalars.tick + 1);
}

static bool execute_use(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    Use use = use_of(world, &command->power);
    const MusterPower *power = use.power;
    Selection selection = selection_of(use);
    if (power->select.items && !application_schedule(world, &selection, &power->effects, error)) return false;
    *use.ready_tick = world->scalars.tick + world_ticks(world, power->cooldown);
    for (int32_t i = 0; i < power->cost.count; i++)
        counter_add(world, power->cost.items[i].name, use.team, -power->cost.items[i].amount, 1);
    for (int32_t i = 0; i < power->effects.count && !power->select.items; i++)
        apply_at_point(world, use, &power->effects.items[i]);
    for (int32_t i = 0; i < power->fx.count; i++) start_fx(world, use, &power->fx.items[i]);
    return true;
}

const CommandSteps use_power_steps = {check_use, reserve_use, execute_use};
