/* Versions of the rules: which a world gets, how it keeps them, and how it moves on. */
#include "tests/core/support/battle.h"

static int32_t rules_of(const MusterWorld *world) {
    return muster_world_scenario(world)->rules;
}

static int32_t rules_in_header(const MusterSnapshot *snapshot) {
    int32_t version;
    memcpy(&version, snapshot->bytes + 12, sizeof version);
    return version;
}

static void assert_copies_have_rules(const MusterWorld *world, int32_t version) {
    MusterError error;
    MusterSnapshot snapshot;
    assert_true(muster_world_save(world, MUSTER_SNAPSHOT_LOCKSTEP, &snapshot, &error));
    assert_int_equal(rules_in_header(&snapshot), version);
    MusterWorld *loaded = muster_world_load(snapshot.bytes, snapshot.size, NULL, &error);
    MusterWorld *clone = muster_world_clone(world, NULL, &error);
    assert_int_equal(rules_of(loaded), version);
    assert_int_equal(rules_of(clone), version);
    muster_world_destroy(loaded);
    muster_world_destroy(clone);
    free(snapshot.bytes);
}

TEST(a_scenario_gets_the_newest_rules_unless_it_names_others) {
    Battle newest = battle_start("{'spawns': [{}]}"), first = battle_start("{'rules': 1, 'spawns': [{}]}");
    assert_copies_have_rules(newest.world, MUSTER_RULES_VERSION);
    assert_copies_have_rules(first.world, 1);
    battle_end(&newest);
    battle_end(&first);
}

TEST(a_world_moves_on_to_newer_rules_and_never_back) {
    Battle battle = battle_start("{'rules': 1, 'spawns': [{}]}");
    battle_run_to(&battle, 3);
    battle_apply(&battle, MUSTER_COMMAND_SET_RULES, "{'rules': 2}");
    assert_copies_have_rules(battle.world, 2);
    MusterError error = battle_refuse(&battle, MUSTER_COMMAND_SET_RULES, "{'rules': 1}");
    assert_string_equal(error.field, "rules");
    assert_non_null(strstr(error.message, "reset"));
    assert_int_equal(rules_of(battle.world), 2);
    battle_end(&battle);
}

/* A config with one field and one name that need rules 2, as a new feature would declare them. */
typedef struct {
    char *name;
    double shield;
    int32_t gait;
} Unit;

typedef struct {
    MUSTER_LIST(Unit) units;
} Army;

static const MusterEnum gaits = {(const char *const[]){"WALK", "FLY"}, 2};
static const MusterField unit_fields[] = {
    {"name", .kind = MUSTER_FIELD_TEXT, .offset = offsetof(Unit, name), .max = 16},
    {"shield", .kind = MUSTER_FIELD_NUMBER, .offset = offsetof(Unit, shield), .default_value = 1, .min_rules = 2},
    {"gait", .kind = MUSTER_FIELD_ENUM, .offset = offsetof(Unit, gait), .names = &gaits,
     .name_min_rules = (const int32_t[]){1, 2}},
};
static const MusterSchema unit_schema = {"Unit", sizeof(Unit), unit_fields, .field_count = 3};
static const MusterField unit_item = {"", .kind = MUSTER_FIELD_STRUCT, .schema = &unit_schema};
static const MusterField army_field = {"units", .kind = MUSTER_FIELD_MAP, .item = &unit_item, .max = 9};
static const MusterSchema army_schema = {"Army", sizeof(Army), &army_field, .field_count = 1};

static void assert_needs_rules_2(Unit unit, const char *field) {
    Army army = {{(Unit[]){{"plain", 1, 0}, unit}, 2, true}};
    MusterError error;
    assert_true(muster_value_check_rules(&army_schema, &army, 2, &error));
    assert_false(muster_value_check_rules(&army_schema, &army, 1, &error));
    assert_string_equal(error.field, field);
    assert_non_null(strstr(error.message, "needs rules 2, but the world has rules 1"));
    army.units.count = 1;
    assert_true(muster_value_check_rules(&army_schema, &army, 1, &error));
}

TEST(a_feature_of_newer_rules_says_so_when_it_is_refused) {
    assert_needs_rules_2((Unit){"paladin", 50, 0}, "units.paladin.shield");
    assert_needs_rules_2((Unit){"eagle", 1, 1}, "units.eagle.gait");
}

TEST(a_command_or_order_of_no_known_type_is_refused) {
    Battle battle = battle_start("{'spawns': [{}]}");
    MusterError error;
    for (const int *type = (const int[]){MUSTER_COMMAND_TYPE_COUNT, -1, 1 << 30, 0}; *type; type++) {
        MusterCommand command;
        muster_command_init(&command, (MusterCommandType)*type);
        assert_false(muster_world_apply(battle.world, &command, NULL, &error));
        assert_string_equal(error.field, "type");
        muster_command_free(&command);
    }
    MusterCommand order = command_of(MUSTER_COMMAND_ORDER, "{'orders': [{'team': 0, 'type': 'HOLD'}]}");
    order.orders.items[0].order.type = MUSTER_ORDER_NONE;
    assert_false(muster_world_apply(battle.world, &order, NULL, &error));
    assert_string_equal(error.field, "orders[0].type");
    muster_command_free(&order);
    battle_end(&battle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scenario_gets_the_newest_rules_unless_it_names_others),
        cmocka_unit_test(a_world_moves_on_to_newer_rules_and_never_back),
        cmocka_unit_test(a_feature_of_newer_rules_says_so_when_it_is_refused),
        cmocka_unit_test(a_command_or_order_of_no_known_type_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
