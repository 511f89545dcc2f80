/* These tests compare the text of written events with the documented fields, and with what jansson reads and writes. */
#include <float.h>

#include "api/events/writer.h"
#include "api/support/names.h"
#include "api/views/views.h"
#include "helpers.h"

static const char *const archetype_names[] = {"default", "a \"b\"\n\\ \xc3\xa9"};
static const MusterEvents events = {.tick = 8, .archetype_names = archetype_names, .archetype_count = 2};
static const MusterEvent base = {.team = 1, .unique_id = 2, .slot = 3, .position = {9.5F, 0.1F, 0}, .other_id = 4};
static const MusterHit hit = {.damage_dealt = 10350000,
                              .health = 1,
                              .damaged_id = 4,
                              .instigator_id = 2,
                              .causer_id = 7,
                              .causer_kind = MUSTER_CAUSER_PROJECTILE,
                              .is_critical = true,
                              .direction = {-1, 0, 0},
                              .location = {1.25F, 2, 3}};

#define HIT_FIELDS                                                                                                     \
    "'instigatorId':2,'causerKind':'PROJECTILE','causerId':7,'isCritical':true,'isKill':false,'dmgDealt':10.35,"       \
    "'health':0.000001,'hitDirection':[-1,0,0],'hitLocation':[1.25,2,3]"

/* jansson must be able to read all that the writer writes. */
static json_t *write_and_read(MusterEventType type, const MusterEvent *event) {
    ApiBuffer buffer = {0};
    api_write_event(&buffer, &events, type, event);
    json_t *json = json_loadb(buffer.bytes, buffer.size, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(json);
    api_buffer_free(&buffer);
    return json;
}

static void assert_writes(MusterEventType type, const MusterEvent *event, const char *payload) {
    json_t *head = json_pack("{s:s,s:i,s:i}", "type", muster_event_type_names.names[type], "tick", 8, "uniqueId", 2);
    json_t *self = parse("{'slot': 3, 'team': 1, 'archetype': 'default', 'position': [9.5, 0.1, 0]}");
    json_t *expected = api_json_merge(api_json_set(head, "selfEntity", self), parse(payload));
    json_t *actual = write_and_read(type, event);
    assert_same_json(actual, expected);
    json_decref(actual);
    json_decref(expected);
}

static void plain_events_have_a_state_and_an_id(void **state) {
    (void)state;
    MusterEvent event = base;
    event.state = 1;
    assert_writes(MUSTER_EVENT_POOL, &event, "{'state': 'POOL_RECYCLE'}");
    assert_writes(MUSTER_EVENT_APPEAR, &event, "{}");
    assert_writes(MUSTER_EVENT_SLEEP, &event, "{'state': 'EXIT'}");
    assert_writes(MUSTER_EVENT_PATROL, &event, "{'state': 'PATROLLING'}");
    assert_writes(MUSTER_EVENT_MOVE, &(MusterMoveEvent){event, false}.base, "{'state': 'ARRIVED'}");
    assert_writes(MUSTER_EVENT_MOVE, &(MusterMoveEvent){event, true}.base, "{'state': 'ARRIVED', 'blocked': true}");
    assert_writes(MUSTER_EVENT_TRACE, &event, "{'state': 'FOUND', 'traceResultId': 4}");
    assert_writes(MUSTER_EVENT_CHASE, &event, "{'state': 'CHASING', 'targetId': 4}");
    assert_writes(MUSTER_EVENT_REINFORCE, &event, "{'state': 'EXIT', 'allyId': 4}");
    assert_writes(MUSTER_EVENT_DEATH, &event, "{'state': 'OUT_OF_LIFE_SPAN', 'instigatorId': 4}");
}

static void a_hit_lists_the_debuffs_that_were_applied(void **state) {
    (void)state;
    MusterHitEvent event = {base, hit};
    assert_writes(MUSTER_EVENT_HIT, &event.base, "{" HIT_FIELDS ", 'debuffInfo': {}}");
    event.hit.debuffs = (MusterDebuffInfo){.slow_strength = 0.3F, .slow_duration = 4};
    assert_writes(MUSTER_EVENT_HIT, &event.base,
                  "{" HIT_FIELDS ", 'debuffInfo': {'slow': {'strength': 0.3, 'duration': 4}}}");
    event.hit.debuffs = (MusterDebuffInfo){
        .launch_up_speed = 5, .over_time_total = 60, .over_time_interval = 0.5F, .over_time_segments = 6};
    assert_writes(MUSTER_EVENT_HIT, &event.base,
                  "{" HIT_FIELDS ", 'debuffInfo': {'launch': {'speed': 0, 'upSpeed': 5},"
                  " 'damageOverTime': {'total': 60, 'segments': 6, 'interval': 0.5}}}");
}

static void an_attack_always_has_its_results(void **state) {
    (void)state;
    MusterAttackEvent event = {base, .projectile_id = MUSTER_NOBODY};
    assert_writes(MUSTER_EVENT_ATTACK, &event.base,
                  "{'state': 'AIMING', 'attackTargetId': 4, 'projectileId': -1, 'dmgResults': []}");
    event = (MusterAttackEvent){base, 7, 2, (MusterHit[]){hit, hit}};
    event.base.state = MUSTER_ATTACK_HIT;
    assert_writes(MUSTER_EVENT_ATTACK, &event.base,
                  "{'state': 'HIT', 'attackTargetId': 4, 'projectileId': 7, 'dmgResults': ["
                  "{'damagedId': 4," HIT_FIELDS ", 'debuffInfo': {}}, {'damagedId': 4," HIT_FIELDS
                  ", 'debuffInfo': {}}]}");
}

static void statistics_and_animations_are_whole(void **state) {
    (void)state;
    MusterStatisticsEvent statistics = {base, {1500000, 2000000, -3000000, 4, 0.35F}};
    assert_writes(MUSTER_EVENT_STATISTICS_CHANGE, &statistics.base,
                  "{'statistics': {'totalDamage': 1.5, 'totalDamageTaken': 2, 'totalKills': 4, 'totalScore': -3,"
                  " 'totalTime': 0.35}}");
    MusterAnimEvent animation = {base, MUSTER_ANIM_MOVE, true, 5, 10, 40, 1.2F, 0.8F};
    assert_writes(MUSTER_EVENT_ANIM_STATE_CHANGE, &animation.base,
                  "{'previousState': 'MOVE', 'newState': 'IDLE',"
                  " 'animData': {'index': 5, 'length': 1.2, 'startFrame': 10, 'endFrame': 40},"
                  " 'currentAnimInfo': {'index': 5, 'playRate': 0.8, 'progress': 0, 'looping': true}}");
}

static void an_outcome_is_an_event(void **state) {
    (void)state;
    ApiBuffer buffer = {0};
    api_write_outcome(&buffer, &(MusterOutcome){188, MUSTER_NOBODY, .reason = MUSTER_LAST_TEAM_STANDING});
    char *text = api_buffer_take_text(&buffer);
    assert_string_equal(text, "{\"type\":\"outcome\",\"tick\":188,\"winner\":null,\"reason\":\"LAST_TEAM_STANDING\"}");
    free(text);
}

/* Under the address sanitizer, this also shows that the room reserved is enough. */
static void the_longest_values_and_oddest_names_survive(void **state) {
    (void)state;
    const float tiny = -0x1.234568p-30F;
    MusterHit results[100];
    for (size_t i = 0; i < MUSTER_COUNT_OF(results); i++)
        results[i] = (MusterHit){INT64_MIN,
                                 INT64_MIN,
                                 INT64_MIN,
                                 INT32_MIN,
                                 INT32_MIN,
                                 INT32_MIN,
                                 MUSTER_CAUSER_PROJECTILE,
                                 false,
                                 false,
                                 true,
                                 {tiny, tiny, tiny},
                                 {tiny, tiny, tiny},
                                 {-tiny, -tiny, -tiny, -tiny, -tiny, -tiny, INT32_MIN}};
    MusterAttackEvent event = {{.archetype = 1, .position = {tiny, FLT_MAX, FLT_MIN}}, INT32_MIN, 100, results};
    json_t *json = write_and_read(MUSTER_EVENT_ATTACK, &event.base);
    assert_string_equal(json_string_value(at(json, "selfEntity.archetype")), archetype_names[1]);
    assert_true((float)json_real_value(at(json, "dmgResults.99.hitLocation.2")) == tiny);
    json_decref(json);
}

static void an_fx_event_says_what_the_view_of_its_host_says(void **state) {
    (void)state;
    char asset[1025] = "";
    memset(asset, '\1', sizeof asset - 1);
    MusterFxConfig config;
    muster_value_init(&muster_fx_config_schema, &config);
    config.niagara_asset = config.cascade_asset = asset;
    config.transform.translation[0] = 0.35;
    const MusterPose pose = {{1.1F, 2.2F, 0}, {0.6F, 0.8F}};
    MusterFxEvent event = {.host = {5, 6, &config, 2, 3, 4, pose, pose, .launch_speed = 0.1F, .is_active = true}};

    json_t *json = write_and_read(MUSTER_EVENT_FX, &event.base), *view = api_view_fx_host(&event.host), *member;
    const MusterEnum view_alone = {(const char *[]){"id", "state", "ownerId", "pairedFxEntityActive"}, 4};
    const char *key;
    json_object_foreach (view, key, member) {
        if (api_find_name(&view_alone, key) >= 0) continue;
        assert_same_json(json_object_get(json, key), member);
        json_object_del(json, key);
    }
    assert_json(json, "{'type': 'fx', 'tick': 8, 'operation': 'SPAWN', 'hostId': 5, 'ownerUniqueId': 2}");
    json_decref(json);
    json_decref(view);

    event.base.state = MUSTER_FX_DESTROY;
    event.reason = MUSTER_FX_END_NO_PARENT;
    json = write_and_read(MUSTER_EVENT_FX, &event.base);
    assert_json(at(json, "reason"), "'NO_PARENT'");
    assert_json(at(json, "components.0.release"), "['DEACTIVATE', 'RELEASE_TO_POOL']");
    assert_json(at(json, "transform.translation"), "[0.35, 0, 0]");
    assert_json(at(json, "spawnEventParentTransform.translation"), "[1.1, 2.2, 0]");
    json_decref(json);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_events_have_a_state_and_an_id),
        cmocka_unit_test(a_hit_lists_the_debuffs_that_were_applied),
        cmocka_unit_test(an_attack_always_has_its_results),
        cmocka_unit_test(statistics_and_animations_are_whole),
        cmocka_unit_test(an_outcome_is_an_event),
        cmocka_unit_test(the_longest_values_and_oddest_names_survive),
        cmocka_unit_test(an_fx_event_says_what_the_view_of_its_host_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
