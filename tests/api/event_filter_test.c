/* These tests check which events a filter lets pass. */
#include "api/events/filter.h"
#include "helpers.h"

static const char *const archetype_names[] = {"default", "archer"};
static const MusterEvents events = {.archetype_names = archetype_names, .archetype_count = 2};
static const MusterEvent archer = {.team = 1, .archetype = 1, .unique_id = 7, .position = {0.1F, 20, 0}};
static const MusterEvent ownerless = {
    .team = MUSTER_NO_TEAM, .archetype = MUSTER_NO_ARCHETYPE, .unique_id = MUSTER_NOBODY};

static bool passes(const char *text, MusterEventType type, const MusterEvent *event) {
    json_t *json = parse(text);
    ApiEventFilter filter;
    MusterError error;
    assert_ok(api_decode(&api_event_filter_schema, json, &filter, NULL, &error), &error);
    api_event_filter_prepare(&filter);
    bool result = api_event_filter_matches(&filter, &events, type, event);
    if (api_event_filter_is_by_type(&filter)) assert_int_equal(result, api_event_filter_wants_type(&filter, type));
    muster_value_free(&api_event_filter_schema, &filter);
    json_decref(json);
    return result;
}

static void each_part_filters_as_a_list_or_with_commas(void **state) {
    (void)state;
    static const char *const passing[] = {"{}",
                                          "{'types': 'death, HIT'}",
                                          "{'types': ''}",
                                          "{'teams': [3, 1]}",
                                          "{'agents': '9,8,7,100'}",
                                          "{'archetypes': 'z,archer'}",
                                          "{'area': '0,0,0.1,20'}"};
    static const char *const failing[] = {"{'types': ['death']}",
                                          "{'types': 'outcome'}",
                                          "{'teams': '0'}",
                                          "{'agents': [8]}",
                                          "{'archetypes': ['Archer']}",
                                          "{'area': [0, 0, 100, 19]}",
                                          "{'types': 'hit', 'teams': '1', 'agents': '8'}"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(passing); i++) assert_true(passes(passing[i], MUSTER_EVENT_HIT, &archer));
    for (size_t i = 0; i < MUSTER_COUNT_OF(failing); i++) assert_false(passes(failing[i], MUSTER_EVENT_HIT, &archer));
}

static void a_host_with_no_owner_is_in_no_team(void **state) {
    (void)state;
    assert_true(passes("{'types': 'fx', 'area': [0, 0, 1, 1]}", MUSTER_EVENT_FX, &ownerless));
    assert_false(passes("{'teams': [0, 15]}", MUSTER_EVENT_FX, &ownerless));
    assert_false(passes("{'archetypes': 'default'}", MUSTER_EVENT_FX, &ownerless));
}

static void the_types_are_those_of_the_core(void **state) {
    (void)state;
    const MusterEnum *types = api_event_filter_schema.fields[0].names;
    for (int i = 0; i < MUSTER_EVENT_TYPE_COUNT; i++)
        assert_string_equal(types->names[i], muster_event_type_names.names[i]);
}

static void a_mistake_is_refused(void **state) {
    (void)state;
    assert_refused(&api_event_filter_schema, "{'types': 'hit,deaths'}", "types[1]", "\"death\"?");
    assert_refused(&api_event_filter_schema, "{'teams': '0,red'}", "teams[1]", "whole number");
    assert_refused(&api_event_filter_schema, "{'teams': '16'}", "teams[0]", "out of range");
    assert_refused(&api_event_filter_schema, "{'area': '1,2,3'}", "area", "4 numbers");
    assert_refused(&api_event_filter_schema, "{'area': '5,5,0,0'}", "area", "lower corner first");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_filters_as_a_list_or_with_commas),
        cmocka_unit_test(a_host_with_no_owner_is_in_no_team),
        cmocka_unit_test(the_types_are_those_of_the_core),
        cmocka_unit_test(a_mistake_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
