/* Recording pending hits. */
#include "behaviour/delivery.h"

#include "world/modifiers.h"
#include "world/selector.h"

PendingHit *add_hit(MusterWorld *world, const Delivery *delivery, int32_t victim) {
    PendingHit *hit = ARRAY_ADD(&world->memory, delivery->hits);
    if (!hit) return NULL;
    const Agents *agents = &world->agents;
    Vec direction = vec_unit(vec_subtract(position_of(agents, victim), delivery->from), delivery->heading);
    Vec location = vec_along(position_of(agents, victim), direction, -archetype_of(world, victim)->radius);
    *hit = (PendingHit){
        .result = {.damaged_id = agents->id[victim],
                   .instigator_id = delivery->instigator.id,
                   .causer_id = delivery->instigator.id,
                   .causer_kind = MUSTER_CAUSER_EFFECT,
                   .direction = {direction.x, direction.y, 0},
                   .location = {location.x, location.y, agents->z[victim]}},
        .power = delivery->strength * delivery->stacks,
        .victim_row = victim,
        .instigator_row = delivery->instigator.row,
        .falloff = 1,
        .archetype = (uint16_t)(delivery->instigator.archetype + 1),
        .team = (uint8_t)delivery->instigator.team,
        .origin = (uint8_t)delivery->origin,
    };
    return hit;
}

void deliver_effects(MusterWorld *world, const Delivery *delivery, int32_t subject) {
    for (int32_t i = 0; i < delivery->effects->count; i++) {
        const MusterEffect *effect = &delivery->effects->items[i];
        PendingHit *hit = add_hit(world, delivery, subject);
        if (!hit) return;
        hit->damage = effect->damage.items;
        if (hit->damage) continue;
        hit->effect = effect;
        hit->power = delivery->stacks;
        bool is_at_aim = (delivery->acts_at_aim || effect->teleport.items) && !isnan(delivery->aim.x);
        Vec place = is_at_aim ? delivery->aim : position_of(&world->agents, subject);
        hit->result.location[0] = place.x;
        hit->result.location[1] = place.y;
    }
}

Delivery delivery_of(const Agent *agent, const MusterEffectList *effects, HitOrigin origin) {
    return (Delivery){
        .hits = &agent->chunk->hits,
        .effects = effects,
        .instigator = instigator_of(agent),
        .origin = origin,
        .from = agent_position(agent),
        .heading = facing_of(agent->agents, agent->row),
        .aim = agent_position(agent),
        .strength = modifier_of(agent->world, agent->row, MUSTER_MODIFIER_DAMAGE),
        .stacks = 1,
    };
}

void deliver_to_selected(const Agent *agent, Delivery delivery, const MusterSelector *selector) {
    MusterWorld *world = agent->world;
    Candidates *picked = &agent->chunk->candidates;
    Selection selection = {selector, .source = {agent_id(agent), agent_team(agent), delivery.aim}};
    select_agents(world, &selection, &world->memory, picked);
    if (selector_has_place(selector) && !selector_starts_at_source(selector))
        delivery.from = selector_centre(world, selector, delivery.aim);
    for (int32_t i = 0; i < picked->count && !should_abort_at(world, i); i++)
        deliver_effects(world, &delivery, picked->items[i].row);
}
