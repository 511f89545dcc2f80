/* Making an env from a scenario, and destroying it. */
#include "env/battle.h"

#include "config/fields.h"

#include <stdlib.h>

enum { USUAL_MAX_TICKS = 2400 };

static bool list_teams(MusterIntegers *list, uint32_t teams) {
    static const MusterField field = {.kind = MUSTER_FIELD_LIST, .item = &team_item};
    muster_field_free(&field, list);
    if (!muster_list_extend(&field, list, __builtin_popcount(teams))) return false;
    for (int32_t i = 0; teams; teams &= teams - 1) list->items[i++] = __builtin_ctz(teams);
    return true;
}

/* The teams that the env commands are manual, and lose the orders that the scenario gives them. */
static bool adapt_scenario(MusterEnv *env) {
    MusterScenario *scenario = &env->scenario;
    bool is_scripted = env->config.opponent == MUSTER_OPPONENT_IDLE || env->config.opponent == MUSTER_OPPONENT_RANDOM;
    uint32_t manual = is_scripted ? ALL_TEAMS : env->controlled_teams;
    for (int32_t i = 0; i < scenario->spawns.count; i++) {
        MusterSpawn *spawn = &scenario->spawns.items[i];
        if (!(manual >> spawn->team & 1)) continue;
        muster_value_free(&muster_order_schema, &spawn->order);
        spawn->order = env->blank_order.order;
    }
    if (scenario->max_ticks == MUSTER_UNSET) scenario->max_ticks = USUAL_MAX_TICKS;
    scenario->running = scenario->durable = false;
    manual |= mask_of_teams(scenario->manual_teams.items, scenario->manual_teams.count);
    return list_teams(&scenario->manual_teams, manual);
}

static bool take_settings(MusterEnv *env, const MusterWorld *world, const MusterEnvConfig *config, MusterError *error) {
    if (!world->rules->keeps_team_details)
        return muster_refuse(error, "scenario.rules", "is too old for an env; give 2, or leave it out");
    if (!muster_value_check_names(&muster_env_config_schema, config, (MusterNameScope){.scenario = &world->scenario},
                                  error))
        return false;
    env->controlled_teams = config->teams.given ? mask_of_teams(config->teams.items, config->teams.count) : 1;
    muster_field_init(&group_order_item, &env->blank_order);
    env->blank_order.selection.agents.count = 1;
    env->blank_order.selection.agents.given = true;
    bool is_copied = muster_value_copy(&muster_env_config_schema, &env->config, config) &&
                     list_teams(&env->config.teams, env->controlled_teams) &&
                     muster_value_copy(&muster_scenario_schema, &env->scenario, &world->scenario) &&
                     adapt_scenario(env);
    return is_copied ? layout_make(&env->layout, &env->config, world, error) : muster_fail_memory(error);
}

static size_t slots_bytes(const MusterEnv *env) {
    return (size_t)env->layout.slot_count * sizeof(EnvSlot);
}

static size_t neighbours_bytes(const MusterEnv *env) {
    return (size_t)env->layout.agent_count * (size_t)neighbour_count(&env->layout) * sizeof(int32_t);
}

/* A world takes its struct and its scenario from malloc, which is nothing for one world and much for thousands. The
 * ballast is a block of their size that is never touched, so that the allocator counts them. */
static size_t ballast_for(const MusterEnv *env) {
    bool draws = env->config.armies.count > 0 || env->config.places != MUSTER_PLACES_SCENARIO;
    size_t each = sizeof(MusterWorld) + muster_value_bytes(&muster_scenario_schema, &env->scenario) +
                  (size_t)env->scenario.archetypes.count * sizeof(CompiledArchetype) +
                  (draws ? (size_t)env->layout.slot_count * sizeof(MusterSpawn) : 0);
    return each * (size_t)env->config.battles;
}

static bool allocate(MusterEnv *env) {
    Memory *memory = &env->memory;
    size_t count = (size_t)env->config.battles;
    env->ballast_bytes = ballast_for(env);
    env->ballast = memory_alloc(memory, env->ballast_bytes);
    env->batch = env->ballast ? memory_alloc(memory, env->layout.batch_bytes) : NULL;
    env->battles = env->batch ? memory_alloc(memory, count * sizeof *env->battles) : NULL;
    if (!env->battles) return false;
    memset(env->batch, 0, env->layout.batch_bytes);
    for (size_t i = 0; i < count; i++) {
        env->battles[i] = (EnvBattle){env, (int32_t)i, .slots = memory_alloc(memory, slots_bytes(env)),
                                      .neighbours = memory_alloc(memory, neighbours_bytes(env))};
    }
    return !memory->has_run_out;
}

static bool set_up(MusterEnv *env, const MusterScenario *scenario, const MusterEnvConfig *config, MusterError *error) {
    if (!muster_value_check(&muster_env_config_schema, config, error)) return false;
    MusterWorld *world = muster_world_create(scenario, &env->runtime, error);
    bool is_taken = world && muster_world_check_cost(world, &scenario->spawns, error)
                        ? take_settings(env, world, config, error)
                        : muster_fail_within(error, "scenario");
    muster_world_destroy(world);
    return is_taken && (allocate(env) || muster_fail_memory(error)) &&
           muster_env_reset(env, &(MusterEnvReset){.seed = scenario->seed}, error);
}

MusterEnv *muster_env_create(const MusterScenario *scenario, const MusterEnvConfig *config,
                             const MusterRuntime *runtime, MusterError *error) {
    MusterEnv *env = calloc(1, sizeof *env);
    if (!env) {
        muster_fail_memory(error);
        return NULL;
    }
    if (runtime) env->runtime = *runtime;
    env->runtime.is_silent = true;
    env->memory.allocator = env->runtime.allocator;
    env->deadline.limit = env->runtime.time_limit;
    if (set_up(env, scenario, config, error)) return env;
    muster_env_destroy(env);
    return NULL;
}

static void free_battle(EnvBattle *battle) {
    Memory *memory = &battle->env->memory;
    muster_world_destroy(battle->world);
    memory_free(memory, battle->slots, slots_bytes(battle->env));
    memory_free(memory, battle->neighbours, neighbours_bytes(battle->env));
    ARRAY_FREE(memory, &battle->units);
    ARRAY_FREE(memory, &battle->bodies);
    ARRAY_FREE(memory, &battle->slots_of_pool);
    ARRAY_FREE(memory, &battle->orders);
    ARRAY_FREE(memory, &battle->ordered_ids);
    point_tree_free(memory, &battle->allies);
    point_tree_free(memory, &battle->enemies);
}

void muster_env_destroy(MusterEnv *env) {
    if (!env) return;
    for (int32_t i = 0; env->battles && i < env->config.battles; i++) free_battle(&env->battles[i]);
    memory_free(&env->memory, env->battles, (size_t)env->config.battles * sizeof *env->battles);
    memory_free(&env->memory, env->batch, env->layout.batch_bytes);
    memory_free(&env->memory, env->ballast, env->ballast_bytes);
    muster_value_free(&muster_env_config_schema, &env->config);
    muster_value_free(&muster_scenario_schema, &env->scenario);
    free(env);
}
