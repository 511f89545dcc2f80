/* The commands for a selection of agents, which are orders and despawning. They are only stored with the agents here,
 * and take effect in the next tick. */
#include "commands/commands.h"
#include "world/gauges.h"
#include "world/orders.h"
#include "world/pool.h"
#include "world/reach.h"

/* An order for a whole team or a selector may visit every agent, so one command may hold only this many. */
enum { MOST_TEAM_ORDERS = 256 };

static bool refuse(MusterRejectReason *reason, MusterRejectReason why) {
    *reason = why;
    return false;
}

bool can_follow(const CompiledArchetype *archetype, const MusterOrder *order, MusterRejectReason *reason) {
    bool walks = muster_order_is_move(order->type) || order->type == MUSTER_ORDER_PATROL ||
                 order->type == MUSTER_ORDER_FOLLOW || order->type == MUSTER_ORDER_STEER;
    bool attacks = order->type == MUSTER_ORDER_ATTACK || order->type == MUSTER_ORDER_ATTACK_GROUND;
    if (walks && archetype->speed == 0) return refuse(reason, MUSTER_REJECT_IMMOVABLE);
    if (attacks && !archetype->config->attack.enable) return refuse(reason, MUSTER_REJECT_CANNOT_ATTACK);
    return !order->ability || find_ability(archetype, ability_key(order->ability)) >= 0 ||
           refuse(reason, MUSTER_REJECT_NO_ABILITY);
}

/* With no selector and no target, the effects would land on the caster. */
static bool needs_target(const MusterAbility *ability) {
    bool hurts = false;
    for (int32_t i = 0; i < ability->effects.count; i++) hurts |= ability->effects.items[i].damage.given;
    return hurts && ability->range > 0 && !ability->select.items;
}

/* An order that is queued is not judged now, and waits for its cooldown and energy when its turn comes. */
static bool can_cast(const MusterWorld *world, const MusterOrder *order, int32_t row, MusterRejectReason *reason) {
    int32_t index = find_ability(archetype_of(world, row), ability_key(order->ability));
    const MusterAbility *ability = &archetype_of(world, row)->config->abilities.items[index];
    const MusterSelector *selector = ability->select.items;
    if (!muster_order_has_target(order) && needs_target(ability)) return refuse(reason, MUSTER_REJECT_INVALID_TARGET);
    if (order->queue) return true;
    if (gauges_of(world, row)->ready_ticks[index] > world->scalars.tick + 1)
        return refuse(reason, MUSTER_REJECT_ON_COOLDOWN);
    if (gauges_of(world, row)->energy < to_points(ability->energy)) return refuse(reason, MUSTER_REJECT_NO_ENERGY);
    return !muster_order_has_target(order) || !selector || !selector_picks_target(selector) ||
           selector_keeps(world, selector, source_of_row(world, row), pool_find(world, order->target_id)) ||
           refuse(reason, MUSTER_REJECT_INVALID_TARGET);
}

static bool can_attack(const MusterWorld *world, int32_t row, int32_t target, MusterRejectReason *reason) {
    const CompiledArchetype *archetype = archetype_of(world, row);
    bool is_friendly = archetype->target_relation == MUSTER_ENEMY &&
                       are_allied(&world->relations, team_of(world, row), team_of(world, target));
    return is_fair_game(world, archetype, source_of_row(world, row), target) ||
           refuse(reason, is_friendly ? MUSTER_REJECT_FRIENDLY_TARGET : MUSTER_REJECT_INVALID_TARGET);
}

static bool can_take_order(const MusterWorld *world, const MusterOrder *order, int32_t row,
                           MusterRejectReason *reason) {
    const Agents *agents = &world->agents;
    if (!is_alive(&agents->ai_states[row])) return refuse(reason, MUSTER_REJECT_DEAD);
    if (!can_follow(archetype_of(world, row), order, reason)) return false;
    if (order->queue && queue_length(world, row) == MUSTER_MAX_QUEUED_ORDERS)
        return refuse(reason, MUSTER_REJECT_QUEUE_FULL);
    if (!muster_order_has_target(order)) return !order->ability || can_cast(world, order, row, reason);
    int32_t target = pool_find(world, order->target_id);
    if (target == NO_ROW || !is_alive(&agents->ai_states[target]) || agents->ai_states[target].is_despawning) {
        return refuse(reason, MUSTER_REJECT_INVALID_TARGET);
    }
    if (order->type == MUSTER_ORDER_FOLLOW) return target != row || refuse(reason, MUSTER_REJECT_INVALID_TARGET);
    return order->ability ? can_cast(world, order, row, reason) : can_attack(world, row, target, reason);
}

static bool is_selected_team(const MusterWorld *world, const MusterSelection *selection, int32_t row) {
    const AiState *ai = &world->agents.ai_states[row];
    return team_of(world, row) == selection->team && is_alive(ai) && !ai->is_despawning;
}

/* For a selector this picks its agents, which also makes the room that picking them again will need. */
static int64_t most_selected(MusterWorld *world, const MusterSelection *selection) {
    if (!selection->select.items)
        return selection->agents.given ? selection->agents.count : world->teams[selection->team].alive;
    Selection picking = selection_from_outside(selection->select.items);
    select_agents(world, &picking, &world->memory, &world->candidates);
    return world->candidates.count;
}

static void take_or_reject(MusterWorld *world, const MusterOrder *order, int32_t id, int32_t row) {
    MusterRejectReason reason = row == NO_ROW ? MUSTER_REJECT_NOT_FOUND : MUSTER_REJECT_DESPAWNING;
    if (row == NO_ROW || world->agents.ai_states[row].is_despawning ||
        (order && !can_take_order(world, order, row, &reason))) {
        results_reject(world, id, reason);
    } else if (!world->agents.ai_states[row].is_selected) {
        world->agents.ai_states[row].is_selected = true;
        world->spare_ids.items[world->spare_ids.count++] = row;
    }
}

/* Lists in `spare_ids` the selected rows that can take the order, or that can be despawned if `order` is NULL. It adds
 * a result, in which the others are rejected. */
static Ids *select_rows(MusterWorld *world, const MusterSelection *selection, const MusterOrder *order) {
    Ids *rows = &world->spare_ids;
    MusterResult *result = results_add(world);
    rows->count = 0;
    for (int32_t i = 0; i < selection->agents.count; i++)
        take_or_reject(world, order, selection->agents.items[i], pool_find(world, selection->agents.items[i]));
    for (int32_t i = 0; selection->team != MUSTER_UNSET && i < world->handles_by_id.count; i++) {
        int32_t row = row_of(world, world->handles_by_id.items[i]);
        if (row != NO_ROW && is_selected_team(world, selection, row))
            take_or_reject(world, order, world->agents.id[row], row);
    }
    for (int64_t i = 0, count = selection->select.items ? most_selected(world, selection) : 0; i < count; i++)
        take_or_reject(world, order, world->candidates.items[i].id, world->candidates.items[i].row);
    for (int32_t i = 0; i < rows->count; i++) world->agents.ai_states[rows->items[i]].is_selected = false;
    result->count = rows->count;
    return rows;
}

bool check_order(const MusterWorld *world, const MusterOrder *order, MusterError *error) {
    return check_on_field(world, order->to, "to", error) &&
           (!order->ability || muster_value_check_names(&muster_order_schema, order,
                                                        (MusterNameScope){.scenario = &world->scenario}, error));
}

static bool reserve_selections(MusterWorld *world, int64_t count, int64_t largest, int64_t total, MusterError *error) {
    if (world->memory.has_run_out) return muster_fail_memory(error);
    return results_reserve(world, count, total, error) &&
           (ARRAY_RESERVE_TOTAL(&world->memory, &world->spare_ids, largest) || muster_fail_memory(error));
}

bool muster_world_check_orders(const MusterWorld *world, const MusterCommand *command, MusterError *error) {
    int32_t team_orders = 0;
    for (int32_t i = 0; i < command->orders.count; i++) {
        const MusterGroupOrder *group = &command->orders.items[i];
        if (!check_order(world, &group->order, error) ||
            !check_outside_selector(world, group->selection.select.items, "select", error))
            return muster_fail_within(error, "orders[%d]", i);
        team_orders += !group->selection.agents.given;
    }
    return team_orders <= MOST_TEAM_ORDERS ||
           muster_fail(error, MUSTER_LIMIT_EXCEEDED, "orders",
                       "has more than %d orders for whole teams or selectors; send them in several requests",
                       MOST_TEAM_ORDERS);
}

static bool check_orders(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    return muster_world_check_orders(world, command, error);
}

static bool reserve_orders(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    int64_t total = 0, largest = 0, queued = 0;
    for (int32_t i = 0; i < command->orders.count; i++) {
        const MusterGroupOrder *group = &command->orders.items[i];
        int64_t count = most_selected(world, &group->selection);
        if (!group_reserve(world, &group->order, count)) return muster_fail_memory(error);
        queued += group->order.queue ? count : 0;
        total += count;
        largest = count > largest ? count : largest;
    }
    if (!queues_reserve(world, queued)) return muster_fail_memory(error);
    return reserve_selections(world, command->orders.count, largest, total, error);
}

static bool execute_orders(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    (void)error;
    for (int32_t i = 0; i < command->orders.count; i++) {
        const MusterGroupOrder *group = &command->orders.items[i];
        const Ids *rows = select_rows(world, &group->selection, &group->order);
        give_order(world, &group->order, rows->items, rows->count);
    }
    return true;
}

const CommandSteps order_steps = {check_orders, reserve_orders, execute_orders};

static bool check_despawn(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    return check_outside_selector(world, command->despawn.select.items, "select", error);
}

static bool reserve_despawn(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    int64_t most = most_selected(world, &command->despawn);
    return reserve_selections(world, 1, most, most, error);
}

static bool execute_despawn(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    (void)error;
    const Ids *rows = select_rows(world, &command->despawn, NULL);
    for (int32_t i = 0; i < rows->count; i++) {
        world->agents.ai_states[rows->items[i]].is_despawning = true;
        world->agents.life_due[rows->items[i]] = 0;
    }
    return true;
}

const CommandSteps despawn_steps = {check_despawn, reserve_despawn, execute_despawn};
