/* The schema of an archetype and its sections. Each row gives a field's key, default, limits, unit and help text. */
#include "config/fields.h"

#include <string.h>

enum { MOST_CLIPS = 256, LARGEST_RADIUS = 1000, MOST_PROJECTILES_A_SHOT = 100, MOST_STRIKES = 16, MOST_PRIORITIES = 8 };

#define SECTION(member, of) STRUCT(MusterArchetype, member, #member, of)

static const MusterField health_fields[] = {
    {NUMBER(MusterHealthConfig, max, "max", 100, 0.000001, MOST_POINTS), .help = "Health at spawn."},
    {BOOL(MusterHealthConfig, locked, "locked", false), .help = "True: hits land, but take no health."},
    {AMOUNT(MusterHealthConfig, regen, "regen", 0), .unit = "1/s", .min_rules = 2,
     .help = "It heals by itself at this rate, with no event."},
};
static const MusterSchema health = {SCHEMA("Health", MusterHealthConfig, health_fields)};

static const MusterField shield_fields[] = {
    {AMOUNT(MusterShieldConfig, max, "max", 0), .help = "What it has at spawn; 0 is no shield."},
    {AMOUNT(MusterShieldConfig, regen, "regen", 0), .unit = "1/s", .help = "It comes back at this rate."},
    {SECONDS(MusterShieldConfig, regen_delay, "regenDelay", 0), .help = "From the last damage until it does."},
};
static const MusterSchema shield = {SCHEMA("Shield", MusterShieldConfig, shield_fields)};

static const MusterField energy_fields[] = {
    {AMOUNT(MusterEnergyConfig, max, "max", 0), .help = "The most that it can have."},
    {AMOUNT(MusterEnergyConfig, initial, "initial", 0), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "What it has at spawn; by default the most."},
    {AMOUNT(MusterEnergyConfig, regen, "regen", 0), .unit = "1/s", .help = "It comes back at this rate."},
};
static const MusterSchema energy = {SCHEMA("Energy", MusterEnergyConfig, energy_fields)};

static const MusterField collider_fields[] = {
    {NUMBER(MusterColliderConfig, radius, "radius", 0.5, 0.01, LARGEST_RADIUS), .unit = "m", .help = "Of its circle."},
    {NUMBER(MusterColliderConfig, mass, "mass", 1, 0.000001, 1e9), .help = "The lighter of two gives way more."},
};
static const MusterSchema collider = {SCHEMA("Collider", MusterColliderConfig, collider_fields)};

static const MusterField move_fields[] = {
    {SPEED(MusterMoveConfig, speed, "speed", 6), .help = "0 makes it immovable: nothing pushes or launches it."},
    {NUMBER(MusterMoveConfig, acceleration, "acceleration", 30, 0.001, 1e9), .unit = "m/s^2",
     .help = "Of starting, turning and braking."},
    {NUMBER(MusterMoveConfig, turn_speed, "turnSpeed", 1000, 0, 1e9), .unit = "deg/s", .help = "Of its facing."},
    {METRES(MusterMoveConfig, acceptance_radius, "acceptanceRadius", 1), .help = "How near a goal counts as arrived."},
    {NUMBER(MusterMoveConfig, max_slope, "maxSlope", 45, 0, 90), .unit = "deg", .min_rules = 2,
     .help = "Ground that is steeper than this is a wall to it."},
    {BOOL(MusterMoveConfig, flying, "flying", false), .min_rules = 2,
     .help = "True: it passes over terrain and walkers, and has the tag `flying`."},
};
static const MusterSchema move = {SCHEMA("Move", MusterMoveConfig, move_fields)};

static const MusterField appear_fields[] = {
    {SECONDS(MusterAppearConfig, delay, "delay", 0), .help = "From POOL_SPAWN to the appear event."},
    {SECONDS(MusterAppearConfig, duration, "duration", 0), .help = "From then until it acts, and can be hurt."},
    {FX(MusterAppearConfig, "with the appear event")},
};
static const MusterSchema appear = {SCHEMA("Appear", MusterAppearConfig, appear_fields)};

static const MusterField trace_fields[] = {
    {BOOL(MusterTraceConfig, enable, "enable", true), .help = "False: it has a target only when ordered."},
    {METRES(MusterTraceConfig, radius, "radius", 10),
     .help = "How far it finds enemies, to their centre, or to the edge of a larger one."},
    {NUMBER(MusterTraceConfig, angle, "angle", 360, 0, 360), .unit = "deg", .help = "The whole width of its view."},
    {SECONDS(MusterTraceConfig, cooldown, "cooldown", 0.5), .help = "Between two scans."},
    {ENUM(MusterTraceConfig, sort_mode, "sortMode", sort_mode_names), .help = "Which enemy it prefers."},
    {BOOL(MusterTraceConfig, line_of_sight, "lineOfSight", false),
     .help = "True: obstacles, walls and hills hide enemies."},
    {BOOL(MusterTraceConfig, retaliate, "retaliate", false), .min_rules = 2,
     .help = "True: when it is hit and has no target, it goes for the attacker, however far."},
    {BOOL(MusterTraceConfig, seek, "seek", false), .min_rules = 2,
     .help = "True: with no enemy in sight and nothing else to do, it goes looking for one."},
    {LIST(MusterTraceConfig, priorities, "priorities", muster_selector_item, MOST_PRIORITIES), .min_rules = 2,
     .help = "It prefers those whom an earlier one of these picks, and sortMode decides among them."},
};
static const MusterSchema trace = {SCHEMA("Trace", MusterTraceConfig, trace_fields)};

static const MusterField chase_fields[] = {
    {BOOL(MusterChaseConfig, enable, "enable", true), .help = "False: it walks after a target only when ordered."},
    {MULTIPLIER(MusterChaseConfig, speed_multiplier, "speedMultiplier", 1), .help = "Of move.speed, while chasing."},
    {METRES(MusterChaseConfig, leash, "leash", 0), .min_rules = 2,
     .help = "It chases no farther than this from where it stood, and then goes back. 0 is no limit."},
};
static const MusterSchema chase = {SCHEMA("Chase", MusterChaseConfig, chase_fields)};

static bool check_patrol(const void *value, MusterError *error) {
    const MusterPatrolConfig *config = value;
    if (config->radius_min <= config->radius_max) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "radiusMin",
                       "%g is above radiusMax (%g); lower it or raise that", config->radius_min, config->radius_max);
}

static const MusterField patrol_fields[] = {
    {SWITCH(MusterPatrolConfig)},
    {METRES(MusterPatrolConfig, radius_min, "radiusMin", 5), .help = "The inner edge of the ring around its origin."},
    {METRES(MusterPatrolConfig, radius_max, "radiusMax", 10), .help = "The outer edge of that ring."},
    {SECONDS(MusterPatrolConfig, wait, "wait", 2), .help = "At each point."},
    {SECONDS(MusterPatrolConfig, max_moving_time, "maxMovingTime", 10), .help = "After this it gives up on a point."},
    {MULTIPLIER(MusterPatrolConfig, speed_multiplier, "speedMultiplier", 1), .help = "Of move.speed, on patrol."},
    {FX(MusterPatrolConfig, "when it enters patrol")},
};
static const MusterSchema patrol = {SCHEMA("Patrol", MusterPatrolConfig, patrol_fields), .check = check_patrol};

static const MusterField sleep_fields[] = {
    {SWITCH(MusterSleepConfig)},
    {BOOL(MusterSleepConfig, wake_on_hit, "wakeOnHit", true), .help = "A hit wakes it."},
    {BOOL(MusterSleepConfig, can_trace, "canTrace", true), .help = "It scans while asleep, and wakes for an enemy."},
    {FX(MusterSleepConfig, "when it falls asleep")},
};
static const MusterSchema sleeping = {SCHEMA("Sleep", MusterSleepConfig, sleep_fields)};

static const MusterField reinforce_fields[] = {
    {SWITCH(MusterReinforceConfig)},
    {METRES(MusterReinforceConfig, radius, "radius", 15), .help = "How far it notices that an ally is hit."},
};
static const MusterSchema reinforce = {SCHEMA("Reinforce", MusterReinforceConfig, reinforce_fields)};

static bool check_attack(const void *value, MusterError *error) {
    const MusterAttackConfig *config = value;
    if (config->time_of_hit <= config->duration) return true;
    return muster_fail(error, MUSTER_INVALID_ARGUMENT, "timeOfHit",
                       "%g s is after the end of the swing (duration %g s); lower it or raise duration",
                       config->time_of_hit, config->duration);
}

static const MusterEnum attack_modes = {NAMES("DAMAGE", "PROJECTILE", "SUICIDE")};
static const MusterEnum fx_moments = {NAMES("HIT", "BEGIN")};
static const MusterField attack_fields[] = {
    {BOOL(MusterAttackConfig, enable, "enable", true), .help = "False: it never swings."},
    {ENUM(MusterAttackConfig, mode, "mode", attack_modes), .help = "What happens at HIT."},
    {METRES(MusterAttackConfig, range, "range", 2), .help = "Its reach, between the circles' edges."},
    {NUMBER(MusterAttackConfig, angle_tolerance, "angleTolerance", 15, 0, 360), .unit = "deg",
     .help = "How far to either side of its facing the target may be at BEGIN."},
    {SECONDS(MusterAttackConfig, min_aim_time, "minAimTime", 0), .help = "From AIMING to BEGIN, at least."},
    {SECONDS(MusterAttackConfig, time_of_hit, "timeOfHit", 0.35), .help = "From BEGIN to HIT; at most duration."},
    {SECONDS(MusterAttackConfig, duration, "duration", 1), .help = "From BEGIN to COOLING."},
    {SECONDS(MusterAttackConfig, cooldown, "cooldown", 0), .help = "From COOLING to COMPLETE."},
    {METRES(MusterAttackConfig, range_tolerance, "rangeTolerance", 4), .help = "How far beyond range a swing lands."},
    {BOOL(MusterAttackConfig, while_moving, "whileMoving", false), .min_rules = 2,
     .help = "True: it walks on while it swings, in any direction, and fights on the way of a MOVE_TO too."},
    {ENUM(MusterAttackConfig, fx_at, "fxAt", fx_moments), .min_rules = 2, .help = "When in a swing its fx start."},
    {SELECTOR(MusterAttackConfig, targets, "targets"), .min_rules = 2,
     .help = "Whom it can attack. The relation is ENEMY unless it says otherwise."},
    {INT(MusterAttackConfig, strikes, "strikes", 1, 1, MOST_STRIKES), .min_rules = 2,
     .help = "Each victim takes this many hits at once."},
    {EFFECTS(MusterAttackConfig, effects), .help = "What else lands on each victim."},
    {FX(MusterAttackConfig, "at HIT, or as fxAt says")},
};
static const MusterSchema attack = {SCHEMA("Attack", MusterAttackConfig, attack_fields), .check = check_attack};

static const MusterField launch_fields[] = {
    {SWITCH(MusterLaunchConfig)},
    {SPEED(MusterLaunchConfig, speed, "speed", 20), .help = "Away from the source."},
    {SPEED(MusterLaunchConfig, up_speed, "upSpeed", 0), .help = "Upwards."},
};
static const MusterSchema launch = {SCHEMA("Launch", MusterLaunchConfig, launch_fields)};

static const MusterField slow_fields[] = {
    {SWITCH(MusterSlowConfig)},
    {FRACTION(MusterSlowConfig, strength, "strength", 0.5), .help = "The part of its speed that the victim loses."},
    {SECONDS(MusterSlowConfig, duration, "duration", 4), .help = "Of each slow."},
};
static const MusterSchema slow = {SCHEMA("Slow", MusterSlowConfig, slow_fields)};

static const MusterField over_time_fields[] = {
    {SWITCH(MusterDamageOverTimeConfig)},
    {AMOUNT(MusterDamageOverTimeConfig, total, "total", 60), .help = "Over all segments, of the type of `damage`."},
    {INT(MusterDamageOverTimeConfig, segments, "segments", 6, 1, 10000), .help = "How many hits it comes in."},
    {SECONDS(MusterDamageOverTimeConfig, interval, "interval", 0.5), .help = "Before each segment."},
};
static const MusterSchema over_time = {SCHEMA("DamageOverTime", MusterDamageOverTimeConfig, over_time_fields)};

static const MusterField debuffs_fields[] = {
    {STRUCT(MusterDebuffsConfig, launch, "launch", launch), .flags = MUSTER_FIELD_SWITCH, .help = "Throws the victim."},
    {STRUCT(MusterDebuffsConfig, slow, "slow", slow), .flags = MUSTER_FIELD_SWITCH, .help = "Slows multiply."},
    {STRUCT(MusterDebuffsConfig, damage_over_time, "damageOverTime", over_time), .flags = MUSTER_FIELD_SWITCH,
     .help = "Each hit adds a stack."},
};
static const MusterSchema debuffs = {SCHEMA("Debuffs", MusterDebuffsConfig, debuffs_fields)};

static const MusterField immunity_fields[] = {
    {FRACTION(MusterImmunityConfig, by_type[MUSTER_NORMAL], "normal", 0), .help = "To NORMAL damage."},
    {FRACTION(MusterImmunityConfig, by_type[MUSTER_FIRE], "fire", 0), .help = "To FIRE damage."},
    {FRACTION(MusterImmunityConfig, by_type[MUSTER_ICE], "ice", 0), .help = "To ICE damage."},
    {FRACTION(MusterImmunityConfig, by_type[MUSTER_POISON], "poison", 0), .help = "To POISON damage."},
    {FRACTION(MusterImmunityConfig, percent, "percent", 0), .help = "To percent damage."},
    {FRACTION(MusterImmunityConfig, slow, "slow", 0), .help = "To the strength of slows."},
    {FRACTION(MusterImmunityConfig, launch, "launch", 0), .help = "To the speed of launches."},
};
static const MusterSchema immunity = {SCHEMA("Immunity", MusterImmunityConfig, immunity_fields)};

static const MusterField defence_fields[] = {
    {AMOUNT(MusterDefenceConfig, armor, "armor", 0), .help = "Taken off each hit, but not off damage over time."},
    {STRUCT(MusterDefenceConfig, immunity, "immunity", immunity), .help = "The part that has no effect."},
};
static const MusterSchema defence = {SCHEMA("Defence", MusterDefenceConfig, defence_fields)};

static const MusterEnum motions = {NAMES("TRACKING", "STRAIGHT", "BALLISTIC")};
static const MusterField projectile_fields[] = {
    {ENUM(MusterProjectileConfig, motion, "motion", motions), .help = "How it flies."},
    {NUMBER(MusterProjectileConfig, speed, "speed", 30, 0.001, FASTEST_METRES_PER_SECOND), .unit = "m/s",
     .help = "Over the ground."},
    {NUMBER(MusterProjectileConfig, radius, "radius", 0.1, 0, LARGEST_RADIUS), .unit = "m", .help = "Of its circle."},
    {SECONDS(MusterProjectileConfig, life_span, "lifeSpan", 5), .help = "After this it vanishes."},
    {INT(MusterProjectileConfig, pierce, "pierce", 1, 1, 1000), .help = "How many enemies it can hit."},
    {BOOL(MusterProjectileConfig, lead, "lead", false), .min_rules = 2,
     .help = "True: it is aimed at where a moving target will be."},
    {NUMBER(MusterProjectileConfig, spread, "spread", 0, 0, 360), .unit = "deg", .min_rules = 2,
     .help = "The whole width of the fan in which it flies, at random. A BALLISTIC one also falls short or long."},
    {INT(MusterProjectileConfig, count, "count", 1, 1, MOST_PROJECTILES_A_SHOT), .min_rules = 2,
     .help = "How many each shot fires."},
    {FX(MusterProjectileConfig, "with each projectile, and are attached to it"), .min_rules = 2},
    {LIST(MusterProjectileConfig, impact_fx, "impactFx", fx_config_item, MOST_FX), .min_rules = 2,
     .help = "Effects that start where it lands, or hits an enemy or a wall."},
};
static const MusterSchema projectile = {SCHEMA("ProjectileConfig", MusterProjectileConfig, projectile_fields)};

static const MusterField hit_fields[] = {
    {SECONDS(MusterHitConfig, anim_length, "animLength", 0.3), .help = "How long BEING_HIT lasts."},
    {FX(MusterHitConfig, "with each hit that it takes")},
};
static const MusterSchema hit = {SCHEMA("HitConfig", MusterHitConfig, hit_fields)};

static const MusterField death_fields[] = {
    {NUMBER(MusterDeathConfig, life_span, "lifeSpan", -1, -LONGEST_SECONDS, LONGEST_SECONDS), .unit = "s",
     .help = "From its first active tick to its death; negative is unlimited."},
    {SECONDS(MusterDeathConfig, despawn_delay, "despawnDelay", 3), .help = "How long its corpse stays."},
    {FX(MusterDeathConfig, "when it dies")},
    {SELECTOR(MusterDeathConfig, select, "select"), .min_rules = 2,
     .help = "Whom its effects land on; by default its corpse, which is the point of aim."},
    {EFFECTS(MusterDeathConfig, effects), .help = "What happens in the tick after its death."},
};
static const MusterSchema death = {SCHEMA("Death", MusterDeathConfig, death_fields)};

static const MusterField clip_fields[] = {
    {INT(MusterClip, index, "index", 0, 0, INT32_MAX), .help = "The renderer's number for the clip."},
    {SECONDS(MusterClip, length, "length", 1), .help = "At a play rate of 1."},
    {INT(MusterClip, start_frame, "startFrame", 0, 0, INT32_MAX), .help = "For the renderer."},
    {INT(MusterClip, end_frame, "endFrame", 30, 0, INT32_MAX), .help = "For the renderer."},
};
static const MusterSchema clip = {SCHEMA("Clip", MusterClip, clip_fields)};
const MusterField clip_item = {ITEM(clip)};

#define CLIPS(state, key)                                                                                              \
    LIST(MusterAnimationsConfig, clips[MUSTER_ANIM_##state], key, clip_item, MOST_CLIPS),                              \
        .help = "The clips of " #state "; none means one clip with all defaults."

static const MusterField animations_fields[] = {
    {CLIPS(IDLE, "idle")},           {CLIPS(MOVE, "move")},       {CLIPS(SLEEPING, "sleeping")},
    {CLIPS(BEING_HIT, "beingHit")},  {CLIPS(FALLING, "falling")}, {CLIPS(ATTACKING, "attacking")},
    {CLIPS(APPEARING, "appearing")}, {CLIPS(MONTAGE, "montage")}, {CLIPS(DYING, "dying")},
};
static const MusterSchema animations = {SCHEMA("Animations", MusterAnimationsConfig, animations_fields)};

bool muster_archetype_has_tag(const MusterArchetype *archetype, const char *tag) {
    for (int32_t i = 0; i < archetype->tags.count; i++) {
        if (strcmp(archetype->tags.items[i], tag) == 0) return true;
    }
    return archetype->move.flying && strcmp(tag, "flying") == 0;
}

static const MusterField tag_item = {.name = "", .kind = MUSTER_FIELD_TEXT, .max = MUSTER_NAME_SIZE - 1};

static bool check_archetype(const void *value, MusterError *error) {
    const char *name = ((const MusterArchetype *)value)->name;
    return (name && *name) || muster_refuse(error, "", "has an archetype with no name; name it");
}

static const MusterField archetype_fields[] = {
    {TEXT(MusterArchetype, name, "name", LONGEST_ARCHETYPE_NAME_BYTES), .help = "What spawns call it."},
    {NUMBER(MusterArchetype, score, "score", 1, -MOST_POINTS, MOST_POINTS), .help = "Credited to its killer."},
    {AMOUNT(MusterArchetype, cost, "cost", 0), .min_rules = 2, .help = "What one is worth. The rules do not use it."},
    {LIST(MusterArchetype, tags, "tags", tag_item, MOST_TAGS), .min_rules = 2,
     .help = "Free names, such as `armored`, for selectors and bonuses."},
    {SECTION(health, health), .help = "How much it can take."},
    {SECTION(shield, shield), .min_rules = 2, .help = "It is lost before health, and armour does not cover it."},
    {SECTION(energy, energy), .min_rules = 2, .help = "What its abilities cost."},
    {SECTION(collider, collider), .help = "Its body."},
    {SECTION(move, move), .help = "How it walks."},
    {SECTION(appear, appear), .help = "How it enters the world."},
    {SECTION(trace, trace), .help = "How it finds a target."},
    {SECTION(chase, chase), .help = "How it goes after a target."},
    {SECTION(patrol, patrol), .flags = MUSTER_FIELD_SWITCH, .help = "Wanders when it has no target or order."},
    {SECTION(sleep, sleeping), .flags = MUSTER_FIELD_SWITCH, .help = "Spawns asleep."},
    {SECTION(reinforce, reinforce), .flags = MUSTER_FIELD_SWITCH, .help = "Comes to an ally who is hit."},
    {SECTION(attack, attack), .help = "The timing and reach of its swing."},
    {SECTION(damage, weapon_damage_schema), .help = "What its hits take."},
    {SECTION(debuffs, debuffs), .help = "What else its hits do."},
    {SECTION(defence, defence), .help = "What protects it."},
    {SECTION(projectile, projectile), .help = "What it fires, when attack.mode is PROJECTILE."},
    {SECTION(hit, hit), .help = "How it takes a hit."},
    {SECTION(death, death), .help = "How it leaves the world."},
    {SECTION(animations, animations), .help = "The clips of each animation state."},
    {MAP(MusterArchetype, abilities, "abilities", ability_item, MUSTER_MAX_ABILITIES), .min_rules = 2,
     .help = "What it can cast, by name."},
    {ROW(MusterArchetype, events, "events", MUSTER_FIELD_FLAGS), .names = &muster_event_type_names,
     .default_value = (1 << MUSTER_EVENT_TYPE_COUNT) - 1, .flags = MUSTER_FIELD_UNHASHED,
     .help = "The event types that its agents raise. FX hosts raise `fx` events whatever stands here."},
};
const MusterSchema muster_archetype_schema = {SCHEMA("Archetype", MusterArchetype, archetype_fields),
                                              .check = check_archetype};
const MusterField archetype_item = {ITEM(muster_archetype_schema)};
