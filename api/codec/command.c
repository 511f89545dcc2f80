/* Each type of command has a schema in the core, so this file only chooses the schema and calls the general decoder or
 * encoder. */
#include "api/codec/command.h"

#include <string.h>

#include "api/codec/decoder.h"
#include "api/codec/encode.h"
#include "api/codec/order_columns.h"
#include "api/codec/scenario_warnings.h"
#include "api/json/json.h"

bool api_decode_command_body(MusterCommandType type, const json_t *body, MusterCommand *command,
                             const ApiDecodeOptions *options, MusterError *error) {
    muster_command_init(command, type);
    return api_decode(muster_command_schema(type), body, command, options, error);
}

bool api_decode_orders(const json_t *list, MusterCommand *command, MusterError *error) {
    json_t *body = json_pack("{s:O}", "orders", list);
    bool ok =
        body ? api_decode_command_body(MUSTER_COMMAND_ORDER, body, command, NULL, error) : muster_fail_memory(error);
    json_decref(body);
    return ok;
}

/* Puts into the command a copy of each current archetype that the patch names. */
static bool copy_named_archetypes(const MusterScenario *current, const json_t *archetypes, MusterCommand *command) {
    const MusterField *list = muster_command_schema(command->type)->fields;
    for (int32_t i = 0; i < current->archetypes.count; i++) {
        const MusterArchetype *archetype = &current->archetypes.items[i];
        if (!json_object_get(archetypes, archetype->name)) continue;
        if (!muster_list_extend(list, &command->archetypes, 1)) return false;
        MusterArchetype *copy = &command->archetypes.items[command->archetypes.count - 1];
        if (!muster_value_copy(&muster_archetype_schema, copy, archetype)) return false;
    }
    return true;
}

bool api_decode_archetype_patch(const MusterScenario *current, const json_t *archetypes, MusterCommand *command,
                                json_t *warnings, MusterError *error) {
    muster_command_init(command, MUSTER_COMMAND_SET_ARCHETYPES);
    const MusterSchema *schema = muster_command_schema(command->type);
    json_t *body = json_pack("{s:O}", "archetypes", archetypes);
    bool ok = ((body && copy_named_archetypes(current, archetypes, command)) || muster_fail_memory(error)) &&
              api_decode_over(schema, body, command, &(ApiDecodeOptions){.warnings = warnings}, error) &&
              muster_value_check(schema, command, error);
    json_decref(body);
    if (ok) api_warn_of_archetypes(&command->archetypes, current->tick_rate, warnings);
    if (ok) api_warn_of_tags(current, &command->archetypes, warnings);
    if (!ok) muster_command_free(command);
    return ok;
}

static void write_command(ApiBuffer *buffer, const MusterCommand *command, uint32_t left_out_flags) {
    api_buffer_printf(buffer, "\"type\":\"%s\"", muster_command_type_names.names[command->type]);
    MusterCommand listed = *command;
    if (command->column_rows > 0) listed.orders.count -= command->column_rows;
    api_write_members(buffer, muster_command_schema(command->type), &listed, left_out_flags);
    if (command->column_rows > 0) {
        api_buffer_append_text(buffer, ",\"orderColumns\":");
        api_write_order_columns(buffer, command->orders.items + listed.orders.count, command->column_rows);
    }
    api_buffer_append_text(buffer, "}");
}

void api_write_command(ApiBuffer *buffer, const MusterCommand *command) {
    api_buffer_append_text(buffer, "{");
    write_command(buffer, command, 0);
}

void api_write_shared_command(ApiBuffer *buffer, int32_t tick, const MusterCommand *command) {
    api_buffer_printf(buffer, "{\"tick\":%d,", tick);
    write_command(buffer, command, MUSTER_FIELD_SERVER_ONLY);
}

static bool add_columns(const json_t *columns, MusterCommand *command, MusterError *error) {
    int32_t listed = command->orders.count;
    if (!api_decode_order_columns(columns, command, error)) {
        muster_command_free(command);
        return muster_fail_within(error, "orderColumns");
    }
    command->column_rows = command->orders.count - listed;
    return true;
}

bool api_decode_command(const json_t *json, MusterCommand *command, MusterError *error) {
    static const MusterField type_field = {.kind = MUSTER_FIELD_ENUM, .names = &muster_command_type_names};
    if (!json_is_object(json)) return muster_fail(error, MUSTER_INVALID_ARGUMENT, "", "must be an object");
    ApiDecoder decoder = {.error = error};
    int32_t type;
    if (!api_decode_scalar(&decoder, &type_field, api_json_get(json, "type"), &type, &(ApiPath){.key = "type"}))
        return false;
    const char *const other_keys[] = {"type", type == MUSTER_COMMAND_ORDER ? "orderColumns" : NULL, NULL};
    const json_t *columns = api_json_get(json, "orderColumns");
    return api_decode_command_body(type, json, command, &(ApiDecodeOptions){.other_keys = other_keys}, error) &&
           (!columns || add_columns(columns, command, error));
}
