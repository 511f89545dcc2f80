/* An agent's orders: the one that it has, and those that wait in its queue. A queue is a linked list through the
 * world's `queued_orders`, whose free items form a list too. Only one thread at a time may change it. */
#pragma once

#include "world/state.h"

AgentOrder order_of_agent(const Agents *agents, int32_t row);
/* Gives the agent an order, which it begins in the next tick. Its queue stays as it is. */
void order_start(MusterWorld *world, int32_t row, const AgentOrder *order);

/* Returns whether the agent has done its order, or has one without an end, so that a queued order may begin. */
bool is_order_done(const AiState *ai);

/* Returns whether the agent's order is to walk after the one whom it names. */
static inline bool follows_someone(const Agents *agents, int32_t row) {
    uint8_t order = agents->ai_states[row].order;
    return order == MUSTER_ORDER_FOLLOW || (order == MUSTER_ORDER_CAST && agents->nav_states[row].subject > 0);
}

static inline bool has_queued_order(const Agents *agents, int32_t row) {
    return agents->ai_states[row].has_options && agents->order_states[row].first_queued > 0;
}

int32_t queue_length(const MusterWorld *world, int32_t row);
/* Returns the agent's last queued order, or NULL. */
AgentOrder *queue_last(const MusterWorld *world, int32_t row);
bool queues_reserve(MusterWorld *world, int64_t more);
/* Room must have been reserved. */
void queue_append(MusterWorld *world, int32_t row, const AgentOrder *order);
/* Starts the first order of the agent's queue. */
void queue_advance(MusterWorld *world, int32_t row);
void queue_clear(MusterWorld *world, int32_t row);

/* Returns whether each item of a loaded world is on exactly one list. It returns false if memory runs out too. */
bool queues_are_sound(MusterWorld *world);
