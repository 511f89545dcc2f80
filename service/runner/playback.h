/* Leading a live world through commands and ticks that happened elsewhere, and checking their hashes: for a replay
 * that is imported, and for a follower. */
#pragma once

#include "api/replay/replay.h"
#include "service/runner/live_world.h"

typedef struct {
    ApiReplay *replay; /* Its commands are taken over as they are applied. */
    bool checks_hashes, leaves_out_local_fx;
    int32_t next_command, next_hash;
    bool has_mismatch;
    MusterError error;
} Playback;

typedef enum { PLAYBACK_DONE, PLAYBACK_AGAIN, PLAYBACK_FAILED } PlaybackProgress;

/* Does one slice, from a job that advances or founds. */
PlaybackProgress playback_run(Playback *playback, LiveWorld *world);
