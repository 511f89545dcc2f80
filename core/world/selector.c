/* Testing one agent against a selector. */
#include "world/selector.h"

#include "muster/bisect.h"
#include "support/random.h"
#include "world/statuses.h"

const MusterShape *find_zone(const MusterWorld *world, const char *name) {
    const MusterShapeList *zones = &world->scenario.zones;
    int32_t index = MUSTER_BISECT(i, 0, zones->count, strcmp(zones->items[i].name, name) < 0);
    return index < zones->count && strcmp(zones->items[index].name, name) == 0 ? &zones->items[index] : NULL;
}

/* Each of these holds everything if its shape was not given. Edges count as inside. They are compared as floats, so
 * that an agent which is reported at 0.1 is inside an area that ends at 0.1. */

static bool is_in_area(const double area[4], Vec point) {
    return isnan(area[0]) || (point.x >= (float)area[0] && point.x <= (float)area[2] && point.y >= (float)area[1] &&
                              point.y <= (float)area[3]);
}

static bool is_in_circle(const double circle[3], Vec point) {
    return isnan(circle[0]) || distance_squared(vec_from(circle), point) <= square((float)circle[2]);
}

static bool is_in_sector(const double sector[5], Vec point) {
    if (isnan(sector[0])) return true;
    Vec offset = vec_subtract(point, vec_from(sector));
    return is_in_circle(sector, point) && vec_dot(offset, direction_of_degrees(sector[3])) >=
                                              (direction_of_degrees(sector[4] / 2).x - 1e-6f) * vec_length(offset);
}

bool is_in_zone(const MusterWorld *world, const char *name, Vec point) {
    if (!name) return true;
    const MusterShape *zone = find_zone(world, name);
    return zone && is_in_area(zone->rect, point) && is_in_circle(zone->circle, point);
}

static bool keeps_place(const MusterWorld *world, const MusterSelector *selector, Vec aim, Vec point) {
    const double *beam = selector->beam;
    return (isnan(selector->radius) || distance_squared(aim, point) <= square((float)selector->radius)) &&
           is_in_area(selector->area, point) && is_in_circle(selector->circle, point) &&
           (isnan(beam[0]) || is_in_beam(vec_from(beam), vec_from(beam + 2), (float)beam[4], point)) &&
           is_in_sector(selector->sector, point) && is_in_zone(world, selector->zone, point);
}

static bool lists(const MusterIntegers *list, int32_t number) {
    for (int32_t i = 0; i < list->count; i++) {
        if (list->items[i] == number) return true;
    }
    return !list->given;
}

static bool has_any_tag(const MusterArchetype *archetype, const MusterNames *tags) {
    for (int32_t i = 0; i < tags->count; i++) {
        if (muster_archetype_has_tag(archetype, tags->items[i])) return true;
    }
    return false;
}

bool selector_keeps_archetype(const MusterSelector *selector, const MusterArchetype *archetype) {
    bool is_listed = !selector->archetypes.given;
    for (int32_t i = 0; i < selector->archetypes.count && !is_listed; i++)
        is_listed = strcmp(selector->archetypes.items[i], archetype->name) == 0;
    return is_listed && (!selector->tags.given || has_any_tag(archetype, &selector->tags)) &&
           !has_any_tag(archetype, &selector->without_tags);
}

static bool keeps_relation(const MusterWorld *world, int32_t relation, Source source, int32_t row) {
    if (relation == MUSTER_UNSET || relation == MUSTER_ANY) return true;
    if (world->agents.id[row] == source.id) return relation == MUSTER_SELF || relation == MUSTER_SIDE;
    return relation != MUSTER_SELF &&
           teams_in_relation(&world->relations, source.team, relation) >> team_of(world, row) & 1;
}

static bool keeps_health(const MusterWorld *world, double share, int32_t row) {
    return isnan(share) ||
           world->agents.vitals[row].health < llround(share * (double)archetype_of(world, row)->max_health);
}

static bool has_any_status(const MusterWorld *world, const MusterNames *names, int32_t row) {
    for (int32_t i = 0; i < names->count; i++) {
        if (find_held_status(world, row, find_status(&world->scenario, names->items[i]))) return true;
    }
    return false;
}

bool selector_keeps(const MusterWorld *world, const MusterSelector *selector, Source source, int32_t row) {
    return keeps_relation(world, selector->relation, source, row) && lists(&selector->teams, team_of(world, row)) &&
           keeps_place(world, selector, source.aim, position_of(&world->agents, row)) &&
           selector_keeps_archetype(selector, archetype_of(world, row)->config) &&
           keeps_health(world, selector->health_below, row) &&
           (!selector->statuses.given || has_any_status(world, &selector->statuses, row)) &&
           !has_any_status(world, &selector->without_statuses, row) &&
           (!selector->agents.given || lists(&selector->agents, world->agents.id[row]));
}

bool selector_goes_by_type(const MusterSelector *selector) {
    return !selector_has_place(selector) && !selector->agents.given && !selector->teams.given &&
           !selector->statuses.given && selector->without_statuses.count == 0 && isnan(selector->health_below);
}

bool selector_has_place(const MusterSelector *selector) {
    return selector->zone || !isnan(selector->radius) || !isnan(selector->area[0]) || !isnan(selector->circle[0]) ||
           !isnan(selector->sector[0]) || !isnan(selector->beam[0]) || selector_starts_at_source(selector);
}

MusterSelector selector_aimed(const MusterSelector *selector, Vec from, Vec heading) {
    MusterSelector aimed = *selector;
    Vec end = vec_along(from, heading, (float)selector->line[0]);
    const double sector[] = {from.x, from.y, selector->cone[0], degrees_of_direction(heading), selector->cone[1]},
                 beam[] = {from.x, from.y, end.x, end.y, selector->line[1]};
    if (!isnan(selector->cone[0])) memcpy(aimed.sector, sector, sizeof sector);
    if (!isnan(selector->line[0])) memcpy(aimed.beam, beam, sizeof beam);
    return aimed;
}

static Vec middle_of(const double box[4]) {
    return vec_scale(vec_add(vec_from(box), vec_from(box + 2)), 0.5f);
}

Vec selector_centre(const MusterWorld *world, const MusterSelector *selector, Vec aim) {
    const MusterShape *zone = selector->zone ? find_zone(world, selector->zone) : NULL;
    if (!isnan(selector->radius)) return aim;
    if (!isnan(selector->circle[0])) return vec_from(selector->circle);
    if (!isnan(selector->sector[0])) return vec_from(selector->sector);
    if (!isnan(selector->beam[0])) return vec_from(selector->beam);
    if (!isnan(selector->area[0])) return middle_of(selector->area);
    return !zone ? aim : isnan(zone->rect[0]) ? vec_from(zone->circle) : middle_of(zone->rect);
}

float selector_extent(const MusterWorld *world, const MusterSelector *selector) {
    const MusterShape *zone = selector->zone ? find_zone(world, selector->zone) : NULL;
    const double *beam = selector->beam, *area = zone && isnan(selector->area[0]) ? zone->rect : selector->area;
    if (!isnan(selector->radius)) return (float)selector->radius;
    if (!isnan(selector->circle[0])) return (float)selector->circle[2];
    if (!isnan(selector->sector[0])) return (float)selector->sector[2];
    if (!isnan(beam[0])) return distance(vec_from(beam), vec_from(beam + 2)) + (float)beam[4];
    if (!isnan(area[0])) return distance(vec_from(area), middle_of(area));
    return zone ? (float)zone->circle[2] : FAR;
}

double selector_score(const MusterWorld *world, const MusterSelector *selector, Source source, Vec centre,
                      int32_t row) {
    float squared = isnan(centre.x) ? 0 : distance_squared(centre, position_of(&world->agents, row));
    switch (selector->sort_mode) {
    case MUSTER_FARTHEST: return -squared;
    case MUSTER_WEAKEST: return (double)world->agents.vitals[row].health;
    case MUSTER_RANDOM:
        return fraction_of_bits(
            random_bits(world->scenario.seed, RANDOM_SELECTION, source.id, world->scalars.tick, world->agents.id[row]));
    default: return squared;
    }
}
