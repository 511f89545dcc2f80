/* Commands as the bodies of requests, and as the entries of journals and replays. On success free a decoded command
 * with muster_command_free; on failure it needs no freeing. */
#pragma once

#include "api/codec/decode.h"
#include "muster/command.h"

bool api_decode_command_body(MusterCommandType type, const json_t *body, MusterCommand *command,
                             const ApiDecodeOptions *options, MusterError *error);

/* Makes the SET_ARCHETYPES command that merges `archetypes`, an object by name, over those of `current`. Errors and
 * warnings name their fields from `archetypes` on. */
bool api_decode_archetype_patch(const MusterScenario *current, const json_t *archetypes, MusterCommand *command,
                                json_t *warnings, MusterError *error);

/* The stored form: the body, and a `type`. NULL without memory. */
json_t *api_encode_command(const MusterCommand *command);
bool api_decode_command(const json_t *json, MusterCommand *command, MusterError *error);
