/* A status raises ENTER with its first stack, and EXIT when all its stacks go together. */
#include "world/statuses.h"

#include "muster/bisect.h"

int32_t find_status(const MusterScenario *scenario, const char *name) {
    const MusterStatusConfig *statuses = scenario->statuses.items;
    int32_t index = MUSTER_BISECT(i, 0, scenario->statuses.count, strcmp(statuses[i].name, name) < 0);
    return index < scenario->statuses.count && strcmp(statuses[index].name, name) == 0 ? index : -1;
}

HeldStatus *find_held_status(const MusterWorld *world, int32_t row, int32_t index) {
    for (int32_t i = 0; has_statuses(world, row) && i < statuses_per_agent(world); i++) {
        HeldStatus *held = &statuses_of(world, row)[i];
        if (held->stacks > 0 && held->index == index) return held;
    }
    return NULL;
}

static void announce(const Agent *agent, const HeldStatus *held, int state) {
    const MusterStatusConfig *config = config_of_status(agent->world, held);
    MusterStatusEvent *event = raise_record(agent, MUSTER_EVENT_STATUS, sizeof *event, state, held->source.id);
    if (event) copy_name(event->name, config->name);
    if (config->fx.count > 0)
        defer(agent, state == MUSTER_STATUS_ENTER ? DEFERRED_LISTED_FX : DEFERRED_STATUS_FX_END,
              (Deferred){.listed_fx = {&config->fx, agent->row, held->index + 1}});
}

static void sum_up(const Agent *agent) {
    int32_t set = status_set_of(statuses_of(agent->world, agent->row), statuses_per_agent(agent->world));
    agent->agents->status_sets[agent->row] = set;
    agent->ai->has_statuses = set != 0;
}

void status_remove(const Agent *agent, HeldStatus *held) {
    announce(agent, held, MUSTER_STATUS_EXIT);
    *held = (HeldStatus){0};
    sum_up(agent);
}

static HeldStatus *make_room(const Agent *agent) {
    HeldStatus *held = statuses_of(agent->world, agent->row), *end = held + statuses_per_agent(agent->world),
               *first_to_end = held;
    for (; held < end; held++) {
        if (held->stacks == 0) return held;
        if (held->end_tick < first_to_end->end_tick) first_to_end = held;
    }
    status_remove(agent, first_to_end);
    return first_to_end;
}

bool status_add(const Agent *agent, HeldStatus given) {
    const MusterStatusConfig *config = config_of_status(agent->world, &given);
    HeldStatus *held = find_held_status(agent->world, agent->row, given.index);
    int32_t old_stacks = held ? held->stacks : 0;
    given.stacks = (uint16_t)min_int(old_stacks + 1, config->max_stacks);
    given.end_tick =
        config->duration < 0 ? NEVER_TICK : agent->tick + max_int(1, world_ticks(agent->world, config->duration));
    given.effects_tick = held                        ? held->effects_tick
                         : config->effects.count > 0 ? agent->tick + status_interval(agent->world, config)
                                                     : NEVER_TICK;
    if (!held) held = make_room(agent);
    *held = given;
    sum_up(agent);
    if (old_stacks == 0) announce(agent, held, MUSTER_STATUS_ENTER);
    return given.stacks != old_stacks || config->flee;
}

void statuses_clear(const Agent *agent) {
    for (int32_t i = 0; agent->ai->has_statuses; i++) {
        HeldStatus *held = &statuses_of(agent->world, agent->row)[i];
        if (held->stacks > 0) status_remove(agent, held);
    }
}

int32_t statuses_due(const Agent *agent) {
    int32_t due = NEVER_TICK;
    for (int32_t i = 0; agent->ai->has_statuses && i < statuses_per_agent(agent->world); i++) {
        const HeldStatus *held = &statuses_of(agent->world, agent->row)[i];
        if (held->stacks > 0) due = min_int(due, min_int(held->end_tick, held->effects_tick));
    }
    return due;
}
