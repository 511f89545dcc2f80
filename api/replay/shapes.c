/* This table describes the document that replay.c writes, for the OpenAPI document. */
#include "api/replay/replay.h"

#include "api/views/shapes.h"

static const ApiMember replay[] = {
    {"format", API_CONSTANT, .text = API_REPLAY_FORMAT, .help = "Marks the document."},
    {"version", API_INTEGER, .help = "Of this format."},
    {"rulesVersion", API_INTEGER, .help = "The rules that the world began under, and that it is run under again."},
    {"finalTick", API_INTEGER, .help = "The last tick that ran."},
    {"scenario", API_CONFIG, API_OPTIONAL, .schema = &muster_scenario_schema, .help = "Where the world began."},
    {"snapshot", API_TEXT, API_OPTIONAL, .help = "In base64, for a world that began from a snapshot instead."},
    {"commands", API_STORED_COMMAND, API_LIST, .help = "Each was applied after its tick."},
    {"hashes", API_SHAPE, API_LIST, .shape = &api_hash_shape, .help = "Each is from before its tick's commands."},
};
const ApiShape api_replay_shape = {"Replay", "All that is needed to run a world again.", API_MEMBERS(replay)};
