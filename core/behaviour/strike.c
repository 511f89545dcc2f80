/* Recording the pending hits of a strike, with a grid search for its splash or beam. */
#include "behaviour/strike.h"

#include "world/reach.h"

#include <stdlib.h>

typedef struct {
    GridSearch search; /* This is first, so that the search's callback can reach the rest. */
    MusterWorld *world;
    Strike strike;
    int32_t victim;
    Vec beam_end;
    Candidates *caught; /* Victims wait here to be sorted, each with its falloff as its score, unless this is NULL. */
} Splash;

/* An ally gets a weapon's effects, but its damage and debuffs only by friendly fire. */
static void strike_one(MusterWorld *world, const Strike *strike, int32_t victim, float falloff) {
    const MusterArchetype *weapon = strike->archetype->config;
    const Delivery *delivery = &strike->delivery;
    bool hurts = weapon->damage.friendly_fire ||
                 !are_allied(&world->relations, delivery->instigator.team, team_of(world, victim));
    for (int32_t number = 0; hurts && number < weapon->attack.strikes; number++) {
        PendingHit *hit = add_hit(world, delivery, victim);
        if (!hit) return;
        hit->result.causer_kind = delivery->origin == FROM_SWING ? MUSTER_CAUSER_AGENT : MUSTER_CAUSER_PROJECTILE;
        hit->result.causer_id = strike->causer_id;
        hit->damage = &weapon->damage;
        hit->falloff = falloff;
        hit->strike = (uint8_t)number;
        if (number > 0) continue;
        hit->debuffs = strike->archetype->has_debuffs ? &weapon->debuffs : NULL;
        hit->approach_speed = vec_dot(strike->velocity, (Vec){hit->result.direction[0], hit->result.direction[1]});
    }
    if (delivery->effects->count > 0) deliver_effects(world, delivery, victim);
}

static float falloff_at(const MusterDamageConfig *damage, float distance_squared) {
    return damage->falloff && damage->radius >= 1e-6 ? max_float(1 - sqrtf(distance_squared) / (float)damage->radius, 0)
                                                     : 1;
}

/* Friendly fire sets the relation of `attack.targets` aside, and leaves its other keys. */
static bool is_caught(const Splash *splash, int32_t row) {
    const Delivery *delivery = &splash->strike.delivery;
    const MusterArchetype *weapon = splash->strike.archetype->config;
    if (row == splash->victim || row == delivery->instigator.row) return false;
    if (!weapon->attack.targets.items) return true;
    MusterSelector targets = *weapon->attack.targets.items;
    targets.relation = MUSTER_ANY;
    return selector_keeps(splash->world, &targets,
                          (Source){delivery->instigator.id, delivery->instigator.team, delivery->from}, row);
}

static void catch_victim(const Splash *splash, int32_t row, float falloff) {
    MusterWorld *world = splash->world;
    if (!splash->caught) {
        strike_one(world, &splash->strike, row, falloff);
        return;
    }
    Candidate *entry = ARRAY_ADD(&world->memory, splash->caught);
    if (entry) *entry = (Candidate){falloff, world->agents.id[row], row};
}

static void splash_on(GridSearch *search, int32_t row, float distance_squared) {
    const Splash *splash = (const Splash *)search;
    if (is_caught(splash, row))
        catch_victim(splash, row, falloff_at(&splash->strike.archetype->config->damage, distance_squared));
}

static void beam_on(GridSearch *search, int32_t row, float unused_distance_squared) {
    (void)unused_distance_squared;
    const Splash *splash = (const Splash *)search;
    float width = (float)splash->strike.archetype->config->damage.beam.items->width;
    if (is_in_beam(splash->strike.delivery.from, splash->beam_end, width, position_of(&splash->world->agents, row)) &&
        is_caught(splash, row))
        catch_victim(splash, row, 1);
}

static int compare_ids(const void *left, const void *right) {
    return ((const Candidate *)left)->id - ((const Candidate *)right)->id;
}

/* Only a swing's event lists its victims, so only there could the grid's order show. */
static bool must_sort_victims(const MusterWorld *world, const Strike *strike) {
    return world->rules->sorts_splash_victims && strike->delivery.origin == FROM_SWING &&
           strike->archetype->events >> MUSTER_EVENT_ATTACK & 1;
}

static void strike_by_rising_id(Splash *splash) {
    MusterWorld *world = splash->world;
    Candidates *caught = splash->caught = &chunk_of(world, splash->strike.delivery.instigator.row)->candidates;
    caught->count = 0;
    world->kernels->search(&world->grid, &splash->search);
    if (caught->count > 1) qsort(caught->items, (size_t)caught->count, sizeof *caught->items, compare_ids);
    for (int32_t i = 0; i < caught->count; i++)
        strike_one(world, &splash->strike, caught->items[i].row, (float)caught->items[i].score);
}

static void spread(MusterWorld *world, const Strike *strike, int32_t victim) {
    const MusterDamageConfig *damage = &strike->archetype->config->damage;
    const Delivery *delivery = &strike->delivery;
    uint32_t teams = teams_in_relation(&world->relations, delivery->instigator.team,
                                       damage->friendly_fire ? MUSTER_ANY : strike->archetype->target_relation);
    Splash splash = {
        {delivery->aim, square((float)damage->radius), teams, splash_on, false}, world, *strike, .victim = victim};
    if (damage->beam.items) {
        float length = (float)damage->beam.items->length;
        Vec direction = vec_unit(vec_subtract(delivery->aim, delivery->from), delivery->heading);
        splash.beam_end = vec_along(delivery->from, direction, length);
        splash.search.centre = vec_along(delivery->from, direction, length / 2);
        splash.search.radius_squared = square((length + (float)damage->beam.items->width) / 2 + SEARCH_MARGIN);
        splash.search.visit = beam_on;
    } else {
        splash.strike.delivery.from = delivery->aim;
    }
    if (must_sort_victims(world, strike)) {
        strike_by_rising_id(&splash);
    } else {
        world->kernels->search(&world->grid, &splash.search);
    }
}

void strike_land(MusterWorld *world, const Strike *strike, int32_t victim) {
    const MusterDamageConfig *damage = &strike->archetype->config->damage;
    if (victim != NO_ROW)
        strike_one(world, strike, victim,
                   falloff_at(damage, distance_squared(position_of(&world->agents, victim), strike->delivery.aim)));
    if (damage->radius > 0 || damage->beam.items) spread(world, strike, victim);
}
