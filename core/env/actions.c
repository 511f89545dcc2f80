/* Which actions an agent has, and the order that each stands for. */
#include "env/battle.h"

#include "navigation/navigation.h"
#include "world/gauges.h"
#include "world/reach.h"

#define DIAGONAL 0.70710678f
const Vec env_directions[DIRECTION_COUNT] = {{0, 1},
                                             {0, -1},
                                             {1, 0},
                                             {-1, 0},
                                             {DIAGONAL, DIAGONAL},
                                             {DIAGONAL, -DIAGONAL},
                                             {-DIAGONAL, DIAGONAL},
                                             {-DIAGONAL, -DIAGONAL}};

/* An agent may move if it would fit this many metres that way. */
static const float move_probe_metres = 1;

static const CompiledArchetype *archetype_of_unit(const EnvBattle *battle, const Unit *unit) {
    return archetype_of(battle->world, unit->row);
}

uint32_t cast_types_of(const MusterAbility *ability) {
    int32_t relation = ability->select.items ? ability->select.items->relation : MUSTER_ANY;
    if (ability->range == 0) return 1U << MUSTER_ACTION_CAST;
    if (relation == MUSTER_ENEMY || relation == MUSTER_SELF) return 1U << MUSTER_ACTION_CAST_AT_ENEMY;
    if (relation == MUSTER_ALLY || relation == MUSTER_SIDE) return 1U << MUSTER_ACTION_CAST_AT_ALLY;
    return 1U << MUSTER_ACTION_CAST_AT_ENEMY | 1U << MUSTER_ACTION_CAST_AT_ALLY;
}

bool unit_has_in_range(const EnvBattle *battle, const Unit *unit, const Unit *target) {
    const CompiledArchetype *archetype = archetype_of_unit(battle, unit);
    return distance_squared(unit->position, target->position) <=
           square(archetype->range + archetype->radius + archetype_of_unit(battle, target)->radius + 0.001f);
}

bool unit_can_attack(const EnvBattle *battle, const Unit *unit, const Unit *target) {
    const CompiledArchetype *archetype = archetype_of_unit(battle, unit);
    return archetype->config->attack.enable && (archetype->speed > 0 || unit_has_in_range(battle, unit, target)) &&
           is_fair_game(battle->world, archetype, (Source){unit->id, unit->team, unit->position}, target->row);
}

static bool can_move(const EnvBattle *battle, const Unit *unit, int32_t direction) {
    const CompiledArchetype *archetype = archetype_of_unit(battle, unit);
    Mover body = wary_body_of(archetype);
    Vec ahead = vec_along(unit->position, env_directions[direction], move_probe_metres);
    return archetype->speed > 0 && terrain_has_room(&battle->world->terrain, &body, ahead);
}

static bool can_cast(const EnvBattle *battle, const Unit *unit, const MusterActionBlock *block, const Unit *target) {
    const MusterWorld *world = battle->world;
    const MusterArchetype *archetype = archetype_of_unit(battle, unit)->config;
    if (block->ability >= archetype->abilities.count) return false;
    const MusterAbility *ability = &archetype->abilities.items[block->ability];
    const MusterSelector *selector = ability->select.items;
    const Gauges *gauges = gauges_of(world, unit->row);
    return cast_types_of(ability) >> block->type & 1 &&
           gauges->ready_ticks[block->ability] <= world->scalars.tick + 1 &&
           gauges->energy >= to_points(ability->energy) &&
           (!target || !selector || !selector_picks_target(selector) ||
            selector_keeps(world, selector, source_of_row(world, unit->row), target->row));
}

/* Returns the neighbours at whom the block's actions aim. */
static const int32_t *targets_of(const EnvBattle *battle, const MusterActionBlock *block, const int32_t *neighbours) {
    bool aims_at_allies = block->type == MUSTER_ACTION_HEAL || block->type == MUSTER_ACTION_CAST_AT_ALLY;
    return aims_at_allies ? neighbours : neighbours + battle->env->layout.observation[MUSTER_SECTION_ALLIES].rows;
}

static bool can_aim_at(const EnvBattle *battle, const Unit *unit, const MusterActionBlock *block, int32_t index) {
    if (index == NO_UNIT) return false;
    const Unit *target = &battle->units.items[index];
    /* With no attackRange this compares with NaN, and so masks nobody. */
    if (distance_squared(unit->position, target->position) > square((float)battle->env->config.attack_range))
        return false;
    return block->ability == MUSTER_NOBODY ? unit_can_attack(battle, unit, target)
                                           : can_cast(battle, unit, block, target);
}

void actions_write_mask(const EnvBattle *battle, const Unit *unit, const int32_t *neighbours, uint8_t *mask) {
    const MusterEnvLayout *layout = &battle->env->layout;
    for (const MusterActionBlock *block = layout->actions; block < layout->actions + layout->action_block_count;
         block++) {
        uint8_t *cells = mask + block->first;
        const int32_t *targets = targets_of(battle, block, neighbours);
        switch (block->type) {
        case MUSTER_ACTION_NONE: break;
        case MUSTER_ACTION_STOP: *cells = true; break;
        case MUSTER_ACTION_CAST: *cells = can_cast(battle, unit, block, NULL); break;
        case MUSTER_ACTION_MOVE:
            for (int32_t i = 0; i < block->count; i++) cells[i] = can_move(battle, unit, i);
            break;
        default:
            for (int32_t i = 0; i < block->count; i++) cells[i] = can_aim_at(battle, unit, block, targets[i]);
        }
    }
}

bool orders_begin(EnvBattle *battle) {
    battle->orders.count = 0;
    return ARRAY_RESERVE_TOTAL(&battle->env->memory, &battle->orders, battle->units.count) &&
           ARRAY_RESERVE_TOTAL(&battle->env->memory, &battle->ordered_ids, battle->units.count);
}

static MusterOrder *add_order(EnvBattle *battle, const Unit *unit, MusterOrderType type) {
    int32_t *id = &battle->ordered_ids.items[battle->orders.count];
    MusterGroupOrder *group = &battle->orders.items[battle->orders.count++];
    *id = unit->id;
    *group = battle->env->blank_order;
    group->selection.agents.items = id;
    group->order.type = (int32_t)type;
    return &group->order;
}

/* An order that the agent has already would change nothing, so it is not given. */
static bool has_order(const EnvBattle *battle, const Unit *unit, MusterOrderType type) {
    return battle->world->agents.ai_states[unit->row].order == type;
}

static void order_stop(EnvBattle *battle, const Unit *unit) {
    if (!has_order(battle, unit, MUSTER_ORDER_STOP)) add_order(battle, unit, MUSTER_ORDER_STOP);
}

void order_move(EnvBattle *battle, const Unit *unit, int32_t direction) {
    MusterOrder *order = add_order(battle, unit, MUSTER_ORDER_STEER);
    order->direction[0] = env_directions[direction].x;
    order->direction[1] = env_directions[direction].y;
}

void order_attack(EnvBattle *battle, const Unit *unit, const Unit *target) {
    if (!has_order(battle, unit, MUSTER_ORDER_ATTACK) ||
        battle->world->agents.nav_states[unit->row].subject != target->id)
        add_order(battle, unit, MUSTER_ORDER_ATTACK)->target_id = target->id;
}

/* The name belongs to the env, since the order may outlast the battle's world. */
static void order_cast(EnvBattle *battle, const Unit *unit, int32_t ability, int32_t target_id) {
    int32_t archetype = tag_archetype(battle->world->agents.tag[unit->row]);
    MusterOrder *order = add_order(battle, unit, MUSTER_ORDER_CAST);
    order->ability = battle->env->scenario.archetypes.items[archetype].abilities.items[ability].name;
    order->target_id = target_id;
}

static void take_action(EnvBattle *battle, int32_t unit_index, const int32_t *actions) {
    const Unit *unit = &battle->units.items[unit_index];
    int32_t agent = agent_of(battle, unit_index), action = actions[agent];
    const MusterEnvLayout *layout = &battle->env->layout;
    const uint8_t *masks = cells_of(battle, MUSTER_ARRAY_MASKS);
    if (!masks[(size_t)agent * (size_t)layout->action_count + (size_t)action]) action = MUSTER_ACTION_STOP;
    const MusterActionBlock *block = layout->actions;
    while (action >= block->first + block->count) block++;
    int32_t index = action - block->first;
    const int32_t *targets = targets_of(battle, block, neighbours_of(battle, unit_index));
    switch (block->type) {
    case MUSTER_ACTION_MOVE: order_move(battle, unit, index); break;
    case MUSTER_ACTION_ATTACK:
    case MUSTER_ACTION_HEAL: order_attack(battle, unit, &battle->units.items[targets[index]]); break;
    case MUSTER_ACTION_CAST: order_cast(battle, unit, block->ability, MUSTER_UNSET); break;
    case MUSTER_ACTION_CAST_AT_ENEMY:
    case MUSTER_ACTION_CAST_AT_ALLY:
        order_cast(battle, unit, block->ability, battle->units.items[targets[index]].id);
        break;
    default: order_stop(battle, unit);
    }
}

void actions_take(EnvBattle *battle, const int32_t *actions) {
    for (int32_t i = 0; i < battle->units.count; i++) {
        const Unit *unit = &battle->units.items[i];
        if (is_controlled(battle->env, unit->team) && unit->slot != NO_SLOT) take_action(battle, i, actions);
    }
}
