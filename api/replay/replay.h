/* A replay is one versioned JSON document that holds where a world began, the commands that it was given, and the
 * hashes that it had along the way. Running the commands again must give the same hashes. */
#pragma once

#include <jansson.h>

#include "api/json/json.h"
#include "api/json/shapes.h"
#include "api/support/buffer.h"
#include "muster/lockstep.h"

#define API_REPLAY_FORMAT "muster-replay"
enum { API_REPLAY_VERSION = 1 };

/* The command was applied after `tick` ran. */
typedef struct {
    int32_t tick;
    MusterCommand command;
} ApiReplayCommand;

/* The hash is of the state just after `tick` ran, before the commands of that tick. */
typedef struct {
    int32_t tick;
    uint64_t hash;
} ApiReplayHash;

/* Commands and hashes are in the order of their ticks, and none is before the start or after `final_tick`. */
typedef struct {
    /* These are the rules that the world began under. A SET_RULES command may change them later. */
    int32_t rules_version;
    MusterScenario *scenario; /* The scenario is NULL for a world that began from `snapshot`. */
    MusterSnapshot snapshot;
    ApiReplayCommand *commands;
    int32_t command_count;
    ApiReplayHash *hashes;
    int32_t hash_count;
    int32_t final_tick;
} ApiReplay;

extern const ApiShape api_replay_shape;

void api_write_replay(ApiBuffer *buffer, const ApiReplay *replay);
/* These write the same document in three parts, for a caller that does not hold all the commands at once. */
void api_write_replay_start(ApiBuffer *buffer, const ApiReplay *replay);
void api_write_replay_command(ApiBuffer *buffer, int32_t tick, const MusterCommand *command);
void api_write_replay_end(ApiBuffer *buffer, const ApiReplay *replay);

/* On success the caller frees `replay` with api_replay_free; on failure it needs no freeing. */
bool api_decode_replay(const json_t *json, ApiReplay *replay, MusterError *error);

/* A parsed command takes many times the memory of its text. So the commands of a long replay are left out when it is
 * decoded, and are then read from their text one at a time. */
typedef struct {
    JsonSpan text; /* Those that are still to be read. */
    ApiJsonLimits limits;
    int32_t read_count, last_tick;
} ApiReplayCursor;

/* Puts the next command in place of the replay's own, or leaves it none if that was the last. */
bool api_replay_read_next(ApiReplayCursor *cursor, ApiReplay *replay, MusterError *error);

/* Frees the scenario, snapshot, commands and hashes, all of which must have come from malloc. */
void api_replay_free(ApiReplay *replay);
