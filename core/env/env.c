/* Resetting and stepping an env. Each battle is one task of a parallel loop. */
#include "env/battle.h"

#include "commands/commands.h"
#include "config/fields.h"

const MusterEnvConfig *muster_env_config(const MusterEnv *env) {
    return &env->config;
}

const MusterScenario *muster_env_scenario(const MusterEnv *env) {
    return &env->scenario;
}

const MusterEnvLayout *muster_env_layout(const MusterEnv *env) {
    return &env->layout;
}

const void *muster_env_batch(const MusterEnv *env) {
    return env->batch;
}

static MusterCommand orders_of(const EnvBattle *battle) {
    return (MusterCommand){MUSTER_COMMAND_ORDER, battle->orders.count,
                           .orders = {battle->orders.items, battle->orders.count, true}};
}

MusterEnvBattle muster_env_battle(const MusterEnv *env, int32_t index) {
    const EnvBattle *battle = &env->battles[index];
    return (MusterEnvBattle){battle->world, battle->episode, orders_of(battle), battle->ticks};
}

/* Seeds wrap round at the end of their range. */
static int64_t seed_after(int64_t seed, int32_t count) {
    const int64_t last = (int64_t)LARGEST_EXACT_INTEGER;
    return seed <= last - count ? seed + count : seed - last + count - 1;
}

static bool has_time_and_memory(MusterEnv *env, MusterError *error) {
    return !deadline_should_abort(&env->deadline, &env->memory) || deadline_fail(&env->deadline, error);
}

static bool begin_episode(EnvBattle *battle, int64_t seed, MusterError *error) {
    MusterEnv *env = battle->env;
    if (!has_time_and_memory(env, error)) return false;
    muster_world_destroy(battle->world);
    battle->world = episode_create_world(env, seed, error);
    if (!battle->world) return false;
    *(int64_t *)cells_of(battle, MUSTER_ARRAY_SEEDS) = battle->seed = seed;
    battle->episode++;
    battle->has_ended = false;
    memset(battle->slots, 0, (size_t)env->layout.slot_count * sizeof *battle->slots);
    if (!observe(battle)) return muster_fail_memory(error);
    rewards_begin(battle);
    return true;
}

static bool begin_next_episode(EnvBattle *battle, MusterError *error) {
    return begin_episode(battle, seed_after(battle->seed, battle->env->config.battles), error);
}

/* The orders are sound by construction, so they skip the checks of their schema. */
static bool give_orders(EnvBattle *battle, MusterError *error) {
    const MusterEnv *env = battle->env;
    if (!orders_begin(battle)) return muster_fail_memory(error);
    actions_take(battle, env->actions + (size_t)battle->index * (size_t)env->layout.agent_count);
    if (!opponent_play(battle)) return muster_fail_memory(error);
    MusterCommand command = orders_of(battle);
    return command.orders.count == 0 ||
           (world_begin_change(battle->world, error) && command_run(battle->world, &command, error));
}

static bool run_ticks(EnvBattle *battle, MusterError *error) {
    while (battle->ticks < battle->env->config.ticks_per_step && !battle->has_ended) {
        if (!has_time_and_memory(battle->env, error) || !muster_world_step(battle->world, error)) return false;
        battle->ticks++;
        battle->has_ended = episode_is_over(battle);
    }
    rewards_settle(battle);
    return true;
}

static bool play(EnvBattle *battle, MusterError *error) {
    const MusterEnv *env = battle->env;
    if (!give_orders(battle, error) || !run_ticks(battle, error)) return false;
    bool starts_again = battle->has_ended && env->config.auto_reset == MUSTER_RESET_SAME_STEP;
    if (starts_again && !env->config.has_final_observations) return begin_next_episode(battle, error);
    if (!observe(battle)) return muster_fail_memory(error);
    if (!starts_again) return true;
    memcpy(cells_of(battle, MUSTER_ARRAY_FINAL_OBSERVATIONS), cells_of(battle, MUSTER_ARRAY_OBSERVATIONS),
           env->layout.arrays[MUSTER_ARRAY_OBSERVATIONS].battle_bytes);
    return begin_next_episode(battle, error);
}

static void forget_last_step(EnvBattle *battle) {
    battle->ticks = battle->orders.count = 0;
    clear_cells(battle, MUSTER_ARRAY_REWARDS);
}

static bool step_battle(EnvBattle *battle, MusterError *error) {
    battle_warm(battle);
    forget_last_step(battle);
    if (battle->has_ended && battle->env->config.auto_reset == MUSTER_RESET_DISABLED) return true;
    ending_clear(battle);
    return battle->has_ended ? begin_next_episode(battle, error) : play(battle, error);
}

static void note_failure(MusterEnv *env, const MusterError *error) {
    if (!atomic_exchange(&env->has_failed, true)) env->failure = *error;
}

static void step_task(void *argument, int32_t index) {
    MusterEnv *env = argument;
    MusterError error;
    if (!env->has_failed && !step_battle(&env->battles[index], &error)) note_failure(env, &error);
}

static void reset_task(void *argument, int32_t index) {
    MusterEnv *env = argument;
    EnvBattle *battle = &env->battles[index];
    MusterError error;
    forget_last_step(battle);
    if (!battle->is_due_for_reset) return;
    battle->is_due_for_reset = false;
    ending_clear(battle);
    if (!env->has_failed && !begin_episode(battle, battle->seed, &error)) note_failure(env, &error);
}

static bool run_battles(MusterEnv *env, MusterTask *task, MusterError *error) {
    const MusterParallelFor *workers = &env->runtime.parallel_for;
    env->has_failed = env->memory.has_run_out = false;
    deadline_restart(&env->deadline);
    if (workers->run) {
        workers->run(workers->context, env->config.battles, task, env);
    } else {
        for (int32_t index = 0; index < env->config.battles; index++) task(env, index);
    }
    if (env->has_failed) *error = env->failure;
    return !env->has_failed;
}

static bool check_is_whole(const MusterEnv *env, MusterError *error) {
    return !env->has_failed || muster_fail(error, MUSTER_FAILED_PRECONDITION, "",
                                           "the env ran out of memory or time within a step; reset all its battles");
}

static bool check_reset(const MusterEnv *env, const MusterEnvReset *reset, int32_t count, MusterError *error) {
    for (int32_t i = 0; i < reset->battles.count; i++) {
        if (reset->battles.items[i] < env->config.battles) continue;
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "is %d, but the env has %d battles; give 0 to %d",
                    reset->battles.items[i], env->config.battles, env->config.battles - 1);
        return muster_fail_within(error, "battles[%d]", i);
    }
    if (reset->seeds.given && reset->seeds.count != count) {
        return muster_fail(error, MUSTER_INVALID_ARGUMENT, "seeds",
                           "has %d items; give %d, one for each battle that is reset", reset->seeds.count, count);
    }
    return !reset->battles.given || check_is_whole(env, error);
}

bool muster_env_reset(MusterEnv *env, const MusterEnvReset *reset, MusterError *error) {
    int32_t count = reset->battles.given ? reset->battles.count : env->config.battles;
    if (!muster_value_check(&muster_env_reset_schema, reset, error) || !check_reset(env, reset, count, error))
        return false;
    for (int32_t i = 0; i < count; i++) {
        EnvBattle *battle = &env->battles[reset->battles.given ? reset->battles.items[i] : i];
        battle->is_due_for_reset = true;
        battle->seed = reset->seeds.given            ? reset->seeds.items[i]
                       : reset->seed != MUSTER_UNSET ? seed_after(reset->seed, battle->index)
                                                     : seed_after(battle->seed, env->config.battles);
    }
    return run_battles(env, reset_task, error);
}

static bool check_actions(const MusterEnv *env, const int32_t *actions, MusterError *error) {
    int32_t agents = env->layout.agent_count, last = env->layout.action_count - 1;
    for (int32_t i = 0; i < env->config.battles * agents; i++) {
        if (actions[i] >= 0 && actions[i] <= last) continue;
        muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "is %d; give an action from 0 to %d", actions[i], last);
        return muster_fail_within(error, "actions[%d][%d]", i / agents, i % agents);
    }
    return true;
}

bool muster_env_step(MusterEnv *env, const int32_t *actions, MusterError *error) {
    if (!check_is_whole(env, error) || !check_actions(env, actions, error)) return false;
    env->actions = actions;
    return run_battles(env, step_task, error);
}
