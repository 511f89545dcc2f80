/* A trigger fires at the end of a tick, and its commands act as if they had come just after it. */
#include "game/triggers.h"

#include "commands/commands.h"
#include "game/conditions.h"
#include "game/count.h"
#include "world/agent.h"
#include "world/game.h"
#include "world/teams.h"

/* Makes the command of an action, which borrows all from it. Returns the action's key, or NULL if it is no command. */
static const char *command_of(const MusterAction *action, MusterCommand *command) {
    if (action->apply.items) {
        *command = (MusterCommand){MUSTER_COMMAND_APPLY, .apply = action->apply.items->apply};
        return "apply";
    }
    if (action->terrain.items) {
        *command = (MusterCommand){MUSTER_COMMAND_EDIT_TERRAIN, .terrain = action->terrain.items->terrain};
        return "terrain";
    }
    if (action->order.items) {
        *command = (MusterCommand){MUSTER_COMMAND_ORDER, .orders = {action->order.items, 1, true}};
        return "order";
    }
    if (action->spawn.items) {
        *command = (MusterCommand){MUSTER_COMMAND_SPAWN, .spawns = {action->spawn.items, 1, true}};
        return "spawn";
    }
    *command = (MusterCommand){MUSTER_COMMAND_DESPAWN,
                               .despawn = {.team = MUSTER_UNSET, .select = {action->despawn.items, 1, true}}};
    return action->despawn.items ? "despawn" : NULL;
}

/* A command's error starts with its own key, such as `spawns[0]`, which the action does not have. */
static void drop_first_key(MusterError *error) {
    const char *rest = error->field + strcspn(error->field, ".");
    rest += *rest == '.';
    memmove(error->field, rest, strlen(rest) + 1);
}

static bool check_action(MusterWorld *world, const MusterAction *action, MusterError *error) {
    MusterCommand command;
    const char *key = command_of(action, &command);
    if (!key)
        return !action->add.items || check_outside_selector(world, action->add.items->per.items, "add.per", error);
    if (command_check(world, &command, error)) return true;
    if (!action->apply.items && !action->terrain.items) drop_first_key(error);
    return muster_fail_within(error, "%s", key);
}

static bool check_trigger(MusterWorld *world, const MusterTrigger *trigger, MusterError *error) {
    for (int32_t i = 0; i < trigger->actions.count; i++) {
        if (!check_action(world, &trigger->actions.items[i], error)) return muster_fail_within(error, "do[%d]", i);
    }
    return condition_check(world, trigger->when.items, error) || muster_fail_within(error, "when");
}

bool triggers_check(MusterWorld *world, MusterError *error) {
    for (int32_t i = 0; i < world->scenario.triggers.count; i++) {
        if (!check_trigger(world, &world->scenario.triggers.items[i], error))
            return muster_fail_within(error, "triggers[%d]", i);
    }
    return true;
}

/* Nobody is there to hear of a refusal, so the action is left out. Only a lack of memory or time spoils the tick. */
static bool try_command(MusterWorld *world, const MusterCommand *command) {
    MusterError error;
    if (command_run(world, command, &error)) return true;
    world->memory.has_run_out |= error.status == MUSTER_OUT_OF_MEMORY;
    return false;
}

/* A spawn that does not fit becomes a wave of the next tick, which brings as many as there is room for. */
static void run_spawn(MusterWorld *world, MusterCommand command) {
    MusterSpawn spawn = *command.spawns.items;
    spawn_fill_in(&spawn);
    if (spawn.count > room_for_agents(world)) spawn.at_tick = world->scalars.tick + 1;
    command.spawns.items = &spawn;
    if (try_command(world, &command)) announce_group(world, &spawn, world->results.items[0]);
}

static void run_add(TriggerPass *pass, const MusterCounterChange *add) {
    int32_t times = add->per.items ? count_agents(pass->world, add->per.items, INT32_MAX, pass->has_despawned) : 1;
    counter_add(pass->world, add->counter, add->team, add->amount, times);
}

static void run_action(TriggerPass *pass, const MusterAction *action) {
    MusterWorld *world = pass->world;
    MusterCommand command;
    if (command_of(action, &command)) {
        if (action->spawn.items) run_spawn(world, command);
        if (!action->spawn.items && try_command(world, &command))
            pass->has_despawned |= action->despawn.items && world->results.items[0].count > 0;
    } else if (action->add.items) {
        run_add(pass, action->add.items);
    } else if (world->scalars.outcome.tick == 0) {
        outcome_set(world, world->scalars.tick, action->win, MUSTER_TRIGGER);
    }
}

static void fire(TriggerPass *pass, const MusterTrigger *trigger) {
    MusterWorld *world = pass->world;
    MusterTriggerEvent *event = raise_world_event(world, MUSTER_EVENT_TRIGGER);
    event->is_secret = world->scenario.fog && !trigger->is_public;
    copy_name(event->name, trigger->name ? trigger->name : "");
    for (int32_t i = 0; i < trigger->actions.count && !should_abort(world); i++)
        run_action(pass, &trigger->actions.items[i]);
}

void triggers_run(MusterWorld *world) {
    if (outcome_is_final(world)) return;
    TriggerPass pass = {.world = world};
    int32_t tick = world->scalars.tick;
    for (int32_t i = 0; i < world->scenario.triggers.count && !should_abort_at(world, i); i++) {
        const MusterTrigger *trigger = &world->scenario.triggers.items[i];
        int32_t *ready_tick = &world->trigger_ready_ticks.items[i];
        if (tick < *ready_tick) {
            condition_skip(&pass, trigger->when.items, *ready_tick != NEVER_TICK);
        } else if (condition_holds(&pass, trigger->when.items)) {
            *ready_tick = isnan(trigger->repeat) ? NEVER_TICK : tick + world_ticks(world, trigger->repeat);
            fire(&pass, trigger);
        }
    }
}
