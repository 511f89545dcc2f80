/* Decodes a scenario within a body, and names its mistakes by their place there. */
#include "service/routes/given_scenario.h"

#include "api/codec/decode.h"
#include "api/events/receiver.h"

static bool decode(RouteCall *call, json_t *body, const char *key, GivenScenario *given, MusterError *error) {
    json_t *json = NULL;
    if (!api_json_take(body, key, &json, error)) return false;
    if (!json) return true;
    ApiDecodeOptions options = {.warnings = call->warnings};
    given->is_given = api_decode_simulation(json, &given->scenario, &options, error);
    json_decref(json);
    return (given->is_given && world_limits_apply(&call->service->worlds.limits, &given->scenario, error)) ||
           muster_fail_within(error, "%s", key);
}

bool given_scenario_read(RouteCall *call, json_t *body, const char *key, GivenScenario *given) {
    MusterError error;
    return decode(call, body, key, given, &error) || reply_bad_input(&call->job.reply, &error);
}

bool given_scenario_require(RouteCall *call, json_t *body, GivenScenario *given) {
    return given_scenario_read(call, body, "scenario", given) &&
           (given->is_given || reply_fail(&call->job.reply, STATUS_INVALID_ARGUMENT, "scenario",
                                          "is required; give what POST /v1/worlds takes"));
}

void given_scenario_free(GivenScenario *given) {
    if (given->is_given) muster_value_free(&muster_scenario_schema, &given->scenario);
}
