/* These tables describe the two replies that any route may give: an empty object and an error. */
#include "api/json/shapes.h"

const ApiShape api_empty_shape = {.name = "Empty", .help = "An object with no members."};

static const ApiMember detail[] = {
    {"field", API_TEXT, .help = "A path such as spawns[0].count."},
    {"description", API_TEXT, .help = "What is wrong with it, and the cure."},
};
static const ApiShape detail_shape = {"ErrorDetail", "One field that is at fault.", API_MEMBERS(detail)};

static const ApiMember status[] = {
    {"code", API_INTEGER, .help = "The HTTP status."},
    {"status", API_TEXT, .help = "Its kind, such as INVALID_ARGUMENT or NOT_FOUND."},
    {"message", API_TEXT, .help = "For people."},
    {"details", API_SHAPE, API_LIST | API_OPTIONAL, .shape = &detail_shape, .help = "For programs."},
};
static const ApiShape status_shape = {"ErrorStatus", "What went wrong.", API_MEMBERS(status)};

static const ApiMember error[] = {{"error", API_SHAPE, .shape = &status_shape}};
const ApiShape api_error_shape = {"Error", "The body of every reply that is not a success.", API_MEMBERS(error)};
