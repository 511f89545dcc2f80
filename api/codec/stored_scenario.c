/* A stored scenario is an ordinary encoded one, except in how its `rules` are written and defaulted. */
#include "api/codec/stored_scenario.h"

#include "api/codec/decode.h"
#include "api/codec/encode.h"
#include "api/json/json.h"

/* A release that has only the first rules refuses the key `rules` as unknown. So it can read a scenario of those rules,
 * which lacks the key, and it cannot run a newer one wrongly. */
json_t *api_encode_stored_scenario(const MusterScenario *scenario) {
    json_t *json = api_encode(&muster_scenario_schema, scenario);
    if (!muster_rules_are_named_when_stored(scenario->rules)) json_object_del(json, "rules");
    return json;
}

bool api_decode_stored_scenario(const json_t *json, int32_t default_rules, MusterScenario *scenario,
                                MusterError *error) {
    if (!api_decode(&muster_scenario_schema, json, scenario, NULL, error)) return false;
    const json_t *rules = api_json_get(json, "rules");
    if (!rules || json_is_null(rules)) scenario->rules = default_rules;
    return true;
}
