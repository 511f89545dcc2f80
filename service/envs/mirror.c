/* Copies a battle's first state to its mirror, and then repeats its orders and ticks. */
#include "service/envs/mirror.h"

#include "muster/report.h"
#include "service/store/command_codec.h"

#include <stdio.h>

bool mirror_copy_start(Mirror *mirror, const MusterEnv *env, const MusterRuntime *runtime, MusterError *error) {
    MusterEnvBattle battle = muster_env_battle(env, mirror->battle);
    if (battle.episode == mirror->episode) return true;
    mirror->episode = battle.episode;
    mirror->at.epoch = 0;
    muster_world_destroy(mirror->start);
    mirror->start = battle.world ? muster_world_clone(battle.world, runtime, error) : NULL;
    if (!battle.world) return muster_fail(error, MUSTER_FAILED_PRECONDITION, "", "the env has failed; reset it first");
    return mirror->start && (muster_world_restart_report(mirror->start) || muster_fail_memory(error));
}

static bool begin_from_start(Mirror *mirror, LiveWorld *world, MusterError *error) {
    MusterWorld *start = mirror->start;
    mirror->start = NULL;
    if (!live_world_begin_from(world, start, error)) return false;
    mirror->at = live_world_now(world);
    return true;
}

bool mirror_open(Mirror *mirror, LiveWorld *world, MusterError *error) {
    if (!begin_from_start(mirror, world, error)) return false;
    snprintf(mirror->world_id, sizeof mirror->world_id, "%s", live_world_id(world));
    mirror->world_key = live_world_key(world);
    return live_world_take_settings(world) || muster_fail_memory(error);
}

LiveWorld *mirror_find_world(Mirror *mirror, Worlds *worlds) {
    LiveWorld *world = mirror->world_id[0] ? worlds_find(worlds, mirror->world_id) : NULL;
    if (world && live_world_key(world) == mirror->world_key) return world;
    live_world_release(world);
    mirror_close(mirror);
    return NULL;
}

void mirror_begin_episode(Mirror *mirror, LiveWorld *world) {
    live_world_set_running(world, false);
    begin_from_start(mirror, world, &(MusterError){0});
}

static bool give_orders(const MusterCommand *orders, LiveWorld *world) {
    MusterCommand copy;
    if (orders->orders.count == 0) return true;
    if (!command_copy(&copy, orders)) return false;
    bool is_given = live_world_apply(world, &copy, NULL, &(MusterError){0});
    muster_command_free(&copy);
    return is_given;
}

JobProgress mirror_repeat_step(Mirror *mirror, const MusterEnv *env, LiveWorld *world) {
    MusterEnvBattle battle = muster_env_battle(env, mirror->battle);
    bool is_in_step = moment_compare(mirror->at, live_world_now(world)) == 0 && !live_world_record(world)->running;
    if (is_in_step && mirror->ticks_run == 0) is_in_step = give_orders(&battle.orders, world);
    while (is_in_step && mirror->ticks_run < battle.ticks) {
        is_in_step = live_world_tick(world, &(MusterError){0});
        mirror->at = live_world_now(world);
        if (++mirror->ticks_run < battle.ticks && is_in_step && live_world_should_yield(world)) return JOB_AGAIN;
    }
    if (!is_in_step) mirror->at.epoch = 0;
    return JOB_DONE;
}

void mirror_close(Mirror *mirror) {
    muster_world_destroy(mirror->start);
    *mirror = (Mirror){0};
}
