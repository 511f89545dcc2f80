/* Hashing, saving, loading, cloning and comparing the state of worlds, as lockstep peers and storage need. */
#pragma once

#include "muster/world.h"

enum { MUSTER_SNAPSHOT_VERSION = 1 };

/* Returns the hash of the present state, including commands since the last tick. Local FX hosts, and settings that
 * cannot change the simulation, are not part of it. */
uint64_t muster_world_hash(const MusterWorld *world);

typedef enum {
    MUSTER_SNAPSHOT_LOCKSTEP, /* Peers exchange this kind, which has no local FX hosts. */
    /* A checkpoint has everything, so a world loaded from it raises the very same events. */
    MUSTER_SNAPSHOT_CHECKPOINT,
} MusterSnapshotKind;

/* Free `bytes` with free(). */
typedef struct {
    uint8_t *bytes;
    size_t size;
} MusterSnapshot;

bool muster_world_save(const MusterWorld *world, MusterSnapshotKind kind, MusterSnapshot *snapshot, MusterError *error);

/* Loads a snapshot, which is checked like any other input. Returns NULL on failure. To have the FX hosts announced
 * again, apply MUSTER_COMMAND_REFRESH_FX. */
MusterWorld *muster_world_load(const uint8_t *bytes, size_t size, const MusterRuntime *runtime, MusterError *error);

/* Returns whether the bytes start as a snapshot does. */
bool muster_is_snapshot(const uint8_t *bytes, size_t size);

/* Cloning gives the same world as saving a checkpoint and loading it, but is faster. */
MusterWorld *muster_world_clone(const MusterWorld *world, const MusterRuntime *runtime, MusterError *error);

typedef struct {
    const char *table; /* The table's name, such as "world", "agents" or "projectiles". */
    int64_t id;        /* The id of the row that differs, or MUSTER_NOBODY in a table without ids. */
    const char *field;
    char left[48], right[48]; /* The two worlds' values, as text. */
} MusterDifference;

/* Finds the first difference in hashed state, by table and then by id. Returns false if there is none. */
bool muster_world_diff(const MusterWorld *left, const MusterWorld *right, MusterDifference *difference);
