/* These tables describe the two replies that any route may give: an empty object and an error. */
#include "api/json/shapes.h"

const ApiShape api_empty_shape = {.name = "Empty", .help = "An object with no members."};

static const ApiMember detail[] = {
    {"@type", API_CONSTANT, .text = API_ERROR_DETAIL_TYPE, .help = "For protobuf's JSON parser."},
    {"field", API_TEXT, .help = "A path such as spawns[0].count."},
    {"description", API_TEXT, .help = "What is wrong with it, and the cure."},
};
const ApiShape api_error_detail_shape = {"ErrorDetail", "One field that is at fault.", API_MEMBERS(detail)};

static const ApiMember status[] = {
    {"code", API_INTEGER, .help = "The HTTP status."},
    {"status", API_TEXT, .help = "Its kind, such as INVALID_ARGUMENT or NOT_FOUND."},
    {"message", API_TEXT, .help = "For people."},
    {API_ERROR_DETAILS_MEMBER},
};
static const ApiShape status_shape = {"ErrorStatus", "What went wrong.", API_MEMBERS(status)};

static const ApiMember error[] = {{"error", API_SHAPE, .shape = &status_shape}};
const ApiShape api_error_shape = {"Error", "The body of every reply that is not a success.", API_MEMBERS(error)};
