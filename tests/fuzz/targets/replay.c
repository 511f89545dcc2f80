/* A replay, which is written again, and run with its commands one after another. */
#include "api/replay/replay.h"
#include "tests/fuzz/fuzz.h"

static void check_round_trip(const ApiReplay *replay) {
    ApiBuffer text = {0};
    api_write_replay(&text, replay);
    json_t *json = api_json_parse(text.bytes, text.size, (ApiJsonLimits){.max_values = INT64_MAX}, &(MusterError){0});
    api_buffer_free(&text);
    ApiReplay copy;
    REQUIRE(json && api_decode_replay(json, &copy, &(MusterError){0}));
    REQUIRE(copy.command_count == replay->command_count && copy.hash_count == replay->hash_count);
    api_replay_free(&copy);
    json_decref(json);
}

static void run(const ApiReplay *replay) {
    MusterRuntime runtime = fuzz_runtime();
    MusterError error;
    MusterWorld *world = replay->scenario
                             ? fuzz_create_world(replay->scenario)
                             : muster_world_load(replay->snapshot.bytes, replay->snapshot.size, &runtime, &error);
    for (int32_t i = 0; world && i < replay->command_count; i++) {
        muster_world_apply(world, &replay->commands[i].command, NULL, &error);
        muster_world_step(world, &error);
    }
    fuzz_exercise_world(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    json_t *json = fuzz_json(bytes, size);
    ApiReplay replay;
    MusterError error = {0};
    if (json && api_decode_replay(json, &replay, &error)) {
        check_round_trip(&replay);
        run(&replay);
        api_replay_free(&replay);
    } else if (json) {
        fuzz_check_error(&error);
    }
    json_decref(json);
    return 0;
}
