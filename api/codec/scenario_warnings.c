/* Each warning names a field, says what will happen, and gives the cure. */
#include "api/codec/scenario_warnings.h"

#include <math.h>

static const double tolerated_rounding = 0.02;

static void warn_of_rounding(const MusterArchetype *archetype, int32_t tick_rate, json_t *warnings) {
    const MusterAttackConfig *attack = &archetype->attack;
    double asked = attack->min_aim_time + attack->duration + attack->cooldown,
           period = muster_attack_period(attack, tick_rate);
    if (!attack->enable || attack->mode == MUSTER_MODE_SUICIDE || asked == 0 ||
        fabs(period - asked) <= tolerated_rounding * asked * (1 + 1e-9))
        return;
    json_array_append_new(
        warnings, json_sprintf("archetypes.%s.attack: repeats every %.4g s and not every %.4g s, because its times are "
                               "rounded to ticks; make them multiples of %.4g s, or raise tickRate",
                               archetype->name, period, asked, 1.0 / tick_rate));
}

static void warn_of_costs(const MusterArchetype *archetype, json_t *warnings) {
    for (int32_t i = 0; i < archetype->abilities.count; i++) {
        const MusterAbility *ability = &archetype->abilities.items[i];
        if (ability->energy > archetype->energy.max)
            json_array_append_new(
                warnings,
                json_sprintf(
                    "archetypes.%s.abilities.%s.energy: can never be paid; raise the archetype's energy.max to %g",
                    archetype->name, ability->name, ability->energy));
    }
}

void api_warn_of_archetypes(const MusterArchetypeList *archetypes, int32_t tick_rate, json_t *warnings) {
    for (int32_t i = 0; warnings && i < archetypes->count; i++) {
        warn_of_rounding(&archetypes->items[i], tick_rate, warnings);
        warn_of_costs(&archetypes->items[i], warnings);
    }
}

static void warn_of_statuses(const MusterScenario *scenario, json_t *warnings) {
    for (int32_t i = 0; warnings && i < scenario->statuses.count; i++) {
        const MusterStatusConfig *status = &scenario->statuses.items[i];
        if (status->effects.count > 0 && status->duration >= 0 && status->duration < status->interval)
            json_array_append_new(warnings, json_sprintf("statuses.%s.interval: is longer than its duration, so its "
                                                         "effects land only if it is renewed; make it %g or less",
                                                         status->name, status->duration));
    }
}

void api_warn_of_tags(const MusterScenario *scenario, const MusterArchetypeList *patch, json_t *warnings) {
    const MusterArchetypeList *archetypes = patch ? patch : &scenario->archetypes;
    MusterNameScope scope = {scenario, patch, .checks_tags = true};
    MusterError error;
    for (int32_t i = 0; warnings && i < archetypes->count; i++) {
        if (!muster_value_check_names(&muster_archetype_schema, &archetypes->items[i], scope, &error))
            json_array_append_new(
                warnings, json_sprintf("archetypes.%s.%s: %s", archetypes->items[i].name, error.field, error.message));
    }
    MusterScenario statuses = {.statuses = scenario->statuses};
    if (warnings && !patch && !muster_scenario_check_names(&statuses, scope, &error))
        json_array_append_new(warnings, json_sprintf("%s: %s", error.field, error.message));
}

void api_warn_of_scenario(const MusterScenario *scenario, json_t *warnings) {
    api_warn_of_archetypes(&scenario->archetypes, scenario->tick_rate, warnings);
    api_warn_of_tags(scenario, NULL, warnings);
    warn_of_statuses(scenario, warnings);
    api_warn_of_game(scenario, warnings);
    if (warnings && scenario->fog_line_of_sight && !scenario->fog)
        json_array_append_new(warnings,
                              json_string("fogLineOfSight: does nothing without fog; give \"fog\": true as well"));
}
