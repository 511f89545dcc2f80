/* Encodes commands with the API's own codec, and walks their schemas to measure them. */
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
    return true;
}

static size_t owned_bytes(const MusterField *field, const char *place) {
    size_t total = 0;
    if (field->kind == MUSTER_FIELD_TEXT) return strlen(muster_field_text(field, place));
    if (field->kind == MUSTER_FIELD_STRUCT) {
        for (int32_t i = 0; i < field->schema->field_count; i++) {
            const MusterField *member = &field->schema->fields[i];
            if (muster_field_may_own(member)) total += owned_bytes(member, place + member->offset);
        }
    }
    if (field->kind == MUSTER_FIELD_LIST || field->kind == MUSTER_FIELD_MAP) {
        MusterList list = muster_list_at(place);
        size_t item_size = muster_field_size(field->item);
        total += item_size * (size_t)list.count;
        for (int32_t i = 0; i < list.count && muster_field_may_own(field->item); i++) {
            total += owned_bytes(field->item, (const char *)list.items + (size_t)i * item_size);
        }
    }
    return total;
}

size_t command_weight_bytes(const MusterCommand *command) {
    MusterField whole = {.kind = MUSTER_FIELD_STRUCT, .schema = muster_command_schema(command->type)};
    return sizeof *command + owned_bytes(&whole, (const char *)command);
}
