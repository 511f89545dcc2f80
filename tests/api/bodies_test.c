/* These tests compare the bulk reads of agents with reads of one agent at a time, and fog with a brute-force search. */
#include "helpers.h"
#include "muster/bodies.h"
#include "sample_world.h"

enum { MOST_AGENTS = 1000 };

typedef struct {
    const MusterWorld *world;
    MusterAgent agents[MOST_AGENTS];
    int32_t count;
} Census;

static bool is_seen(const Census *census, uint32_t teams, const MusterAgent *subject) {
    const MusterArchetype *archetypes = muster_world_scenario(census->world)->archetypes.items;
    for (const MusterAgent *agent = census->agents; agent < census->agents + census->count; agent++) {
        float x = agent->position[0] - subject->position[0], y = agent->position[1] - subject->position[1];
        float radius = (float)archetypes[agent->archetype].trace.radius;
        if (agent->alive && teams >> agent->team & 1 && x * x + y * y <= radius * radius) return true;
    }
    return teams >> subject->team & 1;
}

static void assert_same_agent(const MusterAgent *agent, const MusterBody *body, const MusterCombatant *combatant) {
    assert_true(body->unique_id == agent->unique_id && combatant->unique_id == agent->unique_id);
    assert_true(body->team == agent->team && combatant->team == agent->team);
    assert_true(body->archetype == agent->archetype && combatant->archetype == agent->archetype);
    assert_memory_equal(body->position, agent->position, sizeof body->position);
    assert_memory_equal(combatant->position, agent->position, sizeof combatant->position);
    assert_memory_equal(combatant->velocity, agent->velocity, sizeof combatant->velocity);
    assert_true(combatant->facing == agent->facing && combatant->health == agent->health);
    assert_int_equal(combatant->swing_state, agent->swing_state);
    assert_int_equal(combatant->ready_tick, agent->ready_tick);
}

static void check_reads(const Census *census, MusterBodyFilter filter) {
    int32_t body_count, combatant_count, expected = 0, cursor = 0;
    int64_t id_sum = 0;
    MusterBody *bodies = muster_world_bodies(census->world, filter, &body_count), page[7];
    MusterCombatant *combatants = muster_world_combatants(census->world, filter, &combatant_count);
    for (const MusterAgent *agent = census->agents; agent < census->agents + census->count; agent++) {
        if (!agent->alive || !muster_area_holds(filter.area, agent->position[0], agent->position[1]) ||
            !muster_sight_has_agent(filter.sight, agent->unique_id))
            continue;
        assert_true(expected < body_count && expected < combatant_count);
        assert_same_agent(agent, &bodies[expected], &combatants[expected]);
        bool knows_target = muster_sight_has_agent(filter.sight, agent->target_id);
        assert_int_equal(combatants[expected++].target_id, knows_target ? agent->target_id : MUSTER_NOBODY);
        id_sum += agent->unique_id;
    }
    assert_true(body_count == expected && combatant_count == expected);
    assert_int_equal(muster_world_body_count(census->world, filter), expected);
    for (int32_t count; (count = muster_world_next_bodies(census->world, filter, &cursor, page, 7));)
        for (int32_t i = 0; i < count; i++) id_sum -= page[i].unique_id;
    assert_int_equal(id_sum, 0);
    free(bodies);
    free(combatants);
}

/* Returns how many agents were hidden. */
static int32_t check_sight(const Census *census, uint32_t teams) {
    MusterSight *sight = muster_sight_create(census->world, teams);
    int32_t hidden_count = 0;
    for (const MusterAgent *agent = census->agents; agent < census->agents + census->count; agent++) {
        bool expected = is_seen(census, teams, agent);
        assert_int_equal(muster_sight_has_agent(sight, agent->unique_id), expected);
        if (!(teams >> agent->team & 1))
            assert_int_equal(muster_sight_covers(sight, agent->position[0], agent->position[1]), expected);
        hidden_count += !expected;
    }
    assert_false(muster_sight_has_agent(sight, MUSTER_NOBODY) || muster_sight_has_agent(sight, INT32_MAX));
    check_reads(census, (MusterBodyFilter){.sight = sight});
    muster_sight_destroy(sight);
    return hidden_count;
}

static void reads_and_sight_agree_with_brute_force(void **state) {
    (void)state;
    MusterWorld *world = make_world(crowd_scenario);
    Census *census = calloc(1, sizeof *census);
    census->world = world;
    for (int tick = 0; tick <= 200; tick++, step_world(world)) {
        if (tick % 20 != 0) continue;
        apply_command(world, MUSTER_COMMAND_SPAWN, "{'spawns': [{'team': 1, 'at': [30, 30]}]}");
        census->count = muster_world_agents(world, 0, census->agents, MOST_AGENTS);
        check_reads(census, (MusterBodyFilter){0});
        check_reads(census, (MusterBodyFilter){.area = (double[]){50, 20, 130, 90}});
        assert_in_range(check_sight(census, 1), 1, census->count - 1);
        assert_in_range(check_sight(census, 1 << 1 | 1 << 15), 1, census->count - 1);
        assert_int_equal(check_sight(census, 1 << 7), census->count);
    }
    assert_true(muster_world_summary(world).teams[15].dead > 0);
    free(census);
    muster_world_destroy(world);
}

static void the_edge_of_the_radius_is_in_sight(void **state) {
    (void)state;
    MusterWorld *world =
        make_world("{'spawns': [{'positions': [[20, 20]]}, {'team': 1, 'positions': [[26, 28], [30.01, 20]]}]}");
    MusterSight *sight = muster_sight_create(world, 1);
    assert_true(muster_sight_has_agent(sight, 2));
    assert_false(muster_sight_has_agent(sight, 3));
    muster_sight_destroy(sight);
    muster_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_and_sight_agree_with_brute_force),
        cmocka_unit_test(the_edge_of_the_radius_is_in_sight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
