/* Shorthand for the rows of the config schemas. Each macro starts a MusterField, and the row adds further members, such
 * as `.help`, by name. */
#pragma once

#include "muster/events.h"
#include "muster/scenario.h"

#define ROW(Type, member, key, field_kind) .name = (key), .kind = (field_kind), .offset = offsetof(Type, member)
#define BOUNDS(low, high) .min = (low), .max = (high)

#define BOOL(Type, member, key, value) ROW(Type, member, key, MUSTER_FIELD_BOOL), .default_value = (value)
#define INT(Type, member, key, value, low, high)                                                                       \
    ROW(Type, member, key, MUSTER_FIELD_INT), .default_value = (value), BOUNDS(low, high)
#define OPTIONAL_INT(Type, member, key, low, high)                                                                     \
    ROW(Type, member, key, MUSTER_FIELD_INT), .flags = MUSTER_FIELD_OPTIONAL, BOUNDS(low, high)
#define NUMBER(Type, member, key, value, low, high)                                                                    \
    ROW(Type, member, key, MUSTER_FIELD_NUMBER), .default_value = (value), BOUNDS(low, high)
#define SECONDS(Type, member, key, value) NUMBER(Type, member, key, value, 0, LONGEST_SECONDS), .unit = "s"
#define METRES(Type, member, key, value) NUMBER(Type, member, key, value, 0, LONGEST_METRES), .unit = "m"
#define FRACTION(Type, member, key, value) NUMBER(Type, member, key, value, 0, 1)
#define ENUM(Type, member, key, enumeration) ROW(Type, member, key, MUSTER_FIELD_ENUM), .names = &(enumeration)
#define TEXT(Type, member, key, bytes) ROW(Type, member, key, MUSTER_FIELD_TEXT), .max = (bytes)
#define VECTOR(Type, member, key, low, high)                                                                           \
    ROW(Type, member, key, MUSTER_FIELD_VECTOR), .length = MUSTER_COUNT_OF(((Type *)0)->member), BOUNDS(low, high)
#define PLACE(Type, member, key)                                                                                       \
    VECTOR(Type, member, key, -LONGEST_METRES, LONGEST_METRES), .flags = MUSTER_FIELD_OPTIONAL, .unit = "m"
#define STRUCT(Type, member, key, of) ROW(Type, member, key, MUSTER_FIELD_STRUCT), .schema = &(of)
#define LIST(Type, member, key, of, most) ROW(Type, member, key, MUSTER_FIELD_LIST), .item = &(of), .max = (most)
#define MAP(Type, member, key, of, most) ROW(Type, member, key, MUSTER_FIELD_MAP), .item = &(of), .max = (most)

#define BOX(Type, member, key, of) LIST(Type, member, key, of, 1), .flags = MUSTER_FIELD_OPTIONAL | MUSTER_FIELD_BOXED
#define SPEED(Type, member, key, value) NUMBER(Type, member, key, value, 0, FASTEST_METRES_PER_SECOND), .unit = "m/s"
#define AMOUNT(Type, member, key, value) NUMBER(Type, member, key, value, 0, MOST_POINTS)
#define MULTIPLIER(Type, member, key, value) NUMBER(Type, member, key, value, 0, 1000)
#define FX(Type, when) LIST(Type, fx, "fx", fx_config_item, MOST_FX), .help = "Effects that start " when "."
#define SWITCH(Type) BOOL(Type, enable, "enable", false), .help = "Giving the section switches it on, unless false."
#define EFFECTS(Type, member) LIST(Type, member, "effects", effect_item, MOST_EFFECTS), .min_rules = 2
#define NAME_OF(Type, member, key, referent)                                                                           \
    TEXT(Type, member, key, MUSTER_NAME_SIZE - 1), .flags = MUSTER_FIELD_OPTIONAL, .refers_to = (referent)
#define SELECTOR(Type, member, key) BOX(Type, member, key, muster_selector_item)

#define SCHEMA(title, Type, rows)                                                                                      \
    .name = (title), .size = sizeof(Type), .fields = (rows), .field_count = MUSTER_COUNT_OF(rows)
#define ITEM(of) .name = "", .kind = MUSTER_FIELD_STRUCT, .schema = &(of)
#define NAMES(...)                                                                                                     \
    .names = (const char *const[]){__VA_ARGS__}, .count = sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)

enum {
    LONGEST_SECONDS = 1000000, /* Even at the highest tick rate, this is far from overflowing a count of ticks. */
    LONGEST_METRES = 32768,
    LARGEST_FIELD_METRES = 16384,
    FASTEST_METRES_PER_SECOND = 1000000,
    MOST_POINTS = 1000000000,
    MOST_LIST_ITEMS = 2000000,
    MOST_FX = 64,
    MOST_EFFECTS = 16,
    MOST_TAGS = 32,
    LONGEST_ARCHETYPE_NAME_BYTES = 128,
};

/* This is the largest integer that every JSON reader holds exactly. */
#define LARGEST_EXACT_INTEGER 9007199254740991.0

#define SEED(Type)                                                                                                     \
    ROW(Type, seed, "seed", MUSTER_FIELD_LONG), BOUNDS(-LARGEST_EXACT_INTEGER, LARGEST_EXACT_INTEGER),                 \
        .default_value = 1, .help = "All randomness comes from it."

#define RULES(Type) INT(Type, rules, "rules", MUSTER_RULES_VERSION, MUSTER_FIRST_RULES_VERSION, MUSTER_RULES_VERSION)

extern const MusterField fx_config_item, clip_item, archetype_item, spawn_item, shape_item;
extern const MusterSchema shape_schema, terrain_edit_schema, apply_command_schema;
extern const MusterField group_order_item, counter_item, trigger_item, power_item, counter_change_item;
extern const MusterField effect_item, effect_spawn_item, status_item, ability_item, zone_item, team_item, agent_id_item;
extern const MusterSchema weapon_damage_schema;
extern const MusterEnum sort_mode_names;

/* Refuses a value unless exactly one of its first `count` fields is set. */
bool check_has_one_key(const MusterField *fields, int32_t count, const void *value, const char *example,
                       const char *list, MusterError *error);
/* Refuses the key of a map's item if it is empty. */
bool check_is_named(const char *name, MusterError *error);
/* Refuses a name that could not stand in a URL or a token as it is. */
bool check_is_plain_name(const char *name, const char *noun, MusterError *error);
/* Refuses a box [x0, y0, x1, y1] whose corners are swapped. A box that was not given passes. */
bool check_box_corners(const double box[4], const char *field, MusterError *error);
