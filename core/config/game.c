/* The schemas of counters, triggers and powers. */
#include "config/fields.h"
#include "muster/command.h"

#include <math.h>

enum { MOST_PARTS = 64, MOST_ACTIONS = 64, DEEPEST_CONDITION = 8 };

static bool check_amount(const void *value, MusterError *error) {
    return check_is_named(((const MusterCounterAmount *)value)->name, error);
}

static const MusterField counter_fields[] = {
    {TEXT(MusterCounterAmount, name, "name", MUSTER_NAME_SIZE - 1), .help = "What triggers and powers call it."},
    {NUMBER(MusterCounterAmount, amount, "amount", 0, -MOST_POINTS, MOST_POINTS),
     .help = "What each team starts with."},
};
static const MusterSchema counter = {SCHEMA("Counter", MusterCounterAmount, counter_fields), .check = check_amount};
const MusterField counter_item = {ITEM(counter)};

static bool check_change(const void *value, MusterError *error) {
    return ((const MusterCounterChange *)value)->counter ||
           muster_refuse(error, "counter", "is missing; give the name of one");
}

enum { EFFECT_CHANGE_FIELDS = 2 };
static const MusterField change_fields[] = {
    {NAME_OF(MusterCounterChange, counter, "counter", MUSTER_REFERS_TO_COUNTER), .help = "Which."},
    {NUMBER(MusterCounterChange, amount, "amount", 1, -MOST_POINTS, MOST_POINTS), .help = "Negative takes away."},
    {INT(MusterCounterChange, team, "team", 0, 0, MUSTER_TEAM_COUNT - 1), .help = "Whose."},
    {SELECTOR(MusterCounterChange, per, "per"), .help = "The amount counts once for each whom this picks."},
};
static const MusterSchema change = {SCHEMA("AddAction", MusterCounterChange, change_fields), .check = check_change};
static const MusterField change_item = {ITEM(change)};
static const MusterSchema effect_change = {"AddEffect", sizeof(MusterCounterChange), change_fields,
                                           EFFECT_CHANGE_FIELDS, .check = check_change};
const MusterField counter_change_item = {ITEM(effect_change)};

static const MusterSchema condition;
static const MusterField condition_item = {ITEM(condition)};

#define BOUND(member, key) NUMBER(MusterCondition, member, key, 0, -1e12, 1e12), .flags = MUSTER_FIELD_OPTIONAL
#define PARTS(member) LIST(MusterCondition, member, #member, condition_item, MOST_PARTS), .flags = MUSTER_FIELD_OPTIONAL

enum { CONDITION_KINDS = 6 };
static const MusterField condition_fields[] = {
    {OPTIONAL_INT(MusterCondition, tick, "tick", 0, MUSTER_LAST_TICK), .help = "Holds from this tick on."},
    {SELECTOR(MusterCondition, count, "count"),
     .help = "Holds while the number whom this picks is in range; with no range, while there is any."},
    {NAME_OF(MusterCondition, counter, "counter", MUSTER_REFERS_TO_COUNTER),
     .help = "Holds while this counter is in range."},
    {PARTS(all), .help = "Holds while all of these do."},
    {PARTS(any), .help = "Holds while one of these does."},
    {BOX(MusterCondition, negated, "not", condition_item), .help = "Holds while this does not."},
    {OPTIONAL_INT(MusterCondition, team, "team", 0, MUSTER_TEAM_COUNT - 1),
     .help = "Whose counter; by default team 0's."},
    {BOUND(at_least, "atLeast"), .help = "The low end of the range."},
    {BOUND(at_most, "atMost"), .help = "Its high end."},
    {SECONDS(MusterCondition, duration, "for", 0),
     .help = "It counts only once it has held for this long without a break."},
};

static bool check_condition(const void *value, MusterError *error) {
    const MusterCondition *when = value;
    if (!check_has_one_key(condition_fields, CONDITION_KINDS, value, "{\"tick\": 100}", "all or any", error))
        return false;
    if ((when->all.given || when->any.given) && muster_condition_parts(when).count == 0)
        return muster_refuse(error, when->all.given ? "all" : "any", "is empty; give at least one condition");
    bool has_range = !isnan(when->at_least) || !isnan(when->at_most);
    if (has_range && !when->counter && !when->count.items)
        return muster_refuse(error, isnan(when->at_least) ? "atMost" : "atLeast",
                             "goes with count or counter; leave it out");
    if (when->counter && !has_range) return muster_refuse(error, "atLeast", "is missing; give it, or atMost, or both");
    if (when->at_least > when->at_most)
        return muster_refuse(error, "atLeast", "is above atMost, so it never holds; swap them");
    return when->counter || when->team == MUSTER_UNSET ||
           muster_refuse(error, "team", "goes with counter; to count a team's agents, give teams in the selector");
}

static const MusterSchema condition = {SCHEMA("Condition", MusterCondition, condition_fields),
                                       .check = check_condition};

static const MusterField apply_item = {ITEM(apply_command_schema)}, terrain_item = {ITEM(terrain_edit_schema)};

static const MusterField action_fields[] = {
    {BOX(MusterAction, apply, "apply", apply_item), .help = "As agents:apply does."},
    {BOX(MusterAction, order, "order", group_order_item), .help = "One order, as agents:command takes it."},
    {BOX(MusterAction, spawn, "spawn", spawn_item), .help = "One spawn, as agents:spawn takes it, with no atTick."},
    {SELECTOR(MusterAction, despawn, "despawn"), .help = "Despawns those whom this picks."},
    {BOX(MusterAction, terrain, "terrain", terrain_item), .help = "As terrain:edit does."},
    {BOX(MusterAction, add, "add", change_item), .help = "Changes a team's counter."},
    {OPTIONAL_INT(MusterAction, win, "win", 0, MUSTER_TEAM_COUNT - 1), .help = "This team wins, with its allies."},
    {BOOL(MusterAction, draw, "draw", false), .flags = MUSTER_FIELD_OPTIONAL, .help = "True: the game is a draw."},
};

static bool check_action(const void *value, MusterError *error) {
    const MusterAction *action = value;
    if (action->spawn.items && action->spawn.items->at_tick != MUSTER_UNSET)
        return muster_refuse(error, "spawn.atTick", "has no meaning here, where the trigger says when; leave it out");
    if (action->apply.items && action->apply.items->apply.query.source_id != MUSTER_NOBODY)
        return muster_refuse(error, "apply.sourceId", "has no meaning here, since a trigger is no agent; leave it out");
    return check_has_one_key(action_fields, MUSTER_COUNT_OF(action_fields), value, "{\"win\": 0}", "do", error);
}

static const MusterSchema action = {SCHEMA("Action", MusterAction, action_fields), .check = check_action};
static const MusterField action_item = {ITEM(action)};

static bool fits_depth(const MusterCondition *when, int32_t depth) {
    MusterConditions parts = muster_condition_parts(when);
    for (int32_t i = 0; i < parts.count && depth > 0; i++) {
        if (!fits_depth(&parts.items[i], depth - 1)) return false;
    }
    return depth > 0;
}

static bool check_trigger(const void *value, MusterError *error) {
    const MusterCondition *when = ((const MusterTrigger *)value)->when.items;
    if (!when) return muster_refuse(error, "when", "is missing; give one, such as {\"tick\": 100}");
    return fits_depth(when, DEEPEST_CONDITION) || muster_fail(error, MUSTER_INVALID_ARGUMENT, "when",
                                                              "has more than %d levels; flatten it", DEEPEST_CONDITION);
}

static const MusterField trigger_fields[] = {
    {TEXT(MusterTrigger, name, "name", MUSTER_NAME_SIZE - 1), .help = "What its event calls it."},
    {BOX(MusterTrigger, when, "when", condition_item), .help = "It fires at the end of a tick in which this holds."},
    {LIST(MusterTrigger, actions, "do", action_item, MOST_ACTIONS), .help = "What it then does, in turn."},
    {SECONDS(MusterTrigger, repeat, "repeat", 0), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "The least time between firings. Without it, it fires once."},
    {BOOL(MusterTrigger, is_public, "public", false),
     .help = "Under fog, the seats get its event only if this is true."},
};
static const MusterSchema trigger = {SCHEMA("Trigger", MusterTrigger, trigger_fields), .check = check_trigger};
const MusterField trigger_item = {ITEM(trigger)};

static const MusterField cost_fields[] = {
    {TEXT(MusterCounterAmount, name, "name", MUSTER_NAME_SIZE - 1), .refers_to = MUSTER_REFERS_TO_COUNTER,
     .help = "Of a counter."},
    {AMOUNT(MusterCounterAmount, amount, "amount", 0), .help = "What each use takes from it."},
};
static const MusterSchema cost = {SCHEMA("Cost", MusterCounterAmount, cost_fields)};
static const MusterField cost_item = {ITEM(cost)};

static bool lands_on_point(const MusterEffect *effect) {
    const MusterSpawn *spawn = effect->spawn.items;
    return effect->fx.items || (spawn && isnan(spawn->at[0]) && isnan(spawn->area[0]) && !spawn->positions.given);
}

bool muster_power_needs_point(const MusterPower *power) {
    const MusterSelector *selector = power->select.items;
    bool needs = power->zone || power->clearance > 0 || power->fx.count > 0 || (selector && !isnan(selector->radius));
    for (int32_t i = 0; i < power->effects.count; i++) {
        const MusterEffect *effect = &power->effects.items[i];
        needs |= selector ? effect->teleport.items && isnan(effect->teleport.items->to[0]) : lands_on_point(effect);
    }
    return needs;
}

bool muster_power_is_for(const MusterPower *power, int32_t team) {
    bool is_for = !power->teams.given;
    for (int32_t i = 0; i < power->teams.count; i++) is_for |= power->teams.items[i] == team;
    return is_for;
}

static bool check_power(const void *value, MusterError *error) {
    const MusterPower *power = value;
    for (int32_t i = 0; i < power->effects.count && !power->select.items; i++) {
        if (!muster_effect_needs_no_subject(&power->effects.items[i]))
            return muster_fail(error, MUSTER_INVALID_ARGUMENT, "select",
                               "is missing, but effects[%d] needs agents to land on; give one, such as {\"radius\": 5}",
                               i);
    }
    return check_is_plain_name(power->name, "power", error);
}

static const MusterField power_fields[] = {
    {TEXT(MusterPower, name, "name", MUSTER_NAME_SIZE - 1), .help = "What players call it."},
    {MAP(MusterPower, cost, "cost", cost_item, MUSTER_MAX_COUNTERS), .flags = MUSTER_FIELD_BARE_VALUES,
     .help = "What a use takes from each of these counters of its team."},
    {SECONDS(MusterPower, cooldown, "cooldown", 0), .help = "From one use until the same team's next."},
    {LIST(MusterPower, teams, "teams", team_item, MUSTER_TEAM_COUNT), .flags = MUSTER_FIELD_OPTIONAL,
     .help = "Who has it; by default all."},
    {NAME_OF(MusterPower, zone, "zone", MUSTER_REFERS_TO_ZONE), .help = "The point of aim must be in this zone."},
    {METRES(MusterPower, snap, "snap", 0),
     .help = "The point moves to the middle of its square, in a grid of this size."},
    {NUMBER(MusterPower, clearance, "clearance", 0, 0, 1000), .unit = "m",
     .help = "No wall, pit or known building may be this near to the point."},
    {SELECTOR(MusterPower, select, "select"),
     .help = "Whom its effects land on. Without it they happen at the point, once."},
    {EFFECTS(MusterPower, effects), .help = "What it does."},
    {FX(MusterPower, "with each use, at the point")},
};
static const MusterSchema power = {SCHEMA("Power", MusterPower, power_fields), .check = check_power};
const MusterField power_item = {ITEM(power)};
