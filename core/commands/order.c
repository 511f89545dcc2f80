/* The commands for a selection of agents, which are orders and despawning. They are only stored with the agents here,
 * and take effect in the next tick. */
#include "commands/commands.h"
#include "world/orders.h"
#include "world/pool.h"

/* An order for a whole team visits every agent, so one command may hold only this many. */
enum { MOST_TEAM_ORDERS = 256 };

static bool refuse(MusterRejectReason *reason, MusterRejectReason why) {
    *reason = why;
    return false;
}

bool can_follow(const CompiledArchetype *archetype, const MusterOrder *order, MusterRejectReason *reason) {
    bool walks = order->type == MUSTER_ORDER_MOVE_TO || order->type == MUSTER_ORDER_ATTACK_MOVE ||
                 order->type == MUSTER_ORDER_PATROL || order->type == MUSTER_ORDER_FOLLOW ||
                 order->type == MUSTER_ORDER_STEER;
    bool attacks = order->type == MUSTER_ORDER_ATTACK || order->type == MUSTER_ORDER_ATTACK_GROUND;
    if (walks && archetype->speed == 0) return refuse(reason, MUSTER_REJECT_IMMOVABLE);
    if (attacks && !archetype->config->attack.enable) return refuse(reason, MUSTER_REJECT_CANNOT_ATTACK);
    return true;
}

static bool can_take_order(const MusterWorld *world, const MusterOrder *order, int32_t row,
                           MusterRejectReason *reason) {
    const Agents *agents = &world->agents;
    if (!is_alive(&agents->ai_states[row])) return refuse(reason, MUSTER_REJECT_DEAD);
    if (!can_follow(archetype_of(world, row), order, reason)) return false;
    if (order->queue && queue_length(world, row) == MUSTER_MAX_QUEUED_ORDERS)
        return refuse(reason, MUSTER_REJECT_QUEUE_FULL);
    if (!muster_order_has_target(order->type)) return true;
    int32_t target = pool_find(world, order->target_id);
    if (target == NO_ROW || !is_alive(&agents->ai_states[target]) || agents->ai_states[target].is_despawning) {
        return refuse(reason, MUSTER_REJECT_INVALID_TARGET);
    }
    if (order->type == MUSTER_ORDER_FOLLOW) return target != row || refuse(reason, MUSTER_REJECT_INVALID_TARGET);
    return tag_team(agents->tag[target]) != tag_team(agents->tag[row]) || refuse(reason, MUSTER_REJECT_FRIENDLY_TARGET);
}

static bool is_selected_team(const MusterWorld *world, const MusterSelection *selection, int32_t row) {
    const AiState *ai = &world->agents.ai_states[row];
    return tag_team(world->agents.tag[row]) == selection->team && is_alive(ai) && !ai->is_despawning;
}

static int64_t most_selected(const MusterWorld *world, const MusterSelection *selection) {
    return selection->agents.given ? selection->agents.count : world->teams[selection->team].alive;
}

/* Lists in `spare_ids` the selected rows that can take the order, or that can be despawned if `order` is NULL. It adds
 * a result, in which the others are rejected. */
static Ids *select_rows(MusterWorld *world, const MusterSelection *selection, const MusterOrder *order) {
    Ids *rows = &world->spare_ids;
    MusterResult *result = results_add(world);
    bool is_by_id = selection->agents.given;
    rows->count = 0;
    for (int32_t i = 0; i < (is_by_id ? selection->agents.count : world->handles_by_id.count); i++) {
        int32_t id = is_by_id ? selection->agents.items[i] : world->handles_by_id.items[i].id;
        int32_t row = is_by_id ? pool_find(world, id) : row_of(world, world->handles_by_id.items[i]);
        if (!is_by_id && (row == NO_ROW || !is_selected_team(world, selection, row))) continue;
        MusterRejectReason reason = row == NO_ROW ? MUSTER_REJECT_NOT_FOUND : MUSTER_REJECT_DESPAWNING;
        if (row == NO_ROW || world->agents.ai_states[row].is_despawning ||
            (order && !can_take_order(world, order, row, &reason))) {
            results_reject(world, id, reason);
        } else if (!world->agents.ai_states[row].is_selected) {
            world->agents.ai_states[row].is_selected = true;
            rows->items[rows->count++] = row;
        }
    }
    for (int32_t i = 0; i < rows->count; i++) world->agents.ai_states[rows->items[i]].is_selected = false;
    result->count = rows->count;
    return rows;
}

bool check_order(const MusterWorld *world, const MusterOrder *order, MusterError *error) {
    return check_on_field(world, order->to, "to", error);
}

static bool reserve_selections(MusterWorld *world, int64_t count, int64_t largest, int64_t total, MusterError *error) {
    return results_reserve(world, count, total, error) &&
           (ARRAY_RESERVE_TOTAL(&world->memory, &world->spare_ids, largest) || muster_fail_memory(error));
}

bool muster_world_check_orders(const MusterWorld *world, const MusterCommand *command, MusterError *error) {
    int32_t team_orders = 0;
    for (int32_t i = 0; i < command->orders.count; i++) {
        const MusterGroupOrder *group = &command->orders.items[i];
        if (!check_order(world, &group->order, error)) return muster_fail_within(error, "orders[%d]", i);
        team_orders += !group->selection.agents.given;
    }
    return team_orders <= MOST_TEAM_ORDERS ||
           muster_fail(error, MUSTER_LIMIT_EXCEEDED, "orders",
                       "has more than %d orders for whole teams; only a team's last one counts", MOST_TEAM_ORDERS);
}

bool command_order(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    if (!muster_world_check_orders(world, command, error)) return false;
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
    if (!reserve_selections(world, command->orders.count, largest, total, error)) return false;
    for (int32_t i = 0; i < command->orders.count; i++) {
        const MusterGroupOrder *group = &command->orders.items[i];
        const Ids *rows = select_rows(world, &group->selection, &group->order);
        give_order(world, &group->order, rows->items, rows->count);
    }
    return true;
}

bool command_despawn(MusterWorld *world, const MusterCommand *command, MusterError *error) {
    int64_t most = most_selected(world, &command->despawn);
    if (!reserve_selections(world, 1, most, most, error)) return false;
    const Ids *rows = select_rows(world, &command->despawn, NULL);
    for (int32_t i = 0; i < rows->count; i++) {
        world->agents.ai_states[rows->items[i]].is_despawning = true;
        world->agents.life_due[rows->items[i]] = 0;
    }
    return true;
}
