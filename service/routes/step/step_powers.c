/* Each use is a command of its own, so only those that are paid for are in the journal. */
#include "service/routes/step/step_powers.h"

#include "api/codec/decode.h"
#include "service/routes/viewpoint.h"

#include <stdio.h>

enum { MOST_USES = 1000 };

static const MusterField use_item = {.name = "", .kind = MUSTER_FIELD_STRUCT, .schema = &muster_power_use_schema};
static const MusterField uses_field = {
    .name = "powers", .kind = MUSTER_FIELD_LIST, .item = &use_item, .max = MOST_USES};
static const MusterSchema uses_schema = {"PowerUses", sizeof(PowerUses), &uses_field, .field_count = 1};

static const ApiMember result[] = {
    {"applied", API_BOOLEAN, .help = "Whether it was used and paid for."},
    {"field", API_TEXT, API_OPTIONAL, .help = "If not: `cost`, `cooldown` or `at`, or empty for another reason."},
    {"message", API_TEXT, API_OPTIONAL, .help = "Why not."},
};
const ApiShape power_result_shape = {"PowerResult", "What became of one use of a power.", API_MEMBERS(result)};

bool step_powers_read(PowerUses *uses, json_t *json, MusterError *error) {
    json_t *body = json_pack("{sO}", "powers", json);
    bool ok = body ? api_decode(&uses_schema, body, uses, NULL, error) : muster_fail_memory(error);
    json_decref(body);
    if (!ok) *uses = (PowerUses){0};
    return ok;
}

void step_powers_free(PowerUses *uses) {
    muster_value_free(&uses_schema, uses);
}

bool step_powers_check(const PowerUses *uses, const char *seat, const LiveWorld *world, Reply *reply) {
    for (int32_t i = 0; i < uses->count; i++) {
        char path[24];
        snprintf(path, sizeof path, "powers[%d]", i);
        if (!viewpoint_check_power(world, seat, &uses->items[i], path, reply)) return false;
    }
    return true;
}

static json_t *use_one(const MusterPowerUse *use, LiveWorld *world, MusterError *error) {
    MusterCommand command = {.type = MUSTER_COMMAND_USE_POWER};
    if (!muster_value_copy(&muster_power_use_schema, &command.power, use)) return NULL;
    bool is_used = live_world_apply(world, &command, NULL, error);
    muster_command_free(&command);
    if (is_used) return json_pack("{sb}", "applied", true);
    return muster_world_is_spoiled(live_world_state(world))
               ? NULL
               : json_pack("{sb ss ss}", "applied", false, "field", error->field, "message", error->message);
}

json_t *step_powers_use(const PowerUses *uses, LiveWorld *world, Reply *reply) {
    json_t *results = json_array();
    MusterError error = {0};
    for (int32_t i = 0; i < uses->count && results; i++)
        results = api_json_append(results, use_one(&uses->items[i], world, &error));
    if (results) return results;
    if (!muster_world_is_spoiled(live_world_state(world))) muster_fail_memory(&error);
    reply_refusal(reply, &error);
    live_world_abort(world);
    return NULL;
}
