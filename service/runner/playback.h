/* Playback leads a live world through commands and ticks that happened elsewhere, and checks their hashes. An imported
 * replay and a follower both use it. */
#pragma once

#include "api/replay/replay.h"
#include "service/runner/live_world.h"

typedef struct {
    ApiReplay *replay;       /* The replay to play. Its commands are moved to the journal as they are applied. */
    ApiReplayCursor *cursor; /* This gives the commands one at a time, unless it is NULL. */
    bool checks_hashes, leaves_out_local_fx;
    int32_t next_command, next_hash;
    bool has_mismatch; /* The failure shows that this world differs from the recorded one. */
    MusterError error;
} Playback;

typedef enum { PLAYBACK_DONE, PLAYBACK_AGAIN, PLAYBACK_FAILED } PlaybackProgress;

/* Plays one slice. Call it from a job that advances or creates. */
PlaybackProgress playback_run(Playback *playback, LiveWorld *world);
