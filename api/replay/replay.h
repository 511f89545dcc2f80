/* A replay: where a world began, the commands it was given, and the hashes it had, as one versioned JSON document. */
#pragma once

#include <jansson.h>

#include "muster/lockstep.h"

enum { API_REPLAY_VERSION = 1 };

/* Applied after `tick` ran. */
typedef struct {
    int32_t tick;
    MusterCommand command;
} ApiReplayCommand;

/* Of the state just after `tick` ran, before the commands of that tick. */
typedef struct {
    int32_t tick;
    uint64_t hash;
} ApiReplayHash;

/* Commands and hashes are in the order of their ticks, none before the start or after `final_tick`. */
typedef struct {
    int32_t rules_version;    /* Of its start. A SET_RULES command may move the world on. */
    MusterScenario *scenario; /* NULL for a world that began from `snapshot`. */
    MusterSnapshot snapshot;
    ApiReplayCommand *commands;
    int32_t command_count;
    ApiReplayHash *hashes;
    int32_t hash_count;
    int32_t final_tick;
} ApiReplay;

/* NULL without memory. */
json_t *api_encode_replay(const ApiReplay *replay);

/* On failure `replay` needs no freeing. */
bool api_decode_replay(const json_t *json, ApiReplay *replay, MusterError *error);

/* Frees the scenario, snapshot, commands and hashes, all of which must have come from malloc. */
void api_replay_free(ApiReplay *replay);
