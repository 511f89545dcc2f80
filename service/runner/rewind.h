/* Load a checkpoint, apply the journal: a private copy of a world at a past tick, which can then be run forward.
 * Recovery, stream history, forks, past snapshots and replays all start here. It touches the store alone, so any
 * thread may use it while the world goes on. */
#pragma once

#include "service/runner/live_world.h"

typedef enum {
    REWIND_TO_STATE,  /* The state at the tick: just after it ran, before its commands. */
    REWIND_TO_EVENTS, /* Any moment of the tick, which is enough to make the next tick's events. */
} RewindGoal;

typedef struct {
    LiveWorld *source;
    MusterWorld *state;
    Moment at;
    Checkpoint start;
    bool has_late_commands;
    const MusterEvents *events; /* Of the tick that it has just run, or NULL. */

    Journal ahead;
    int32_t next_entry;
    int32_t horizon_tick; /* The world had come this far when the journal was last read to its end; or -1. */

    /* After a failure. */
    MusterError error;
    bool is_gone;          /* That past is no longer kept. */
    int32_t earliest_tick; /* Then, the first later tick that is; -1 when nothing of the epoch is. */
} Rewind;

/* Loads the latest sound checkpoint that leads to the goal. Call rewind_close even after a failure. */
bool rewind_open(Rewind *rewind, LiveWorld *source, int32_t epoch, int32_t tick, RewindGoal goal);
void rewind_close(Rewind *rewind);

/* Applies the commands of its tick, and runs the next. `known_tick` is any later tick that the world has committed:
 * the higher, the less often the journal is read. */
bool rewind_step(Rewind *rewind, int32_t known_tick);
/* Steps until it is at `tick`. Fails when the server stops meanwhile. */
bool rewind_run(Rewind *rewind, int32_t tick);
/* Applies the commands of its tick that are stored by now. */
bool rewind_finish_tick(Rewind *rewind);

/* Turns its failure into a reply, blaming `field` for a past that is gone. Returns false. */
bool rewind_explain(const Rewind *rewind, const char *field, Reply *reply);

/* The scenario or the snapshot that a checkpoint holds, to be freed with free(). NULL on failure. */
uint8_t *checkpoint_read(const LiveWorld *source, Moment at, size_t *size, MusterError *error);
bool checkpoint_decode_scenario(const uint8_t *bytes, size_t size, MusterScenario *scenario, MusterError *error);

/* Up to `limit` entries, read a page at a time so that other readers of the store get their turns. */
bool journal_read_all(const LiveWorld *source, Moment after, int32_t limit, Journal *journal, MusterError *error);
/* Whether the journal after this moment is all still there. Ask after reading it: retention may have run meanwhile. */
bool journal_is_retained(const LiveWorld *source, Moment after, bool *is_retained, MusterError *error);
