/* A replay, or a lone snapshot, being run again tick by tick. */
#pragma once

#include "api/replay/replay.h"

typedef struct {
    ApiReplay replay; /* Of a lone snapshot: no commands, no hashes, and it ends where it starts. */
    bool is_lone_snapshot;
    MusterWorld *world;
    int32_t next_command, next_hash;
} Rerun;

/* Leaves the world at its first tick, before that tick's commands. Close it whether or not this succeeds. */
bool rerun_open(Rerun *rerun, const char *path, const MusterRuntime *runtime, MusterError *error);
void rerun_close(Rerun *rerun);

int32_t rerun_tick(const Rerun *rerun);

/* The next hash recorded for this tick, if one is left. Call it in every tick, before the commands. */
bool rerun_recorded_hash(Rerun *rerun, uint64_t *hash);

/* The commands that followed this tick: whether one is left, the next one, and all that are left. */
bool rerun_has_command(const Rerun *rerun);
bool rerun_apply_command(Rerun *rerun, MusterError *error);
bool rerun_apply_commands(Rerun *rerun, MusterError *error);

/* Those commands, and then the next tick. NULL on failure. */
const MusterEvents *rerun_step(Rerun *rerun, MusterError *error);
