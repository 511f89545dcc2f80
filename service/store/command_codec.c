/* Encodes commands with the API's own codec. */
#include "service/store/command_codec.h"

#include "api/codec/command.h"
#include "api/json/json.h"

#include <string.h>

char *command_to_text(const MusterCommand *command) {
    /* The command has been applied by now, and its request was charged for this text when it was decoded. */
    ApiBuffer text = {.charge.priority = API_PRIORITY_ESSENTIAL};
    api_write_command(&text, command);
    return api_buffer_take_text(&text);
}

bool command_from_text(const char *text, MusterCommand *command, MusterError *error) {
    /* With its defaults filled in, a command has more values than the request that brought it, so no limit applies. */
    json_t *json = api_json_parse(text, strlen(text), (ApiJsonLimits){.max_values = INT64_MAX}, error);
    bool ok = json && api_decode_command(json, command, error);
    json_decref(json);
    return ok;
}

bool command_copy(MusterCommand *copy, const MusterCommand *command) {
    if (!muster_value_copy(muster_command_schema(command->type), copy, command)) return false;
    copy->type = command->type;
    copy->column_rows = command->column_rows;
    return true;
}

size_t command_weight_bytes(const MusterCommand *command) {
    return muster_value_bytes(muster_command_schema(command->type), command);
}
