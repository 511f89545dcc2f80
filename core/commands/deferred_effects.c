/* The effects that change what workers share: the grid, the teams, the pool, the FX hosts and the counters. They are
 * applied on one thread, by the ids of their subjects. */
#include "behaviour/ability.h"
#include "behaviour/steering.h"
#include "combat/combat.h"
#include "commands/commands.h"
#include "fx/cues.h"
#include "navigation/buildings.h"
#include "navigation/navigation.h"
#include "report/report.h"
#include "world/archetypes.h"
#include "world/game.h"
#include "world/gauges.h"
#include "world/orders.h"
#include "world/teams.h"

static Vec place_of(const PendingHit *hit) {
    return (Vec){hit->result.location[0], hit->result.location[1]};
}

/* Puts the agent where its body has room, and has it plan again in the next tick. */
static void settle(const Agent *agent) {
    move_agent_to_free_place(agent);
    forget_route(agent, agent->tick + 1);
    if (needs_routes(agent->world)) agent_nav(agent)->route_flags = 0;
    agent->agents->clearance[agent->row] = 0;
    agent->agents->life_due[agent->row] = 0;
    agent->world->grid.is_stale = true;
}

static void teleport(const Agent *agent, const PendingHit *hit) {
    const double *to = hit->effect->teleport.items->to;
    Vec place = terrain_keep_on_field(&agent->world->terrain, isnan(to[0]) ? place_of(hit) : vec_from(to),
                                      agent->archetype->radius);
    Mover body = wary_body_of(agent->archetype);
    move_to_free_place(agent->world, &body, &place);
    agent->agents->x[agent->row] = place.x;
    agent->agents->y[agent->row] = place.y;
    AiState *ai = agent->ai;
    ai->has_station = false;
    bool has_arrived = muster_order_is_move(ai->order) && is_order_done(ai);
    if (has_arrived) ai->order = NO_ORDER; /* Otherwise it would walk back. */
    if (has_arrived || ai->idle_task == IDLE_TASK_GOING_BACK) ai->idle_task = IDLE_TASK_NONE;
    settle(agent);
}

/* Gives the agent another archetype or team, and moves its health from one team's total to the other's. */
static Agent retag(const Agent *old, int32_t archetype, int32_t team, int64_t health, const PendingHit *hit) {
    int32_t old_tag = old->agents->tag[old->row];
    TeamDelta *leaves = chunk_team_delta(old->chunk, tag_team(old_tag)), *joins = chunk_team_delta(old->chunk, team);
    leaves->alive--;
    leaves->health -= agent_vitals(old)->health;
    joins->alive++;
    joins->health += agent_vitals(old)->health = health;
    old->agents->tag[old->row] = archetype | team << TAG_TEAM_SHIFT | TAG_PRESENT;
    report_transfer(old->world, cohort_of_tag(old_tag), cohort_key(team, archetype));
    Agent agent = agent_at(old->world, old->row);
    MusterTransformEvent *event =
        raise_record(&agent, MUSTER_EVENT_TRANSFORM, sizeof *event, 0, hit->result.instigator_id);
    if (event) {
        event->previous_archetype = (uint16_t)tag_archetype(old_tag);
        event->previous_team = (uint8_t)tag_team(old_tag);
    }
    settle(&agent);
    return agent;
}

/* Returns the same share of a new most. One that had none of it gets `initial`. */
static int64_t same_share(int64_t points, int64_t old_most, int64_t most, int64_t initial) {
    return old_most == 0        ? initial
           : points == old_most ? most
                                : llround((double)points / (double)old_most * (double)most);
}

static void transform(const Agent *old, const PendingHit *hit) {
    MusterWorld *world = old->world;
    int32_t index = find_archetype(&world->scenario.archetypes, hit->effect->transform);
    if (index < 0 || &world->archetypes[index] == old->archetype) return;
    const CompiledArchetype *was = old->archetype, *archetype = &world->archetypes[index];
    int64_t health = same_share(agent_vitals(old)->health, was->max_health, archetype->max_health, 0);
    cancel_cast(old);
    Agent agent = retag(old, index, agent_team(old), health > 0 ? health : 1, hit);
    agent_vitals(&agent)->life_tick = agent.tick + 1;
    if (archetype->speed == 0) halt(&agent);
    if (world->has_effect_timers) world->agents.effect_due[agent.row] = 0;
    if (world->gauges.count == 0) return;
    Gauges *gauges = gauges_of(world, agent.row);
    gauges->shield = same_share(gauges->shield, was->max_shield, archetype->max_shield, archetype->max_shield);
    gauges->energy = same_share(gauges->energy, was->max_energy, archetype->max_energy, initial_energy(archetype));
    gauges_refit(world, agent.row, was->ability_keys);
}

/* It forgets its old side's orders. Its target, and those who had it as theirs, drop out when they next think. */
static void convert(const Agent *old, const PendingHit *hit) {
    int32_t team = hit->effect->convert == MUSTER_NOBODY ? hit->team : hit->effect->convert;
    if (team == agent_team(old) || team == MUSTER_NO_TEAM) return;
    retag(old, tag_archetype(old->agents->tag[old->row]), team, agent_vitals(old)->health, hit);
    old->world->teams[team].has_played = true;
    outcome_reopen(old->world, team);
    queue_clear(old->world, old->row);
    Vec here = agent_position(old);
    order_start(old->world, old->row, &(AgentOrder){here, here, .type = MUSTER_ORDER_WAKE});
}

MusterSpawn spawn_of_effect(const MusterSpawn *config, int32_t team, Vec place, double facing) {
    MusterSpawn spawn = *config;
    spawn_fill_in(&spawn);
    if (spawn.team == MUSTER_UNSET) spawn.team = team;
    if (isnan(spawn.facing)) spawn.facing = facing;
    if (spawn.positions.given && spawn.positions.count == 0) spawn.count = 0;
    if (isnan(spawn.at[0])) memcpy(spawn.at, (double[]){place.x, place.y}, sizeof spawn.at);
    return spawn;
}

static int32_t team_of_source(const MusterWorld *world, const PendingHit *hit) {
    return hit->team != MUSTER_NO_TEAM ? hit->team : team_of(world, hit->victim_row);
}

static void spawn(MusterWorld *world, const PendingHit *hit) {
    MusterSpawn group = spawn_of_effect(hit->effect->spawn.items, team_of_source(world, hit), place_of(hit),
                                        degrees_of_direction(facing_of(&world->agents, hit->victim_row)));
    int32_t count = min_int(group.count, room_for_agents(world));
    world->scalars.skipped_agents += group.count - count;
    bool is_possible = find_archetype(&world->scenario.archetypes, group.archetype) >= 0;
    if (is_possible && spawns_reserve(world, count) && group_reserve(world, &group.order, count))
        spawn_group(world, &group, count, world->scalars.tick + 1);
}

static void add_to_counter(const MusterWorld *world, const PendingHit *hit) {
    int32_t team = hit->origin == FROM_DEATH ? world->agents.debuff_states[hit->instigator_row].blamed_team - 1
                                             : team_of_source(world, hit);
    if (team >= 0)
        counter_add(world, hit->effect->add.items->counter, team, hit->effect->add.items->amount, (int32_t)hit->power);
}

static void start_fx(const Agent *subject, const PendingHit *hit) {
    bool is_on_subject = vec_equal(place_of(hit), agent_position(subject));
    FxHostRequest request = {.owner_row = hit->instigator_row != NO_ROW ? hit->instigator_row : subject->row,
                             .parent_row = is_on_subject ? subject->row : NO_ROW,
                             .pose = pose_at(subject->world, place_of(hit), facing_of(subject->agents, subject->row))};
    request_fx(subject->world, hit->effect->fx.items, request);
}

/* Returns whether a building may have come, gone or moved. */
static bool apply_one(MusterWorld *world, const PendingHit *hit) {
    const MusterEffect *effect = hit->effect;
    Agent subject = agent_at(world, hit->victim_row);
    if (effect->spawn.items) spawn(world, hit);
    if (effect->fx.items) start_fx(&subject, hit);
    if (effect->add.items) add_to_counter(world, hit);
    if (muster_effect_needs_no_subject(effect) || !is_present(subject.agents, subject.row)) return false;
    if (effect->teleport.items) teleport(&subject, hit);
    if (effect->transform) transform(&subject, hit);
    if (effect->convert != MUSTER_UNSET) convert(&subject, hit);
    return subject.archetype->speed == 0 || archetype_of(world, subject.row)->speed == 0;
}

void apply_deferred_effects(MusterWorld *world) {
    const DeferredRefs *effects = gather_deferred(world, DEFERRED_EFFECT);
    bool changes_buildings = false;
    for (int32_t i = 0; i < effects->count && !should_abort(world); i++)
        changes_buildings |= apply_one(world, effects->items[i]->landed.hit);
    if (changes_buildings) buildings_add_missing(world);
    /* The next tick would build it anyway, and a query meanwhile needs it. */
    if (world->grid.is_stale) grid_build(world, false);
}
