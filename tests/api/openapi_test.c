/* These tests check the OpenAPI document, and that the replies and events of a real world match it. */
#include "api/codec/migrate.h"
#include "api/events/filter.h"
#include "api/events/shapes.h"
#include "api/events/writer.h"
#include "api/openapi/json_schema.h"
#include "api/openapi/openapi.h"
#include "api/replay/replay.h"
#include "api/views/report.h"
#include "api/views/shapes.h"
#include "api/views/views.h"
#include "helpers.h"
#include "sample_world.h"
#include "schema_check.h"

/* This assertion also releases the value. */
static bool has_shape(ApiComponents *components, const ApiShape *shape, json_t *value) {
    json_t *reference = api_shape_reference(components, shape);
    bool matches = matches_schema(components->schemas, reference, value);
    json_decref(reference);
    json_decref(value);
    return matches;
}

static void assert_shape(ApiComponents *components, const ApiShape *shape, json_t *value) {
    if (!has_shape(components, shape, json_incref(value)))
        fail_msg("not a %s: %s", shape->name, api_json_dump(value, API_JSON_COMPACT));
    json_decref(value);
}

static int make_components(void **state) {
    ApiComponents *components = malloc(sizeof *components);
    *components = (ApiComponents){json_object(), json_object()};
    *state = components;
    return 0;
}

static int free_components(void **state) {
    ApiComponents *components = *state;
    json_decref(components->schemas);
    json_decref(components->sources);
    free(components);
    return 0;
}

static void the_check_itself_finds_faults(void **state) {
    assert_true(has_shape(*state, &api_outcome_shape, parse("{'winner': null, 'tick': 1, 'reason': 'TIME_LIMIT'}")));
    assert_false(has_shape(*state, &api_outcome_shape, parse("{'tick': 1, 'reason': 'TIME_LIMIT'}")));
    assert_false(has_shape(*state, &api_outcome_shape, parse("{'winner': 0.5, 'tick': 1, 'reason': 'TIME_LIMIT'}")));
    assert_false(has_shape(*state, &api_outcome_shape, parse("{'winner': 0, 'tick': 1, 'reason': 'BORED'}")));
    assert_false(has_shape(*state, &api_empty_shape, parse("{'extra': 1}")));
}

static void check_event(ApiComponents *components, ApiBuffer *text) {
    assert_shape(components, &api_event_shape, json_loadb(text->bytes, text->size, JSON_REJECT_DUPLICATES, NULL));
    api_buffer_free(text);
}

/* Returns a mask with a bit for each type of event that the tick had. */
static uint32_t check_events(ApiComponents *components, const MusterEvents *events) {
    uint32_t types = 0;
    ApiBuffer text = {0};
    for (const MusterEventSpan *span = events->spans; span < events->spans + events->span_count; span++) {
        for (int32_t i = 0; i < span->count; i++) {
            api_write_event(&text, events, span->type, muster_span_event(span, i));
            check_event(components, &text);
            types |= 1U << span->type;
        }
    }
    if (!api_has_outcome_event(events)) return types;
    api_write_outcome(&text, &events->outcome);
    check_event(components, &text);
    return types | 1U << MUSTER_EVENT_TYPE_COUNT;
}

/* Returns how many projectiles there were. */
static int check_views(ApiComponents *components, const MusterWorld *world) {
    const MusterScenario *scenario = muster_world_scenario(world);
    MusterSummary summary = muster_world_summary(world);
    assert_shape(components, &api_world_shape, api_view_world(&(ApiWorldStatus){.id = "a"}, scenario, &summary));
    assert_shape(components, &api_report_shape, api_view_report(world, (ApiReportScope){.teams = UINT32_MAX}));
    assert_shape(components, &api_pools_shape, api_view_pools(&summary));
    MusterAgent agent;
    for (int32_t id = 0; muster_world_agents(world, id, &agent, 1); id = agent.unique_id)
        assert_shape(components, &api_agent_shape, api_view_agent(&agent, scenario));
    MusterFxHost host;
    for (int64_t id = 0; muster_world_fx_hosts(world, id, &host, 1); id = host.id)
        assert_shape(components, &api_fx_host_shape, api_view_fx_host(&host));
    MusterProjectile projectile;
    for (int32_t id = 0; muster_world_projectiles(world, id, &projectile, 1); id = projectile.id)
        assert_shape(components, &api_projectile_shape, api_view_projectile(&projectile));
    return summary.projectile_count;
}

static void a_whole_battle_matches_its_schemas(void **state) {
    MusterWorld *world = make_world(sample_scenario);
    uint32_t types = 0;
    int projectile_count = 0;
    apply_command(world, MUSTER_COMMAND_EDIT_TERRAIN, "{'add': {'pits': [{'circle': [2, 2, 1]}]}}");
    for (int tick = 0; tick < 200; tick++) {
        types |= check_events(*state, step_world(world));
        projectile_count += check_views(*state, world);
    }
    assert_int_equal(types, (2U << MUSTER_EVENT_TYPE_COUNT) - 1);
    assert_true(projectile_count > 0);
    muster_world_destroy(world);
}

static void replies_match_their_schemas(void **state) {
    static const struct {
        MusterCommandType type;
        const ApiShape *shape;
        const char *body;
    } cases[] = {
        {MUSTER_COMMAND_SPAWN, &api_spawn_reply_shape, "{'spawns': [{}]}"},
        {MUSTER_COMMAND_ORDER, &api_order_reply_shape, "{'orders': [{'agents': [1, 99], 'type': 'STOP'}]}"},
        {MUSTER_COMMAND_SPAWN_FX, &api_fx_spawn_reply_shape, "{'hosts': [{'ownerId': 1}]}"},
        {MUSTER_COMMAND_DESPAWN, &api_despawn_reply_shape, "{'agents': [1, 99]}"},
        {MUSTER_COMMAND_DESPAWN_FX, &api_fx_despawn_reply_shape, "{'hosts': [1, 99]}"},
    };
    MusterWorld *world = make_world(sample_scenario);
    ApiBuffer text = {0};
    for (size_t i = 0; i < MUSTER_COUNT_OF(cases); i++) {
        MusterResults results = apply_command(world, cases[i].type, cases[i].body);
        api_write_results(&text, cases[i].type, 0, results, NULL);
        assert_shape(*state, cases[i].shape, parse_written(&text));
    }
    const ApiReplay replay = {.scenario = (MusterScenario *)muster_world_scenario(world),
                              .commands = &(ApiReplayCommand){.command.type = MUSTER_COMMAND_RESEED},
                              .command_count = 1,
                              .hashes = &(ApiReplayHash){0},
                              .hash_count = 1};
    api_write_replay(&text, &replay);
    assert_shape(*state, &api_replay_shape, parse_written(&text));
    json_t *request = parse("[{'SubType': 3}]");
    assert_shape(*state, &api_migration_reply_shape, api_migrate_fx_configs(request, &(MusterError){0}));
    json_decref(request);
    muster_world_destroy(world);
}

static void routes_become_operations(void **state) {
    (void)state;
    const ApiRoute routes[] = {
        {"POST", "/v1/worlds", "createWorld", .body = &muster_scenario_schema, .reply = &api_world_shape,
         .takes_request_id = true},
        {"GET", "/v1/worlds", "listWorlds", .query = &api_event_filter_schema, .is_public = true},
        {"GET", "/v1/worlds/{id}/agents/{uniqueId}", "getAgent", .reply = &api_agent_shape},
    };
    json_t *document = api_openapi(routes, MUSTER_COUNT_OF(routes));
    const json_t *worlds = at(document, "paths./v1/worlds"), *schemas = at(document, "components.schemas");
    assert_json(at(worlds, "post.requestBody.content.application/json.schema.$ref"),
                "'#/components/schemas/CreateWorldBody'");
    assert_json(at(schemas, "CreateWorldBody.properties.requestId.type"), "'string'");
    assert_json(at(schemas, "Attack.properties.timeOfHit.default"), "0.35");
    assert_null(at(schemas, "Archetype.properties.name"));
    assert_json(at(worlds, "get.parameters.1.name"), "'teams'");
    assert_json(at(worlds, "get.parameters.1.explode"), "false");
    assert_json(at(worlds, "get.security"), "[]");
    assert_json(
        at(document, "paths./v1/worlds/{id}/agents/{uniqueId}.get.parameters.1"),
        "{'name': 'uniqueId', 'in': 'path', 'required': true, 'schema': {'type': 'integer', 'format': 'int64'}}");
    json_decref(document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_check_itself_finds_faults),
        cmocka_unit_test(a_whole_battle_matches_its_schemas),
        cmocka_unit_test(replies_match_their_schemas),
        cmocka_unit_test(routes_become_operations),
    };
    return cmocka_run_group_tests(tests, make_components, free_components);
}
