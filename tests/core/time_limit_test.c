/* What a world does when a tick or a command runs out of time. The clock counts its own readings. */
#include "tests/core/support/generator.h"

static int64_t readings, late_from;

static int64_t read_clock(void *context) {
    (void)context;
    return ++readings >= late_from ? readings : 0;
}

/* Returns 0 once the world has run out of time, and checks that the error says so. */
static uint64_t hash_when_late_from(int64_t reading, uint64_t seed) {
    readings = 0;
    late_from = reading;
    Generator generator = {.state = seed, .crowd = 100};
    MusterScenario scenario = random_scenario(&generator);
    MusterError error = {0};
    MusterWorld *world =
        muster_world_create(&scenario, &(MusterRuntime){.time_limit = {.now_nanoseconds = read_clock}}, &error);
    for (int32_t tick = 1; tick <= 25 && error.status != MUSTER_TIMED_OUT; tick++) {
        MusterCommand command = random_command(&generator, world);
        muster_world_apply(world, &command, NULL, &error);
        muster_command_free(&command);
        if (error.status != MUSTER_TIMED_OUT && !muster_world_step(world, &error))
            assert_true(muster_world_is_spoiled(world));
    }
    uint64_t hash = error.status == MUSTER_TIMED_OUT ? 0 : muster_world_hash(world);
    if (hash == 0) assert_non_null(strstr(error.message, "given up"));
    muster_world_destroy(world);
    muster_value_free(&muster_scenario_schema, &scenario);
    return hash;
}

TEST(wherever_time_runs_out_no_world_goes_on_wrong) {
    int32_t given_up = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        uint64_t expected = hash_when_late_from(INT64_MAX, seed);
        assert_true(expected != 0);
        for (int64_t reading = 1, all = readings; reading <= all; reading += 1 + all / 20) {
            uint64_t hash = hash_when_late_from(reading, seed);
            assert_true(hash == expected || hash == 0);
            given_up += hash == 0;
        }
    }
    assert_true(given_up > 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(wherever_time_runs_out_no_world_goes_on_wrong)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
