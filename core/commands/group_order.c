/* Turning an order for a group into one for each of its agents, and starting or queueing those. */
#include "commands/arrangement.h"
#include "commands/commands.h"
#include "config/value_hash.h"
#include "support/random.h"
#include "world/orders.h"

/* A group that wheels keeps its shape, because those with shorter ways walk more slowly: down to this share. */
static const float slowest_wheeling_share = 0.4f;

static bool has_options(const MusterOrder *order) {
    return order->match_speed || !isnan(order->facing) || order->formation != MUSTER_UNSET ||
           !isnan(order->direction[0]) || order->ability;
}

bool group_reserve(MusterWorld *world, const MusterOrder *order, int64_t count) {
    return !(order->queue || has_options(order)) || ARRAY_RESERVE_TOTAL(&world->memory, &world->group, count);
}

/* Returns a hash of the options that the rest of an AgentOrder does not keep as they were given. It is never 0. */
static int32_t signature_of(const MusterOrder *order) {
    const double parts[] = {order->match_speed, order->formation,    order->columns,     order->spacing,
                            order->facing,      order->direction[0], order->direction[1]};
    uint64_t hash = order->ability ? text_hash(order->ability) : 0;
    for (size_t i = 0; i < MUSTER_COUNT_OF(parts); i++)
        hash = mix_bits(hash + (isnan(parts[i]) ? 1 : number_hash(parts[i]))) + 1;
    return (int32_t)(hash >> 33) | 1;
}

/* Returns the parts that are the same for all. Its `to` is zero if the order has none. */
static AgentOrder shared_part(const MusterOrder *order) {
    AgentOrder shared = {.type = (uint8_t)order->type, .keeps_formation = order->keep_formation};
    if (!isnan(order->to[0])) shared.to = shared.goal = vec_from(order->to);
    if (order->type == MUSTER_ORDER_CAST) shared.subject = isnan(order->to[0]) ? CAST_AT_SELF : CAST_AT_POINT;
    if (muster_order_has_target(order)) shared.subject = order->target_id;
    if (order->type == MUSTER_ORDER_PLAY_ANIMATION) shared.subject = order->anim_index;
    if (!has_options(order)) return shared;
    if (order->ability) shared.options.ability = ability_key(order->ability);
    shared.options.signature = signature_of(order);
    return shared;
}

/* Returns the order after which a new one would come. */
static AgentOrder previous_order(const MusterWorld *world, const MusterOrder *order, int32_t row) {
    const AgentOrder *last = order->queue ? queue_last(world, row) : NULL;
    return last ? *last : order_of_agent(&world->agents, row);
}

/* An agent that could not get at its target goes on trying by itself, and fights others meanwhile. */
static bool has_just_given_up(const MusterWorld *world, int32_t row, int32_t target_id) {
    const Agents *agents = &world->agents;
    return agents->ai_states[row].order == NO_ORDER && agents->ai_states[row].is_wary &&
           agents->nav_states[row].subject == target_id &&
           world->scalars.tick < agents->trace_states[row].path_check_tick;
}

static bool is_repeated(const MusterWorld *world, const MusterOrder *order, const AgentOrder *shared, int32_t row) {
    if (!world->rules->ignores_repeated_orders) return false;
    const AiState *ai = &world->agents.ai_states[row];
    if (order->type == MUSTER_ORDER_WAKE && ai->order == NO_ORDER && ai->life == LIFE_ACTIVE && !order->queue)
        return !ai->is_asleep;
    if (order->type == MUSTER_ORDER_ATTACK && !order->queue && has_just_given_up(world, row, order->target_id))
        return true;
    AgentOrder previous = previous_order(world, order, row);
    return previous.type == shared->type && previous.subject == shared->subject &&
           previous.keeps_formation == shared->keeps_formation &&
           previous.options.signature == shared->options.signature &&
           (isnan(order->to[0]) || vec_equal(previous.to, shared->to));
}

/* An order for one agent alone is new to it if it only had a place near that goal. */
static bool is_repeated_for_all(const MusterWorld *world, const MusterOrder *order, const AgentOrder *shared,
                                const int32_t *rows, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (!is_repeated(world, order, shared, rows[i])) return false;
    }
    return count != 1 || isnan(order->to[0]) || vec_equal(previous_order(world, order, rows[0]).goal, shared->to);
}

/* An agent that has this order already, but gets another place in its group, only changes its way. */
static void change_place(MusterWorld *world, int32_t row, const AgentOrder *own) {
    AiState *ai = &world->agents.ai_states[row];
    if (!muster_order_is_move(own->type)) return;
    if (vec_equal(world->agents.nav_states[row].ordered_goal, own->goal)) return;
    bool was_new = ai->has_new_order;
    order_start(world, row, own);
    ai->has_new_order = was_new || own->type == MUSTER_ORDER_MOVE_TO;
    ai->idle_task = IDLE_TASK_NONE;
}

static bool must_queue(const MusterWorld *world, const MusterOrder *order, int32_t row) {
    return order->queue && (has_queued_order(&world->agents, row) || !is_order_done(&world->agents.ai_states[row]));
}

/* An order to stand, which begins on arrival, leaves the agent to turn as the order before it said. */
static void keep_facing(AgentOrder *own, AgentOrder previous) {
    if ((own->type == MUSTER_ORDER_HOLD || own->type == MUSTER_ORDER_STOP) &&
        vec_equal(own->options.direction, (Vec){0, 0}))
        own->options.direction = previous.options.direction;
}

static void hand_out(MusterWorld *world, const MusterOrder *order, int32_t row, AgentOrder own) {
    bool is_old = is_repeated(world, order, &own, row);
    if (isnan(order->to[0]) && !must_queue(world, order, row)) own.to = own.goal = position_of(&world->agents, row);
    if (!order->queue) queue_clear(world, row);
    if (is_old) {
        if (!order->queue) change_place(world, row, &own);
    } else if (must_queue(world, order, row)) {
        keep_facing(&own, previous_order(world, order, row));
        queue_append(world, row, &own);
    } else {
        order_start(world, row, &own);
    }
}

static Vec centre_of(const Agents *agents, const int32_t *rows, int32_t count) {
    VecSum sum = {0};
    for (int32_t i = 0; i < count; i++) vec_sum_add(&sum, position_of(agents, rows[i]));
    return vec_sum_mean(sum, count);
}

static void give_plain_order(MusterWorld *world, const MusterOrder *order, AgentOrder own, const int32_t *rows,
                             int32_t count) {
    bool keeps_shape =
        !isnan(order->to[0]) && order->keep_formation && count > 1 && order->type != MUSTER_ORDER_ATTACK_GROUND;
    Vec centre = keeps_shape ? centre_of(&world->agents, rows, count) : (Vec){0, 0};
    for (int32_t i = 0; i < count; i++) {
        if (keeps_shape) own.goal = vec_add(own.to, vec_subtract(position_of(&world->agents, rows[i]), centre));
        hand_out(world, order, rows[i], own);
    }
}

/* A crowd cannot pass through one point, so each of it passes a shared waypoint within the disc that all would fill. */
static void widen_waypoint(MusterWorld *world, int32_t row, int32_t count) {
    AgentOrder *last = queue_last(world, row);
    OrderOptions *options = last ? &last->options : &world->agents.order_states[row].options;
    options->pass_radius =
        max_float(options->pass_radius, archetype_of(world, row)->radius * 1.5f * sqrtf((float)count - 1));
}

/* A queued order starts out from the goal of the one before. */
static GroupMember member_of(MusterWorld *world, const MusterOrder *order, int32_t row, int32_t count) {
    const Agents *agents = &world->agents;
    GroupMember member = {agents->id[row], row, position_of(agents, row), .facing = facing_of(agents, row)};
    AgentOrder previous = previous_order(world, order, row);
    if (!must_queue(world, order, row) || !muster_order_is_move(previous.type)) return member;
    if (!previous.keeps_formation) widen_waypoint(world, row, count);
    member.from = previous.goal;
    member.facing = vec_unit(previous.options.direction, member.facing);
    return member;
}

/* These are the figures of a whole group from which each member's speed follows. */
typedef struct {
    float slowest_speed, longest_way;
} GroupLimits;

static GroupLimits limits_of_group(const MusterWorld *world, Vec to) {
    GroupLimits limits = {FAR, 0};
    for (const GroupMember *member = world->group.items; member < world->group.items + world->group.count; member++) {
        limits.slowest_speed = min_float(limits.slowest_speed, archetype_of(world, member->row)->speed);
        limits.longest_way = max_float(limits.longest_way, distance(member->from, vec_add(to, member->place)));
    }
    return limits;
}

/* Returns 0 for an agent that walks at its own speed, and for one that STEER tells to stand. */
static float top_speed_of(const MusterWorld *world, const MusterOrder *order, GroupLimits limits,
                          const GroupMember *member, Vec goal) {
    float speed = order->match_speed ? limits.slowest_speed : archetype_of(world, member->row)->speed;
    if (order->type == MUSTER_ORDER_STEER) {
        float length = vec_length(vec_from(order->direction));
        return length < 1e-3f ? 0 : speed * min_float(length, 1);
    }
    bool wheels =
        !isnan(order->to[0]) && order->keep_formation && (order->formation != MUSTER_UNSET || !isnan(order->facing));
    if (wheels)
        return speed * max_float(distance(member->from, goal) / (limits.longest_way + 1e-6f), slowest_wheeling_share);
    return order->match_speed ? speed : 0;
}

static void give_arranged_order(MusterWorld *world, const MusterOrder *order, AgentOrder own, const int32_t *rows,
                                int32_t count) {
    world->group.count = count;
    for (int32_t i = 0; i < count; i++) world->group.items[i] = member_of(world, order, rows[i], count);
    own.options.direction = order->type == MUSTER_ORDER_STEER ? vec_unit(vec_from(order->direction), (Vec){0, 0})
                                                              : arrange_group(world, order);
    GroupLimits limits = limits_of_group(world, own.to);
    for (const GroupMember *member = world->group.items; member < world->group.items + count; member++) {
        own.goal = vec_add(own.to, member->place);
        own.options.top_speed = top_speed_of(world, order, limits, member, own.goal);
        hand_out(world, order, member->row, own);
    }
}

void give_order(MusterWorld *world, const MusterOrder *order, const int32_t *rows, int32_t count) {
    AgentOrder shared = shared_part(order);
    if (is_repeated_for_all(world, order, &shared, rows, count)) {
        for (int32_t i = 0; i < count && !order->queue; i++) queue_clear(world, rows[i]);
    } else if (order->queue || has_options(order)) {
        give_arranged_order(world, order, shared, rows, count);
    } else {
        give_plain_order(world, order, shared, rows, count);
    }
}
