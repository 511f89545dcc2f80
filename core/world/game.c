/* Keeping the tables of a game, and its counters. */
#include "world/game.h"

#include "muster/bisect.h"
#include "world/agent.h"

#include <assert.h>

static const double largest_value = 1e12 * MUSTER_POINT;

static int32_t timer_count(const MusterCondition *condition) {
    MusterConditions parts = muster_condition_parts(condition);
    int32_t count = condition->duration > 0;
    for (int32_t i = 0; i < parts.count; i++) count += timer_count(&parts.items[i]);
    return count;
}

static int32_t timers_in(const MusterScenario *scenario) {
    int32_t count = 0;
    for (int32_t i = 0; i < scenario->triggers.count; i++) count += timer_count(scenario->triggers.items[i].when.items);
    return count;
}

static bool fill_with_zeros(Memory *memory, Ids *ticks, int32_t count) {
    if (!ARRAY_RESERVE_TOTAL(memory, ticks, count)) return false;
    while (ticks->count < count) ticks->items[ticks->count++] = 0;
    return true;
}

static int64_t first_value(const MusterWorld *world, int32_t row) {
    return to_points(world->scenario.counters.items[row / MUSTER_TEAM_COUNT].amount);
}

bool game_begin(MusterWorld *world) {
    const MusterScenario *scenario = &world->scenario;
    int32_t rows = scenario->counters.count * MUSTER_TEAM_COUNT;
    if (!ARRAY_RESERVE_TOTAL(&world->memory, &world->counters, rows)) return false;
    for (int32_t row = 0; row < rows; row++)
        world->counters.items[world->counters.count++] =
            (CounterState){first_value(world, row), first_value(world, row)};
    return fill_with_zeros(&world->memory, &world->power_ready_ticks, scenario->powers.count * MUSTER_TEAM_COUNT) &&
           fill_with_zeros(&world->memory, &world->trigger_ready_ticks, scenario->triggers.count) &&
           fill_with_zeros(&world->memory, &world->held_ticks, timers_in(scenario));
}

bool game_is_sound(const MusterWorld *world) {
    const MusterScenario *scenario = &world->scenario;
    return world->counters.count == scenario->counters.count * MUSTER_TEAM_COUNT &&
           world->power_ready_ticks.count == scenario->powers.count * MUSTER_TEAM_COUNT &&
           world->trigger_ready_ticks.count == scenario->triggers.count &&
           world->held_ticks.count == timers_in(scenario);
}

static uint32_t teams_of_players(const MusterScenario *scenario) {
    uint32_t teams = 0;
    for (int32_t i = 0; i < scenario->seats.count; i++)
        teams |= mask_of_teams(scenario->seats.items[i].teams.items, scenario->seats.items[i].teams.count);
    for (int32_t i = 0; i < scenario->powers.count; i++)
        teams |= mask_of_teams(scenario->powers.items[i].teams.items, scenario->powers.items[i].teams.count);
    return teams;
}

uint32_t teams_named_in(const MusterScenario *scenario) {
    if (scenario->counters.count + scenario->powers.count == 0) return 0;
    uint32_t teams = teams_of_players(scenario);
    return teams ? teams : 1;
}

uint32_t muster_scenario_teams(const MusterScenario *scenario) {
    uint32_t teams = 1 | teams_of_players(scenario);
    for (int32_t i = 0; i < scenario->spawns.count; i++) teams |= 1U << scenario->spawns.items[i].team;
    for (int32_t i = 0; i < scenario->triggers.count; i++) {
        const MusterTrigger *trigger = &scenario->triggers.items[i];
        for (int32_t j = 0; j < trigger->actions.count; j++) {
            const MusterSpawn *spawn = trigger->actions.items[j].spawn.items;
            if (spawn) teams |= 1U << spawn->team;
        }
    }
    return teams;
}

CounterState *counter_of(const MusterWorld *world, const char *name, int32_t team) {
    const MusterCounterAmounts *counters = &world->scenario.counters;
    int32_t index = MUSTER_BISECT(i, 0, counters->count, strcmp(counters->items[i].name, name) < 0);
    assert(index < counters->count && team >= 0 && team < MUSTER_TEAM_COUNT);
    return &world->counters.items[index * MUSTER_TEAM_COUNT + team];
}

void counter_add(const MusterWorld *world, const char *name, int32_t team, double amount, int32_t times) {
    CounterState *counter = counter_of(world, name, team);
    double rough = (double)counter->value + amount * MUSTER_POINT * times;
    counter->value = fabs(rough) < largest_value ? counter->value + to_points(amount) * times
                                                 : (int64_t)copysign(largest_value, rough);
}

void counters_announce(MusterWorld *world) {
    for (int32_t row = 0; row < world->counters.count; row++) {
        CounterState *counter = &world->counters.items[row];
        if (counter->value == counter->announced) continue;
        MusterCounterEvent *event = raise_world_event(world, MUSTER_EVENT_COUNTER);
        event->base.team = (uint8_t)(row % MUSTER_TEAM_COUNT);
        event->value = counter->announced = counter->value;
        copy_name(event->name, world->scenario.counters.items[row / MUSTER_TEAM_COUNT].name);
    }
}

bool has_changed_counter(const MusterWorld *world, int32_t team) {
    for (int32_t row = team; row < world->counters.count; row += MUSTER_TEAM_COUNT) {
        if (world->counters.items[row].value != first_value(world, row)) return true;
    }
    return false;
}

int32_t find_power(const MusterScenario *scenario, const char *name) {
    int32_t index = MUSTER_BISECT(i, 0, scenario->powers.count, strcmp(scenario->powers.items[i].name, name) < 0);
    assert(index < scenario->powers.count);
    return index;
}

double muster_world_counter(const MusterWorld *world, int32_t index, int32_t team) {
    return (double)world->counters.items[index * MUSTER_TEAM_COUNT + team].value / MUSTER_POINT;
}

int32_t muster_world_power_ready_tick(const MusterWorld *world, int32_t index, int32_t team) {
    return world->power_ready_ticks.items[index * MUSTER_TEAM_COUNT + team];
}
