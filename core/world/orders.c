/* Storing an agent's order, and keeping its queue. Items are counted from 1, so that 0 can end a list. */
#include "world/orders.h"

AgentOrder order_of_agent(const Agents *agents, int32_t row) {
    const NavState *nav = &agents->nav_states[row];
    AgentOrder order = {nav->ordered_to, nav->ordered_goal, nav->subject, .type = agents->ai_states[row].order,
                        .keeps_formation = nav->keeps_formation};
    if (agents->ai_states[row].has_options) order.options = agents->order_states[row].options;
    return order;
}

static bool are_in_use(const OrderOptions *options) {
    return options->signature != 0 || options->pass_radius > 0 || !vec_equal(options->direction, (Vec){0, 0});
}

void order_start(MusterWorld *world, int32_t row, const AgentOrder *order) {
    const Agents *agents = &world->agents;
    NavState *nav = &agents->nav_states[row];
    AiState *ai = &agents->ai_states[row];
    nav->ordered_to = order->to;
    nav->ordered_goal = order->goal;
    nav->subject = order->subject;
    nav->keeps_formation = order->keeps_formation;
    if (ai->has_options || are_in_use(&order->options)) agents->order_states[row].options = order->options;
    ai->has_options = are_in_use(&order->options) || has_queued_order(agents, row);
    ai->order = order->type;
    ai->has_new_order = true;
    agents->life_due[row] = 0;
}

bool is_order_done(const AiState *ai) {
    switch (ai->order) {
    case MUSTER_ORDER_MOVE_TO:
    case MUSTER_ORDER_ATTACK_MOVE:
        return !ai->has_new_order && ai->idle_task >= IDLE_TASK_RETURNING && ai->idle_task <= IDLE_TASK_BLOCKED;
    case MUSTER_ORDER_ATTACK:
    case MUSTER_ORDER_FOLLOW:
    case MUSTER_ORDER_CAST:
    case MUSTER_ORDER_PLAY_ANIMATION: return false;
    default: return true;
    }
}

static QueuedOrder *item_at(const MusterWorld *world, int32_t number) {
    return &world->queued_orders.items[number - 1];
}

static int32_t first_of(const MusterWorld *world, int32_t row) {
    return has_queued_order(&world->agents, row) ? world->agents.order_states[row].first_queued : 0;
}

int32_t queue_length(const MusterWorld *world, int32_t row) {
    int32_t length = 0;
    for (int32_t number = first_of(world, row); number; number = item_at(world, number)->next) length++;
    return length;
}

static QueuedOrder *last_item(const MusterWorld *world, int32_t row) {
    QueuedOrder *item = NULL;
    for (int32_t number = first_of(world, row); number; number = item->next) item = item_at(world, number);
    return item;
}

AgentOrder *queue_last(const MusterWorld *world, int32_t row) {
    QueuedOrder *item = last_item(world, row);
    return item ? &item->order : NULL;
}

bool queues_reserve(MusterWorld *world, int64_t more) {
    return ARRAY_RESERVE_TOTAL(&world->memory, &world->queued_orders, world->queued_orders.count + more);
}

void queue_append(MusterWorld *world, int32_t row, const AgentOrder *order) {
    int32_t *first_free = &world->scalars.first_free_order,
            number = *first_free ? *first_free : ++world->queued_orders.count;
    if (*first_free) *first_free = item_at(world, number)->next;
    *item_at(world, number) = (QueuedOrder){*order, 0};
    QueuedOrder *last = last_item(world, row);
    *(last ? &last->next : &world->agents.order_states[row].first_queued) = number;
    world->agents.ai_states[row].has_options = true;
}

static AgentOrder take_first(MusterWorld *world, int32_t row) {
    int32_t *first = &world->agents.order_states[row].first_queued, number = *first;
    QueuedOrder item = *item_at(world, number);
    *first = item.next;
    *item_at(world, number) = (QueuedOrder){.next = world->scalars.first_free_order};
    world->scalars.first_free_order = number;
    return item.order;
}

void queue_advance(MusterWorld *world, int32_t row) {
    AgentOrder order = take_first(world, row);
    order_start(world, row, &order);
}

void queue_clear(MusterWorld *world, int32_t row) {
    while (has_queued_order(&world->agents, row)) take_first(world, row);
}

/* Returns the length of a list, or -1 if it leaves the table or meets an item that is claimed already. */
static int32_t claim_list(const MusterWorld *world, int32_t number, int32_t *is_claimed) {
    int32_t length = 0;
    for (; number; number = item_at(world, number)->next, length++) {
        if (number > world->queued_orders.count || is_claimed[number - 1]++) return -1;
    }
    return length;
}

bool queues_are_sound(MusterWorld *world) {
    int32_t count = world->queued_orders.count;
    if (!ARRAY_RESERVE_TOTAL(&world->memory, &world->spare_ids, count)) return false;
    for (int32_t i = 0; i < count; i++) world->spare_ids.items[i] = false;
    int32_t claimed = claim_list(world, world->scalars.first_free_order, world->spare_ids.items);
    for (int32_t row = 0; claimed >= 0 && row < world->agents.count; row++) {
        int32_t first = world->agents.order_states[row].first_queued,
                length = claim_list(world, first, world->spare_ids.items);
        if (length < 0 || length > MUSTER_MAX_QUEUED_ORDERS || first != first_of(world, row) ||
            (first && !world->agents.id[row]))
            return false;
        claimed += length;
    }
    return claimed == count;
}
