/* These tables describe the JSON that frame.c and scene.c write, for the OpenAPI document. */
#include "api/frames/frame.h"

static const ApiMember team[] = {
    {"team", API_INTEGER, .help = "From 0 to 15."},
    {"counts", API_TEXT, .help = "Base64 of a varint for each cell, row by row from the area's low corner."},
};
static const ApiShape team_shape = {"TeamDensity", "How many of one team stand in each cell.", API_MEMBERS(team)};

static const ApiMember density[] = {
    {"columns", API_INTEGER, .help = "Cells along x."},
    {"rows", API_INTEGER, .help = "Cells along y."},
    {"teams", API_SHAPE, API_LIST, .shape = &team_shape, .help = "Those that have agents in the area."},
};
static const ApiShape density_shape = {"Density", "A frame's area, cut into equal cells.", API_MEMBERS(density)};

static const ApiMember frame[] = {
    {"type", API_CONSTANT, .text = "frame", .help = "Marks the message."},
    {"tick", API_INTEGER, .help = "The last tick that ran."},
    {"version", API_INTEGER, .help = "Of the packed formats."},
    {"area", API_VECTOR, .length = 4, .help = "x0, y0, x1, y1: what the packed places are relative to."},
    {"agentCount", API_INTEGER, .help = "The living agents in view."},
    {"agents", API_TEXT, API_OPTIONAL, .help = "Packed."},
    {"projectiles", API_TEXT, API_OPTIONAL, .help = "Packed."},
    {"hosts", API_TEXT, API_OPTIONAL, .help = "Packed. Version 1 has only those that follow a parent."},
    {"since", API_INTEGER, API_OPTIONAL | API_NULLABLE, .help = "The tick of the scene that it changes, or null."},
    {"terrainRevision", API_INTEGER, API_OPTIONAL, .help = "As in the World."},
    {"tickRate", API_INTEGER, API_OPTIONAL, .help = "It comes with the names."},
    {"archetypeNames", API_TEXT, API_OPTIONAL | API_LIST, .help = "In a key frame, and when there are more."},
    {"statusNames", API_TEXT, API_OPTIONAL | API_LIST, .help = "Likewise."},
    {"statuses", API_TEXT, API_OPTIONAL, .help = "Packed."},
    {"configs", API_TEXT, API_OPTIONAL, .help = "Packed."},
    {"newConfigs", API_CONFIG, API_OPTIONAL | API_LIST, .schema = &muster_fx_config_schema},
    {"density", API_SHAPE, API_OPTIONAL, .shape = &density_shape, .help = "In their place, above maxFrameAgents."},
};
const ApiShape api_frame_shape = {"Frame", "Where everything stands, for renderers.", API_MEMBERS(frame)};
