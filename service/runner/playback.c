/* Plays a replay into a live world, tick by tick: it checks the hashes, applies the commands and runs the next tick. */
#include "service/runner/playback.h"

#include "service/runner/internal.h"
#include "service/runner/local_fx.h"

#include <inttypes.h>

static bool check_hashes(Playback *playback, const LiveWorld *world) {
    const ApiReplay *replay = playback->replay;
    for (; playback->next_hash < replay->hash_count; playback->next_hash++) {
        const ApiReplayHash *expected = &replay->hashes[playback->next_hash];
        if (expected->tick > world->now.tick) break;
        if (expected->tick < world->now.tick || !playback->checks_hashes) continue;
        uint64_t hash = live_world_hash(world);
        if (hash == expected->hash) continue;
        playback->has_mismatch = true;
        return muster_fail(&playback->error, MUSTER_INVALID_ARGUMENT, "hashes",
                           "tick %d has the hash %016" PRIx64 " here, but %016" PRIx64 " was recorded", expected->tick,
                           hash, expected->hash);
    }
    return true;
}

static bool apply_command(Playback *playback, LiveWorld *world, MusterCommand *command) {
    if (playback->leaves_out_local_fx && !strip_local_fx(command)) return true;
    if (live_world_apply(world, command, NULL, &playback->error)) return true;
    bool is_local_failure =
        playback->error.status == MUSTER_OUT_OF_MEMORY || playback->error.status == MUSTER_TIMED_OUT;
    if (!playback->checks_hashes && !is_local_failure) return true;
    playback->has_mismatch = !is_local_failure;
    return muster_fail_within(&playback->error, "commands[%d]",
                              playback->cursor ? playback->cursor->read_count - 1 : playback->next_command);
}

static bool apply_commands(Playback *playback, LiveWorld *world) {
    ApiReplay *replay = playback->replay;
    while (playback->next_command < replay->command_count) {
        ApiReplayCommand *next = &replay->commands[playback->next_command];
        if (next->tick > world->now.tick) break;
        if (!apply_command(playback, world, &next->command)) return false;
        if (playback->cursor && !api_replay_read_next(playback->cursor, replay, &playback->error)) return false;
        playback->next_command += !playback->cursor;
    }
    return true;
}

PlaybackProgress playback_run(Playback *playback, LiveWorld *world) {
    for (bool has_ticked = false;; has_ticked = true) {
        if (!check_hashes(playback, world)) return PLAYBACK_FAILED;
        bool is_last_tick = world->now.tick >= playback->replay->final_tick;
        if (has_ticked && !is_last_tick && live_world_should_yield(world)) return PLAYBACK_AGAIN;
        if (!apply_commands(playback, world)) return PLAYBACK_FAILED;
        if (is_last_tick) return PLAYBACK_DONE;
        if (!live_world_tick(world, &playback->error)) return PLAYBACK_FAILED;
    }
}
