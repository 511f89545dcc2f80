/* A scenario's bytes, through the pre-scan, UTF-16 and the decoder, into a world that is stepped. */
#include "api/events/receiver.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    json_t *json = fuzz_json(bytes, size), *warnings = json_array();
    ApiScenario scenario;
    MusterError error = {0};
    if (json && api_decode(&api_scenario_schema, json, &scenario, &(ApiDecodeOptions){.warnings = warnings}, &error)) {
        fuzz_check_round_trip(&api_scenario_schema, &scenario);
        fuzz_exercise_world(fuzz_create_world(&scenario.simulation));
        muster_value_free(&api_scenario_schema, &scenario);
    } else if (json) {
        fuzz_check_error(&error);
    }
    json_decref(warnings);
    json_decref(json);
    return 0;
}
