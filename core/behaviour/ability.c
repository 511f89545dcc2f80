/* Choosing what to cast and at whom, and landing it. */
#include "behaviour/ability.h"

#include "behaviour/delivery.h"
#include "behaviour/scan.h"
#include "behaviour/walk.h"
#include "world/pool.h"

/* Two circles that rest against each other, or one at the end of its walk, are in reach by this many metres. */
static const float reach_tolerance = 0.05f;

/* A cast is an ability with what it is aimed at. */
typedef struct {
    int32_t index;   /* Of the ability in the archetype's list. It is -1 if the archetype has lost it. */
    int32_t target;  /* The target's row, or NO_ROW. */
    int32_t subject; /* The target's id, CAST_AT_POINT or CAST_AT_SELF. */
    Vec aim;
} Cast;

static const MusterAbility *ability_at(const Agent *agent, int32_t index) {
    return &agent->archetype->config->abilities.items[index];
}

static Cast cast_of(const Agent *agent, int32_t key, int32_t subject, Vec point) {
    Cast cast = {find_ability(agent->archetype, key), subject > 0 ? pool_find(agent->world, subject) : NO_ROW, subject,
                 point};
    if (subject == CAST_AT_SELF) cast.aim = agent_position(agent);
    if (cast.target != NO_ROW) cast.aim = position_of(agent->agents, cast.target);
    return cast;
}

static Cast ordered_cast(const Agent *agent) {
    return cast_of(agent, agent_options(agent)->ability, agent_nav(agent)->subject, agent_nav(agent)->ordered_to);
}

static bool is_possible(const Agent *agent, Cast cast) {
    return cast.index >= 0 && (cast.subject <= 0 || is_present(agent->agents, cast.target));
}

static bool is_ready(const Agent *agent, int32_t index) {
    const Gauges *gauges = gauges_of(agent->world, agent->row);
    return gauges->ready_ticks[index] <= agent->tick && gauges->energy >= to_points(ability_at(agent, index)->energy);
}

static bool is_within(const Agent *agent, Cast cast, float tolerance) {
    float reach = (float)ability_at(agent, cast.index)->range + agent->archetype->radius;
    reach = cast.target != NO_ROW ? reach + archetype_of(agent->world, cast.target)->radius
                                  : max_float(reach, agent->archetype->acceptance_radius);
    return distance(agent_position(agent), cast.aim) <= reach + reach_tolerance + tolerance;
}

static bool is_in_range(const Agent *agent, Cast cast) {
    return is_within(agent, cast, 0);
}

static bool will_be_affordable(const Agent *agent, int32_t index) {
    bool refills = agent->archetype->config->energy.regen > 0;
    return (refills ? agent->archetype->max_energy : gauges_of(agent->world, agent->row)->energy) >=
           to_points(ability_at(agent, index)->energy);
}

static Source seen_from(const Agent *agent, Vec aim) {
    return (Source){agent_id(agent), agent_team(agent), aim};
}

static void raise_ability(const Agent *agent, Cast cast, const char *name, int state) {
    MusterAbilityEvent *event = raise_record(agent, MUSTER_EVENT_ABILITY, sizeof *event, state,
                                             cast.subject > 0 ? cast.subject : MUSTER_NOBODY);
    if (!event) return;
    event->to[0] = cast.aim.x;
    event->to[1] = cast.aim.y;
    copy_name(event->name, name);
}

/* Returns a selector with no place as one for the nearest to the point of aim, among those in the caster's range. */
static MusterSelector within_range(const Agent *agent, const MusterAbility *ability) {
    MusterSelector selector = *ability->select.items;
    selector.circle[0] = agent_position(agent).x;
    selector.circle[1] = agent_position(agent).y;
    selector.circle[2] = ability->range + 2 * agent->archetype->radius + reach_tolerance;
    selector.radius = 2 * selector.circle[2];
    if (selector.limit == MUSTER_UNSET) selector.limit = 1;
    return selector;
}

static void deliver_cast(const Agent *agent, Cast cast) {
    const MusterAbility *ability = ability_at(agent, cast.index);
    const MusterSelector *selector = ability->select.items;
    Delivery delivery = delivery_of(agent, &ability->effects, FROM_ABILITY);
    delivery.aim = cast.aim;
    delivery.heading = vec_unit(vec_subtract(cast.aim, agent_position(agent)), delivery.heading);
    delivery.acts_at_aim = !selector;
    if (!selector) {
        deliver_effects(agent->world, &delivery, cast.target != NO_ROW ? cast.target : agent->row);
    } else if (!selector_picks_target(selector) || (cast.target == NO_ROW && ability->range == 0)) {
        deliver_to_selected(agent, delivery, selector);
    } else if (cast.target == NO_ROW || selector->limit > 1) {
        MusterSelector nearest = within_range(agent, ability);
        deliver_to_selected(agent, delivery, &nearest);
    } else if (selector_keeps(agent->world, selector, seen_from(agent, cast.aim), cast.target)) {
        deliver_effects(agent->world, &delivery, cast.target);
    }
    delivery.effects = &ability->self_effects;
    delivery.acts_at_aim = false;
    deliver_effects(agent->world, &delivery, agent->row);
}

static void end_order(const Agent *agent) {
    agent->ai->order = NO_ORDER;
    agent->ai->idle_task = IDLE_TASK_NONE;
    agent_options(agent)->top_speed = 0;
}

static bool is_ordered(const Agent *agent, int32_t key) {
    return agent->ai->order == MUSTER_ORDER_CAST && agent_options(agent)->ability == key;
}

static void land_cast(const Agent *agent, Cast cast) {
    const MusterAbility *ability = ability_at(agent, cast.index);
    Gauges *gauges = gauges_of(agent->world, agent->row);
    gauges->energy -= to_points(ability->energy);
    gauges->ready_ticks[cast.index] = agent->tick + max_int(1, world_ticks(agent->world, ability->cooldown));
    if (cast.subject == CAST_AT_POINT) gauges->cast_to = cast.aim; /* Its FX start there. */
    if (agent->archetype->regenerates) agent->agents->effect_due[agent->row] = agent->tick;
    raise_ability(agent, cast, ability->name, MUSTER_ABILITY_CAST);
    deliver_cast(agent, cast);
    int32_t parent = cast.subject == CAST_AT_SELF ? agent->row : cast.target;
    if (ability->fx.count > 0) defer(agent, DEFERRED_LISTED_FX, (Deferred){.listed_fx = {&ability->fx, parent, 0}});
    if (is_ordered(agent, agent->archetype->ability_keys[cast.index])) end_order(agent);
}

static void begin_cast(const Agent *agent, Cast cast) {
    const MusterAbility *ability = ability_at(agent, cast.index);
    int32_t ticks = world_ticks(agent->world, ability->cast_time);
    if (ticks == 0) {
        land_cast(agent, cast);
        return;
    }
    Gauges *gauges = gauges_of(agent->world, agent->row);
    gauges->cast_ability = agent->archetype->ability_keys[cast.index];
    gauges->cast_tick = agent->tick + ticks;
    gauges->cast_subject = cast.subject;
    gauges->cast_to = cast.aim;
    agent->ai->is_casting = true;
    agent->agents->vx[agent->row] = agent->agents->vy[agent->row] = 0;
    raise_ability(agent, cast, ability->name, MUSTER_ABILITY_BEGIN);
}

static Cast cast_under_way(const Agent *agent) {
    const Gauges *gauges = gauges_of(agent->world, agent->row);
    return cast_of(agent, gauges->cast_ability, gauges->cast_subject, gauges->cast_to);
}

void cancel_cast(const Agent *agent) {
    if (!agent->ai->is_casting) return;
    Cast cast = cast_under_way(agent);
    agent->ai->is_casting = false;
    raise_ability(agent, cast, cast.index >= 0 ? ability_at(agent, cast.index)->name : "", MUSTER_ABILITY_CANCELLED);
}

static void continue_cast(const Agent *agent) {
    Cast cast = cast_under_way(agent);
    if (!is_possible(agent, cast) || !is_ready(agent, cast.index) || disabling_status(agent->world, agent->row) ||
        !is_within(agent, cast, (float)agent->archetype->config->attack.range_tolerance)) {
        cancel_cast(agent);
    } else if (agent->tick >= gauges_of(agent->world, agent->row)->cast_tick) {
        agent->ai->is_casting = false;
        land_cast(agent, cast);
    }
}

static bool can_get_no_nearer(const Agent *agent) {
    uint8_t task = agent->ai->idle_task;
    return agent->archetype->speed == 0 || task == IDLE_TASK_ARRIVED || task == IDLE_TASK_BLOCKED ||
           task == IDLE_TASK_ESCORTING;
}

/* One that is in range but not ready waits. */
static void follow_order(const Agent *agent) {
    Cast cast = ordered_cast(agent);
    if (!is_possible(agent, cast) || !will_be_affordable(agent, cast.index) ||
        (!is_in_range(agent, cast) && can_get_no_nearer(agent))) {
        end_order(agent);
    } else if (is_in_range(agent, cast) && is_ready(agent, cast.index) && !disabling_status(agent->world, agent->row)) {
        begin_cast(agent, cast);
    }
}

typedef struct {
    GridSearch search; /* This is first, so that the search's callback can reach the rest. */
    const Agent *agent;
    MusterSelector selector;
    Cast cast;
    Candidate best;
} TargetSearch;

static void consider_target(GridSearch *search, int32_t row, float unused_distance_squared) {
    (void)unused_distance_squared;
    TargetSearch *hunt = (TargetSearch *)search;
    const Agent *agent = hunt->agent;
    Cast cast = {hunt->cast.index, row, agent->agents->id[row], position_of(agent->agents, row)};
    Source source = seen_from(agent, cast.aim);
    if (!is_in_range(agent, cast) || !selector_keeps(agent->world, &hunt->selector, source, row)) return;
    Candidate candidate = {selector_score(agent->world, &hunt->selector, source, search->centre, row), cast.subject,
                           row};
    bool is_better = hunt->cast.target == NO_ROW || candidate.score < hunt->best.score ||
                     (candidate.score == hunt->best.score && candidate.id < hunt->best.id);
    if (!is_better || (agent->world->scenario.fog && !is_friend_of(agent, row) && !is_in_sight(agent, row))) return;
    hunt->best = candidate;
    hunt->cast = cast;
}

/* The target is the best in range that the selector keeps. Where that does not say whose side, it is an enemy. An
 * ability for the caster itself is set off by any enemy in range. */
static Cast find_target(const Agent *agent, int32_t index) {
    const MusterAbility *ability = ability_at(agent, index);
    TargetSearch hunt = {.agent = agent, .cast = {index, .target = NO_ROW}};
    muster_value_init(&muster_selector_schema, &hunt.selector);
    if (ability->select.items && ability->select.items->relation != MUSTER_SELF) hunt.selector = *ability->select.items;
    if (hunt.selector.relation == MUSTER_UNSET) hunt.selector.relation = MUSTER_ENEMY;
    uint32_t teams = teams_in_relation(&agent->world->relations, agent_team(agent), hunt.selector.relation);
    hunt.search =
        (GridSearch){agent_position(agent), square((float)ability->range + agent->archetype->radius + reach_tolerance),
                     teams, consider_target, true};
    agent->world->kernels->search(&agent->world->grid, &hunt.search);
    return hunt.cast;
}

static bool would_land(const Agent *agent, const MusterSelector *selector, Vec aim) {
    if (!selector) return true;
    Selection selection = {selector, .source = seen_from(agent, aim)};
    select_agents(agent->world, &selection, &agent->world->memory, &agent->chunk->candidates);
    return agent->chunk->candidates.count > 0;
}

/* One that marches past enemies, or is casting, stops for nothing, but its abilities with no cast time go on. */
static void try_autocast(const Agent *agent, int32_t index) {
    const MusterAbility *ability = ability_at(agent, index);
    if (!ability->autocast || !is_ready(agent, index) ||
        (ability->cast_time > 0 && (is_marching(agent) || agent->ai->is_casting)))
        return;
    const MusterSelector *selector = ability->select.items;
    Cast cast =
        ability->range > 0 ? find_target(agent, index) : (Cast){index, NO_ROW, CAST_AT_SELF, agent_position(agent)};
    if (ability->range > 0 && cast.target == NO_ROW) return;
    bool may_miss =
        ability->range == 0 || (selector && (selector->relation == MUSTER_SELF || selector_starts_at_source(selector)));
    if (!may_miss || would_land(agent, selector, cast.aim)) begin_cast(agent, cast);
}

void use_abilities(const Agent *agent) {
    if (agent->ai->is_casting) {
        continue_cast(agent);
    } else if (agent->ai->order == MUSTER_ORDER_CAST) {
        follow_order(agent);
    }
    if (agent->ai->is_asleep || !has_initiative(agent) || disabling_status(agent->world, agent->row)) return;
    int32_t under_way = agent->ai->is_casting ? cast_under_way(agent).index : -1;
    for (int32_t i = 0; i < agent->archetype->config->abilities.count; i++) {
        if (i != under_way) try_autocast(agent, i);
    }
}

bool stands_to_cast(const Agent *agent) {
    if (agent->ai->is_casting || agent->ai->order != MUSTER_ORDER_CAST) return agent->ai->is_casting;
    Cast cast = ordered_cast(agent);
    return !is_possible(agent, cast) || is_in_range(agent, cast);
}

int32_t abilities_due(const Agent *agent) {
    int32_t poll_tick = next_poll_tick(agent), due = agent->ai->order == MUSTER_ORDER_CAST ? poll_tick : NEVER_TICK;
    if (agent->ai->is_casting) due = min_int(poll_tick, gauges_of(agent->world, agent->row)->cast_tick);
    for (int32_t i = 0; i < agent->archetype->config->abilities.count; i++) {
        int32_t ready_tick = gauges_of(agent->world, agent->row)->ready_ticks[i];
        if ((ability_at(agent, i)->autocast && has_initiative(agent)) ||
            is_ordered(agent, agent->archetype->ability_keys[i]))
            due = min_int(due, ready_tick > agent->tick ? ready_tick : poll_tick);
    }
    return due;
}
