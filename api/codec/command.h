/* These functions convert commands from the bodies of requests, and to and from the entries of journals and replays. On
 * success the caller frees a decoded command with muster_command_free; on failure it needs no freeing. */
#pragma once

#include "api/codec/decode.h"
#include "api/support/buffer.h"
#include "muster/command.h"

bool api_decode_command_body(MusterCommandType type, const json_t *body, MusterCommand *command,
                             const ApiDecodeOptions *options, MusterError *error);

/* Makes the ORDER command of a list that a larger document has under `orders`. Errors name that key. */
bool api_decode_orders(const json_t *list, MusterCommand *command, MusterError *error);

/* Makes the SET_ARCHETYPES command that merges `archetypes`, an object keyed by name, over the archetypes of `current`.
 * The paths in its errors and warnings start with `archetypes`. */
bool api_decode_archetype_patch(const MusterScenario *current, const json_t *archetypes, MusterCommand *command,
                                json_t *warnings, MusterError *error);

/* A stored command is the body of its request with a `type` added. */
void api_write_command(ApiBuffer *buffer, const MusterCommand *command);
bool api_decode_command(const json_t *json, MusterCommand *command, MusterError *error);
/* Appends a command as replays and followers get it: with its `tick`, and without what belongs to this server. */
void api_write_shared_command(ApiBuffer *buffer, int32_t tick, const MusterCommand *command);
