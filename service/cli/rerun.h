/* A Rerun runs a replay file again tick by tick, with no server. It also accepts a lone snapshot. */
#pragma once

#include "api/replay/replay.h"

typedef struct {
    ApiReplay replay; /* For a lone snapshot, this has no commands or hashes and ends where it starts. */
    bool is_lone_snapshot;
    MusterWorld *world;
    int32_t next_command, next_hash;
} Rerun;

/* Leaves the world at its first tick, before that tick's commands. Call rerun_close whether or not this succeeds. */
bool rerun_open(Rerun *rerun, const char *path, const MusterRuntime *runtime, MusterError *error);
/* Tells a replay or a snapshot from a scenario. */
bool rerun_can_open(const ApiBuffer *contents);
/* Does as rerun_open for a file that has been read, and takes its contents over. */
bool rerun_open_contents(Rerun *rerun, const ApiBuffer *contents, const MusterRuntime *runtime, MusterError *error);
void rerun_close(Rerun *rerun);

int32_t rerun_tick(const Rerun *rerun);

/* Takes the next hash that was recorded for this tick, or returns false when none is left. Call it in every tick,
 * before the commands. */
bool rerun_recorded_hash(Rerun *rerun, uint64_t *hash);

/* These deal with the commands that followed this tick. They tell whether one is left, apply the next, and apply all
 * that are left. */
bool rerun_has_command(const Rerun *rerun);
bool rerun_apply_command(Rerun *rerun, MusterError *error);
bool rerun_apply_commands(Rerun *rerun, MusterError *error);

/* Applies this tick's remaining commands, and runs the next tick. Returns its events, or NULL on failure. */
const MusterEvents *rerun_step(Rerun *rerun, MusterError *error);
