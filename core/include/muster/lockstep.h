/* Comparing, saving and copying the state of worlds. */
#pragma once

#include "muster/world.h"

enum { MUSTER_SNAPSHOT_VERSION = 1 };

/* Of the state now, commands since the last tick included. Local FX hosts, and settings that cannot change the
 * simulation, are not part of it. */
uint64_t muster_world_hash(const MusterWorld *world);

typedef enum {
    MUSTER_SNAPSHOT_LOCKSTEP,   /* What peers exchange: no local FX hosts. */
    MUSTER_SNAPSHOT_CHECKPOINT, /* Everything: a world loaded from it raises the very same events. */
} MusterSnapshotKind;

/* Free `bytes` with free(). */
typedef struct {
    uint8_t *bytes;
    size_t size;
} MusterSnapshot;

bool muster_world_save(const MusterWorld *world, MusterSnapshotKind kind, MusterSnapshot *snapshot, MusterError *error);

/* Checks the bytes like any other input. To have the hosts announced again, apply MUSTER_COMMAND_REFRESH_FX. */
MusterWorld *muster_world_load(const uint8_t *bytes, size_t size, const MusterRuntime *runtime, MusterError *error);

/* Whether the bytes start as a snapshot does. */
bool muster_is_snapshot(const uint8_t *bytes, size_t size);

/* The same as saving a checkpoint and loading it, but faster. */
MusterWorld *muster_world_clone(const MusterWorld *world, const MusterRuntime *runtime, MusterError *error);

typedef struct {
    const char *table; /* "world", "agents", "projectiles"... */
    int64_t id;        /* Of the row that differs; MUSTER_NOBODY in a table without ids. */
    const char *field;
    char left[48], right[48];
} MusterDifference;

/* Finds the first difference in hashed state, by table and then by id. False when there is none. */
bool muster_world_diff(const MusterWorld *left, const MusterWorld *right, MusterDifference *difference);
