/* These tests decode and migrate FX configs as Unreal's editor exports them. */
#include "api/codec/migrate.h"
#include "helpers.h"
#include "muster/scenario.h"

static const MusterSchema *const config = &muster_fx_config_schema;

/* `warning` is a part of the one warning that is expected, or NULL when none is. */
static void assert_reads(const char *text, const char *path, const char *expected, const char *warning) {
    json_t *warnings = json_array(), *json = normalise(config, text, warnings);
    assert_json(at(json, path), expected);
    assert_int_equal(json_array_size(warnings), warning != NULL);
    if (warning) assert_contains(json_string_value(at(warnings, "0")), warning);
    json_decref(json);
    json_decref(warnings);
}

static void legacy_types_become_indices(void **state) {
    (void)state;
    assert_reads("{'SubType': 'None'}", "subTypeIndex", "-1", NULL);
    assert_reads("{'SubType': 0}", "subTypeIndex", "-1", NULL);
    assert_reads("{'SubType': 'SubType0'}", "subTypeIndex", "0", NULL);
    assert_reads("{'subType': 'EESubType::SubType12'}", "subTypeIndex", "12", NULL);
    assert_reads("{'SubType': 13}", "subTypeIndex", "12", "13 is read as subTypeIndex 12");
    assert_reads("{'SubType': 'SubType1', 'SubType_Index': 7}", "subTypeIndex", "7", "SubType: is ignored");
    assert_reads("{'SubType': 'SubType1', 'SubType_Index': null}", "subTypeIndex", "1", NULL);
    assert_reads("{'StyleType': 'Style31'}", "styleTypeIndex", "31", NULL);
    assert_reads("{'StyleType': '4'}", "styleTypeIndex", "4", NULL);
    assert_reads("{'InterpMode': ' EInterpMode::Cpu '}", "interpMode", "'CPU'", NULL);
    assert_refused(config, "{'StyleType': 'Style32'}", "StyleType", "Style31");
    assert_refused(config, "{'SubType': 'Fire'}", "SubType", "SubTypeN");
    assert_refused(config, "{'SubType': 1, 'subtype': 2}", "SubType", "duplicate");
}

static void indices_are_clamped_with_a_warning(void **state) {
    (void)state;
    assert_reads("{'SubType_Index': 900}", "subTypeIndex", "255", "subTypeIndex: 900 is outside -1 to 255");
    assert_reads("{'subTypeIndex': -1e30}", "subTypeIndex", "-1", "clamped to -1");
    assert_reads("{'StyleType_Index': -4}", "styleTypeIndex", "0", "clamped to 0");
}

static void a_soft_asset_that_is_not_empty_wins(void **state) {
    (void)state;
    assert_reads("{'NiagaraAsset': 'hard', 'SoftNiagaraAsset': 'soft'}", "niagaraAsset", "'soft'", "is ignored");
    assert_reads("{'SoftNiagaraAsset': 'soft', 'NiagaraAsset': 'None'}", "niagaraAsset", "'soft'", NULL);
    assert_reads("{'SoftCascadeAsset': '', 'CascadeAsset': 'hard'}", "cascadeAsset", "'hard'", NULL);
    assert_reads("{'SoftCascadeAsset': 'None'}", "cascadeAsset", "''", NULL);
    assert_refused(config, "{'SoftCascadeAsset': 3}", "cascadeAsset", "a string");
    assert_refused(config, "{'bAttached': true, 'attached': true}", "attached", "duplicate");
}

static void a_lone_probability_is_a_constant(void **state) {
    (void)state;
    assert_reads("{'SpawnProbability': 0.25}", "spawnProbability", "[0, 0.25, 10000, 0.25]", NULL);
    assert_reads("{'SpawnProbability': {'W': 0.5}}", "spawnProbability", "[0, 1, 10000, 0.5]", NULL);
    assert_refused(config, "{'spawnProbability': 50}", "spawnProbability", "from 0 to 1, not 50");
}

static void lengths_under_unreal_keys_are_suspect(void **state) {
    (void)state;
    assert_reads("{'Transform': {'Translation': {'Z': 120}}}", "transform.translation", "[0, 0, 120]", "centimetres");
    assert_reads("{'transform': '(Translation=(X=50))'}", "transform.translation", "[50, 0, 0]", "centimetres");
    assert_reads("{'bAttached': true, 'transform': {'translation': [9, 0, 0]}}", "attached", "true", "centimetres");
    assert_reads("{'transform': {'translation': [0, 0, 2]}}", "transform.translation", "[0, 0, 2]", NULL);
    assert_reads("{'Transform': {'Scale3D': {'X': 2}}}", "transform.scale", "[2, 1, 1]", NULL);
}

static void a_whole_config_may_be_unreal_text(void **state) {
    (void)state;
    assert_reads("'(bEnable=True,SubType=SubType3,SoftNiagaraAsset=\\'/Game/A, (B)\\',LifeSpan=-1.000000)'",
                 "niagaraAsset", "'/Game/A, (B)'", NULL);
}

static void only_an_attack_has_a_target(void **state) {
    (void)state;
    json_t *warnings = json_array();
    json_t *json = normalise(&muster_scenario_schema,
                             "{'archetypes': {'attack': {'Attack': {'FX': [{'SpawnOrigin': 'AtTarget'}]},"
                             "                           'hit': {'fx': [{'SpawnOrigin': 'AtTarget'}]}}}}",
                             warnings);
    assert_json(at(json, "archetypes.attack.attack.fx.0.spawnOrigin"), "'AT_TARGET'");
    assert_json(at(json, "archetypes.attack.hit.fx.0.spawnOrigin"), "'AT_SELF'");
    assert_int_equal(json_array_size(warnings), 1);
    assert_contains(json_string_value(at(warnings, "0")), "archetypes.attack.hit.fx[0].spawnOrigin: AT_TARGET");
    json_decref(json);
    json_decref(warnings);
}

static json_t *migrate(json_t *request) {
    MusterError error;
    json_t *reply = api_migrate_fx_configs(request, &error);
    assert_ok(reply, &error);
    json_decref(request);
    return reply;
}

static void an_export_migrates_once_and_for_all(void **state) {
    (void)state;
    json_t *export = json_load_file("tests/scenarios/legacy-fx-configs.json", 0, NULL);
    json_t *reply = migrate(api_json_set(export, "lengthScale", json_real(0.01)));
    assert_json(at(reply, "configs.0.subTypeIndex"), "12");
    assert_json(at(reply, "configs.0.spawnOrigin"), "'AT_TARGET'");
    assert_json(at(reply, "configs.0.transform"),
                "{'translation': [0, 0, 1.2], 'rotation': [0, 0, 0, 1], 'scale': [2, 2, 2]}");
    assert_json(at(reply, "configs.1.transform.translation"), "[0.5, 0, 0]");
    assert_json(at(reply, "configs.2.cascadePoolMethod"), "'MANUAL_RELEASE_ON_COMPLETE'");
    assert_int_equal(json_array_size(at(reply, "warnings")), 2);
    json_t *again = migrate(json_incref(reply));
    assert_same_json(at(again, "configs"), at(reply, "configs"));
    assert_json(at(again, "warnings"), "[]");
    json_decref(again);
    json_decref(reply);
}

static void migration_overwrites_the_index(void **state) {
    (void)state;
    json_t *reply =
        migrate(parse("{'SubType': 'SubType2', 'SubType_Index': 7, 'Transform': {'Translation': [35, 0, 0]}}"));
    assert_json(at(reply, "configs.0.subTypeIndex"), "2");
    assert_contains(json_string_value(at(reply, "warnings.0")), "overwrites subTypeIndex");
    assert_contains(json_string_value(at(reply, "warnings.1")), "centimetres");
    json_decref(reply);
    reply = migrate(parse("{'lengthScale': 0.01, 'configs': [{'Transform': {'Translation': [35, 0, 0]}}]}"));
    assert_json(at(reply, "configs.0.transform.translation"), "[0.35, 0, 0]");
    json_decref(reply);
}

static void a_default_never_beats_a_value(void **state) {
    (void)state;
    json_t *reply =
        migrate(parse("[{'subType': 'None', 'subType_Index': 12, 'styleType': 'Style0', 'styleType_Index': 40},"
                      " {'Name': 'Row', 'SubType': 'SubType3', 'SubType_Index': -1}]"));
    assert_json(at(reply, "configs.0.subTypeIndex"), "12");
    assert_json(at(reply, "configs.0.styleTypeIndex"), "40");
    assert_json(at(reply, "configs.1.subTypeIndex"), "3");
    assert_json(at(reply, "warnings"), "[]");
    json_decref(reply);
    assert_reads("{'SubType': 'SubType3', 'SubType_Index': -1}", "subTypeIndex", "3", NULL);
}

static void an_asset_has_one_name(void **state) {
    (void)state;
    const char *const texts[] = {
        "(NiagaraAsset=\"/Script/Niagara.NiagaraSystem'/Game/A.A'\",SoftNiagaraAsset=\"/Game/A.A\")",
        "(NiagaraAsset=/Script/Niagara.NiagaraSystem'\"/Game/A.A\"')",
        " ((bEnable=True,NiagaraAsset=\"NiagaraSystem'\\\"/Game/A.A\\\"'\"),\r\n(SubType_Index=2))\r\n",
    };
    for (size_t i = 0; i < MUSTER_COUNT_OF(texts); i++) {
        MusterError error;
        json_t *reply =
            migrate(api_json_parse(texts[i], strlen(texts[i]), (ApiJsonLimits){.takes_unreal_text = true}, &error));
        assert_json(at(reply, "configs.0.niagaraAsset"), "'/Game/A.A'");
        assert_int_equal(json_array_size(at(reply, "configs")), 1 + (i == 2));
        assert_json(at(reply, "warnings"), "[]");
        json_decref(reply);
    }
}

static void a_stored_asset_keeps_its_name(void **state) {
    (void)state;
    json_t *stored = json_pack("{ss}", "niagaraAsset", "NiagaraSystem'/Game/A.A'");
    MusterFxConfig decoded;
    MusterError error;
    assert_true(api_decode(config, stored, &decoded, NULL, &error));
    assert_string_equal(decoded.niagara_asset, "NiagaraSystem'/Game/A.A'");
    muster_value_free(config, &decoded);
    json_decref(stored);
}

/* Checks where the converted transform turns the axis that points ahead, and the one that points up. */
static void assert_turns(const char *transform, const double ahead[3], const double up[3]) {
    json_t *reply = migrate(json_pack("{sb s[{ss}]}", "flipY", true, "configs", "Transform", transform));
    double q[4];
    for (size_t i = 0; i < 4; i++)
        q[i] = json_number_value(json_array_get(at(reply, "configs.0.transform.rotation"), i));
    double x = q[0], y = q[1], z = q[2], w = q[3];
    const double turned_ahead[] = {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                 turned_up[] = {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)};
    for (int i = 0; i < 3; i++) {
        assert_float_equal(turned_ahead[i], ahead[i], 1e-5);
        assert_float_equal(turned_up[i], up[i], 1e-5);
    }
    json_decref(reply);
}

/* In Unreal, pitch raises the nose, yaw turns it to the right, and roll leans the top to the right. */
static void rotators_turn_as_in_unreal(void **state) {
    (void)state;
    assert_turns("(Rotation=(Pitch=0,Yaw=90,Roll=0))", (double[]){0, -1, 0}, (double[]){0, 0, 1});
    assert_turns("(Rotation=(P=90))", (double[]){0, 0, 1}, (double[]){-1, 0, 0});
    assert_turns("0,0,0|0,0,90|1,1,1", (double[]){1, 0, 0}, (double[]){0, -1, 0});
    assert_turns("0,0,0|30,90,90|1,1,1", (double[]){0, -0.866025, 0.5}, (double[]){-1, 0, 0});
    assert_refused(config, "{'Transform': {'Rotation': {'Pitch': 1, 'W': 1}}}", "transform.rotation.W", "rotator");
}

static void the_y_axis_is_converted_or_warned_of(void **state) {
    (void)state;
    json_t *reply =
        migrate(parse("{'flipY': true, 'lengthScale': 0.01, 'configs': '(Transform=\\'10,20,30|0,0,0|1,2,3\\')'}"));
    assert_json(at(reply, "configs.0.transform"),
                "{'translation': [0.1, -0.2, 0.3], 'rotation': [0, 0, 0, 1], 'scale': [1, 2, 3]}");
    assert_json(at(reply, "warnings"), "[]");
    json_decref(reply);
    json_t *again = migrate(parse("{'flipY': true, 'configs': [{}], 'warnings': []}"));
    assert_non_null(strstr(json_string_value(json_array_get(json_object_get(again, "warnings"), 0)), "earlier"));
    json_decref(again);
    assert_reads("{'Transform': {'Rotation': {'Yaw': 180}}}", "transform.scale", "[1, 1, 1]", "flipY");
}

static void a_mistyped_request_is_not_taken_for_a_config(void **state) {
    (void)state;
    json_t *request = parse("{'config': []}");
    MusterError error;
    assert_null(api_migrate_fx_configs(request, &error));
    assert_error(&error, "config", "\"configs\"?");
    json_decref(request);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(legacy_types_become_indices),
        cmocka_unit_test(indices_are_clamped_with_a_warning),
        cmocka_unit_test(a_soft_asset_that_is_not_empty_wins),
        cmocka_unit_test(a_lone_probability_is_a_constant),
        cmocka_unit_test(lengths_under_unreal_keys_are_suspect),
        cmocka_unit_test(a_whole_config_may_be_unreal_text),
        cmocka_unit_test(only_an_attack_has_a_target),
        cmocka_unit_test(an_export_migrates_once_and_for_all),
        cmocka_unit_test(migration_overwrites_the_index),
        cmocka_unit_test(a_default_never_beats_a_value),
        cmocka_unit_test(an_asset_has_one_name),
        cmocka_unit_test(a_stored_asset_keeps_its_name),
        cmocka_unit_test(rotators_turn_as_in_unreal),
        cmocka_unit_test(the_y_axis_is_converted_or_warned_of),
        cmocka_unit_test(a_mistyped_request_is_not_taken_for_a_config),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
