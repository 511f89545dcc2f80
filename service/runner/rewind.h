/* A Rewind is a private copy of a world at a past tick, made by loading a checkpoint and applying the journal. It can
 * then be run forward. Recovery, stream history, forks, past snapshots and replays all start here. It reads only the
 * store, so any thread may use one while the live world goes on. */
#pragma once

#include "service/runner/live_world.h"

typedef enum {
    REWIND_TO_STATE,  /* The caller needs the state just after the tick ran, before its commands. */
    REWIND_TO_EVENTS, /* Any moment of the tick will do, which is enough to make the next tick's events. */
} RewindGoal;

typedef struct {
    LiveWorld *source; /* The live world whose history is read. */
    MusterRuntime runtime;
    MusterWorld *state;
    Moment at;        /* The moment that `state` is at. */
    Checkpoint start; /* The checkpoint that was loaded. */
    bool has_late_commands;
    const MusterEvents *events; /* The events of the tick that has just run, or NULL. */

    Journal ahead; /* The page of the journal that is being applied, from `next_entry` on. */
    int32_t next_entry;
    /* The tick that the live world had reached when the journal was last read to its end, or -1. */
    int32_t horizon_tick;

    /* These are set after a failure. */
    MusterError error;
    bool is_gone;          /* The wanted history is no longer retained. */
    int32_t earliest_tick; /* The first later tick that is retained, or -1 when nothing of the epoch is. */
} Rewind;

/* Loads the latest sound checkpoint that leads to the goal. Call rewind_close even after a failure. The copy has no
 * time limit, because what has run once must run again, however slow this machine is now. */
bool rewind_open(Rewind *rewind, LiveWorld *source, int32_t epoch, int32_t tick, RewindGoal goal);
bool rewind_open_with(Rewind *rewind, LiveWorld *source, const MusterRuntime *runtime, Moment at, RewindGoal goal);
void rewind_close(Rewind *rewind);

/* Applies the current tick's commands, and runs the next tick. `known_tick` is any later tick that the live world has
 * committed: the higher it is, the less often the journal is read. */
bool rewind_step(Rewind *rewind, int32_t known_tick);
/* Does the first half of rewind_step. After it, rewind_has_later_command tells whether the journal goes on. */
bool rewind_apply_commands(Rewind *rewind, int32_t known_tick);
bool rewind_has_later_command(const Rewind *rewind);
/* Steps until the copy is at `tick`. It fails when the server stops meanwhile. */
bool rewind_run(Rewind *rewind, int32_t tick);
/* Applies those commands of the current tick that are stored by now. */
bool rewind_finish_tick(Rewind *rewind);

/* Turns the failure into a reply, which blames `field` for history that is gone. Returns false. */
bool rewind_explain(const Rewind *rewind, const char *field, Reply *reply);
