/* Recording the pending hits of a strike, with a grid search for its splash. */
#include "behaviour/strike.h"

typedef struct {
    GridSearch search; /* This is first, so that the search's callback can reach the rest. */
    MusterWorld *world;
    const Strike *strike;
    int32_t victim;
} Splash;

static void add_hit(MusterWorld *world, const Strike *strike, int32_t victim, Vec source, float falloff) {
    PendingHit *hit = ARRAY_ADD(&world->memory, strike->hits);
    if (!hit) return;
    const Agents *agents = &world->agents;
    Vec direction = vec_unit(vec_subtract(position_of(agents, victim), source), strike->heading);
    Vec location = vec_along(position_of(agents, victim), direction, -archetype_of(world, victim)->radius);
    *hit = (PendingHit){
        .result = {.damaged_id = agents->id[victim],
                   .instigator_id = strike->instigator.id,
                   .causer_id = strike->causer_id,
                   .causer_kind = (uint8_t)strike->causer_kind,
                   .direction = {direction.x, direction.y, 0},
                   .location = {location.x, location.y, agents->z[victim]}},
        .victim_row = victim,
        .instigator_row = strike->instigator.row,
        .falloff = falloff,
        .archetype = (uint16_t)(strike->archetype - world->archetypes),
        .team = (uint8_t)strike->instigator.team,
    };
}

static float falloff_at(const MusterDamageConfig *damage, float distance_squared) {
    return damage->falloff && damage->radius >= 1e-6 ? max_float(1 - sqrtf(distance_squared) / (float)damage->radius, 0)
                                                     : 1;
}

static void splash_on(GridSearch *search, int32_t row, float distance_squared) {
    const Splash *splash = (const Splash *)search;
    const Strike *strike = splash->strike;
    if (row == splash->victim || row == strike->instigator.row) return;
    add_hit(splash->world, strike, row, search->centre,
            falloff_at(&strike->archetype->config->damage, distance_squared));
}

void strike_land(MusterWorld *world, const Strike *strike, int32_t victim) {
    const MusterDamageConfig *damage = &strike->archetype->config->damage;
    if (victim != NO_ROW) {
        float away_squared = distance_squared(position_of(&world->agents, victim), strike->splash_centre);
        add_hit(world, strike, victim, strike->source, falloff_at(damage, away_squared));
    }
    if (damage->radius == 0) return;
    uint32_t teams = damage->friendly_fire ? ALL_TEAMS : ALL_TEAMS & ~(1U << strike->instigator.team);
    Splash splash = {
        {strike->splash_centre, square((float)damage->radius), teams, splash_on, false}, world, strike, victim};
    world->kernels->search(&world->grid, &splash.search);
}
