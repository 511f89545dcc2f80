/* The commands for a selection of agents, which are orders and despawning. They are only stored with the agents here,
 * and take effect in the next tick. */
#include "commands/commands.h"
#include "world/pool.h"

/* An order for a whole team visits every agent, so one command may hold only this many. */
enum { MOST_TEAM_ORDERS = 256 };

static bool refuse(MusterRejectReason *reason, MusterRejectReason why) {
    *reason = why;
    return false;
}

bool can_follow(const CompiledArchetype *archetype, const MusterOrder *order, MusterRejectReason *reason) {
    bool walks = order->type == MUSTER_ORDER_MOVE_TO || order->type == MUSTER_ORDER_ATTACK_MOVE ||
                 order->type == MUSTER_ORDER_PATROL;
    if (walks && archetype->speed == 0) return refuse(reason, MUSTER_REJECT_IMMOVABLE);
    if (order->type == MUSTER_ORDER_ATTACK && !archetype->config->attack.enable)
        return refuse(reason, MUSTER_REJECT_CANNOT_ATTACK);
    return true;
}

static bool can_take_order(const MusterWorld *world, const MusterOrder *order, int32_t row,
                           MusterRejectReason *reason) {
    const Agents *agents = &world->agents;
    if (!is_alive(&agents->ai_states[row])) return refuse(reason, MUSTER_REJECT_DEAD);
    if (!can_follow(archetype_of(world, row), order, reason)) return false;
    if (order->type != MUSTER_ORDER_ATTACK) return true;
    int32_t target = pool_find(world, order->target_id);
    if (target == NO_ROW || !is_alive(&agents->ai_states[target]) || agents->ai_states[target].is_despawning) {
        return refuse(reason, MUSTER_REJECT_INVALID_TARGET);
    }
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

static Vec centre_of(const Agents *agents, const int32_t *rows, int32_t count) {
    enum { STEPS_PER_METRE = 65536 };
    int64_t x = 0, y = 0; /* The sums are integers, so that the order of the list cannot matter. */
    for (int32_t i = 0; i < count; i++) {
        x += (int64_t)(agents->x[rows[i]] * STEPS_PER_METRE);
        y += (int64_t)(agents->y[rows[i]] * STEPS_PER_METRE);
    }
    return (Vec){(float)((double)x / count / STEPS_PER_METRE), (float)((double)y / count / STEPS_PER_METRE)};
}

void give_order(MusterWorld *world, const MusterOrder *order, const int32_t *rows, int32_t count) {
    const Agents *agents = &world->agents;
    bool has_goal = !isnan(order->to[0]), keeps_shape = has_goal && order->keep_formation && count > 1;
    Vec centre = keeps_shape ? centre_of(agents, rows, count) : (Vec){0, 0};
    for (int32_t i = 0; i < count; i++) {
        int32_t row = rows[i];
        NavState *nav = &agents->nav_states[row];
        nav->ordered_to = has_goal ? vec_from(order->to) : position_of(agents, row);
        nav->ordered_goal = nav->ordered_to;
        if (keeps_shape) nav->ordered_goal = vec_add(nav->ordered_to, vec_subtract(position_of(agents, row), centre));
        nav->keeps_formation = order->keep_formation;
        nav->subject = order->type == MUSTER_ORDER_ATTACK           ? order->target_id
                       : order->type == MUSTER_ORDER_PLAY_ANIMATION ? order->anim_index
                                                                    : 0;
        agents->ai_states[row].order = (uint8_t)order->type;
        agents->ai_states[row].has_new_order = true;
        agents->life_due[row] = 0;
    }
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
    int64_t total = 0, largest = 0;
    for (int32_t i = 0; i < command->orders.count; i++) {
        int64_t count = most_selected(world, &command->orders.items[i].selection);
        total += count;
        largest = count > largest ? count : largest;
    }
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
