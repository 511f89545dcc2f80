/* This test runs a world of several chunks in which few agents move, so that workers share the grid's update in
 * place. */
#include "service/platform/worker_pool.h"
#include "tests/core/support/battle.h"

static uint64_t hash_after_raid(MusterParallelFor parallel_for) {
    MusterScenario scenario =
        scenario_of("{'size': [300, 300], 'archetypes': {'default': {'trace': {'radius': 2}, 'health': {'max': 10}}},"
                    "'spawns': [{'count': 6400, 'spacing': 1.5}, {'team': 1, 'count': 150, 'area': [90, 90, 210, 210],"
                    "'order': {'type': 'MOVE_TO', 'to': [200, 220]}}]}");
    Battle battle = {.world = world_of(&scenario, &(MusterRuntime){.parallel_for = parallel_for})};
    muster_value_free(&muster_scenario_schema, &scenario);
    assert_true(battle_skip_to(&battle, 140, MUSTER_EVENT_DEATH) > 20);
    uint64_t hash = muster_world_hash(battle.world);
    battle_end(&battle);
    return hash;
}

TEST(a_mostly_still_world_is_the_same_on_three_threads) {
    MusterError error;
    WorkerPool *pool = worker_pool_create(3, &error);
    assert_non_null(pool);
    assert_int_equal(hash_after_raid(worker_pool_parallel_for(pool)), hash_after_raid((MusterParallelFor){0}));
    worker_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_mostly_still_world_is_the_same_on_three_threads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
