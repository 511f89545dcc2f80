/* Each warning names a field, says what will happen, and gives the cure. */
#include "api/codec/scenario_warnings.h"

#include <math.h>

static const double tolerated_rounding = 0.02;

void api_warn_of_archetypes(const MusterArchetypeList *archetypes, int32_t tick_rate, json_t *warnings) {
    for (int32_t i = 0; warnings && i < archetypes->count; i++) {
        const MusterAttackConfig *attack = &archetypes->items[i].attack;
        double asked = attack->min_aim_time + attack->duration + attack->cooldown,
               period = muster_attack_period(attack, tick_rate);
        if (!attack->enable || attack->mode == MUSTER_MODE_SUICIDE || asked == 0 ||
            fabs(period - asked) <= tolerated_rounding * asked * (1 + 1e-9))
            continue;
        json_array_append_new(
            warnings,
            json_sprintf("archetypes.%s.attack: repeats every %.4g s and not every %.4g s, because its times are "
                         "rounded to ticks; make them multiples of %.4g s, or raise tickRate",
                         archetypes->items[i].name, period, asked, 1.0 / tick_rate));
    }
}

void api_warn_of_scenario(const MusterScenario *scenario, json_t *warnings) {
    api_warn_of_archetypes(&scenario->archetypes, scenario->tick_rate, warnings);
    if (warnings && scenario->fog_line_of_sight && !scenario->fog)
        json_array_append_new(warnings,
                              json_string("fogLineOfSight: does nothing without fog; give \"fog\": true as well"));
}
