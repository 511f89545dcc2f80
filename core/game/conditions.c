/* A condition with a `for` has a timer, which must see every tick. All others are judged only where they matter. */
#include "game/conditions.h"

#include "game/count.h"
#include "world/game.h"
#include "world/selector.h"

static bool holds_count(TriggerPass *pass, const MusterCondition *condition) {
    double least = isnan(condition->at_least) && isnan(condition->at_most) ? 1 : condition->at_least;
    double enough = fmin(isnan(condition->at_most) ? least : condition->at_most + 1, INT32_MAX);
    int32_t count =
        count_agents(pass->world, condition->count.items, (int32_t)ceil(fmax(enough, 0)), pass->has_despawned);
    return !(count < least) && !(count > condition->at_most);
}

static int32_t team_of_counter(const MusterCondition *condition) {
    return condition->team == MUSTER_UNSET ? 0 : condition->team;
}

static bool holds_counter(const MusterWorld *world, const MusterCondition *condition) {
    int64_t value = counter_of(world, condition->counter, team_of_counter(condition))->value;
    return (isnan(condition->at_least) || value >= to_points(condition->at_least)) &&
           (isnan(condition->at_most) || value <= to_points(condition->at_most));
}

/* Returns whether any of the parts gives `verdict`. */
static bool finds_verdict(TriggerPass *pass, MusterConditions parts, bool verdict) {
    bool is_found = false;
    for (int32_t i = 0; i < parts.count; i++) {
        if (is_found) {
            condition_skip(pass, &parts.items[i], true);
        } else {
            is_found = condition_holds(pass, &parts.items[i]) == verdict;
        }
    }
    return is_found;
}

static bool holds_now(TriggerPass *pass, const MusterCondition *condition) {
    if (condition->tick != MUSTER_UNSET) return pass->world->scalars.tick >= condition->tick;
    if (condition->count.items) return holds_count(pass, condition);
    if (condition->counter) return holds_counter(pass->world, condition);
    if (condition->any.given) return finds_verdict(pass, condition->any, true);
    if (condition->all.given) return !finds_verdict(pass, condition->all, false);
    return !condition_holds(pass, condition->negated.items);
}

bool condition_holds(TriggerPass *pass, const MusterCondition *condition) {
    if (condition->duration == 0) return holds_now(pass, condition);
    int32_t *held = &pass->world->held_ticks.items[pass->next_timer++];
    *held = holds_now(pass, condition) ? *held + 1 : 0;
    return *held > world_ticks(pass->world, condition->duration);
}

void condition_skip(TriggerPass *pass, const MusterCondition *condition, bool keeps_time) {
    if (condition->duration > 0 && keeps_time) {
        condition_holds(pass, condition);
        return;
    }
    pass->next_timer += condition->duration > 0;
    MusterConditions parts = muster_condition_parts(condition);
    for (int32_t i = 0; i < parts.count; i++) condition_skip(pass, &parts.items[i], keeps_time);
}

bool condition_check(const MusterWorld *world, const MusterCondition *condition, MusterError *error) {
    MusterConditions parts = muster_condition_parts(condition);
    for (int32_t i = 0; i < parts.count; i++) {
        if (condition_check(world, &parts.items[i], error)) continue;
        return condition->negated.items ? muster_fail_within(error, "not")
                                        : muster_fail_within(error, "%s[%d]", condition->all.given ? "all" : "any", i);
    }
    return check_outside_selector(world, condition->count.items, "count", error);
}
