/* The schemas of damage, effects, statuses and abilities. */
#include "config/fields.h"

enum { MOST_STACKS = 1000 };

static const MusterField bonus_fields[] = {
    {TEXT(MusterBonus, tag, "tag", MUSTER_NAME_SIZE - 1), .refers_to = MUSTER_REFERS_TO_TAG, .help = "Of the victim."},
    {NUMBER(MusterBonus, amount, "amount", 0, -MOST_POINTS, MOST_POINTS), .help = "Added to the damage."},
};
static const MusterSchema bonus = {SCHEMA("Bonus", MusterBonus, bonus_fields)};
static const MusterField bonus_item = {ITEM(bonus)};

static const MusterField beam_fields[] = {
    {METRES(MusterBeamConfig, length, "length", 6),
     .help = "From the attacker's centre, or from where a projectile hits."},
    {METRES(MusterBeamConfig, width, "width", 1), .help = "It hits those whose centre is within it."},
};
static const MusterSchema beam = {SCHEMA("Beam", MusterBeamConfig, beam_fields)};
static const MusterField beam_item = {ITEM(beam)};

static const MusterField charge_fields[] = {
    {SWITCH(MusterChargeConfig)},
    {AMOUNT(MusterChargeConfig, amount, "amount", 4), .help = "Further damage, for each m/s of closing speed."},
    {MULTIPLIER(MusterChargeConfig, launch, "launch", 1.5),
     .help = "The victim is thrown at this many times that speed."},
    {SPEED(MusterChargeConfig, min_speed, "minSpeed", 3), .help = "A slower blow is an ordinary one."},
};
static const MusterSchema charge = {SCHEMA("Charge", MusterChargeConfig, charge_fields)};

static bool check_weapon_damage(const void *value, MusterError *error) {
    const MusterDamageConfig *config = value;
    return !config->beam.items || config->radius == 0 ||
           muster_refuse(error, "beam", "takes the place of a splash; leave it or radius out");
}

/* An effect's damage has the first of these fields. */
enum { EFFECT_DAMAGE_FIELDS = 4 };
static const MusterEnum damage_types = {NAMES("NORMAL", "FIRE", "ICE", "POISON")};
static const MusterField damage_fields[] = {
    {AMOUNT(MusterDamageConfig, amount, "amount", 10), .help = "Health that a hit takes, before defence."},
    {ENUM(MusterDamageConfig, type, "type", damage_types), .help = "Picks the victim's immunity."},
    {FRACTION(MusterDamageConfig, percent, "percent", 0),
     .help = "Further damage, as a part of health.max: 0.1 is 10%."},
    {MAP(MusterDamageConfig, bonus, "bonus", bonus_item, MOST_TAGS), .flags = MUSTER_FIELD_BARE_VALUES, .min_rules = 2,
     .help = "A further amount for each of these tags that the victim has."},
    {FRACTION(MusterDamageConfig, crit_probability, "critProbability", 0), .help = "Rolled for each victim."},
    {MULTIPLIER(MusterDamageConfig, crit_multiplier, "critMultiplier", 2), .help = "Of a critical hit."},
    {METRES(MusterDamageConfig, radius, "radius", 0), .help = "Of the splash; 0 is none."},
    {BOOL(MusterDamageConfig, falloff, "falloff", false), .help = "The splash fades linearly to its edge."},
    {BOOL(MusterDamageConfig, friendly_fire, "friendlyFire", false), .help = "It hurts allies too."},
    {BOX(MusterDamageConfig, beam, "beam", beam_item), .min_rules = 2,
     .help = "A line through the victim, in place of a splash."},
    {MULTIPLIER(MusterDamageConfig, flank_multiplier, "flankMultiplier", 1), .min_rules = 2,
     .help = "Of a hit from 45 to 135 degrees off the victim's facing."},
    {MULTIPLIER(MusterDamageConfig, rear_multiplier, "rearMultiplier", 1), .min_rules = 2,
     .help = "Of a hit from farther behind."},
    {STRUCT(MusterDamageConfig, charge, "charge", charge), .flags = MUSTER_FIELD_SWITCH, .min_rules = 2,
     .help = "A blow at speed lands at once, does more, and throws its victim."},
};
const MusterSchema weapon_damage_schema = {SCHEMA("Damage", MusterDamageConfig, damage_fields),
                                           .check = check_weapon_damage};
static const MusterSchema damage = {"DamageEffect", sizeof(MusterDamageConfig), damage_fields,
                                    .field_count = EFFECT_DAMAGE_FIELDS};
static const MusterField damage_item = {ITEM(damage)};

static const MusterField heal_fields[] = {
    {AMOUNT(MusterHealConfig, amount, "amount", 10), .help = "Up to health.max."},
    {FRACTION(MusterHealConfig, percent, "percent", 0), .help = "Further health, as a part of health.max."},
};
static const MusterSchema heal = {SCHEMA("HealEffect", MusterHealConfig, heal_fields)};
static const MusterField heal_item = {ITEM(heal)};

static const MusterField launch_fields[] = {
    {NUMBER(MusterLaunchConfig, speed, "speed", 20, -FASTEST_METRES_PER_SECOND, FASTEST_METRES_PER_SECOND),
     .unit = "m/s", .help = "Away from the middle of the effect, or from its source. Negative pulls."},
    {SPEED(MusterLaunchConfig, up_speed, "upSpeed", 0), .help = "Upwards."},
};
static const MusterSchema launch = {SCHEMA("LaunchEffect", MusterLaunchConfig, launch_fields)};
static const MusterField launch_item = {ITEM(launch)};

static const MusterField teleport_fields[] = {
    {PLACE(MusterTeleportConfig, to, "to"), .help = "By default the point of aim. It ends at the nearest free place."}};
static const MusterSchema teleport = {SCHEMA("TeleportEffect", MusterTeleportConfig, teleport_fields)};
static const MusterField teleport_item = {ITEM(teleport)};

#define NAMING(member, bytes, referent)                                                                                \
    TEXT(MusterEffect, member, #member, bytes), .flags = MUSTER_FIELD_OPTIONAL, .refers_to = (referent)

static const MusterField effect_fields[] = {
    {BOX(MusterEffect, damage, "damage", damage_item), .help = "Hurts it as a weapon would."},
    {BOX(MusterEffect, heal, "heal", heal_item), .help = "Gives it health."},
    {NAMING(status, MUSTER_NAME_SIZE - 1, MUSTER_REFERS_TO_STATUS),
     .help = "Adds a stack of this status, and starts its time again."},
    {NAMING(cleanse, MUSTER_NAME_SIZE - 1, MUSTER_REFERS_TO_STATUS), .help = "Removes all stacks of this status."},
    {BOX(MusterEffect, launch, "launch", launch_item), .help = "Throws it."},
    {BOX(MusterEffect, teleport, "teleport", teleport_item), .help = "Moves it at once."},
    {NAMING(transform, LONGEST_ARCHETYPE_NAME_BYTES, MUSTER_REFERS_TO_ARCHETYPE), .help = "Gives it this archetype."},
    {OPTIONAL_INT(MusterEffect, convert, "convert", MUSTER_NOBODY, MUSTER_TEAM_COUNT - 1),
     .help = "Moves it to this team, or with -1 to the source's."},
    {BOX(MusterEffect, spawn, "spawn", effect_spawn_item), .help = "Makes agents where it is."},
    {BOX(MusterEffect, fx, "fx", fx_config_item), .help = "Starts an FX host where it is."},
    {BOX(MusterEffect, add, "add", counter_change_item),
     .help = "Changes a counter of the source's team, or at a death of the killer's."},
};

static bool check_effect(const void *value, MusterError *error) {
    return check_has_one_key(effect_fields, MUSTER_COUNT_OF(effect_fields), value, "{\"damage\": {\"amount\": 10}}",
                             "effects", error);
}

static const MusterSchema effect = {SCHEMA("Effect", MusterEffect, effect_fields), .check = check_effect};
const MusterField effect_item = {ITEM(effect)};

/* A status and an ability both start with their name. */
static bool check_name(const void *value, MusterError *error) {
    return check_is_named(*(char *const *)value, error);
}

#define FACTOR(modifier, key) MULTIPLIER(MusterStatusConfig, factors[MUSTER_MODIFIER_##modifier], key, 1)

static const MusterField status_fields[] = {
    {TEXT(MusterStatusConfig, name, "name", MUSTER_NAME_SIZE - 1), .help = "What effects call it."},
    {NUMBER(MusterStatusConfig, duration, "duration", 5, -LONGEST_SECONDS, LONGEST_SECONDS), .unit = "s",
     .help = "From the last time that it was given; negative is unlimited."},
    {INT(MusterStatusConfig, max_stacks, "maxStacks", 1, 1, MOST_STACKS),
     .help = "Each stack counts for its modifiers, damage and healing."},
    {SECONDS(MusterStatusConfig, interval, "interval", 1), .help = "Its effects land this often, from when it began."},
    {EFFECTS(MusterStatusConfig, effects), .help = "What it does to its bearer at each interval."},
    {FX(MusterStatusConfig, "when it begins, and end with it")},
    {BOOL(MusterStatusConfig, stun, "stun", false), .help = "True: its bearer cannot walk, attack or cast."},
    {BOOL(MusterStatusConfig, flee, "flee", false),
     .help = "True: its bearer runs from where it came from, and cannot attack or cast."},
    {FACTOR(SPEED, "speed"), .help = "A factor of move.speed."},
    {FACTOR(ATTACK_SPEED, "attackSpeed"), .help = "All times of a swing are divided by this. At 0 it cannot attack."},
    {FACTOR(DAMAGE, "damage"), .help = "A factor of the damage of its weapon and abilities, before armour."},
    {FACTOR(DAMAGE_TAKEN, "damageTaken"), .help = "A factor of all damage to it, after armour."},
    {FACTOR(SIGHT, "sight"), .help = "A factor of trace.radius."},
    {NUMBER(MusterStatusConfig, armor, "armor", 0, -MOST_POINTS, MOST_POINTS), .help = "Added to defence.armor."},
};
static const MusterSchema status = {SCHEMA("StatusConfig", MusterStatusConfig, status_fields), .check = check_name};
const MusterField status_item = {ITEM(status)};

static const MusterField ability_fields[] = {
    {TEXT(MusterAbility, name, "name", MUSTER_NAME_SIZE - 1), .help = "What a CAST order calls it."},
    {METRES(MusterAbility, range, "range", 0),
     .help = "From its edge to the target's, or to the point. With 0, an autocast aims at the caster."},
    {SECONDS(MusterAbility, cast_time, "castTime", 0), .help = "The caster stands for this long first."},
    {SECONDS(MusterAbility, cooldown, "cooldown", 1), .help = "From one cast until the next may begin."},
    {AMOUNT(MusterAbility, energy, "energy", 0), .help = "What each cast costs."},
    {SELECTOR(MusterAbility, select, "select"),
     .help = "Whom its effects land on; by default its target, or else the caster."},
    {EFFECTS(MusterAbility, effects), .help = "What it does to each of them."},
    {LIST(MusterAbility, self_effects, "selfEffects", effect_item, MOST_EFFECTS),
     .help = "What it does to the caster."},
    {FX(MusterAbility, "with each cast, at the point of aim")},
    {BOOL(MusterAbility, autocast, "autocast", false),
     .help = "True: it is cast with no order, whenever it would land on someone."},
};
static const MusterSchema ability = {SCHEMA("Ability", MusterAbility, ability_fields), .check = check_name};
const MusterField ability_item = {ITEM(ability)};
